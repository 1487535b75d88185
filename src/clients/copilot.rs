//! Copilot CLI.

use serde_json::{Value, json};

use super::hook_line::never_failing;
use super::settings::{TIMEOUT_SECONDS, for_events};
use super::transcript::{Row, Status, Transcripts, call, ending_of, items, message, owned, prompt};
use super::wire::{Beginning, Call, Event, Guest, Reply, Wire, is_set, stop, text};
use super::{Approval, Client, Hooks, Instructions, Launch, claude, cursor, tools, vs_code};
use crate::contract::Dialect;
use crate::contract::json::{Ending, Writing};

pub static CLIENT: Client = Client {
    name: "copilot",
    launch: Some(Launch {
        package: "@github/copilot",
        args: &["--allow-tool=write"],
        interactive: &["--interactive"],
    }),
    markers: &["COPILOT_CLI", "COPILOT_AGENT_SESSION_ID", "COPILOT_AGENT"],
    signs: &[".github/copilot-instructions.md", ".github/hooks", ".github/instructions"],
    home_signs: &[
        ".copilot",
        ".config/Code/User/globalStorage/github.copilot-chat",
        "Library/Application Support/Code/User/globalStorage/github.copilot-chat",
        "AppData/Roaming/Code/User/globalStorage/github.copilot-chat",
    ],
    // AWS has a program named `copilot` too.
    programs: &[],
    windows_shell: Dialect::PowerShell,
    hook_file: ".github/hooks/handoff.json",
    hooks: Hooks::Settings(hooks),
    hooks_tools: true,
    local_settings: None,
    off_switch: Some(("/disableAllHooks", true)),
    schedule_file: None,
    instructions: Instructions::Nothing,
    transcripts: Some(Transcripts {
        home_variable: "COPILOT_HOME",
        usual_home: ".copilot",
        dir: "session-state",
        depth: 1,
        folder_file: None,
        rows,
    }),
    approval: Some(Approval::TrustTheFolder("Copilot CLI")),
    wire: Wire { implied_event, event, parent_session: PARENT_SESSION, deaf_events: &[], reply },
    guests: &[
        Guest {
            host: &claude::CLIENT,
            is_caller: is_claudes_guest,
            wire: Wire { parent_session: PARENT_SESSION, reply: reply_as_guest, ..claude::WIRE },
        },
        // The CLI's own payloads never name their event.
        Guest {
            host: &CLIENT,
            is_caller: |payload| is_set(payload, "hook_event_name"),
            wire: vs_code::WIRE,
        },
    ],
};

/// A guest may be silenced, so any sign of Claude itself outweighs a sign of Copilot.
fn is_claudes_guest(payload: &Value) -> bool {
    let is_stamped = text(payload, &["/timestamp"]).is_some_and(|it| it.contains('T'));
    (is_stamped || is_set(payload, "sessionId"))
        && !claude::is_caller(payload)
        && !cursor::is_caller(payload)
}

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
        ("errorOccurred", ""),
    ];
    let entry = |call: &str| {
        let line = never_failing(call);
        json!({ "type": "command", "bash": line, "powershell": line, "timeoutSec": TIMEOUT_SECONDS })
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
        "sessionstart" => Some(Event::Start(Beginning::New)),
        "subagentstart" => Some(Event::Start(Beginning::Joined)),
        "erroroccurred" if !is_set(payload, "recoverable") => {
            Some(Event::CutOff(ending_of(&payload.get("error")?.to_string())))
        }
        "userpromptsubmitted" => Some(Event::Prompt {
            text: text(payload, &["/prompt"])?.to_owned(),
            is_typed: !is_set(payload, "agentId"),
        }),
        "pretooluse" => {
            tools::before(text(payload, &["/toolName"])?, payload.get("toolArgs")?, false)
        }
        "posttooluse" | "posttoolusefailure" => {
            let status =
                status(&owned(payload, "/toolResult/textResultForLlm"), text(payload, &["/error"]));
            tools::after(payload, ["/toolName", "/toolArgs"], status)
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

/// A command's output ends in a line such as `<shellId: 0 completed with exit code 1>`.
fn status(output: &str, error: Option<&str>) -> Status {
    let (said, last) = output.rsplit_once('<').unwrap_or_default();
    let code = last
        .split_once("exit code ")
        .and_then(|(_, code)| code.trim_end().trim_end_matches('>').parse().ok());
    error.map_or_else(|| Status::of_exit(code, said), |error| Status::Failed(error.to_owned()))
}

fn rows(row: &Value) -> Vec<Row> {
    let Some(data) =
        row.get("data").filter(|data| !is_set(row, "agentId") && !is_set(data, "parentToolCallId"))
    else {
        return Vec::new();
    };
    let id = owned(data, "/toolCallId");
    let one = match text(row, &["/type"]) {
        Some("session.start") => Some(Row::Opened {
            session: owned(data, "/sessionId"),
            folder: Some(owned(data, "/context/cwd")),
            is_subagent: false,
        }),
        Some("user.message") => prompt(owned(data, "/content")),
        Some("assistant.message") => {
            let is_last =
                items(data, "/toolRequests").next().is_none().then_some(Row::End(Ending::Finished));
            return message(owned(data, "/content")).into_iter().chain(is_last).collect();
        }
        Some("tool.execution_start") => {
            data.get("arguments").and_then(|args| call(id, &owned(data, "/toolName"), args))
        }
        Some("tool.execution_complete") => Some(Row::Result {
            id,
            status: status(&owned(data, "/result/content"), text(data, &["/error/message"])),
        }),
        Some("session.compaction_complete") => {
            text(data, &["/summaryContent"]).map(|it| Row::Wrote(Writing::Summary, it.to_owned()))
        }
        Some("session.error") => Some(Row::End(ending_of(&owned(data, "/message")))),
        Some("abort") => Some(Row::End(Ending::Interrupted)),
        _ => None,
    };
    Vec::from_iter(one)
}
