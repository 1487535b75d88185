//! `verify`: results tied to content, manual checks and output.

use super::started;
use crate::harness::{CART, Repo, assert_has, assert_lacks};

fn is_fresh(repo: &Repo) -> bool {
    repo.sh("handoff brief").contains("Evidence passes on this exact content")
}

#[test]
#[cfg_attr(windows, ignore = "needs file modes")]
fn any_edit_makes_a_result_stale_until_it_is_undone() {
    let repo = started("");
    assert!(!is_fresh(&repo));
    repo.sh("handoff verify");
    for (edit, undo) in [
        ("echo // >> src/cart.ts", "git checkout -q src/cart.ts"),
        ("echo x > tests/new.ts", "rm tests/new.ts"),
        ("mv docs/guide.md ~", "mv ~/guide.md docs"),
        ("chmod +x src/cart.ts", "chmod -x src/cart.ts"),
    ] {
        repo.sh(edit);
        assert!(!is_fresh(&repo), "{edit}");
        repo.sh(undo);
        assert!(is_fresh(&repo), "{undo}");
    }
}

#[test]
fn commits_records_and_ignored_files_leave_a_result_fresh() {
    let repo = started("");
    repo.edit(CART);
    repo.sh("echo '*.tmp' > .gitignore; echo x > tests/new.ts; handoff verify");
    for change in ["git add -A", "git commit -qm Work", "touch a.tmp", "handoff note add n text"] {
        repo.sh(change);
        assert!(is_fresh(&repo), "{change}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "its evidence or worker is written for sh")]
fn every_command_runs_from_the_root_and_a_failure_exits_1() {
    let repo = started("--verify 'echo broken; exit 3' --verify 'test -f package.json'");
    let said = repo.exits(1, "cd src && handoff verify");
    assert_has(&said, &["broken", "exit 3", "package.json: exit 0"]);
    assert_has(&repo.exits(1, "handoff done"), &["is failing"]);
}

#[test]
fn a_command_that_writes_to_the_tree_is_told_so() {
    let repo = started("--verify 'echo x >> tests/report.txt'");
    assert_has(&repo.exits(0, "handoff verify"), &["tests/report.txt changed", "stale"]);
    assert!(!is_fresh(&repo));
}

#[test]
fn a_manual_check_is_attested_for_one_content_and_stands_in_for_no_command() {
    let repo = started("--expect 'Looks right' --verify true");
    repo.sh("handoff verify --attest 'Seen in Firefox'");
    assert_has(&repo.exits(1, "handoff done"), &["`true` is not run"]);
    repo.sh("handoff verify");
    assert!(is_fresh(&repo));
    repo.edit(CART);
    assert_has(&repo.sh("handoff verify"), &["To check by hand: Looks right"]);
    assert_has(&repo.exits(1, "handoff done"), &["not attested"]);
    assert_has(&started("").exits(2, "handoff verify --attest Fine"), &["no manual check"]);
}

#[test]
fn a_drafts_commands_are_never_run() {
    let repo = Repo::new();
    repo.sh("handoff new idea --verify 'touch ran'");
    repo.sh("handoff step add a --task idea --run 'touch ran' --verify 'touch ran'");
    for command in ["verify idea", "run idea", "done idea", "step finish a --task idea"] {
        assert_has(&repo.exits(2, &format!("handoff {command}")), &["draft"]);
    }
    assert!(!repo.exists("ran"));
}

#[test]
#[cfg_attr(windows, ignore = "its evidence or worker is written for sh")]
fn long_output_is_cut_to_its_head_and_tail_and_kept_whole_on_disk() {
    for (command, is_cut) in
        [("seq 1900", false), ("seq 50000", true), ("yes 字 | head -90000 | tr -d \"\\n\"", true)]
    {
        let repo = started(&format!("--verify 'echo first; {command}; echo last'"));
        let shown = repo.sh("handoff verify");
        assert!(shown.len() <= 50_000 && shown.lines().count() <= 2_000, "{command}");
        assert_has(&shown, &["first\n", "last\n"]);
        assert_eq!(shown.contains("left out"), is_cut, "{command}");
        let log = repo.read(shown.trim_end().rsplit(' ').next().unwrap());
        assert_eq!(log, repo.sh(&format!("echo first; {command}; echo last")));
        assert_lacks(&repo.sh("git status --porcelain -uall"), &[".log"]);
    }
}
