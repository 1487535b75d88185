//! Session start: the brief, the line on a dead guard and the safety copy.

use serde_json::json;

use super::verbs::{Agent, at_work};
use crate::harness::{CART, GOAL, POINTS, REASON, Repo, assert_has, assert_lacks};

#[test]
fn the_brief_comes_again_after_compaction_and_excuses_nothing() {
    let repo = at_work();
    assert_has(&repo.begin(), &[GOAL, REASON]);
    repo.slip(&format!("rm {POINTS}"));
    assert_has(&repo.event("SessionStart", json!({ "source": "compact" })), &[GOAL]);
    assert_has(&repo.event("SubagentStart", json!({ "agent_id": "a" })), &[GOAL]);
    assert_has(&repo.stop(false), &[POINTS]);
}

#[test]
fn a_long_brief_is_cut_but_keeps_the_list() {
    let repo = Repo::paused();
    let decisions: String =
        (0..150).map(|n| format!(" --decision '决定{n}：{}'", "金额".repeat(30))).collect();
    repo.start(&decisions);
    let brief = repo.begin();
    assert!(brief.len() < 8_000);
    assert_has(&brief, &[GOAL, "src/loyalty"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs file modes")]
fn a_dead_guard_gets_a_line() {
    let repo = Repo::paused();
    repo.sh("handoff init");
    assert_lacks(&repo.begin(), &["dead"]);
    repo.sh("chmod -x .git/hooks/pre-commit");
    assert_has(&repo.begin(), &["A guard is dead", "pre-commit", "handoff install git"]);
}

#[test]
fn uncommitted_work_is_copied_without_any_record() {
    let repo = Repo::new();
    let copies = || repo.json("handoff status --format json")["saved"].clone();
    assert_eq!((repo.begin(), copies()), (String::new(), json!([])));
    repo.edit(CART);
    repo.write("notes/草稿 1.md", "idea\n");
    repo.begin();
    repo.sh("git reset -q --hard && git clean -qfd && git gc -q --prune=now");
    repo.sh(&format!("handoff restore {}", copies()[0]));
    assert_has(&repo.read(CART), &["edited"]);
    assert_eq!(repo.read("notes/草稿 1.md"), "idea\n");
}

#[test]
#[cfg_attr(windows, ignore = "runs an sh script as a program")]
fn a_file_that_vanishes_under_git_does_not_cost_the_brief() {
    let repo = at_work();
    repo.edit(CART);
    // This git fails once, as it does when a watcher deletes a file that it was about to read.
    let git = repo.sh("command -v git");
    let once = "case \"$*\" in *--stdin*) mkdir ~/failed 2>/dev/null && exit 128;; esac";
    repo.write("../bin/git", format!("#!/bin/sh\n{once}\nexec {} \"$@\"\n", git.trim()));
    repo.sh("chmod +x ../bin/git");
    let brief = repo.begin();
    assert_has(&brief, &[GOAL]);
    assert_lacks(&brief, &["journal", "not be checked"]);
    assert!(repo.exists("../failed"));
}
