//! Claude Code.

use serde_json::{Value, json};

use super::settings::{TIMEOUT_SECONDS, for_events, nested_entry};
use super::wire::{Call, Event, Reply, Wire, is_set, stop, text};
use super::{Approval, Client, Hooks, Instructions, Launch, tools};

pub static CLIENT: Client = Client {
    name: "claude",
    launch: Some(Launch {
        package: "@anthropic-ai/claude-code",
        args: &["-p", "--permission-mode", "acceptEdits"],
    }),
    // `CLAUDECODE` is left out: a person's IDE terminal has it too.
    markers: &["CLAUDE_CODE_CHILD_SESSION"],
    signs: &[".claude", "CLAUDE.md"],
    home_sign: ".claude",
    hook_file: ".claude/settings.json",
    hooks: Hooks::Settings(hooks),
    hooks_tools: true,
    local_settings: Some(".claude/settings.local.json"),
    off_switch: Some(("/disableAllHooks", true)),
    schedule_file: Some(".claude/scheduled_tasks.json"),
    instructions: Instructions::ImportedBy("CLAUDE.md"),
    approval: Some(Approval::TrustFromTheRoot("Claude Code")),
    wire: WIRE,
    guest: None,
};

pub(super) const WIRE: Wire = Wire { implied_event: |_| None, event, parent_session: &[], reply };

fn hooks() -> Value {
    const AFTER: &str = "Bash|Write|Edit|MultiEdit|NotebookEdit|mcp__.*";
    let events = [
        ("SessionStart", ""),
        ("SubagentStart", ""),
        ("UserPromptSubmit", ""),
        // A prompt that the model schedules would later look as if the owner had typed it.
        ("PreToolUse", "Bash|Write|Edit|MultiEdit|NotebookEdit|CronCreate|ScheduleWakeup|mcp__.*"),
        ("PostToolUse", AFTER),
        ("PostToolUseFailure", AFTER),
        ("Stop", ""),
    ];
    json!({ "hooks": for_events(&CLIENT, &events, |call| nested_entry(call, TIMEOUT_SECONDS)) })
}

fn event(name: &str, payload: &Value) -> Option<Event> {
    match name {
        "sessionstart" => {
            Some(Event::Start { is_new: text(payload, &["/source"]) != Some("compact") })
        }
        "subagentstart" => Some(Event::Start { is_new: false }),
        "userpromptsubmit" => Some(Event::Prompt {
            text: text(payload, &["/prompt"])?.to_owned(),
            is_typed: !is_set(payload, "agent_id"),
        }),
        "pretooluse" => {
            tools::before(text(payload, &["/tool_name"])?, payload.get("tool_input")?, false)
        }
        "posttooluse" | "posttoolusefailure" => {
            tools::after(payload, ["/tool_name", "/tool_input", "/error"])
        }
        "stop" => stop(payload, &["/last_assistant_message"]),
        _ => None,
    }
}

fn reply(call: &Call, reply: Reply) -> Value {
    let event = &call.name;
    match reply {
        Reply::Deny(text) => {
            json!({ "hookSpecificOutput": { "hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": text } })
        }
        Reply::Block(text) => json!({ "decision": "block", "reason": text }),
        Reply::Context(text) if event == "Stop" => json!({ "systemMessage": text }),
        Reply::Context(text) => {
            json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": text } })
        }
    }
}
