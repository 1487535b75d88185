//! The JSON settings that make a client run the hooks, and what an edit to them means.

use std::collections::BTreeSet;

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::CstRootNode;
use serde_json::{Value, json};

use super::{CLIENTS, Client, Hooks, Instructions};
use crate::contract::setup::INSTRUCTIONS;
use crate::contract::text::add_new;

pub(super) const TIMEOUT_SECONDS: u32 = 30;
/// What every installed hook runs.
pub const HOOK_CALL: &str = "handoff hook ";

/// An entry for each event, given with the tools that it is wanted for. `entry` gets the call to make.
pub(super) fn for_events(
    client: &Client,
    events: &[(&str, &str)],
    entry: impl Fn(&str) -> Value,
) -> Value {
    let listed = |(event, matcher): &(&str, &str)| {
        let mut entry = entry(&format!("{HOOK_CALL}{client} {event}"));
        if let Some(entry) = entry.as_object_mut().filter(|_| !matcher.is_empty()) {
            entry.shift_insert(0, "matcher".to_owned(), (*matcher).into());
        }
        ((*event).to_owned(), json!([entry]))
    };
    events.iter().map(listed).collect()
}

/// Some clients would otherwise deny every tool for a teammate who lacks the binary.
pub(super) fn if_installed(call: &str) -> String {
    format!("command -v handoff >/dev/null 2>&1 || exit 0; exec {call}")
}

pub(super) fn nested_entry(call: &str, timeout: u32) -> Value {
    json!({ "hooks": [{ "type": "command", "command": if_installed(call), "timeout": timeout }] })
}

pub(super) fn flat_entry(call: &str) -> Value {
    json!({ "command": if_installed(call), "timeout": TIMEOUT_SECONDS })
}

/// Settings that cannot be read run no hook, so they count as empty.
pub fn parse(text: &str) -> Value {
    let root = CstRootNode::parse(text.trim_start_matches('\u{feff}'), &ParseOptions::default());
    root.ok().and_then(|root| root.to_serde_value()).unwrap_or_default()
}

/// One plain value, with the keys that lead to it and a tool that its nearest `matcher` is for.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Leaf {
    pub keys: String,
    tool: String,
    pub text: String,
}

pub fn leaves(settings: &Value) -> BTreeSet<Leaf> {
    let (mut found, mut pending) = (BTreeSet::new(), vec![(String::new(), "", settings)]);
    while let Some((keys, matcher, value)) = pending.pop() {
        match value {
            Value::Null => {}
            Value::Array(items) => {
                pending.extend(items.iter().map(|item| (keys.clone(), matcher, item)))
            }
            Value::Object(map) => {
                let matcher = map.get("matcher").and_then(Value::as_str).unwrap_or(matcher);
                let items = map.iter().filter(|(key, _)| *key != "matcher");
                pending.extend(items.map(|(key, item)| (format!("{keys}/{key}"), matcher, item)));
            }
            plain => {
                let text = plain.as_str().map_or_else(|| plain.to_string(), str::to_owned);
                let leaf = |tool: &str| Leaf {
                    keys: keys.clone(),
                    tool: tool.to_owned(),
                    text: text.clone(),
                };
                found.extend(matcher.split('|').map(leaf));
            }
        }
    }
    found
}

/// Whether `present` runs all of `ours` but the hooks that release 1 did not install.
pub fn lacks_only_later_hooks(present: &Value, ours: &Value) -> bool {
    const TOOLS: [&str; 4] = ["mcp_", "ExitPlanMode", "TodoWrite", "write_todos"];
    const EVENTS: [&str; 4] = ["StopFailure", "PostCompact", "errorOccurred", "afterAgentResponse"];
    let (present, ours) = (leaves(present), leaves(ours));
    ours.difference(&present).all(|leaf| {
        TOOLS.iter().any(|tool| leaf.tool.starts_with(tool))
            || EVENTS.iter().any(|event| leaf.keys.contains(event))
            || !leaf.text.contains(HOOK_CALL)
    })
}

pub fn loses_a_hook(old: &str, new: &str) -> bool {
    let (old, new) = (parse(old), parse(new));
    let (was, is) = (leaves(&old), leaves(&new));
    // A client can have a list of commands that are not to be run.
    let disabled = is.difference(&was).filter(|leaf| leaf.keys.ends_with("/disabled"));
    CLIENTS.iter().any(|client| client.is_switched_off(&new) && !client.is_switched_off(&old))
        || was.difference(&is).chain(disabled).any(|leaf| leaf.text.contains(HOOK_CALL))
}

impl Client {
    pub fn is_switched_off(&self, settings: &Value) -> bool {
        self.off_switch.is_some_and(|(key, off)| settings.pointer(key) == Some(&Value::Bool(off)))
    }

    /// All that `install` adds to the `present` settings.
    pub fn wanted_settings(&self, present: &Value) -> Value {
        let Hooks::Settings(hooks) = self.hooks else { return Value::Null };
        let mut wanted = hooks();
        if let (Instructions::ListedIn { section, key, usual }, Some(wanted)) =
            (&self.instructions, wanted.as_object_mut())
        {
            let mut names = match present.pointer(&format!("/{section}/{key}")) {
                Some(Value::Array(names)) => names.clone(),
                Some(name) => vec![name.clone()],
                None => vec![(*usual).into()],
            };
            add_new(&mut names, [INSTRUCTIONS.into()]);
            wanted.insert((*section).to_owned(), json!({ *key: names }));
        }
        wanted
    }

    /// Whether two versions of its settings differ only in what `install` writes.
    pub fn only_our_settings_differ(&self, old: &str, new: &str) -> bool {
        let is_readable = |text: &str| text.trim().is_empty() || parse(text).is_object();
        let ours = leaves(&self.wanted_settings(&Value::Null));
        let (was, is) = (leaves(&parse(old)), leaves(&parse(new)));
        is_readable(old)
            && is_readable(new)
            && was.symmetric_difference(&is).all(|leaf| ours.contains(leaf))
    }
}
