//! Every later version brings in what release 2 wrote, as frozen in `tests/fixtures/release-2`.

use serde_json::Value;

use super::expiry::forty_days_pass;
use crate::agents::verbs::Agent;
use crate::harness::*;
use crate::released::{missing, thawed_from};

const OLD: &str = ".git/handoff/journal";

fn thawed() -> Repo {
    thawed_from(&project_file("tests/fixtures/release-2/journal"))
}

fn answer(name: &str) -> String {
    std::fs::read_to_string(project_file("tests/fixtures/release-2/answers").join(name)).unwrap()
}

/// Each file of each copy is printed as that release printed it, but for those with `gone` in their path.
fn assert_copies_are_whole(repo: &Repo, gone: &str) {
    let expected: String = answer("copies.txt")
        .lines()
        .filter(|line| !line.contains(gone))
        .map(|line| format!("{line}\n"))
        .collect();
    let script = "while read -r file _; do echo \"$file $(handoff show $file < /dev/null | git hash-object --stdin)\"; done";
    assert_eq!(repo.feed(script, &expected).said(), expected);
}

#[test]
fn every_entry_and_every_copy_is_brought_in_and_needs_the_old_folder_no_more() {
    let repo = thawed();
    let mut old: Value = serde_json::from_str(&answer("log.json")).unwrap();
    assert_eq!(repo.entries("").len(), old["entries"].as_array().unwrap().len());
    repo.sh(&format!("rm -r {OLD}"));
    // A session's start has no turn, and so no request.
    for entry in old["entries"].as_array_mut().unwrap() {
        entry
            .as_object_mut()
            .unwrap()
            .retain(|key, value| key != "request" || value != "Write the manual");
    }
    assert_eq!(missing("", &old, &repo.json("handoff log --format json")), None);
    assert_copies_are_whole(&repo, "nothing");
    for (path, text) in [
        ("idea.md", "A first idea"),
        (MAIN, "staged"),
        ("stashed.txt", "stashed"),
        ("side.txt", "side"),
    ] {
        repo.recovers(path, text);
    }
}

#[test]
fn records_steps_and_whose_work_it_is_are_brought_in() {
    let repo = thawed();
    repo.sh(&format!("handoff status && rm -r {OLD}"));
    let chat = repo.unprompted_chat("second-session", "");
    chat.allows("rm agents.txt");
    chat.denies("rm owners.txt", &["Held"]);

    repo.sh("handoff restore gift 2>&1 && printf 'gift\\0\\xff\\r\\n' | cmp - src/gift/card.bin");
    assert_eq!(repo.read("src/gift/terms.crlf"), "one\r\ntwo\r\n");
    repo.sh("handoff step rewind paint --files");
    assert_eq!(repo.read("form.txt"), "drawn\n");
    assert_has(&repo.run("handoff doctor").stdout, &["keeps 45 days"]);
    repo.edit(MIGRATION);
    repo.blocks("", "preserved-modified", MIGRATION);
}

#[test]
fn it_is_brought_in_once_and_again_after_the_home_folder_is_lost() {
    let repo = thawed();
    let count = repo.entries("").len();
    assert_eq!(repo.entries("").len(), count);
    repo.sh(&format!("rm -r '{}'", repo.journals()));
    assert_eq!(repo.entries("").len(), count);

    // As when that release is still in use in a container.
    let later = r#"{"entry":{"at":"2999-01-01T00:00:00Z","by":null,"worktree":"","branch":null,"event":{"prompt":"Later"},"copy":null}}"#;
    repo.append(&format!("{OLD}/log.jsonl"), &format!("\n{{\"entry\":{{\"at\n{later}"));
    let entries = repo.entries("");
    assert_eq!((entries.len(), &entries[0]["text"]), (count + 1, &Value::from("Later")));
}

#[test]
fn where_no_journal_can_be_written_the_old_copies_still_restore() {
    let repo = thawed();
    repo.sh(&format!("mkdir -p '{}'", repo.journals()));
    repo.block_journal();
    repo.recovers("notes.md", "An hour of notes");
}

#[test]
fn a_file_that_a_power_cut_emptied_is_not_taken_for_the_real_one() {
    let repo = thawed();
    repo.sh(&format!(": > $(grep -l '^theirs' {OLD}/content/*)"));
    repo.chat("three").insists("rm owners.txt", &["after a safety copy"]);
    repo.recovers("owners.txt", "theirs");
}

#[test]
fn the_old_folder_stays_until_its_entries_have_expired() {
    let repo = thawed();
    repo.sh("handoff log && handoff prune");
    forty_days_pass(&repo);
    repo.sh("handoff prune");
    assert!(repo.exists(OLD));
    repo.age_journal(10);
    repo.sh("handoff prune");
    assert!(!repo.exists(OLD));
    repo.sh("handoff restore gift 2>&1 && test -s src/gift/card.bin");
}

#[test]
fn a_task_that_a_branch_had_taken_stays_with_it_after_the_old_folder_goes() {
    let repo = thawed();
    repo.sh("git branch work");
    repo.write(&format!("{OLD}/taken"), r#"{"form":["work"]}"#);
    assert_has(&repo.sh("handoff status"), &["form (active, on work)"]);
    forty_days_pass(&repo);
    repo.age_journal(10);
    repo.sh("handoff prune");
    assert!(!repo.exists(OLD));
    assert_has(&repo.sh("handoff status"), &["form (active, on work)"]);
}

#[test]
fn forgetting_erases_from_both_and_spares_the_rest() {
    let repo = thawed();
    assert!(repo.run(&format!("grep -rq the-old-secret {OLD}")).code == 0);
    repo.sh("handoff prune --forget .env");
    assert!(!repo.journal_holds("the-old-secret"));
    repo.sh(&format!("rm -r '{}'", repo.journals()));
    assert_copies_are_whole(&repo, ":.env");
    assert!(!repo.journal_holds("the-old-secret"));

    repo.sh("handoff prune --forget-all 2>&1");
    assert!(!repo.journal_holds("Raise the fee") && !repo.journal_holds("An hour of notes"));
    repo.sh(&format!("rm -r '{}' && handoff restore gift 2>&1", repo.journals()));
}
