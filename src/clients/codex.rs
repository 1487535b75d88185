//! Codex.

use serde_json::{Value, json};

use super::hook_line::anywhere;
use super::settings::{TIMEOUT_SECONDS, for_events, nested_entry};
use super::transcript::{
    Row, Status, Transcripts, call, ending_of, items, message, owned, prompt, prose,
};
use super::wire::{Event, Wire, is_set, text};
use super::{Approval, Client, Hooks, Instructions, Launch, claude, tools};
use crate::contract::Dialect;
use crate::contract::json::{Ending, Writing};

pub static CLIENT: Client = Client {
    name: "codex",
    launch: Some(Launch {
        package: "@openai/codex",
        args: &["exec", "--sandbox", "workspace-write"],
        interactive: &[],
    }),
    markers: &["CODEX_THREAD_ID", "CODEX_CI"],
    signs: &[".codex"],
    home_signs: &[".codex"],
    programs: &["codex"],
    windows_shell: Dialect::PowerShell,
    hook_file: ".codex/hooks.json",
    hooks: Hooks::Settings(hooks),
    hooks_tools: true,
    local_settings: None,
    off_switch: None,
    schedule_file: None,
    instructions: Instructions::Nothing,
    transcripts: Some(Transcripts {
        home_variable: "CODEX_HOME",
        usual_home: ".codex",
        dir: "sessions",
        depth: 3,
        folder_file: None,
        rows,
    }),
    approval: Some(Approval::ApproveEachHook("Codex")),
    // It discards a reply that has any key it does not know, so this format cannot gain one.
    wire: Wire { event, ..claude::WIRE },
    guests: &[],
};

fn hooks() -> Value {
    const TOOLS: &str = "Bash|apply_patch|mcp__.*";
    let events = [
        ("SessionStart", ""),
        ("SubagentStart", ""),
        ("UserPromptSubmit", ""),
        ("PreToolUse", TOOLS),
        ("PostToolUse", TOOLS),
        ("Stop", ""),
    ];
    json!({ "hooks": for_events(&CLIENT, &events, |call| nested_entry(anywhere(call), TIMEOUT_SECONDS)) })
}

fn event(name: &str, payload: &Value) -> Option<Event> {
    match name {
        // Only its transcript says whether a command failed.
        "posttooluse" => tools::after(payload, claude::TOOL, Status::Unknown),
        _ => (claude::WIRE.event)(name, payload),
    }
}

fn rows(row: &Value) -> Vec<Row> {
    let Some(payload) = row.get("payload") else { return Vec::new() };
    let one = match text(payload, &["/type"]).or(text(row, &["/type"])) {
        Some("item_completed") => return payload.get("item").map(item).unwrap_or_default(),
        Some("session_meta") => Some(Row::Opened {
            session: owned(payload, "/id"),
            folder: Some(owned(payload, "/cwd")),
            is_subagent: payload.pointer("/source/subagent").is_some(),
        }),
        // As earlier versions write them.
        Some("user_message") => prompt(owned(payload, "/message")),
        Some("agent_message") => message(owned(payload, "/message")),
        Some("function_call") if text(payload, &["/name"]) == Some("update_plan") => {
            let args = serde_json::from_str(&owned(payload, "/arguments")).unwrap_or_default();
            call(String::new(), "update_plan", &args)
        }
        Some("compacted") => {
            text(payload, &["/message"]).map(|it| Row::Wrote(Writing::Summary, it.to_owned()))
        }
        Some("task_complete") if is_set(payload, "error") => {
            Some(Row::End(ending_of(&payload["error"].to_string())))
        }
        Some("task_complete") => Some(Row::End(Ending::Finished)),
        Some("turn_aborted") => Some(Row::End(Ending::Interrupted)),
        _ => None,
    };
    Vec::from_iter(one)
}

fn item(item: &Value) -> Vec<Row> {
    let id = || owned(item, "/id");
    match text(item, &["/type"]) {
        Some("UserMessage") => Vec::from_iter(prompt(prose(item, "/content"))),
        Some("AgentMessage") => Vec::from_iter(message(prose(item, "/content"))),
        Some("FileChange") => {
            let changes = item.get("changes").and_then(Value::as_object);
            vec![Row::Call {
                id: id(),
                command: None,
                files: changes.into_iter().flat_map(|it| it.keys().cloned()).collect(),
            }]
        }
        Some("CommandExecution") => {
            // The last word is the script that the shell was given.
            let command = items(item, "/command").last().and_then(Value::as_str).map(str::to_owned);
            let status = Status::of_exit(
                item.get("exit_code").and_then(Value::as_i64),
                &owned(item, "/aggregated_output"),
            );
            vec![
                Row::Call { id: id(), command, files: Vec::new() },
                Row::Result { id: id(), status },
            ]
        }
        _ => Vec::new(),
    }
}
