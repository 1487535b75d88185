//! The little that is read of a client's own record of a session. Formats drift, so an unknown row gives nothing.

use serde_json::Value;

use super::wire::text;
use super::{ToolCall, tools};
use crate::contract::json::{Ending, Writing};

pub struct Transcripts {
    /// Names the client's folder, which is otherwise `usual_home` in the person's.
    pub home_variable: &'static str,
    pub usual_home: &'static str,
    /// Below that, with the `.jsonl` files `depth` folders further down.
    pub dir: &'static str,
    pub depth: usize,
    /// Where no row names the session's folder, the file that does, from the transcript's own.
    pub folder_file: Option<&'static str>,
    pub rows: fn(&Value) -> Vec<Row>,
}

pub enum Row {
    Opened { session: String, folder: Option<String>, is_subagent: bool },
    Prompt(String),
    Wrote(Writing, String),
    Call { id: String, command: Option<String>, files: Vec<String> },
    Result { id: String, status: Status },
    End(Ending),
}

#[derive(Clone, PartialEq)]
pub enum Status {
    Passed,
    /// With the error.
    Failed(String),
    /// As for a command that goes on in the background.
    Unknown,
}

impl Status {
    pub(super) fn of_exit(code: Option<i64>, output: &str) -> Self {
        code.map_or(Self::Unknown, |code| {
            if code == 0 { Self::Passed } else { Self::Failed(output.to_owned()) }
        })
    }
}

pub(super) fn owned(row: &Value, pointer: &str) -> String {
    text(row, &[pointer]).unwrap_or_default().to_owned()
}

pub(super) fn items<'a>(row: &'a Value, pointer: &str) -> impl Iterator<Item = &'a Value> {
    row.pointer(pointer).and_then(Value::as_array).into_iter().flatten()
}

/// Content that is a string, or blocks of which some have text.
pub(super) fn prose(row: &Value, pointer: &str) -> String {
    let blocks = items(row, pointer).filter_map(|block| text(block, &["/text"]));
    Vec::from_iter(text(row, &[pointer]).into_iter().chain(blocks)).join("\n")
}

/// Clients put their own notes in the person's mouth, inside a tag such as `<system-reminder>`.
pub(super) fn prompt(text: String) -> Option<Row> {
    let tag = text.trim_start().strip_prefix('<').and_then(|rest| rest.split(['>', ' ']).next());
    let is_injected =
        tag.is_some_and(|tag| tag.contains(['-', '_']) && text.trim_end().ends_with('>'));
    (!is_injected && !text.trim().is_empty()).then_some(Row::Prompt(text))
}

pub(super) fn message(text: String) -> Option<Row> {
    (!text.trim().is_empty()).then_some(Row::Wrote(Writing::Message, text))
}

pub(super) fn call(id: String, name: &str, args: &Value) -> Option<Row> {
    if let Some(plan) = tools::plan(name, args) {
        return Some(Row::Wrote(Writing::Plan, plan));
    }
    let (command, files) = match tools::tool(name, args)?.call {
        ToolCall::Shell(_, command) => (Some(command), Vec::new()),
        ToolCall::Patch(patch) => {
            let named =
                patch.lines().filter_map(|line| line.strip_prefix("*** ")?.split_once(": "));
            (None, named.map(|(_, file)| file.to_owned()).collect())
        }
        ToolCall::Write { path, .. }
        | ToolCall::Edit { path, .. }
        | ToolCall::Notebook { path }
        | ToolCall::Touch { path }
        | ToolCall::Delete { path } => (None, vec![path]),
        ToolCall::Unknown => return None,
    };
    Some(Row::Call { id, command, files })
}

/// How a turn ended that the client's `error` cut short.
pub(super) fn ending_of(error: &str) -> Ending {
    let error = error.to_lowercase();
    let is_limit = ["limit", "quota", "billing", "credit", "context_window"]
        .iter()
        .any(|word| error.contains(word));
    if is_limit { Ending::Limit } else { Ending::Interrupted }
}
