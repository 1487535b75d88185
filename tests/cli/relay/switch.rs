//! `handoff switch`, with scripts in the clients' place.

use super::{FACTS, REQUEST};
use crate::harness::{GOAL, Repo, assert_has, assert_lacks};

const NOTE_ARGUMENTS: &str = "printf '%s\\0' \"$PWD\" \"$@\" > ~/started; exit 7";

impl Repo {
    pub(super) fn mock_client(&self, name: &str, script: &str) {
        self.write(&format!("../bin/{name}"), format!("#!/bin/sh\n{script}\n"));
        self.sh(&format!("chmod +x ../bin/{name}"));
    }
}

#[test]
#[cfg_attr(windows, ignore = "runs an sh script as a program")]
fn each_client_starts_at_the_root_with_the_brief_as_one_argument() {
    let repo = Repo::new();
    repo.asked("first", "Keep $(touch run) and `id` as \"text\"");
    let brief = repo.sh("handoff switch codex --dry-run");
    let flags: [(_, &[&str]); 5] = [
        ("claude", &[]),
        ("codex", &[]),
        ("gemini", &["--prompt-interactive"]),
        ("opencode", &["--prompt"]),
        ("copilot", &["--interactive"]),
    ];
    for (client, flags) in flags {
        repo.mock_client(client, NOTE_ARGUMENTS);
        repo.exits(7, &format!("cd src && handoff switch {client} -- --model 'a b'"));
        let expected =
            [&[repo.root.to_str().unwrap()], flags, &[&brief, "--model", "a b", ""]].concat();
        assert_eq!(repo.read("../started"), expected.join("\0"));
    }
    assert_has(&brief, &["$(touch run)"]);
    assert!(!repo.exists("run"));
}

#[test]
fn a_dry_run_starts_nothing() {
    let repo = Repo::new();
    repo.cut_off();
    repo.mock_client("codex", NOTE_ARGUMENTS);
    assert_has(&repo.sh("handoff switch codex --dry-run"), &FACTS);
    assert!(!repo.exists("../started"));
}

#[test]
#[cfg_attr(windows, ignore = "runs an sh script as a program")]
fn a_client_with_no_command_line_gets_it_by_the_clipboard() {
    let repo = Repo::new();
    repo.cut_off();
    repo.mock_client("pbcopy", "cat > ~/clipboard");
    repo.sh("handoff switch cursor");
    assert_has(&repo.read("../clipboard"), &FACTS);
}

#[test]
#[cfg_attr(windows, ignore = "runs an sh script as a program")]
fn what_is_missing_is_named() {
    let repo = Repo::new();
    assert_has(&repo.exits(2, "handoff switch codex"), &["no session and no task"]);
    repo.cut_off();
    repo.sh("ln -s \"$(command -v git)\" ../bin/git");
    assert_has(
        &repo.exits(2, "PATH=~/bin handoff switch codex"),
        &["not on the PATH", "@openai/codex"],
    );
    repo.mock_client("gemini", "");
    assert_has(
        &repo.exits(2, "PATH=~/bin handoff switch"),
        &["name the client to switch to: gemini\n"],
    );
    assert_has(&repo.exits(2, "handoff switch codex --session absent"), &["`absent`"]);
}

#[test]
fn a_task_written_after_the_session_takes_its_place() {
    let repo = Repo::new();
    repo.cut_off();
    // Entries are dated to the second.
    repo.sh("sleep 1.1");
    repo.start("");
    let brief = repo.sh("handoff switch --dry-run");
    assert_has(&brief, &[GOAL]);
    assert_lacks(&brief, &[REQUEST]);
    assert_has(&repo.sh("handoff switch --dry-run --session first"), &[GOAL, REQUEST]);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix terminal")]
fn at_a_terminal_the_installed_clients_are_offered() {
    let repo = Repo::new();
    repo.cut_off();
    repo.mock_client("gemini", NOTE_ARGUMENTS);
    repo.sh("ln -s \"$(command -v git)\" ../bin/git");
    let typist = crate::harness::project_file("tests/cli/typist.py");
    let script = format!("python3 '{}' 'PATH=~/bin handoff switch' gemini ''", typist.display());
    assert_lacks(&repo.exits(7, &script), &["codex"]);
    assert_has(&repo.read("../started"), &FACTS);
}
