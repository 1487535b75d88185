//! `switch` with no setup, from what each client records by itself.

use serde_json::{Value, json};

use super::{ERROR, FACTS, REQUEST, WRAP};
use crate::harness::{Repo, assert_has, assert_lacks, slashed};

const SWITCH: &str = "handoff switch codex --dry-run";
const CLAUDE: &str = "../.claude/projects/store/abc.jsonl";
const CLAIM: &str = "The wrap is nearly there.";
const NOISE: &str = "<system-reminder>Not the owner</system-reminder>";

fn jsonl(rows: &Value) -> String {
    rows.as_array().unwrap().iter().map(|row| format!("{row}\n")).collect()
}

fn claude(folder: &str, session: &str, request: &str) -> String {
    let row = |kind: &str, content: Value| json!({ "type": kind, "sessionId": session, "cwd": folder, "message": { "content": content } });
    let tool = |id: &str, name: &str, input: Value| {
        row("assistant", json!([{ "type": "tool_use", "id": id, "name": name, "input": input }]))
    };
    jsonl(&json!([
        row("user", json!(NOISE)),
        row("user", json!(request)),
        { "type": "user", "isSidechain": true, "message": { "content": "Not the owner" } },
        tool("1", "Write", json!({ "file_path": format!("{folder}/{WRAP}"), "content": "" })),
        tool("2", "Bash", json!({ "command": "npm test" })),
        row("user", json!([{ "type": "tool_result", "tool_use_id": "2", "is_error": true, "content": ERROR }])),
        row("assistant", json!([{ "type": "text", "text": CLAIM }])),
        { "type": "assistant", "isApiErrorMessage": true, "error": "rate_limit" },
    ]))
}

fn codex(folder: &str) -> String {
    let item = |item: Value| json!({ "type": "event_msg", "payload": { "type": "item_completed", "item": item } });
    jsonl(&json!([
        { "type": "session_meta", "payload": { "id": "abc", "cwd": folder } },
        { "type": "response_item", "payload": { "type": "message", "role": "user", "content": [{ "text": NOISE }] } },
        item(json!({ "type": "UserMessage", "content": [{ "text": REQUEST }] })),
        item(json!({ "type": "FileChange", "id": "1", "changes": { (format!("{folder}/{WRAP}")): {} } })),
        item(json!({ "type": "CommandExecution", "id": "2", "command": ["bash", "-lc", "npm test"], "exit_code": 1, "aggregated_output": ERROR })),
        item(json!({ "type": "AgentMessage", "content": [{ "text": CLAIM }] })),
        { "type": "event_msg", "payload": { "type": "task_complete", "error": { "message": "usage limit" } } },
    ]))
}

fn gemini() -> String {
    let call = |name: &str, args: Value, output: &str| json!({ "id": name, "name": name, "args": args, "result": [{ "functionResponse": { "response": { "output": output } } }] });
    jsonl(&json!([
        { "sessionId": "abc", "kind": "main" },
        { "type": "user", "content": [{ "text": format!("<hook_context>Not the owner</hook_context>{REQUEST}") }] },
        { "type": "gemini", "content": "", "toolCalls": [
            call("write_file", json!({ "file_path": WRAP, "content": "" }), "Written"),
            call("run_shell_command", json!({ "command": "npm test" }), &format!("Output: {ERROR}\nExit Code: 1")),
        ] },
        { "type": "gemini", "content": CLAIM },
        { "type": "error", "content": "Quota exceeded" },
    ]))
}

fn copilot(folder: &str) -> String {
    let start = |name: &str, arguments: Value| json!({ "type": "tool.execution_start", "data": { "toolCallId": name, "toolName": name, "arguments": arguments } });
    jsonl(&json!([
        { "type": "session.start", "data": { "sessionId": "abc", "context": { "cwd": folder } } },
        { "type": "user.message", "data": { "content": REQUEST } },
        { "type": "user.message", "agentId": "helper", "data": { "content": "Not the owner" } },
        start("create", json!({ "path": WRAP, "file_text": "" })),
        start("bash", json!({ "command": "npm test" })),
        { "type": "tool.execution_complete", "data": { "toolCallId": "bash", "result": { "content": format!("{ERROR}\n<exited with exit code 1>") } } },
        { "type": "assistant.message", "data": { "content": CLAIM } },
        { "type": "session.error", "data": { "message": "rate limit" } },
    ]))
}

fn with_wrap() -> (Repo, String) {
    let repo = Repo::new();
    repo.write(WRAP, "export const WRAP = 3;\n");
    let root = slashed(&repo.root);
    (repo, root)
}

#[test]
fn each_clients_transcript_gives_the_brief_and_nothing_is_written() {
    let (repo, root) = with_wrap();
    repo.write("../.gemini/tmp/store/.project_root", &root);
    for (path, rows) in [
        (CLAUDE, claude(&root, "abc", REQUEST)),
        ("../.codex/sessions/2026/01/02/rollout.jsonl", codex(&root)),
        ("../.gemini/tmp/store/chats/session.jsonl", gemini()),
        ("../.copilot/session-state/abc/events.jsonl", copilot(&root)),
    ] {
        repo.write(path, &rows);
        let listing = || repo.sh("find ~ -type f -exec cksum {} + | sort");
        let (before, brief) = (listing(), repo.sh(SWITCH));
        assert_has(&brief, &FACTS);
        assert_has(&brief, &[CLAIM, "hit a limit", "`src/wrap.ts`: new"]);
        assert_lacks(&brief, &["Not the owner"]);
        assert_eq!(listing(), before);

        let odd = "\r\n\r\n{\"type\": \"from-the-future\"}\r\n[1]\r\nnot json\r\n";
        repo.write(path, format!("\u{feff}{}{{\"torn", rows.replace('\n', odd)));
        assert_eq!(repo.sh(SWITCH), brief, "{path}");
        repo.sh(&format!("rm {path}"));
    }
}

#[test]
fn the_newest_session_of_this_working_tree_is_taken_unless_one_is_named() {
    let (repo, root) = with_wrap();
    repo.sh("git init -q nested && mkdir ../store-two");
    for (age, folder, request) in [
        (4, root.clone(), "The older job"),
        (3, format!("{root}/src"), REQUEST),
        (2, format!("{root}/nested"), "Elsewhere"),
        (1, format!("{root}-two"), "Elsewhere"),
    ] {
        let path = format!("../.claude/projects/any/{age}.jsonl");
        repo.write(&path, claude(&folder, &format!("session-{age}"), request));
        repo.sh(&format!("touch -t 20200101{:02}00 {path}", 20 - age));
    }
    assert_has(&repo.sh(SWITCH), &[REQUEST]);
    assert_lacks(&repo.sh(SWITCH), &["Elsewhere", "The older job"]);
    assert_has(&repo.sh(&format!("{SWITCH} --session session-4")), &["The older job"]);
    repo.exits(2, &format!("{SWITCH} --session session-1"));
}

#[test]
fn a_transcript_that_gives_nothing_is_named() {
    let (repo, root) = with_wrap();
    repo.write(CLAUDE, jsonl(&json!([{ "type": "turn-v2", "sessionId": "abc", "cwd": root }])));
    assert_has(&repo.exits(2, SWITCH), &["abc.jsonl gave no prompt or command"]);
}

#[test]
fn a_row_past_the_limit_is_passed_over() {
    let (repo, root) = with_wrap();
    let huge =
        jsonl(&json!([{ "type": "user", "message": { "content": "Too long ".repeat(1 << 20) } }]));
    repo.write(CLAUDE, huge + &claude(&root, "abc", REQUEST));
    assert_has(&repo.sh(SWITCH), &FACTS);
    assert_lacks(&repo.sh(SWITCH), &["Too long"]);
}
