//! `review`: what the auditor sees, and what its verdict does.

use super::started;
use crate::harness::{AS_AGENT, CART, GOAL, assert_has, assert_lacks};

fn auditor(answer: &str) -> String {
    format!(
        "ANSWER='{answer}' handoff review --with 'cat > ~/packet; echo $ANSWER > $HANDOFF_OUTPUT'"
    )
}

#[test]
fn the_packet_holds_the_change_and_none_of_the_workers_account() {
    let repo = started("--done 'Trust me' --decision 'My reasoning' --forbid Deploy");
    repo.append(CART, "// committed\n");
    repo.commit();
    repo.write("tests/new.ts", "// untracked\n```\n");
    repo.sh("handoff verify");
    let packet = repo.sh("handoff review");
    assert_has(&packet, &[GOAL, "Deploy", "loyalty", "+// committed", "+// untracked", "passing"]);
    assert_has(&packet, &["\n````diff\n"]);
    assert_lacks(&packet, &["Trust me", "My reasoning", ".handoff/"]);
}

#[test]
#[cfg_attr(windows, ignore = "its evidence or worker is written for sh")]
fn a_rejection_enters_the_brief_and_an_approval_covers_one_content() {
    let repo = started("--review");
    assert_has(&repo.exits(1, "handoff verify && handoff done"), &["none yet"]);
    repo.exits(1, &auditor(r#"{"verdict": "reject", "findings": ["No empty cart test"]}"#));
    assert_has(&repo.sh("cat ~/packet"), &[GOAL]);
    assert_has(&repo.sh("handoff brief"), &["No empty cart test"]);
    assert_has(&repo.exits(1, "handoff done"), &["rejected"]);
    repo.sh(&auditor(r#"{"verdict": "approve"}"#));
    assert_lacks(&repo.sh("handoff brief"), &["No empty cart test"]);
    repo.edit(CART);
    assert_has(&repo.exits(1, "handoff verify && handoff done"), &["changed since the approval"]);
    repo.exits(2, &format!("{AS_AGENT} handoff review --approve"));
    repo.sh("handoff review --approve");
    repo.commit();
    repo.sh("handoff done");
}

#[test]
fn no_verdict_is_no_approval() {
    let repo = started("--review");
    for answer in ["", "approve", r#"{"verdict": "maybe"}"#] {
        repo.exits(2, &auditor(answer));
    }
    repo.exits(2, "handoff review --with true");
    repo.exits(2, "handoff review --with 'handoff review --approve'");
    assert_has(&repo.exits(1, "handoff verify && handoff done"), &["none yet"]);
}
