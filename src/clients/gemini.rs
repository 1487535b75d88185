//! Gemini CLI.

use serde_json::{Value, json};

use super::hook_line::never_failing;
use super::settings::{TIMEOUT_SECONDS, for_events, nested_entry};
use super::transcript::{
    Row, Status, Transcripts, call, ending_of, items, message, owned, prompt, prose,
};
use super::wire::{Beginning, Call, Event, Reply, Wire, stop, text};
use super::{Approval, Client, Hooks, Instructions, Launch, tools};
use crate::contract::Dialect;

pub static CLIENT: Client = Client {
    name: "gemini",
    launch: Some(Launch {
        package: "@google/gemini-cli",
        args: &["--approval-mode", "auto_edit"],
        interactive: &["--prompt-interactive"],
    }),
    markers: &["GEMINI_CLI"],
    signs: &[".gemini", "GEMINI.md"],
    home_signs: &[".gemini/tmp"],
    programs: &["gemini"],
    windows_shell: Dialect::PowerShell,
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
    transcripts: Some(Transcripts {
        home_variable: "",
        usual_home: ".gemini",
        dir: "tmp",
        depth: 2,
        folder_file: Some("../.project_root"),
        rows,
    }),
    approval: Some(Approval::TrustFromTheRoot("Gemini CLI")),
    wire: Wire {
        implied_event: |_| None,
        event,
        parent_session: &[],
        deaf_events: &["beforetool"],
        reply,
    },
    guests: &[],
};

fn hooks() -> Value {
    const TOOLS: &str = "write_file|replace|run_shell_command|mcp_.*|write_todos";
    let events = [
        ("SessionStart", ""),
        ("BeforeAgent", ""),
        ("BeforeTool", TOOLS),
        ("AfterTool", TOOLS),
        ("AfterAgent", ""),
    ];
    json!({ "hooks": for_events(&CLIENT, &events, |call| nested_entry(never_failing(call), TIMEOUT_SECONDS * 1000)) })
}

fn event(name: &str, payload: &Value) -> Option<Event> {
    match name {
        "sessionstart" => Some(Event::Start(Beginning::New)),
        "beforeagent" => {
            Some(Event::Prompt { text: typed(text(payload, &["/prompt"])?), is_typed: true })
        }
        "beforetool" => {
            tools::before(text(payload, &["/tool_name"])?, payload.get("tool_input")?, true)
        }
        "aftertool" => {
            let (output, error) = (
                owned(payload, "/tool_response/llmContent"),
                text(payload, &["/tool_response/error/message"]),
            );
            tools::after(payload, ["/tool_name", "/tool_input"], status(&output, error))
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

/// The first prompt comes with the session's own context in front.
fn typed(prompt: &str) -> String {
    let after =
        prompt.strip_prefix("<hook_context>").and_then(|rest| rest.split_once("</hook_context>"));
    let typed = after.map_or(prompt, |(_, typed)| typed);
    typed.split("<hook_context>").next().unwrap_or_default().trim().to_owned()
}

/// A command's output is followed by its exit code, unless that is 0.
fn status(output: &str, error: Option<&str>) -> Status {
    let said =
        |output: &str| output.split_once("Output: ").map_or(output, |(_, said)| said).to_owned();
    match (output.rsplit_once("\nExit Code: "), error) {
        (Some((output, code)), _) if !code.starts_with('0') => Status::Failed(said(output)),
        (_, Some(error)) => Status::Failed(error.to_owned()),
        _ if output.is_empty() => Status::Unknown,
        _ => Status::Passed,
    }
}

fn rows(row: &Value) -> Vec<Row> {
    let ended = |it: &Value| {
        let (id, response) = (owned(it, "/id"), it.pointer("/result/0/functionResponse/response")?);
        let status = status(&owned(response, "/output"), text(response, &["/error"]));
        Some([call(id.clone(), &owned(it, "/name"), it.get("args")?)?, Row::Result { id, status }])
    };
    match (text(row, &["/type"]), text(row, &["/sessionId"])) {
        (Some("user"), _) => Vec::from_iter(prompt(typed(&prose(row, "/content")))),
        (Some("gemini"), _) => message(prose(row, "/content"))
            .into_iter()
            .chain(items(row, "/toolCalls").filter_map(ended).flatten())
            .collect(),
        (Some("error"), _) => vec![Row::End(ending_of(&prose(row, "/content")))],
        (None, Some(session)) => {
            let is_subagent = text(row, &["/kind"]) == Some("subagent");
            vec![Row::Opened { session: session.to_owned(), folder: None, is_subagent }]
        }
        _ => Vec::new(),
    }
}
