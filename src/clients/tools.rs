//! The clients' tools. They share most names and differ in how they spell the arguments.

use serde_json::Value;

use super::transcript::{Status, items};
use super::wire::{Event, is_set, text};
use crate::contract::Dialect;
use crate::contract::json::Writing;

/// What an agent is about to do, whichever client it runs in.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum ToolCall {
    Write {
        path: String,
        content: String,
    },
    Edit {
        path: String,
        edits: Vec<Replacement>,
    },
    /// Text in the `*** Begin Patch` format.
    Patch(String),
    Notebook {
        path: String,
    },
    /// A write of unknown content.
    Touch {
        path: String,
    },
    Delete {
        path: String,
    },
    Shell(Dialect, String),
    /// Such as an MCP tool, which could do anything.
    Unknown,
}

/// A call, as the hooks before and after it both see it.
pub struct Tool {
    /// As the client spells it.
    pub name: String,
    pub call: ToolCall,
    /// Where it runs, from the session's directory.
    pub dir: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Replacement {
    pub old: String,
    pub new: String,
    pub all: bool,
}

/// For clients that report every tool. A subagent's own calls come through the hooks themselves.
const CHANGE_NOTHING: &str = "write_todos read grep glob list view webfetch websearch todowrite todoread task skill question lsp \
    codesearch read_file list_dir file_search grep_search semantic_search get_errors get_changed_files fetch_webpage \
    get_terminal_output manage_todo_list runsubagent";

/// `None` for a tool that changes no file.
pub(super) fn before(name: &str, args: &Value, may_search: bool) -> Option<Event> {
    if ["croncreate", "schedulewakeup"].contains(&name.to_lowercase().as_str()) {
        return Some(Event::Schedule { prompt: text(args, &["/prompt"])?.to_owned() });
    }
    Some(Event::BeforeTool { tool: tool(name, args)?, may_search })
}

/// `places` are where the payload has the tool's name and its arguments.
pub(super) fn after(payload: &Value, [name, args]: [&str; 2], status: Status) -> Option<Event> {
    let (name, args) =
        (text(payload, &[name]).unwrap_or_default(), payload.pointer(args).unwrap_or(&Value::Null));
    if let Some(plan) = plan(name, args) {
        return Some(Event::Wrote(Writing::Plan, plan));
    }
    let goes_on =
        name == "Monitor" || is_set(args, "run_in_background") || is_set(args, "is_background");
    let status = if goes_on { Status::Unknown } else { status };
    Some(Event::AfterTool { tool: tool(name, args)?, status })
}

/// The plan or to-do list that the tool sets, with a box for each item.
pub(super) fn plan(name: &str, args: &Value) -> Option<String> {
    let item = |item: &Value| {
        let is_open = !matches!(text(item, &["/status"]), Some("completed" | "cancelled"));
        Some(format!(
            "- [{}] {}\n",
            if is_open { ' ' } else { 'x' },
            text(item, &["/content", "/description", "/step"])?
        ))
    };
    match name.to_lowercase().as_str() {
        "exitplanmode" => text(args, &["/plan"]).map(str::to_owned),
        "todowrite" | "write_todos" | "update_plan" => {
            Some(items(args, "/todos").chain(items(args, "/plan")).filter_map(item).collect())
        }
        _ => None,
    }
}

pub(super) fn tool(name: &str, args: &Value) -> Option<Tool> {
    // Some clients send the arguments as JSON inside a string, and a patch as a bare string.
    let decoded = args.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
    let (args, kind) = (decoded.as_ref().unwrap_or(args), name.to_lowercase());
    let views = kind == "str_replace_editor" && text(args, &["/command"]) == Some("view");
    let dir = text(args, &["/dir_path", "/workdir", "/working_directory"]).unwrap_or_default();
    (!views && CHANGE_NOTHING.split(' ').all(|name| name != kind)).then(|| Tool {
        name: name.to_owned(),
        call: call(&kind, args).unwrap_or(ToolCall::Unknown),
        dir: dir.to_owned(),
    })
}

fn call(kind: &str, args: &Value) -> Option<ToolCall> {
    let own = |pointers: &[&str]| text(args, pointers).map(str::to_owned);
    let path = || own(&["/file_path", "/filePath", "/path", "/notebook_path"]);
    let content = own(&["/content", "/file_text", "/contents"]);
    Some(match kind {
        "bash" | "shell" | "run_shell_command" | "run_in_terminal" | "monitor" => {
            ToolCall::Shell(Dialect::Posix, own(&["/command"])?)
        }
        "powershell" => ToolCall::Shell(Dialect::PowerShell, own(&["/command"])?),
        "apply_patch" | "patch" => ToolCall::Patch(own(&["", "/command", "/patchText", "/input"])?),
        "edit" | "write" if args.is_string() => ToolCall::Patch(own(&[""])?),
        // One that edits several files is judged afterwards, as an unknown tool is.
        "multi_replace_string_in_file" => {
            let (each, path) =
                (Vec::from_iter(items(args, "/replacements")), own(&["/replacements/0/filePath"])?);
            let of_that_file = |edit: &Value| {
                replacement(edit).filter(|_| text(edit, &["/filePath"]) == Some(&path))
            };
            ToolCall::Edit {
                edits: each.into_iter().map(of_that_file).collect::<Option<_>>()?,
                path,
            }
        }
        "notebookedit" | "edit_notebook_file" => ToolCall::Notebook { path: path()? },
        "delete" => ToolCall::Delete { path: path()? },

        "write"
        | "write_file"
        | "create"
        | "edit"
        | "multiedit"
        | "replace"
        | "str_replace_editor"
        | "create_file"
        | "replace_string_in_file"
        | "insert_edit_into_file" => {
            let each = args
                .get("edits")
                .and_then(Value::as_array)
                .map_or(std::slice::from_ref(args), Vec::as_slice);
            match (content, each.iter().map(replacement).collect()) {
                (Some(content), _) => ToolCall::Write { path: path()?, content },
                (None, Some(edits)) => ToolCall::Edit { path: path()?, edits },
                (None, None) => ToolCall::Touch { path: path()? },
            }
        }
        _ => return None,
    })
}

fn replacement(edit: &Value) -> Option<Replacement> {
    Some(Replacement {
        old: text(edit, &["/old_string", "/oldString", "/old_str"])?.to_owned(),
        new: text(edit, &["/new_string", "/newString", "/new_str"]).unwrap_or_default().to_owned(),
        all: ["replace_all", "replaceAll", "allow_multiple"].iter().any(|key| is_set(edit, key)),
    })
}
