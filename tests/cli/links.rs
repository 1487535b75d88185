//! A cloned repository's links never lead a read or a write out of the tree.

use crate::agents::verbs::Agent;
use crate::harness::*;

const BAIT: &str = "version: 1\ngoal: token-OUTSIDE\nassets: [token-OUTSIDE]\n";
const BAIT_FILES: [&str; 9] = [
    "file",
    "cents.md",
    "checkout.yaml",
    "a.yaml",
    "evidence.json",
    "config.toml",
    "settings.json",
    "pre-commit",
    "verify-1.log",
];

/// Everything that reads or writes. Any of them may refuse.
const WORK: &str = "
    handoff init; handoff install claude husky gemini; handoff install github --source https://example.com/h
    handoff status; handoff brief; handoff show checkout; handoff show cents; handoff map; handoff doctor
    handoff validate; handoff check; handoff step list; handoff step brief a; handoff note list
    handoff update --done x; handoff verify; handoff review --with 'cat >/dev/null'
    handoff step add b --goal B; handoff run --with 'echo {} > \"$HANDOFF_OUTPUT\"'; handoff step remove a
    handoff note add other Text; handoff note remove cents; handoff suspend more docs --reason Later
    rm -f src/loyalty/points.ts; handoff restore loyalty; handoff uninstall git claude husky github
    true";

fn outside(repo: &Repo) -> String {
    repo.sh("cd ../outside && find . -printf '%p %m\n' | sort && cat *")
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn no_link_to_a_file_or_a_folder_is_followed_out() {
    let files = [
        ".handoff/config.toml",
        ".handoff/.handoff-partial-config",
        ".handoff/tasks/.handoff-partial-checkout",
        ".handoff/tasks/other.yaml",
        ".handoff/notes/cents.md",
        ".handoff/runs/checkout/evidence.json",
        ".handoff/runs/checkout/steps/a.yaml",
        ".handoff/runs/.local/.gitignore",
        ".handoff/runs/.local/checkout/verify-1.log",
        ".handoff/runs/.local/checkout/run.lock",
        ".handoff/runs/.local/checkout/b.output.json",
        ".handoff/runs/.local/checkout/b.brief.md",
        "AGENTS.md",
        ".handoff-partial-AGENTS",
        ".claude/settings.json",
        POINTS,
    ];
    let folders = [
        ".handoff",
        ".handoff/tasks",
        ".handoff/suspended",
        ".handoff/notes",
        ".handoff/runs",
        ".handoff/runs/checkout/steps",
        ".handoff/runs/.local",
        ".claude",
        ".husky",
        ".github",
        ".githooks",
        "src/loyalty",
    ];
    for (link, target) in
        files.map(|file| (file, "/file")).into_iter().chain(folders.map(|dir| (dir, "")))
    {
        let repo = Repo::paused();
        repo.start("--verify 'echo hi'");
        BAIT_FILES.iter().for_each(|file| repo.write(&format!("../outside/{file}"), BAIT));
        repo.sh(&format!(
            "mkdir -p $(dirname {link}) && rm -rf {link} && ln -s \"$HOME/outside{target}\" {link}"
        ));
        repo.sh("git add -f -A && git commit -qm Link && git config core.hooksPath .githooks");
        let before = outside(&repo);
        let said = repo.begin() + &repo.run(WORK).said();
        assert!(!said.contains("token-OUTSIDE"), "{link} was read:\n{said}");
        assert_eq!(outside(&repo), before, "{link} was written through");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn records_behind_a_link_are_an_error_and_never_a_pass() {
    for dir in [".handoff", ".handoff/suspended"] {
        let repo = Repo::paused();
        repo.sh(&format!("mv {dir} elsewhere && ln -s \"$PWD/elsewhere\" {dir}"));
        assert_has(&repo.exits(2, "handoff check"), &[dir, "symbolic link"]);
        repo.commit();
        assert_has(&repo.exits(2, "handoff check --staged"), &[dir, "symbolic link"]);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn instructions_that_link_to_a_file_of_the_tree_are_written_there() {
    let repo = Repo::new();
    repo.write("docs/agents.md", "Be kind.\n");
    repo.sh("ln -s docs/agents.md AGENTS.md && handoff init && test -L AGENTS.md");
    assert_has(&repo.read("docs/agents.md"), &["Be kind.", "handoff:begin"]);

    repo.sh("ln -sf .git/config AGENTS.md");
    assert_has(&repo.exits(2, "handoff init"), &["AGENTS.md is a symbolic link"]);
    assert_lacks(&repo.read(".git/config"), &["handoff:begin"]);
}

#[test]
fn a_steps_schema_cannot_refer_to_a_file() {
    let repo = Repo::new();
    repo.start("");
    repo.write("../outside.json", r#"{"type": "object"}"#);
    repo.sh(r#"echo "{\"\$ref\": \"file://$HOME/outside.json\"}" > schema.json"#);
    assert_has(
        &repo.exits(2, "handoff step add a --goal A --schema schema.json"),
        &["not a valid JSON Schema"],
    );
}
