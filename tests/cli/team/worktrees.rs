//! Worktrees see each other.

use crate::agents::verbs::Agent;
use crate::harness::*;

fn with_a_sibling() -> Repo {
    let repo = Repo::new();
    repo.sh(&format!("git worktree add -q -b fees ../fees && cd ../fees && handoff new fee --goal Fee --source {CART} --write 'src/cart*' --verify true"));
    repo
}

#[test]
fn status_and_the_brief_say_who_is_at_work() {
    let repo = with_a_sibling();
    assert_eq!(repo.chat_in("one", "../fees").edit(CART, "FEE = 1", "FEE = 2"), "");
    let status = repo.sh("handoff status");
    assert_has(
        &status,
        &["  .        main  no task\n", "  ../fees  fees  fee; claude, just now\n"],
    );
    assert_lacks(&status, &["gone"]);
    assert_has(
        &repo.sh("handoff brief"),
        &[
            "`../fees` on `fees`, has the task fee, which may change `src/cart*`; there claude has changed `src/cart.ts`.",
        ],
    );
    repo.sh("rm -rf ../fees");
    assert_lacks(&repo.sh("handoff status"), &["Worktrees"]);
}

#[test]
fn an_overlapping_scope_draws_a_warning() {
    let repo = with_a_sibling();
    let new = |id: &str, write: &str| {
        repo.exits(
            0,
            &format!("handoff new {id} --goal Go --source {MAIN} --write '{write}' --verify true"),
        )
    };
    assert_lacks(&new("apart", "src/main*"), &["overlaps"]);
    assert_has(
        &new("wide", "src/*.ts"),
        &["overlaps that of fee, in the worktree ../fees: src/cart*"],
    );
    assert_has(&repo.exits(0, "handoff take wide"), &["overlaps"]);
}

#[test]
fn what_a_sibling_has_paused_stops_an_agent_and_warns_a_commit() {
    let repo = with_a_sibling();
    repo.sh(&format!("cd ../fees && echo // >> {POINTS} && handoff suspend loyalty src/loyalty {CART}::loyaltyDiscount --reason '{REASON}'"));
    let chat = repo.chat("one");
    chat.denies(&format!("rm {POINTS}"), &["paused-elsewhere", "../fees", REASON]);
    assert_has(&chat.edit(CART, "0.05", "0.07"), &["paused-elsewhere"]);
    assert_eq!(chat.edit(CART, "FEE = 1", "FEE = 2"), "");
    assert_has(&chat.script(&format!("rm {BADGE}")), &["paused-elsewhere"]);
    repo.sh("git add -A");
    repo.finds("--staged", "warning", "paused-elsewhere", BADGE);
    assert_eq!(chat.act(&format!("git checkout -q HEAD -- {BADGE}")), "");
    assert_has(&repo.exits(2, "handoff release loyalty --reason x"), &["in the worktree ../fees"]);
    repo.sh("cd ../fees && handoff release loyalty --reason Dropped");
    chat.allows(&format!("rm {POINTS}"));
}

#[test]
fn a_sibling_that_is_merely_behind_holds_nothing() {
    let repo = Repo::paused();
    repo.sh("git worktree add -q -b old ../old && handoff release loyalty --reason Dropped");
    repo.allows(&format!("rm {POINTS}"));
    repo.commit();
    repo.sh("handoff prune");
    repo.commit();
    repo.allows(&format!("rm {POINTS}"));
}
