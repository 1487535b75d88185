//! Tasks follow the work.

use crate::agents::verbs::{Agent, at_work};
use crate::harness::*;

const WITHOUT_SCOPE: &str = "git -c handoff.scope=off commit --trailer 'Handoff-Scope: off'";

#[test]
fn a_new_branch_is_offered_the_task_and_taking_it_frees_the_old_one() {
    let repo = at_work();
    let chat = repo.chat("one");
    assert_has(&chat.act("git switch -qc work"), &["handoff take checkout", GOAL]);
    assert_has(&repo.begin(), &["handoff take checkout"]);
    assert_eq!(repo.findings("")[0].remedy.as_deref(), Some("handoff take checkout"));
    assert_eq!(chat.act("handoff take checkout"), "");
    repo.passes("");
    assert_has(&chat.write(MAIN, "// stray\n"), &["out-of-scope", "an agent too"]);
    repo.edit(MAIN);
    repo.commit();
    repo.blocks("--base main", "out-of-scope", MAIN);

    repo.sh("git switch -q main");
    repo.edit("README.md");
    assert!(repo.findings("").is_empty());
    assert_has(&repo.sh("handoff status"), &["checkout (active, on work)"]);
    // Work that is abandoned leaves the task where it was written.
    repo.sh("git branch -qD work");
    repo.blocks("", "out-of-scope", "README.md");
}

#[test]
fn packed_refs_do_not_undo_a_taking() {
    let repo = at_work();
    repo.sh("git switch -qc work && handoff take checkout && git commit -qam Take && git switch -q main && git pack-refs --all");
    repo.edit("README.md");
    repo.passes("");
}

#[test]
fn a_taking_outlasts_the_home_folder() {
    let repo = at_work();
    repo.sh("git switch -qc work && handoff take checkout && git commit -qam Take && git switch -q main");
    repo.sh(&format!("rm -r '{}'", repo.journals()));
    repo.edit("README.md");
    repo.passes("");
}

#[test]
fn a_task_that_was_never_committed_moves_to_the_worktree_that_takes_it() {
    let repo = Repo::new();
    repo.sh(&format!("handoff new checkout --goal Go --source {CART} --verify true && git worktree add -q -b work ../work"));
    let start = repo.payload(
        "SessionStart",
        serde_json::json!({ "cwd": repo.root.join("../work"), "source": "startup" }),
    );
    assert_has(&repo.hook("handoff hook claude", &start), &["handoff take checkout"]);
    repo.sh("cd ../work && handoff take checkout && git add -A && git commit -qm Take");
    assert_lacks(&repo.sh("handoff status"), &["gone"]);
    repo.sh("git merge -q work");
}

#[test]
fn what_cannot_be_taken_is_refused() {
    let repo = at_work();
    assert_has(
        &repo.exits(2, "git switch -q --detach && handoff take checkout"),
        &["git switch -c checkout"],
    );
    assert_has(&repo.exits(2, "git switch -q main && handoff take chekout"), &["checkout"]);
    repo.exits(2, "handoff update --state cancelled && handoff take checkout");
}

#[test]
fn two_sessions_on_one_branch_keep_their_own_tasks() {
    let repo = at_work();
    repo.sh(&format!(
        "handoff new routes --goal Routes --source {MAIN} --write {MAIN} --verify true"
    ));
    repo.commit();
    assert_has(&repo.begin(), &["checkout, routes", "handoff take ID"]);
    let one = repo.chat("first");
    let two = repo.chat("second");
    one.act("handoff take checkout");
    two.act("cd src && handoff take routes");
    two.act("echo handoff take checkout > /dev/null");
    assert_has(&one.write(MAIN, "// stray\n"), &["outside the scope of task checkout"]);
    assert_has(&two.edit(CART, "FEE = 1", "FEE = 2"), &["outside the scope of task routes"]);
    assert_eq!(
        one.edit(CART, "FEE = 1", "FEE = 2") + &two.script(&format!("echo // >> {MAIN}")),
        ""
    );
    assert_has(&one.script("echo // >> README.md"), &["task checkout"]);
    let compacted = two.event("SessionStart", serde_json::json!({ "source": "compact" }));
    assert_has(&compacted, &["Routes"]);
    assert_lacks(&compacted, &[GOAL]);
}

#[test]
fn a_resume_in_the_chat_binds_that_session() {
    let repo = at_work();
    let chat = repo.chat("one");
    assert_has(
        &chat.prompt("handoff resume loyalty --verify true --write tests/"),
        &["has been run"],
    );
    assert_has(&chat.edit(CART, "FEE = 1", "FEE = 2"), &["task resume-loyalty"]);
    assert_eq!(repo.chat("other").edit(CART, "FEE = 1", "FEE = 2"), "");
}

#[test]
#[cfg_attr(windows, ignore = "expects commands as sh quotes them")]
fn a_person_can_make_one_commit_without_scope_and_an_agent_cannot() {
    let repo = at_work();
    repo.sh("handoff install git && git switch -qc work && handoff take checkout && git commit -qam Take && echo typo >> README.md");
    assert_has(&repo.exits(1, "git commit -am Typo"), &[WITHOUT_SCOPE]);
    assert_lacks(
        &repo.exits(1, &format!("{AS_AGENT} {WITHOUT_SCOPE} -am Typo")),
        &["handoff.scope"],
    );
    repo.exits(1, "git config handoff.scope off && git commit -am Typo");
    repo.denies(&format!("{WITHOUT_SCOPE} -am Typo"), &["only a person"]);
    repo.allows("git commit -m 'Describe handoff.scope=off' --trailer 'Refs: 1'");

    repo.sh(&format!("{WITHOUT_SCOPE} -am Typo"));
    repo.finds("--base main", "notice", "out-of-scope", "README.md");
    repo.blocks("--base main --trust base", "out-of-scope", "README.md");
    assert_has(
        &repo.exits(1, &format!("rm {POINTS} && {WITHOUT_SCOPE} -am Tidy")),
        &["preserved-deleted"],
    );
    repo.sh("handoff restore loyalty && handoff verify && handoff done");
}

#[test]
fn a_second_taking_warns_and_leaves_the_first_guarded() {
    let repo = at_work();
    repo.sh("git worktree add -qb f ../f && git worktree add -qb g ../g && cd ../f && handoff take checkout");
    assert_has(&repo.sh("cd ../g && handoff take checkout 2>&1"), &["overlaps", "../f"]);
    for worktree in ["f", "g"] {
        let stray = format!("cd ../{worktree} && echo x >> {MAIN} && handoff check");
        assert_has(&repo.exits(1, &stray), &["out-of-scope"]);
    }
}

#[test]
fn a_task_follows_its_branch_through_a_rename() {
    let repo = at_work();
    repo.sh("git switch -qc work && handoff take checkout && git commit -qam Take && git branch -m ann/work");
    repo.edit(MAIN);
    repo.blocks("", "out-of-scope", MAIN);
    repo.commit();
    assert_has(&repo.sh("handoff check --base main --branch other"), &["handoff take checkout"]);
}
