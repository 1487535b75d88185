//! The store is private, survives trouble, expires, and forgets on request.

use std::time::Instant;

use serde_json::json;

use crate::agents::verbs::Agent;
use crate::harness::*;

const JOURNAL: &str = ".git/handoff/journal";

/// Makes all that the journal holds 40 days old.
fn age(repo: &Repo) {
    let then = "$(date -ud '-40 days' +%FT%TZ)";
    repo.sh(&format!(
        "cd {JOURNAL} && touch log.jsonl && sed -i \"s/\\\"at\\\":\\\"[^\\\"]*/\\\"at\\\":\\\"{then}/\" log.jsonl && find . -type f -exec touch -d '-40 days' {{}} +"
    ));
}

#[test]
#[cfg_attr(windows, ignore = "needs file modes")]
fn nothing_is_in_git_and_only_its_user_can_read_it() {
    let repo = Repo::new();
    repo.write(".env", "KEY=one\n");
    repo.sh("echo draft > draft.md && handoff suspend draft draft.md --reason Later");
    repo.sh(&format!("handoff new t --goal G --source {CART} --verify true && handoff step add a --goal A && handoff step finish a"));
    repo.chat("one").script("rm .env");
    assert!(repo.journal_holds("KEY=one"));
    assert_eq!(repo.sh("git for-each-ref --format='%(refname)'"), "refs/heads/main\n");
    repo.exits(1, "git cat-file --batch-all-objects --batch | grep -a KEY=one");
    assert_eq!(repo.sh(&format!("find {JOURNAL} -perm /077")), "");
}

#[test]
fn entries_expire_by_age_but_live_pins_stay_and_replaced_ones_go() {
    let repo = Repo::new();
    repo.sh("echo first-pin > gift.txt && handoff suspend gift gift.txt --reason Later");
    repo.sh("git add .handoff && git commit -qm Pause && git branch side");
    for pin in ["second-pin", "third-pin"] {
        repo.sh(&format!("echo {pin} > gift.txt && handoff accept gift gift.txt --reason Better"));
    }
    let chat = repo.chat("one");
    chat.act("echo old-scratch > scratch.txt");
    chat.act("rm scratch.txt");
    repo.sh("handoff prune");
    assert!(repo.journal_holds("old-scratch") && repo.journal_holds("second-pin"));

    repo.sh("git checkout -q .handoff && rm gift.txt");
    age(&repo);
    repo.chat("two");
    assert_eq!(repo.entries("--session one"), [] as [serde_json::Value; 0]);
    assert!(!repo.journal_holds("old-scratch") && !repo.journal_holds("second-pin"));
    assert!(repo.journal_holds("third-pin"));
    repo.sh("git switch -q side && handoff restore gift 2>&1");
    assert_eq!(repo.read("gift.txt"), "first-pin\n");
}

#[test]
fn the_oldest_entries_expire_once_it_outgrows_its_size() {
    let repo = Repo::new();
    repo.write(".handoff/config.toml", "journal_megabytes = 1\n");
    repo.commit();
    let chat = repo.chat("one");
    for round in 0..12 {
        chat.act(&format!("python3 -c 'print(\"round-{round};\" * 25000)' > big.txt"));
    }
    let size: u64 = repo.sh(&format!("du -sb {JOURNAL}/content | cut -f1")).trim().parse().unwrap();
    assert!(size < 1_500_000, "{size}");
    assert_has(
        &repo.sh("handoff doctor; true"),
        &["MB in .git/handoff/journal; keeps 30 days, up to 1 MB"],
    );
    let versions = repo.versions("big.txt");
    assert!(
        versions[0].starts_with("round-10;") && (3..7).contains(&versions.len()),
        "{}",
        versions.len()
    );
}

#[test]
fn the_owner_can_erase_one_file_or_everything_but_a_live_pin() {
    let repo = Repo::new();
    repo.sh("echo pinned-text > gift.txt && handoff suspend gift gift.txt --reason Later");
    let chat = repo.chat("one");
    for command in [
        "echo first-secret > a.txt; echo innocent > b.txt",
        "echo second-secret > a.txt",
        "rm a.txt b.txt",
    ] {
        chat.act(command);
    }
    assert_has(&repo.exits(2, &format!("{AS_AGENT} handoff prune --forget a.txt")), &["owner"]);
    assert_has(&repo.sh("handoff prune --forget a.txt"), &["Erased 2 versions"]);
    assert!(!repo.journal_holds("-secret") && repo.versions("a.txt").is_empty());
    repo.recovers("b.txt", "innocent");

    assert_has(&repo.exits(0, "handoff prune --forget-all"), &["not erased", "gift.txt"]);
    assert!(
        repo.entries("").is_empty()
            && !repo.journal_holds("innocent")
            && !repo.journal_holds("Tidy")
    );
    repo.sh("rm gift.txt && handoff restore gift");
    assert_eq!(chat.act("git count-objects"), "");
}

#[test]
#[cfg_attr(windows, ignore = "needs signals or limits")]
fn a_kill_or_a_full_disk_loses_no_earlier_entry_and_blocks_nothing() {
    let repo = Repo::new();
    let chat = repo.chat("one");
    chat.act("echo earliest > notes.md");
    let call = chat
        .payload("PreToolUse", json!({ "tool_name": "Bash", "tool_input": { "command": "make" } }));
    repo.write("../call.json", call.to_string());
    let started = Instant::now();
    chat.act("rm notes.md");
    let whole = started.elapsed();
    for attempt in 0..30 {
        repo.write("work.md", format!("{attempt}\n").repeat(20_000));
        let mut hook = repo.command("exec handoff hook claude < ../call.json").spawn().unwrap();
        std::thread::sleep(whole * attempt / 50);
        hook.kill().unwrap();
        hook.wait().unwrap();
    }
    // A limit on file size makes writes fail part of the way through, as a full disk does.
    repo.write("work.md", "more\n".repeat(20_000));
    repo.sh(&format!("printf '\\n{{\"entry\":{{\"at' >> {JOURNAL}/log.jsonl"));
    let reply = repo.sh("trap '' XFSZ; ulimit -f 1; handoff hook claude < ../call.json");
    assert_has(&reply, &["additionalContext", "journal cannot be written"]);
    chat.act("echo latest > notes.md");
    chat.act("rm notes.md");
    assert_eq!(repo.versions("notes.md"), ["latest\n", "earliest\n"]);
}

#[test]
fn without_a_journal_the_lists_still_guard_and_nothing_is_held() {
    let repo = Repo::paused();
    repo.edit(CART);
    repo.sh(&format!("rm -r {JOURNAL} && touch {JOURNAL}"));
    assert_has(&repo.begin(), &[REASON, "journal cannot be written"]);
    repo.denies(&format!("rm {POINTS}"), &[REASON]);
    let call = repo.payload(
        "PreToolUse",
        json!({ "tool_name": "Bash", "tool_input": { "command": "git reset --hard" } }),
    );
    assert_lacks(&repo.hook("handoff hook claude", &call), &["deny"]);
    assert_has(&repo.slip(&format!("rm {POINTS}")), &[POINTS, "journal cannot be written"]);
    assert_has(&repo.run("handoff doctor").stdout, &["no copy can be made"]);
}

#[test]
fn worktrees_that_write_one_list_at_once_keep_both_copies() {
    let repo = Repo::new();
    let each = |script: &str| {
        repo.sh(&format!("for n in 1 2 3 4; do (cd ../w$n && {script}) & done; wait"))
    };
    repo.sh("for n in 1 2 3 4; do git worktree add -q ../w$n; done");
    each("echo pin$n > gift.txt && handoff suspend gift gift.txt --reason Why$n");
    each("git clean -qfd && handoff restore gift");
    assert_eq!(repo.sh("cat ../w?/gift.txt"), "pin1\npin2\npin3\npin4\n");
}

#[test]
fn one_missing_or_damaged_version_does_not_stop_the_rest() {
    let repo = Repo::new();
    repo.sh("mkdir gift && for n in 1 2 3; do echo text$n > gift/$n; done && handoff suspend gift gift --reason Later");
    let told = repo.chat("one").script("rm -r gift");
    let copy = repo.entries("")[0]["copy"].clone();
    assert_has(&told, &["gift/1"]);
    repo.sh(&format!(
        "cd {JOURNAL}/content && rm $(grep -l text1 *) && echo junk2 > $(grep -l text2 *)"
    ));
    for name in [json!("gift"), copy] {
        assert_has(
            &repo.exits(2, &format!("handoff restore {name}")),
            &["restored gift/3", "gift/1", "gift/2"],
        );
        assert_eq!(repo.sh("cat gift/* && rm -r gift && git reset -q && git prune"), "text3\n");
    }
}
