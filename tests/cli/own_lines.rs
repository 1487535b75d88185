//! Only the lines that `init` and `install` write are exempt from scope and left out of `inherited`.

use crate::agents::verbs::Agent;
use crate::harness::*;

const SHARED: [(&str, &str); 8] = [
    ("AGENTS.md", "# Rules\r\nBe kind."),
    ("CLAUDE.md", "Be brief.\n"),
    (".gitlab-ci.yml", "deploy:\n  script: ./deploy\n"),
    (
        ".claude/settings.json",
        "{\"hooks\": {\"Stop\": [{\"hooks\": [{\"command\": \"notify\"}]}]}}\n",
    ),
    (".gemini/settings.json", "{\"context\": {\"fileName\": \"OURS.md\"}}\n"),
    (".githooks/pre-commit", "#!/bin/sh\ntrue\n"),
    (".husky/pre-push", "make test\n"),
    ("lefthook.yml", "pre-commit:\n  commands:\n    lint:\n      run: make lint\n"),
];
const INSTALL: &str = "handoff install git claude codex gemini opencode copilot cursor antigravity github gitlab --source https://example.com/h";

fn shared() -> Repo {
    let repo = Repo::new();
    SHARED.iter().for_each(|(file, text)| repo.write(file, text));
    repo.write("scripts/pre-push", "make release\n");
    repo.sh("git config core.hooksPath .githooks");
    repo.commit();
    repo
}

#[test]
fn installing_and_uninstalling_are_within_every_scope() {
    let repo = shared();
    repo.start("");
    repo.sh(&format!("{INSTALL} && handoff install husky lefthook"));
    repo.passes("");
    repo.sh("git add -A");
    repo.passes("--staged");
    repo.commit();
    repo.passes("--base HEAD~1");
    repo.sh("handoff uninstall git claude codex gemini opencode copilot cursor antigravity github gitlab");
    repo.passes("");
}

#[test]
fn other_peoples_lines_in_the_same_files_are_not() {
    let repo = shared();
    repo.start("");
    repo.sh(INSTALL);
    repo.commit();
    repo.denies("sed -i s/kind/rude/ AGENTS.md", &["out-of-scope"]);
    for (file, old, new) in [
        ("AGENTS.md", "kind", "rude"),
        (".gitlab-ci.yml", "./deploy", "./destroy"),
        (".claude/settings.json", "notify", "other"),
        (".githooks/pre-commit.before-handoff", "true", "false"),
        ("scripts/pre-push", "release", "clean"),
    ] {
        repo.replace(file, old, new);
        repo.blocks("", "out-of-scope", file);
    }
}

#[test]
fn a_task_inherits_their_lines_and_not_ours() {
    let repo = shared();
    repo.append("AGENTS.md", "\r\nBe quick.\r\n");
    repo.append("scripts/pre-push", "make more\n");
    repo.sh("handoff install git gitlab --source https://example.com/h");
    repo.sh(&format!("handoff new checkout --goal G --source {CART} --write {CART} --verify true"));
    let task = repo.json("handoff show checkout --format json");
    let inherited: Vec<_> = task["task"]["inherited"].as_object().unwrap().keys().collect();
    assert_eq!(inherited, ["AGENTS.md", "scripts/pre-push"]);
    repo.sh("handoff install claude");
    repo.passes("");
}
