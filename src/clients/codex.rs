//! Codex.

use serde_json::{Value, json};

use super::settings::{TIMEOUT_SECONDS, for_events, nested_entry};
use super::{Approval, Client, Hooks, Instructions, Launch, claude};

pub static CLIENT: Client = Client {
    name: "codex",
    launch: Some(Launch {
        package: "@openai/codex",
        args: &["exec", "--sandbox", "workspace-write"],
    }),
    markers: &["CODEX_THREAD_ID", "CODEX_CI"],
    signs: &[".codex"],
    home_sign: ".codex",
    hook_file: ".codex/hooks.json",
    hooks: Hooks::Settings(hooks),
    hooks_tools: true,
    local_settings: None,
    off_switch: None,
    schedule_file: None,
    instructions: Instructions::Nothing,
    approval: Some(Approval::ApproveEachHook("Codex")),
    // It discards a reply that has any key it does not know, so this format cannot gain one.
    wire: claude::WIRE,
    guest: None,
};

fn hooks() -> Value {
    const TOOLS: &str = "Bash|apply_patch|mcp__.*";
    let events = [
        ("SessionStart", ""),
        ("SubagentStart", ""),
        ("UserPromptSubmit", ""),
        ("PreToolUse", TOOLS),
        ("PostToolUse", TOOLS),
        ("Stop", ""),
    ];
    json!({ "hooks": for_events(&CLIENT, &events, |call| nested_entry(call, TIMEOUT_SECONDS)) })
}
