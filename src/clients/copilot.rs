//! Copilot CLI.

use serde_json::{Value, json};

use super::settings::{TIMEOUT_SECONDS, for_events, if_installed};
use super::wire::{Call, Event, Guest, Reply, Wire, is_set, stop, text};
use super::{Approval, Client, Hooks, Instructions, Launch, claude, cursor, tools};

pub static CLIENT: Client = Client {
    name: "copilot",
    launch: Some(Launch { package: "@github/copilot", args: &["--allow-tool=write"] }),
    markers: &["COPILOT_CLI", "COPILOT_AGENT_SESSION_ID"],
    signs: &[".github/copilot-instructions.md", ".github/hooks", ".github/instructions"],
    home_sign: ".copilot",
    hook_file: ".github/hooks/handoff.json",
    hooks: Hooks::Settings(hooks),
    hooks_tools: true,
    local_settings: None,
    off_switch: Some(("/disableAllHooks", true)),
    schedule_file: None,
    instructions: Instructions::Nothing,
    approval: Some(Approval::TrustTheFolder("Copilot CLI")),
    wire: Wire { implied_event, event, parent_session: PARENT_SESSION, reply },
    guest: Some(Guest {
        host: &claude::CLIENT,
        is_caller: |payload| {
            (is_set(payload, "timestamp") || is_set(payload, "sessionId"))
                && !cursor::is_caller(payload)
        },
        wire: Wire { parent_session: PARENT_SESSION, reply: reply_as_guest, ..claude::WIRE },
    }),
};

const PARENT_SESSION: &[&str] = &["/parentAgentId", "/parent_agent_id"];

fn hooks() -> Value {
    const TOOLS: &str = "bash|powershell|create|edit|apply_patch|str_replace_editor";
    let events = [
        ("sessionStart", ""),
        ("subagentStart", ""),
        ("userPromptSubmitted", ""),
        ("preToolUse", TOOLS),
        ("postToolUse", TOOLS),
        ("postToolUseFailure", TOOLS),
        ("agentStop", ""),
    ];
    let entry = |call: &str| {
        let powershell =
            format!("if (Get-Command handoff -ErrorAction SilentlyContinue) {{ {call} }}");
        json!({ "type": "command", "bash": if_installed(call), "powershell": powershell, "timeoutSec": TIMEOUT_SECONDS })
    };
    json!({ "version": 1, "hooks": for_events(&CLIENT, &events, entry) })
}

/// Even as a guest it takes context only from its own key.
fn reply_as_guest(call: &Call, reply: Reply) -> Value {
    let mut json = (claude::WIRE.reply)(call, reply);
    let context = json.pointer("/hookSpecificOutput/additionalContext").cloned();
    if let Some((keys, context)) = json.as_object_mut().zip(context) {
        keys.shift_insert(0, "additionalContext".to_owned(), context);
    }
    json
}

/// Its payloads do not name their event, but each has a key that the others lack.
fn implied_event(payload: &Value) -> Option<&'static str> {
    let signs = [
        ("toolResult", "postToolUse"),
        ("error", "postToolUseFailure"),
        ("toolName", "preToolUse"),
        ("stopReason", "agentStop"),
        ("prompt", "userPromptSubmitted"),
        ("source", "sessionStart"),
        ("agentName", "subagentStart"),
    ];
    signs.into_iter().find(|(key, _)| is_set(payload, key)).map(|(_, event)| event)
}

fn event(name: &str, payload: &Value) -> Option<Event> {
    match name {
        "sessionstart" => Some(Event::Start { is_new: true }),
        "subagentstart" => Some(Event::Start { is_new: false }),
        "userpromptsubmitted" => Some(Event::Prompt {
            text: text(payload, &["/prompt"])?.to_owned(),
            is_typed: !is_set(payload, "agentId"),
        }),
        "pretooluse" => {
            tools::before(text(payload, &["/toolName"])?, payload.get("toolArgs")?, false)
        }
        "posttooluse" | "posttoolusefailure" => {
            tools::after(payload, ["/toolName", "/toolArgs", "/error"])
        }
        "agentstop" => stop(payload, &[]),
        _ => None,
    }
}

fn reply(_: &Call, reply: Reply) -> Value {
    match reply {
        Reply::Deny(text) => {
            json!({ "permissionDecision": "deny", "permissionDecisionReason": text })
        }
        Reply::Block(text) => json!({ "decision": "block", "reason": text }),
        Reply::Context(text) => json!({ "additionalContext": text }),
    }
}
