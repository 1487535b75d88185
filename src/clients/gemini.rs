//! Gemini CLI.

use serde_json::{Value, json};

use super::settings::{TIMEOUT_SECONDS, for_events, nested_entry};
use super::wire::{Call, Event, Reply, Wire, stop, text};
use super::{Approval, Client, Hooks, Instructions, Launch, tools};

pub static CLIENT: Client = Client {
    name: "gemini",
    launch: Some(Launch { package: "@google/gemini-cli", args: &["--approval-mode", "auto_edit"] }),
    markers: &["GEMINI_CLI"],
    signs: &[".gemini", "GEMINI.md"],
    home_sign: ".gemini/tmp",
    hook_file: ".gemini/settings.json",
    hooks: Hooks::Settings(hooks),
    hooks_tools: true,
    local_settings: None,
    off_switch: Some(("/hooksConfig/enabled", false)),
    schedule_file: None,
    instructions: Instructions::ListedIn {
        section: "context",
        key: "fileName",
        usual: "GEMINI.md",
    },
    approval: Some(Approval::TrustFromTheRoot("Gemini CLI")),
    wire: Wire { implied_event: |_| None, event, parent_session: &[], reply },
    guest: None,
};

fn hooks() -> Value {
    const TOOLS: &str = "write_file|replace|run_shell_command|mcp_.*";
    let events = [
        ("SessionStart", ""),
        ("BeforeAgent", ""),
        ("BeforeTool", TOOLS),
        ("AfterTool", TOOLS),
        ("AfterAgent", ""),
    ];
    json!({ "hooks": for_events(&CLIENT, &events, |call| nested_entry(call, TIMEOUT_SECONDS * 1000)) })
}

fn event(name: &str, payload: &Value) -> Option<Event> {
    match name {
        "sessionstart" => Some(Event::Start { is_new: true }),
        "beforeagent" => {
            // The first prompt comes with the session's own context in front.
            let prompt = text(payload, &["/prompt"])?;
            let typed = prompt
                .strip_prefix("<hook_context>")
                .and_then(|rest| rest.split_once("</hook_context>"))
                .map_or(prompt, |(_, typed)| typed);
            Some(Event::Prompt { text: typed.to_owned(), is_typed: true })
        }
        "beforetool" => {
            tools::before(text(payload, &["/tool_name"])?, payload.get("tool_input")?, true)
        }
        "aftertool" => {
            tools::after(payload, ["/tool_name", "/tool_input", "/tool_response/error/message"])
        }
        "afteragent" => stop(payload, &["/prompt_response"]),
        _ => None,
    }
}

fn reply(call: &Call, reply: Reply) -> Value {
    match reply {
        Reply::Deny(text) => json!({ "decision": "deny", "reason": text }),
        Reply::Block(text) => json!({ "decision": "block", "reason": text }),
        Reply::Context(text) => {
            json!({ "hookSpecificOutput": { "hookEventName": call.name, "additionalContext": text } })
        }
    }
}
