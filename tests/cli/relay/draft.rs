//! `new --from-session`.

use serde_json::json;

use super::{ERROR, REQUEST, WRAP};
use crate::agents::verbs::Agent;
use crate::harness::{Repo, assert_has, assert_lacks};

#[test]
fn a_session_becomes_a_draft_without_its_secrets() {
    let (repo, token) = (Repo::new(), format!("ghp_{}", "a1B2".repeat(9)));
    let chat = repo.cut_off();
    chat.prompt(&format!("Push with {token}"));
    chat.write(".env", "KEY=1\n");
    chat.runs("./deploy.sh --private-flag", None);
    let todos = json!([{ "content": "Form", "status": "completed" }, { "content": "Price", "status": "in_progress" }]);
    chat.event(
        "PostToolUse",
        json!({ "tool_name": "TodoWrite", "tool_input": { "todos": todos } }),
    );

    repo.sh("handoff new wrap --from-session");
    let task = repo.json("handoff show wrap --format json")["task"].take();
    assert_eq!(task["state"], "draft");
    assert_eq!(task["goal"]["objective"], REQUEST);
    assert_eq!(task["sources"], json!([WRAP]));
    assert_eq!(task["evidence"][0]["run"], "npm test");
    assert_eq!(
        [&task["progress"]["done"], &task["progress"]["remaining"]],
        [&json!(["Form"]), &json!(["Price"])]
    );
    let record = repo.read(".handoff/tasks/wrap.yaml");
    assert_has(&record, &["Push with [masked]", ERROR]);
    assert_lacks(&record, &[&token, "private-flag"]);
}

#[test]
fn a_drafts_brief_asks_for_what_it_lacks() {
    let repo = Repo::new();
    repo.asked("first", REQUEST).write(WRAP, "export const WRAP = 3;\n");
    let brief = repo.sh("handoff new wrap --from-session && handoff brief wrap");
    assert_has(&brief, &["fill that in: `handoff update wrap --verify"]);
    assert_lacks(
        &repo.sh("handoff update wrap --verify true && handoff brief wrap"),
        &["fill that in"],
    );
}

#[test]
fn with_no_session_nothing_is_written() {
    let repo = Repo::new();
    assert_has(&repo.exits(2, "handoff new wrap --from-session"), &["no session"]);
    assert!(!repo.exists(".handoff/tasks"));
}
