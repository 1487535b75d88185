//! A rename across paused code takes one line from the owner.

use crate::agents::verbs::Agent;
use crate::harness::*;

const ALLOW: &str = "handoff allow loyalty --reason Rename";

fn rename(old: &str, new: &str) -> String {
    format!("sed -i s/{old}/{new}/g {POINTS}")
}

fn on_a_branch() -> Repo {
    let repo = Repo::paused();
    repo.sh(&format!("handoff install git && git switch -qc rename && {ALLOW}"));
    repo
}

#[test]
fn the_refusal_offers_it_and_the_owner_can_give_it_in_the_chat() {
    let repo = Repo::paused();
    let chat = repo.chat("one");
    assert_has(
        &chat.edit(POINTS, "RATE", "FACTOR"),
        &[&format!("handoff allow loyalty {POINTS} --reason WHY")],
    );
    chat.denies(ALLOW, &["only the owner"]);
    repo.exits(2, &format!("{AS_AGENT} {ALLOW}"));
    assert_has(&chat.write(".handoff/allowed/mine.yaml", "version: 2\n"), &["record-hand-edited"]);
    assert_has(&chat.prompt(ALLOW), &["in the next commit"]);
    assert_has(
        &repo.sh("handoff brief && handoff status"),
        &["allows edits to its files, for this alone: Rename", "edits allowed: Rename"],
    );
    assert_eq!(
        chat.act(&rename("RATE", "FACTOR"))
            + &chat.act("git commit -qam Rename")
            + &chat.stop(false),
        ""
    );
    assert_has(&chat.edit(POINTS, "FACTOR", "SHARE"), &["preserved-modified"]);
}

#[test]
fn a_wide_change_is_told_not_to_restore() {
    let repo = Repo::paused();
    [POINTS, CART, MAIN, CART_TEST, "README.md"].iter().for_each(|file| repo.edit(file));
    assert_has(
        &repo.exits(1, "handoff check"),
        &["would leave the paused code broken", "the owner runs: handoff allow loyalty"],
    );
}

#[test]
fn only_edits_are_allowed() {
    let repo = on_a_branch();
    let source = repo.read(POINTS);
    for (damage, rule, path) in [
        (format!("rm {POINTS}"), "preserved-deleted", POINTS),
        (format!("git mv {POINTS} src/points.ts"), "preserved-deleted", POINTS),
        (format!("echo 'export {{}};' > {POINTS}"), "preserved-modified", POINTS),
        (format!("sed -i 1d {POINTS}"), "preserved-modified", POINTS),
        (format!("echo 'import \"./loyalty/points\";' >> {MAIN}"), "suspended-wired", MAIN),
        (
            "echo 'DROP TABLE loyalty_ledger;' > db/008.sql".to_owned(),
            "schema-dropped",
            "db/008.sql",
        ),
    ] {
        repo.sh(&damage);
        repo.blocks("", rule, path);
        repo.sh(&format!(
            "handoff restore loyalty && rm -f db/008.sql src/points.ts && git checkout -q {MAIN}"
        ));
        assert_eq!(repo.read(POINTS), source);
    }
    repo.sh(&format!("{} && handoff restore loyalty", rename("RATE", "FACTOR")));
    assert_has(&repo.read(POINTS), &["FACTOR"]);
}

#[test]
fn it_covers_only_the_assets_that_it_names() {
    let repo = Repo::paused();
    repo.sh(&format!("handoff allow loyalty {POINTS} --reason Rename"));
    repo.edit(POINTS);
    repo.passes("");
    repo.edit(LOYALTY_TEST);
    repo.blocks("", "preserved-modified", LOYALTY_TEST);
    repo.exits(2, &format!("handoff allow loyalty {CART} --reason Rename"));
}

#[test]
fn it_covers_its_branch_and_is_spent_however_that_lands() {
    for merge in [
        "git merge -q --squash rename && git commit -qm Squash",
        "git merge -q --no-ff --no-edit rename",
        "git merge -q rename",
    ] {
        let repo = on_a_branch();
        repo.sh(&format!(
            "{} && git commit -qam One && {} && git commit -qam Two",
            rename("RATE", "FACTOR"),
            rename("FACTOR", "SHARE")
        ));
        repo.passes("--base main");
        assert_has(
            &repo.sh("handoff check --base main"),
            &["contract-lowered", "allowed edits to all of it"],
        );
        assert_has(
            &repo.exits(1, "handoff check --base main --trust base"),
            &["only the base is trusted"],
        );
        repo.sh(&format!("git switch -qc behind main && git switch -q main && {merge}"));
        repo.passes("");
        repo.passes("--base behind");
        // A branch of the same name does not open it again.
        for branch in ["main", "rename"] {
            repo.sh(&format!("git switch -q {branch} && {}", rename("SHARE", "RATE")));
            repo.sh(&repo.blocks("", "preserved-modified", POINTS).remedy.unwrap());
            assert_has(&repo.read(POINTS), &["SHARE"]);
        }
        repo.sh(&format!("{} && git commit -qam Late --no-verify", rename("SHARE", "PART")));
        repo.sh(&repo.blocks("--base main", "preserved-modified", POINTS).remedy.unwrap());
        repo.commit();
        repo.passes("--base main");

        repo.sh("git switch -q behind && git commit -qm Work --allow-empty");
        repo.passes("--base main");
        repo.sh("git merge -q --no-edit main && git switch -q main && handoff prune");
        repo.passes("");
        repo.commit();
        assert!(!repo.exists(".handoff/allowed"));
        repo.sh(&format!(
            "{} && git commit -qam Late --no-verify && handoff restore loyalty",
            rename("SHARE", "PART")
        ));
        assert_has(&repo.read(POINTS), &["SHARE"]);
    }
}

#[test]
fn two_branches_with_allowances_merge() {
    let repo = on_a_branch();
    repo.sh(&format!("{} && git commit -qam One", rename("RATE", "FACTOR")));
    repo.sh(&format!(
        "git switch -qc upgrade main && {ALLOW} && echo // >> {LOYALTY_TEST} && git commit -qam Two"
    ));
    repo.squash("rename");
    repo.sh("handoff prune && git add -A && git commit -qm Prune && git switch -q upgrade && git merge -q --no-edit main");
    repo.passes("--base main");
    repo.squash("upgrade");
    repo.passes("--base HEAD~3");
}

#[test]
fn one_given_for_always_stays_open_until_that_line_goes() {
    let repo = Repo::paused();
    repo.sh(&format!("{ALLOW} --always && git commit -qm Allow && handoff prune"));
    repo.edit(POINTS);
    repo.passes("");
    repo.commit();
    repo.passes("--base HEAD~1 --trust base");
    repo.sh("sed -i /always/d .handoff/allowed/*");
    repo.edit(POINTS);
    repo.blocks("", "preserved-modified", POINTS);
}

#[test]
fn one_that_is_not_staged_is_staged_by_the_fix() {
    let repo = on_a_branch();
    repo.sh(&format!("git reset -q && {} && git add -u", rename("RATE", "FACTOR")));
    repo.sh(&repo.blocks("--staged", "preserved-modified", POINTS).remedy.unwrap());
    repo.passes("--staged");
    assert_has(&repo.read(POINTS), &["FACTOR"]);
}

#[test]
fn accept_records_nothing_for_an_unchanged_file_and_says_where_a_missing_list_is() {
    let repo = Repo::new();
    repo.sh("git branch early");
    repo.pause();
    assert_has(
        &repo.sh(&format!("handoff accept loyalty {POINTS} --reason x")),
        &["Nothing was recorded"],
    );
    assert_eq!(repo.sh("git status --porcelain"), "");
    assert_has(
        &repo.exits(2, "git switch -q early && handoff accept loyalty --reason x"),
        &["git merge main"],
    );
}

#[test]
fn a_deleted_file_names_each_of_its_lists() {
    let repo = Repo::paused();
    repo.sh(&format!("handoff suspend points {POINTS} --reason Later && rm {POINTS}"));
    assert_has(
        &repo.exits(1, "handoff check"),
        &["handoff release loyalty", "handoff release points"],
    );
}

fn landed() -> Repo {
    let repo = on_a_branch();
    repo.sh(&format!("{} && git commit -qam Rename", rename("RATE", "FACTOR")));
    repo.squash("rename");
    repo
}

const AS_A_TEAMMATE: &str = "git commit -qan --author 'Other <other@example.com>' -m Edit";

#[test]
fn restore_and_the_brief_keep_a_rename_that_has_landed() {
    let repo = landed();
    repo.sh(&format!("git rm -q {POINTS} && {AS_A_TEAMMATE} && handoff restore loyalty"));
    assert_has(&repo.read(POINTS), &["FACTOR"]);
    let brief =
        repo.sh("git commit -qam Restore && handoff resume loyalty --verify true && handoff brief");
    assert_has(&brief, &["FACTOR"]);
    assert_lacks(&brief, &["RATE"]);
}

#[test]
fn prune_does_not_pin_what_someone_else_slipped_in() {
    let repo = landed();
    repo.append(POINTS, "export const HACK = 1;\n");
    assert_has(
        &repo.sh(&format!("{AS_A_TEAMMATE} && handoff prune 2>&1")),
        &["someone else edited", POINTS],
    );
    repo.sh("handoff restore loyalty");
    assert_has(&repo.read(POINTS), &["FACTOR"]);
    assert_lacks(&repo.read(POINTS), &["HACK"]);
}

#[test]
fn it_follows_the_work_through_a_new_branch_a_rename_and_a_rebase() {
    let repo = Repo::paused();
    repo.sh(&format!("handoff install git && {ALLOW} && git switch -qc first"));
    repo.sh(&format!(
        "{} && git commit -qam One && {} && git commit -qam Two",
        rename("RATE", "A1"),
        rename("A1", "A2")
    ));

    let repo = on_a_branch();
    repo.sh(&format!(
        "{} && git commit -qam One && git branch -m chore/rename",
        rename("RATE", "A1")
    ));
    repo.sh(&format!("{} && git commit -qam Two", rename("A1", "A2")));
    repo.sh("GIT_SEQUENCE_EDITOR='sed -i s/^pick/edit/' git rebase -qi HEAD~1");
    repo.sh(&format!("{} && git commit -qa --amend --no-edit", rename("A2", "A3")));
}

#[test]
fn a_refusal_says_how_to_go_on_with_the_same_work() {
    let repo = landed();
    assert_has(
        &repo.exits(1, &format!("{} && handoff check", rename("FACTOR", "SHARE"))),
        &["earlier allowance", "handoff allow loyalty"],
    );

    let repo = Repo::new();
    repo.write("a.py", "def width():\n    return 1\ndef height():\n    return 2\n");
    repo.commit();
    repo.suspend("a.py::width a.py::height");
    repo.sh(&format!("{ALLOW} && sed -i s/width/breadth/ a.py"));
    assert_has(
        &repo.exits(1, "handoff check"),
        &["handoff suspend loyalty a.py::NEW_NAME", "handoff release"],
    );
    repo.sh("handoff release loyalty a.py::width --reason Renamed && handoff suspend loyalty a.py::breadth && handoff check");
}
