//! Hook managers. The tests that run the real ones need them on the PATH, and `.ci/run` sees to that.

use crate::agents::verbs::Agent;
use crate::harness::*;

const THEIR_PRE_COMMIT: &str = "# Ours\nrepos:\n-   repo: local\n    hooks:\n    -   {id: theirs, name: theirs, entry: echo, language: system, always_run: true}\nfail_fast: true";
const THEIR_LEFTHOOK: &str = "pre-commit:\r\n  commands:\r\n    theirs:\r\n      run: echo theirs\r\n\r\npre-push:\r\n  jobs:\r\n    - run: echo theirs\r\n";
const THEIR_HUSKY: &str = "echo \"theirs saw $(cat)\"\nexit 0\n";
const THEIR_PREK: &str = "[[repos]]\nrepo = 'local'\nhooks = [{ id = 'theirs', name = 'theirs', entry = 'echo', language = 'system', always_run = true }]\n";
const THEIR_TOML: &str =
    "[pre-commit.commands.theirs]\nrun = 'echo theirs'\n\n[[pre-push.jobs]]\nrun = 'echo theirs'\n";
const THEIR_JSON: &str = "{\n  \"pre-commit\": { \"commands\": { \"theirs\": { \"run\": \"echo theirs\" } } },\n  \"pre-push\": { \"jobs\": [{ \"run\": \"echo theirs\" }] }\n}\n";

const CONFIGS: [(&str, &str, &str); 6] = [
    ("pre-commit", ".pre-commit-config.yaml", THEIR_PRE_COMMIT),
    ("lefthook", "lefthook.yml", THEIR_LEFTHOOK),
    ("husky", ".husky/pre-push", THEIR_HUSKY),
    ("pre-commit", "prek.toml", THEIR_PREK),
    ("lefthook", ".config/lefthook.toml", THEIR_TOML),
    ("lefthook", "lefthook.json", THEIR_JSON),
];

#[test]
fn init_picks_the_manager_in_use_and_uninstall_gives_its_file_back() {
    for (manager, file, theirs) in CONFIGS {
        let repo = Repo::new();
        repo.write(file, theirs);
        assert_has(&repo.sh("handoff init"), &[&format!("{manager}: installed")]);
        let installed = repo.read(file);
        assert_has(&installed, &[" hook git pre-", "theirs"]);
        assert!(!repo.exists("lefthook.yml") || file == "lefthook.yml");
        assert!(!repo.exists(".pre-commit-config.yaml") || file == ".pre-commit-config.yaml");
        repo.sh("handoff init");
        assert_eq!(repo.read(file), installed);
        repo.commit();
        repo.sh(&format!("git clone -q . ../clone && handoff uninstall {manager} && cd ../clone && handoff uninstall {manager}"));
        assert_eq!(repo.read(file), theirs);
        let kept = repo.read(&format!("../clone/{file}"));
        let bare = |text: &str| String::from_iter(text.split_whitespace());
        assert!(
            kept.trim_end() == theirs.trim_end()
                || (file.ends_with("json") && bare(&kept) == bare(theirs)),
            "{kept}"
        );
    }
}

#[test]
fn a_config_that_cannot_be_extended_is_left_alone() {
    let repo = Repo::new();
    repo.write(".pre-commit-config.yaml", "repos: [{repo: meta, hooks: []}]\n");
    assert_has(&repo.exits(2, "handoff install pre-commit"), &["left as it is", "indented block"]);
}

/// Without the binary on the PATH: passes where it was never set up, is found where it was, and fails once it is gone.
fn never_stops_a_teammate(repo: &Repo, activate: &str) {
    let bare = "export PATH=${PATH#*:} && ! command -v handoff && cd ../mate";
    let commit = format!(
        "{bare} && git rm -qf --ignore-unmatch {BADGE} && echo x >> README.md && git commit -am x"
    );
    repo.sh(&format!("git clone -q . ../mate && {bare} && {activate}"));
    assert_has(
        &repo.exits(0, &format!("{bare} && echo x >> README.md && git commit -am x")),
        &["not set up in this clone"],
    );
    if activate.starts_with("pre") {
        repo.sh(&format!("{bare} && {}", activate.replace("install", "run --all-files")));
    }
    repo.sh("cd ../mate && handoff init");
    assert_has(&repo.exits(1, &commit), &["preserved-deleted"]);
    repo.sh("git -C ../mate config handoff.binary /gone/handoff");
    assert_has(&repo.exits(1, &commit), &["handoff is gone from /gone/handoff"]);
}

/// A commit that only deletes, a clean merge, a push and a force-push are each stopped.
fn stops_everything(config: usize, activate: &str) {
    let (manager, file, theirs) = CONFIGS[config];
    let repo = Repo::new();
    repo.sh(&format!(
        "git switch -qc bad && git rm -q {BADGE} && git commit -qm Tidy && git switch -q main"
    ));
    repo.write(file, theirs);
    repo.sh(&format!("{activate} && handoff install {manager}"));
    repo.commit();
    repo.pause();
    assert_has(&repo.sh("handoff doctor"), &[&format!("{manager} runs")]);
    never_stops_a_teammate(&repo, activate);
    let said = repo.exits(0, "git commit --allow-empty -m x && git init -q --bare ../origin && git remote add origin ../origin && git push -u origin main");
    assert_has(&said, &[if manager == "husky" { "theirs saw refs/heads/main" } else { "theirs" }]);
    assert_has(
        &repo.exits(1, &format!("git rm -q {POINTS} && git commit -m x")),
        &["preserved-deleted"],
    );
    assert_has(
        &repo.exits(1, "git commit -q --no-verify -m x && git push"),
        &["preserved-deleted"],
    );
    assert_has(
        &repo.exits(1, "git reset -q --hard origin/main && git merge --no-edit bad"),
        &["preserved-deleted"],
    );
    assert_has(
        &repo.exits(1, "git merge --abort && git reset -q --hard HEAD~2 && git push -f"),
        &["contract-weakened"],
    );
}

#[test]
#[ignore = "needs pre-commit"]
fn pre_commit() {
    stops_everything(0, "pre-commit install");
}

#[test]
#[ignore = "needs prek"]
fn prek() {
    stops_everything(0, "prek install");
}

#[test]
#[ignore = "needs lefthook"]
fn lefthook() {
    stops_everything(1, "lefthook install");
}

#[test]
#[ignore = "needs prek and lefthook"]
fn the_other_formats() {
    stops_everything(3, "prek install");
    stops_everything(4, "lefthook install");
    stops_everything(5, "lefthook install");
}

#[test]
#[ignore = "needs the managers"]
fn doctor_asks_the_manager_what_it_would_run() {
    for (config, activate, silence) in [
        (0, "pre-commit install", "export SKIP=handoff"),
        (3, "prek install", "sed -i 's/\\[\"pre-commit\"/[\"manual\"/' prek.toml"),
        (1, "lefthook install", "echo 'pre-commit: {skip: true}' > lefthook-local.yml"),
        (2, "husky", "mkdir -p ~/.config/husky && echo 'export HUSKY=0' > ~/.config/husky/init.sh"),
    ] {
        let ((manager, file, theirs), repo) = (CONFIGS[config], Repo::new());
        repo.write(file, theirs);
        repo.sh(&format!(
            "{activate} && handoff install {manager} && git add -A && handoff doctor"
        ));
        assert_has(
            &repo.exits(1, &format!("{silence} && handoff doctor")),
            &["does not run it when asked"],
        );
    }
}

#[test]
fn our_entry_is_in_every_scope_and_an_agent_cannot_remove_it() {
    for (manager, file, theirs) in CONFIGS {
        let repo = Repo::new();
        repo.write(file, theirs);
        repo.commit();
        repo.start("");
        repo.sh(&format!("handoff install {manager}"));
        repo.passes("");
        let refusal =
            repo.before("Write", serde_json::json!({ "file_path": file, "content": theirs }));
        assert_has(&refusal, &["switch off the guard"]);
    }
}

#[test]
#[ignore = "needs husky"]
fn husky() {
    stops_everything(2, "husky");
}

#[test]
#[ignore = "needs pre-commit"]
fn the_shipped_hook_definitions_are_valid_and_stop_a_deletion() {
    let repo = Repo::paused();
    // Building the crate inside the test would take minutes, so the installed binary stands in.
    let manifest = std::fs::read_to_string(project_file(".pre-commit-hooks.yaml")).unwrap();
    repo.write(
        "../hooks/.pre-commit-hooks.yaml",
        manifest.replace("language: rust", "language: system"),
    );
    repo.sh(&format!(
        "pre-commit validate-manifest '{}'",
        project_file(".pre-commit-hooks.yaml").display()
    ));
    let revision = repo.sh(
        "cd ../hooks && git init -q && git add -A && git commit -qm Hooks && git rev-parse HEAD",
    );
    repo.write(
        ".pre-commit-config.yaml",
        format!("repos:\n- repo: ../hooks\n  rev: {revision}  hooks:\n  - id: handoff\n"),
    );
    repo.commit();
    assert_has(
        &repo.exits(1, &format!("pre-commit install && git rm -q {POINTS} && git commit -m x")),
        &["preserved-deleted"],
    );
}
