//! What a formatter changes is no damage; everything else is.

use super::NOTHING;
use super::languages::{SAMPLES, committed, with_bonus_paused};
use crate::harness::Repo;

fn format(repo: &Repo) {
    repo.write_all(SAMPLES.iter().map(|sample| (sample.path, sample.formatted)));
}

#[test]
fn reformatted_files_are_intact_whether_paused_or_resumed() {
    let repo = committed();
    repo.suspend("pay");
    format(&repo);
    repo.reports_in_every_mode(NOTHING);
    repo.sh("handoff resume loyalty --no-task");
    repo.reports(NOTHING);
}

#[test]
fn reformatted_definitions_are_intact() {
    let repo = with_bonus_paused();
    format(&repo);
    repo.reports(NOTHING);
}

#[test]
fn comments_strings_indentation_and_other_files_count() {
    let cases = [
        ("k/comment.ts", "// In cents.\nf();\n", "// In euros.\nf();\n", 1),
        ("k/string.js", "f('a b');\n", "f('a  b');\n", 1),
        ("k/return.js", "function f() { return g(); }\n", "function f() { return\ng(); }\n", 1),
        ("k/block.py", "if a:\n    b()\nc()\n", "if a:\n    b()\n    c()\n", 3),
        ("k/tuple.py", "a = (1,)\n", "a = (1)\n", 1),
        ("k/value.rs", "fn f() { g() }\n", "fn f() { g(); }\n", 1),
        ("k/1.sql", "SELECT 1;\n", "SELECT  1;\n", 1),
        ("k/a.json", "{\"a\":1}\n", "{ \"a\": 1 }\n", 1),
    ];
    let repo = Repo::new();
    repo.write_all(cases.map(|(path, before, ..)| (path, before)));
    repo.suspend("k");
    repo.write_all(cases.map(|(path, _, after, _)| (path, after)));
    repo.reports(cases.map(|(path, .., line)| format!("preserved-modified {path}:{line}")));
}

#[test]
fn sorted_or_merged_imports_are_intact_unless_their_order_matters() {
    let repo = Repo::new();
    repo.write_all([
        ("a.ts", "import { z } from 'z';\nimport { b } from 'm';\nimport { a } from 'm';\n"),
        ("a.py", "import sys\nfrom m import b\nfrom m import a\n"),
        ("effect.ts", "import 'zone';\nimport { a } from 'm';\n"),
        ("shadow.py", "from z import a\nfrom m import a\n"),
    ]);
    repo.suspend("a.ts a.py effect.ts shadow.py");
    repo.write_all([
        ("a.ts", "import { a, b } from 'm';\nimport { z } from 'z';\n"),
        ("a.py", "from m import a, b\nimport sys\n"),
        ("effect.ts", "import { a } from 'm';\nimport 'zone';\n"),
        ("shadow.py", "from m import a\nfrom z import a\n"),
    ]);
    repo.reports(["preserved-modified effect.ts:1", "preserved-modified shadow.py:1"]);
}
