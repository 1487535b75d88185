//! OpenCode, through a plugin of ours that takes its replies as plain text.

use serde_json::Value;

use super::hook_line::alias_setting;
use super::transcript::{Status, ending_of, owned};
use super::wire::{Beginning, Call, Event, Reply, Wire, is_set, text};
use super::{Client, Hooks, Instructions, Launch, tools};
use crate::contract::Dialect;
use crate::contract::json::Writing;

pub static CLIENT: Client = Client {
    name: "opencode",
    launch: Some(Launch { package: "opencode-ai", args: &["run"], interactive: &["--prompt"] }),
    markers: &["OPENCODE"],
    signs: &[".opencode", "opencode.json", "opencode.jsonc"],
    home_signs: &[".config/opencode"],
    programs: &["opencode"],
    windows_shell: Dialect::Posix,
    hook_file: ".opencode/plugins/handoff.js",
    hooks: Hooks::Plugin(|| {
        include_str!("../../templates/hooks/opencode.js").replace("@ALIAS@", &alias_setting())
    }),
    hooks_tools: true,
    local_settings: None,
    off_switch: None,
    schedule_file: None,
    instructions: Instructions::Nothing,
    transcripts: None,
    approval: None,
    wire: Wire {
        implied_event: |_| None,
        event,
        parent_session: &[],
        deaf_events: &["beforetool", "tool.execute.before"],
        reply,
    },
    guests: &[],
};

fn event(name: &str, payload: &Value) -> Option<Event> {
    match name {
        "sessionstart" if is_set(payload, "compacted") => Some(Event::Start(Beginning::Compacted)),
        "sessionstart" => Some(Event::Start(Beginning::Joined)),
        "error" => Some(Event::CutOff(ending_of(&payload.pointer("/input/error")?.to_string()))),
        "message" => Some(Event::Wrote(Writing::Message, text(payload, &["/text"])?.to_owned())),
        "prompt" => {
            let parts = payload
                .pointer("/output/parts")?
                .as_array()?
                .iter()
                .filter(|part| !is_set(part, "synthetic"));
            let prompt =
                parts.filter_map(|part| text(part, &["/text"])).collect::<Vec<_>>().join("\n");
            // `opencode run` puts quotes around an argument that holds a space.
            let unquoted = prompt
                .trim()
                .strip_prefix('"')
                .and_then(|rest| rest.strip_suffix('"'))
                .map(|inner| inner.replace("\\\"", "\""));
            Some(Event::Prompt {
                text: unquoted.unwrap_or(prompt),
                is_typed: is_set(payload, "typed"),
            })
        }
        "beforetool" | "tool.execute.before" => {
            tools::before(text(payload, &["/input/tool"])?, payload.pointer("/output/args")?, false)
        }
        "aftertool" | "tool.execute.after" => {
            let code = payload.pointer("/output/metadata/exit").and_then(Value::as_i64);
            tools::after(
                payload,
                ["/input/tool", "/input/args"],
                Status::of_exit(code, &owned(payload, "/output/output")),
            )
        }
        // The turn is over, and can no longer be blocked.
        "idle" => Some(Event::Stop { was_blocked: Some(true), last_message: None }),
        _ => None,
    }
}

fn reply(call: &Call, reply: Reply) -> Value {
    match (&call.event, reply) {
        // Any text before a tool denies it.
        (Event::BeforeTool { .. }, Reply::Context(_)) => Value::Null,
        (_, Reply::Context(text) | Reply::Deny(text) | Reply::Block(text)) => text.into(),
    }
}
