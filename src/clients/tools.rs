//! The clients' tools. They share most names and differ in how they spell the arguments.

use serde_json::Value;

use super::wire::{Event, is_set, text};

/// What an agent is about to do, whichever client it runs in.
#[derive(Debug, Clone, PartialEq, Eq)]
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
    Shell(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Replacement {
    pub old: String,
    pub new: String,
    pub all: bool,
}

/// `None` for a tool that changes no file.
pub(super) fn before(name: &str, args: &Value, may_search: bool) -> Option<Event> {
    // Some clients send the arguments as JSON inside a string, and a patch as a bare string.
    let decoded = args.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
    let args = decoded.as_ref().unwrap_or(args);
    let own = |pointers: &[&str]| text(args, pointers).map(str::to_owned);
    let path = || own(&["/file_path", "/filePath", "/path", "/notebook_path"]);
    let content = own(&["/content", "/file_text", "/contents"]);
    let tool = match name.to_lowercase().as_str() {
        "croncreate" | "schedulewakeup" => {
            return Some(Event::Schedule { prompt: own(&["/prompt"])? });
        }
        "bash" | "shell" | "run_shell_command" | "powershell" => {
            ToolCall::Shell(own(&["/command"])?)
        }
        "apply_patch" | "patch" => ToolCall::Patch(own(&["", "/command", "/patchText", "/input"])?),
        "edit" | "write" if args.is_string() => ToolCall::Patch(own(&[""])?),
        "notebookedit" => ToolCall::Notebook { path: path()? },
        "delete" => ToolCall::Delete { path: path()? },
        "str_replace_editor" if text(args, &["/command"]) == Some("view") => return None,
        "write" | "write_file" | "create" | "edit" | "multiedit" | "replace"
        | "str_replace_editor" => {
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
    };
    Some(Event::BeforeTool {
        tool,
        dir: own(&["/dir_path", "/workdir", "/working_directory"]).unwrap_or_default(),
        may_search,
    })
}

fn replacement(edit: &Value) -> Option<Replacement> {
    Some(Replacement {
        old: text(edit, &["/old_string", "/oldString", "/old_str"])?.to_owned(),
        new: text(edit, &["/new_string", "/newString", "/new_str"]).unwrap_or_default().to_owned(),
        all: ["replace_all", "replaceAll", "allow_multiple"].iter().any(|key| is_set(edit, key)),
    })
}

/// Tools that are known to change nothing, for clients that report every tool.
pub(super) fn only_reads(name: &str) -> bool {
    ["read", "grep", "glob", "list", "view", "webfetch", "websearch", "todowrite", "todoread"]
        .contains(&name.to_lowercase().as_str())
}
