//! Before the first commit, when nothing else holds the work.

use crate::agents::verbs::Agent;
use crate::harness::*;

fn unborn() -> Repo {
    let repo = Repo::new();
    repo.sh("rm -rf .git && git init -q && handoff init");
    repo.sh("handoff suspend loyalty src/loyalty --reason Later");
    repo
}

#[test]
fn a_paused_feature_is_guarded_and_survives_a_clean() {
    let repo = unborn();
    repo.denies(&format!("rm {POINTS}"), &["preserved-deleted"]);
    repo.sh(&format!("rm {POINTS}"));
    repo.blocks("", "preserved-deleted", POINTS);
    repo.sh("git clean -fdxq");
    assert_has(&repo.sh("handoff status"), &["handoff restore loyalty"]);
    repo.sh("handoff restore loyalty && git commit -qm Start");
    assert_eq!(repo.read(POINTS), fixture(POINTS));
}

#[test]
fn a_session_is_briefed_and_answers_for_what_it_wipes() {
    let repo = unborn();
    assert_has(&repo.begin(), &["loyalty"]);
    repo.obey(&repo.slip(&format!("rm {MAIN}")));
    assert_eq!(repo.read(MAIN), fixture(MAIN));
    assert_eq!(repo.slip("git add -A && git commit -qm Start") + &repo.stop(false), "");
}

#[test]
fn a_task_runs_to_its_end_and_only_a_range_is_refused() {
    let repo = unborn();
    repo.sh(&format!("handoff new checkout --goal G --source {CART} --write {CART} --verify true"));
    repo.sh("handoff step add a --goal A && handoff validate && handoff doctor && handoff map && handoff brief");
    repo.edit(CART);
    repo.sh("handoff step finish a && handoff verify && handoff review && handoff done");
    assert_has(&repo.exits(2, "handoff check --base main"), &["no commits yet"]);
}
