//! `install`, `uninstall`, `init` and `doctor` for each client.

use serde_json::{Value, json};

use super::verbs::Agent;
use crate::harness::{Repo, assert_has, assert_lacks};

/// Each client, its hook file, a sign that it is in use, and what the person is told.
const CLIENTS: [(&str, &str, &str, &str); 7] = [
    ("claude", ".claude/settings.json", "CLAUDE.md", "trust the folder"),
    ("codex", ".codex/hooks.json", ".codex/config.toml", "/hooks"),
    ("gemini", ".gemini/settings.json", "GEMINI.md", "trust the folder"),
    ("opencode", ".opencode/plugins/handoff.js", "opencode.json", "handoff.js"),
    (
        "copilot",
        ".github/hooks/handoff.json",
        ".github/copilot-instructions.md",
        "trust the folder",
    ),
    ("cursor", ".cursor/hooks.json", ".cursorrules", "not run against"),
    ("antigravity", ".agents/hooks.json", ".agents/rules/style.md", "not run against"),
];

#[test]
fn init_installs_for_the_clients_in_use_and_uninstall_leaves_nothing() {
    for (client, file, sign, told) in CLIENTS {
        let repo = Repo::new();
        repo.write(sign, "Be brief.\n");
        assert_has(&repo.exits(0, "handoff init"), &[client, told]);
        let installed: Vec<_> =
            CLIENTS.iter().map(|other| other.1).filter(|file| repo.exists(file)).collect();
        assert_eq!(installed, [file]);
        assert_has(&repo.exits(0, "handoff doctor"), &[file]);

        repo.write(
            file,
            repo.read(file).replacen(
                if client == "opencode" { "ask(\"before" } else { "handoff hook " },
                "x",
                1,
            ),
        );
        assert_has(&repo.exits(1, "handoff doctor"), &[&format!("handoff install {client}")]);
        repo.sh(&format!(
            "rm {file} && handoff install {client} && handoff doctor && handoff uninstall {client}"
        ));
        assert!(!repo.exists(file));
        assert_eq!(repo.read(sign), "Be brief.\n");
    }
}

#[test]
fn other_settings_and_comments_are_kept() {
    let theirs = "{\n  // Ours.\n  \"model\": \"big\",\n  \"hooks\": {\n    \"Stop\": [\n      { \"hooks\": [{ \"command\": \"make lint\" }] }\n    ]\n  }\n}\n";
    let repo = Repo::new();
    for (client, file, ..) in CLIENTS.into_iter().filter(|client| client.0 != "opencode") {
        repo.write(file, theirs);
        repo.sh(&format!("handoff install {client}"));
        let once = repo.read(file);
        repo.sh(&format!("handoff install {client}"));
        assert_eq!(repo.read(file), once);
        assert_has(&once, &["// Ours.", "make lint", &format!("handoff hook {client}")]);
        repo.sh(&format!("handoff uninstall {client}"));
        assert_has(&repo.read(file), &["// Ours.", "make lint", "big"]);
        assert_lacks(&repo.read(file), &["handoff"]);
        if ["claude", "codex", "antigravity"].contains(&client) {
            assert_eq!(repo.read(file), theirs);
        }
    }
}

#[test]
fn a_file_that_cannot_be_merged_is_left_as_it_is() {
    let repo = Repo::new();
    for (client, file, ..) in CLIENTS {
        repo.write(file, "{ broken");
        assert_has(&repo.exits(2, &format!("handoff install {client}")), &[file]);
        assert_eq!(repo.read(file), "{ broken");
    }
}

#[test]
fn each_client_is_made_to_read_the_instructions() {
    let repo = Repo::new();
    repo.sh("handoff install claude");
    assert!(repo.exists("AGENTS.md") && !repo.exists("CLAUDE.md"));
    repo.write("CLAUDE.md", "Be brief.\n");
    repo.write(".gemini/settings.json", r#"{"context": {"fileName": "TEAM.md"}}"#);
    repo.sh("handoff install claude gemini antigravity");
    assert_has(&repo.read("CLAUDE.md"), &["Be brief.", "@AGENTS.md"]);
    assert_eq!(
        repo.json("cat .gemini/settings.json")["context"]["fileName"],
        json!(["TEAM.md", "AGENTS.md"])
    );
    assert_lacks(&repo.read(".agents/hooks.json"), &["PreToolUse"]);
}

#[test]
fn doctor_sees_hooks_that_are_switched_off() {
    let repo = Repo::new();
    repo.sh("handoff init && handoff install claude gemini");
    repo.write(".claude/settings.local.json", r#"{"disableAllHooks": true}"#);
    repo.replace(
        ".gemini/settings.json",
        "\"context\"",
        r#""hooksConfig": {"enabled": false}, "context""#,
    );
    assert_has(&repo.exits(1, "handoff doctor"), &["disableAllHooks", "hooksConfig.enabled"]);
}

#[test]
fn an_installed_command_denies_and_passes_where_the_binary_is_missing() {
    let repo = Repo::paused();
    repo.sh("handoff install gemini");
    let settings: Value = repo.json("cat .gemini/settings.json");
    let command = settings["hooks"]["BeforeTool"][0]["hooks"][0]["command"].as_str().unwrap();
    let call = json!({ "tool_name": "run_shell_command", "tool_input": { "command": "rm -r db" } });
    assert_has(&repo.hook(command, &call), &["deny"]);
    assert_eq!(repo.hook(&format!("PATH=/nowhere; {command}"), &call), "");
}
