//! `suspend`, `resume`, `accept`, `release` and `restore`.

use crate::harness::*;

#[test]
fn files_folders_and_globs_are_pinned_from_any_directory() {
    let repo = Repo::new();
    repo.sh(r#"cd src && handoff suspend loyalty loyalty '..\db\007*' "$PWD/../tests/loyalty.test.ts" --reason Later --until Spring"#);
    let list = &repo.json("handoff show loyalty --format json")["list"];
    assert_eq!(list["assets"], serde_json::json!(["src/loyalty/", "db/007*", LOYALTY_TEST]));
    assert_eq!(list["pins"][POINTS], repo.sh(&format!("git rev-parse HEAD:{POINTS}")).trim());
    assert_eq!(list["pins"].as_object().unwrap().len(), 4);
    assert_eq!(list["history"][0]["by"], "Owner <owner@example.com>");
}

#[test]
fn suspending_again_adds_and_never_repins() {
    let repo = Repo::paused();
    let before = repo.read(LIST);
    repo.sh("handoff suspend loyalty src/loyalty");
    assert_eq!(repo.read(LIST), before);
    repo.edit(POINTS);
    repo.sh("handoff suspend loyalty src/loyalty docs");
    repo.blocks("", "preserved-modified", POINTS);
    assert_has(
        &repo.exits(2, &format!("handoff suspend other {POINTS} --reason Mine")),
        &["loyalty does not allow"],
    );
}

#[test]
fn pinning_a_hand_written_list_cannot_launder_an_edit() {
    let repo = Repo::new();
    repo.write(LIST, "# Ask legal first.\nversion: 1\nassets:\n  - src/loyalty  # all of it\n");
    repo.commit();
    assert_has(&repo.sh("handoff validate"), &["fix: handoff suspend loyalty"]);
    repo.edit(POINTS);
    repo.sh("handoff suspend loyalty");
    repo.blocks("", "preserved-modified", POINTS);
    repo.sh("handoff restore loyalty");
    repo.passes("");
    assert_has(&repo.read(LIST), &["# Ask legal first.\n", "src/loyalty  # all of it\n", "pins:"]);
}

#[test]
fn only_the_owner_lowers_protection() {
    let repo = Repo::paused();
    repo.edit(POINTS);
    let before = repo.read(LIST);
    for marker in [
        "CLAUDE_CODE_CHILD_SESSION",
        "CODEX_THREAD_ID",
        "GEMINI_CLI",
        "OPENCODE",
        "COPILOT_CLI",
        "COPILOT_AGENT",
        "CURSOR_AGENT",
        "ANTIGRAVITY_AGENT",
    ] {
        for command in ["resume loyalty", "accept loyalty --reason x", "release loyalty --reason x"]
        {
            assert_has(
                &repo.exits(2, &format!("{marker}=1 handoff {command}")),
                &["only the owner", &format!("handoff {command}")],
            );
        }
    }
    assert_eq!(repo.read(LIST), before);
    // A person's IDE terminal sets this one.
    repo.sh("CLAUDECODE=1 handoff accept loyalty --reason x");
}

#[test]
fn resume_writes_the_task_from_the_list() {
    let repo = Repo::new();
    repo.suspend("src/loyalty --done Earning --next Expiry");
    repo.edit(POINTS);
    assert_has(&repo.exits(2, "handoff resume loyalty"), &["handoff restore loyalty"]);
    repo.sh("handoff restore loyalty && handoff resume loyalty --verify true --write src/main.ts");
    let task = &repo.json("handoff show resume-loyalty --format json")["task"];
    assert_eq!(
        (&task["state"], &task["progress"]["remaining"][0]),
        (&"active".into(), &"Expiry".into())
    );
    repo.edit(POINTS);
    repo.edit(MAIN);
    repo.passes("");
}

#[test]
fn a_quick_fix_is_closed_by_suspending_again() {
    let repo = Repo::paused();
    repo.sh("git switch -qc fix && handoff resume loyalty --no-task");
    repo.sh(&format!("rm {BADGE}"));
    assert_has(&repo.exits(2, "handoff suspend loyalty"), &[BADGE]);
    repo.sh("handoff restore loyalty");
    repo.edit(POINTS);
    repo.sh(&format!("{AS_AGENT} handoff suspend loyalty"));
    repo.passes("");
    repo.commit();
    repo.passes("--base main");
    repo.edit(POINTS);
    repo.blocks("", "preserved-modified", POINTS);
}

#[test]
fn accept_follows_a_move_in_every_list_that_holds_the_file() {
    for is_committed in [false, true] {
        let repo = Repo::paused();
        repo.sh(&format!("handoff suspend schema {MIGRATION} --reason Frozen"));
        repo.commit();
        repo.sh(&format!(
            "git switch -qc work && git mv {MIGRATION} db/008.sql && git mv src/loyalty src/rewards"
        ));
        if is_committed {
            repo.commit();
        }
        repo.sh("handoff accept loyalty --reason Renamed");
        repo.passes("");
        repo.commit();
        repo.passes("--base main");
        assert_has(&repo.read(".handoff/suspended/schema.yaml"), &["db/008.sql"]);
        repo.sh("rm src/rewards/points.ts");
        repo.blocks("", "preserved-deleted", "src/rewards/points.ts");
    }
}

#[test]
fn accept_takes_only_what_is_named_and_never_a_deletion() {
    let repo = Repo::paused();
    assert_has(&repo.exits(2, "handoff accept loyalty --reason x"), &["nothing to accept"]);
    repo.edit(POINTS);
    repo.sh(&format!("rm {BADGE}"));
    assert_has(&repo.exits(2, "handoff accept loyalty --reason x"), &["handoff release loyalty"]);
    repo.sh(&format!("handoff accept loyalty {POINTS} --reason x"));
    let errors: Vec<_> = repo
        .findings("")
        .into_iter()
        .filter(|finding| finding.severity == "error")
        .filter_map(|finding| finding.path)
        .collect();
    assert_eq!(errors, [BADGE]);
}

#[test]
fn releasing_the_last_file_of_a_folder_releases_the_folder() {
    let repo = Repo::paused();
    assert_has(
        &repo.exits(2, "handoff release loyalty src/loyalty/pionts.ts --reason x"),
        &[POINTS],
    );
    repo.sh(&format!(
        "handoff release loyalty {BADGE} {POINTS} --reason Gone && rm -r src/loyalty"
    ));
    repo.passes("");
    repo.sh(&format!("rm {MIGRATION}"));
    repo.blocks("", "preserved-deleted", MIGRATION);
}

#[test]
fn uncommitted_assets_and_their_list_survive_git() {
    for wipe in
        ["git clean -qfdx", "git stash -qu && git stash clear", "git add -A && git reset -q --hard"]
    {
        let repo = Repo::new();
        repo.write("src/draft.ts", "export const draft = 1;\n");
        repo.sh(&format!("handoff suspend loyalty src/draft.ts --reason Later && {wipe} && git reflog expire --expire=now --all && git gc -q --prune=now"));
        assert_has(
            &repo.sh("handoff status"),
            &["kept only in the journal", "handoff restore loyalty"],
        );
        repo.sh("handoff restore loyalty");
        assert_eq!(repo.read("src/draft.ts"), "export const draft = 1;\n");
        repo.passes("--staged");
    }
}

#[test]
fn an_uncommitted_extension_comes_back_but_an_undone_release_does_not() {
    let repo = Repo::paused();
    repo.sh("handoff suspend loyalty docs && git reset -q --hard && handoff restore loyalty");
    assert_has(&repo.read(LIST), &["docs/guide.md"]);
    repo.commit();
    repo.sh(&format!("handoff release loyalty --reason Oops && git reset -q --hard && rm {POINTS} && handoff restore loyalty"));
    assert!(repo.exists(POINTS));
    assert_has(&repo.read(LIST), &["state: suspended"]);
}

#[test]
fn restore_first_saves_what_it_overwrites() {
    let repo = Repo::paused();
    repo.write(POINTS, "staged work\n");
    repo.sh("git add -A");
    repo.write(POINTS, "later work\n");
    let said = repo.sh("handoff restore loyalty && git gc -q --prune=now");
    assert_eq!(repo.sh("git status --porcelain"), "");
    let copies: Vec<&str> =
        said.split_whitespace().filter_map(|word| word.strip_suffix('`')).collect();
    let saved: Vec<String> =
        copies.iter().map(|copy| repo.sh(&format!("handoff show {copy}:{POINTS}"))).collect();
    assert_eq!(saved, ["later work\n", "staged work\n"]);
    repo.sh(&format!("handoff restore {}", copies[0]));
    assert_eq!(repo.read(POINTS), "later work\n");
}

#[test]
fn restore_does_not_remove_a_folder_that_is_in_the_way() {
    let repo = Repo::paused();
    repo.sh(&format!("rm {MIGRATION} && mkdir {MIGRATION} && echo mine > {MIGRATION}/file"));
    assert_has(&repo.exits(2, "handoff restore loyalty"), &["move it aside"]);
    assert_eq!(repo.read(&format!("{MIGRATION}/file")), "mine\n");
}

#[test]
fn restoring_resumed_code_keeps_its_committed_edits() {
    let repo = Repo::paused();
    repo.sh("handoff resume loyalty --no-task");
    repo.edit(POINTS);
    repo.commit();
    repo.sh(&format!("rm {POINTS}"));
    repo.commit();
    repo.sh("handoff restore loyalty");
    assert_has(&repo.read(POINTS), &["// edited"]);
}

#[test]
fn a_list_is_committed_with_what_it_pins() {
    let repo = Repo::new();
    repo.write("src/draft.ts", "export {};\n");
    repo.sh("handoff suspend loyalty src/draft.ts --reason Later");
    repo.passes("--staged");
    repo.sh("git add .handoff");
    let finding = repo.blocks("--staged", "preserved-deleted", "src/draft.ts");
    assert_has(&finding.message, &["is not staged"]);
    repo.sh(&finding.remedy.unwrap());
    repo.passes("--staged");
}

#[test]
fn a_lowering_counts_only_once_it_is_staged() {
    let repo = Repo::paused();
    repo.sh(&format!("handoff release loyalty --reason Gone && git rm -q {MIGRATION}"));
    repo.sh(&repo.blocks("--staged", "preserved-deleted", MIGRATION).remedy.unwrap());
    repo.passes("--staged");
    assert!(!repo.exists(MIGRATION));
}

#[test]
fn status_shows_each_list_at_a_glance() {
    let repo = Repo::paused();
    repo.start("--next Payment");
    assert_has(
        &repo.sh("handoff status"),
        &["Task in force: checkout", GOAL, "✓ loyalty (suspended): 4 files intact", REASON],
    );
    repo.sh(&format!("rm {BADGE}"));
    assert_has(
        &repo.sh("handoff status"),
        &["✗ loyalty", &format!("deleted: {BADGE}"), "fix: handoff restore loyalty"],
    );
    assert_eq!(repo.json("handoff status --format json")["lists"][0]["intact"], false);
    assert_has(&repo.sh("handoff show loyalty"), &["History", "suspend", "table:loyalty_ledger"]);
}

#[test]
fn a_table_that_nothing_mentions_draws_a_warning() {
    let repo = Repo::new();
    assert_has(
        &repo.exits(0, "handoff suspend loyalty table:loyalti_ledger --reason Later"),
        &["check the spelling"],
    );
    assert_lacks(
        &repo.exits(0, "handoff suspend loyalty table:loyalty_ledger"),
        &["check the spelling"],
    );
}

#[test]
fn a_file_that_a_pinned_folder_leaves_out_is_not_called_protected() {
    let repo = Repo::new();
    repo.suspend(POINTS);
    repo.replace(LIST, "assets:\n", "assets:\n  - src/loyalty/\n");
    assert_has(&repo.sh(&format!("handoff show {BADGE}")), &["on no list"]);
    assert_has(&repo.sh("handoff validate"), &[&format!("fix: handoff suspend loyalty {BADGE}")]);
}

#[test]
fn a_released_file_is_not_pinned_again_unasked() {
    let repo = Repo::paused();
    repo.sh(&format!("handoff release loyalty {BADGE} --reason Gone"));
    repo.edit(POINTS);
    repo.sh(&format!("handoff accept loyalty --reason Fine && handoff resume loyalty --no-task && handoff suspend loyalty && rm {BADGE}"));
    repo.passes("");
    assert_has(
        &repo
            .exits(2, "handoff release loyalty --reason Gone && handoff accept loyalty --reason x"),
        &["is released"],
    );
}

const IMPORTS_POINTS: &str = "import * as points from \"./loyalty/points\";\n";

#[test]
fn a_frozen_list_may_be_imported_but_not_changed() {
    let repo = Repo::new();
    repo.sh("handoff suspend loyalty src/loyalty/points.ts --frozen --reason Audited && handoff suspend loyalty src/loyalty/ui");
    assert_has(&repo.read(LIST), &["version: 2", "state: frozen"]);
    assert_has(&repo.sh("handoff brief"), &["loyalty (frozen)", "You may import it"]);
    repo.commit();
    repo.write("src/timer.ts", IMPORTS_POINTS);
    repo.passes("");
    repo.edit(POINTS);
    repo.blocks("", "preserved-modified", POINTS);
}

#[test]
fn only_the_owner_can_make_a_paused_list_frozen() {
    let repo = Repo::paused();
    repo.sh("git switch -qc work");
    assert_has(&repo.exits(2, "handoff suspend loyalty --frozen"), &["handoff resume loyalty"]);
    repo.write("src/timer.ts", IMPORTS_POINTS);
    repo.replace(LIST, "state: suspended", "state: frozen");
    assert_has(&repo.exits(1, "handoff check"), &["suspended-wired", "weakened"]);

    repo.sh("git checkout .handoff && handoff resume loyalty --no-task && handoff suspend loyalty --frozen");
    repo.commit();
    repo.exits(0, "handoff check --base main");
}
