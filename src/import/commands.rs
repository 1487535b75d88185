//! Picks out the commands that check work from those that install, serve or deploy it.
//!
//! `handoff verify` will run what is picked, so a command must be known to be a check.

use super::cues::{Cue, cue, has_words, tidy};
use super::files::Files;
use crate::contract::text::shell_words;

/// Programs that do nothing but check.
static CHECKER: Cue = cue!(
    r"^(?:\S*/)?(pytest|jest|vitest|mocha|tsc|vue-tsc|eslint|ruff|mypy|pyright|flake8|pylint|rspec|rubocop|",
    r"phpunit|ctest|tox|nox|shellcheck|golangci-lint|bats)(\s|$)",
);
/// Programs that check when told to, and scripts.
static RUNNER: Cue = cue!(
    r"^(?:(?:\S*[/\\])?(npm|pnpm|yarn|bun|npx|bunx|deno|node|tsx|cargo|go|make|just|mvnw?|gradlew?|dotnet|swift|",
    r"flutter|dart|mix|rake|rails|bundle|composer|php|python[\d.]*|py|uv|poetry|bash|sh|pwsh|zig|cmake|bazel|",
    r"xcodebuild|forge|playwright)(\.exe|\.cmd)?(\s|$)|",
    r"(\.[/\\](\S*[/\\])?[a-zA-Z0-9_-]+(\.(py|bat|cmd|exe))?|\S+\.(sh|ps1))(\s|$))",
);
static CHECK: Cue = cue!(
    r"(?i)(^|[^a-z])(tests?|unittest|selftest|pytest|jest|vitest|rspec|specs?|checks?|typecheck|lint|eslint|ruff|mypy|",
    r"tsc|clippy|vet|analyze|verify|validate|smoke|e2e|build|compileall|py_compile)([^a-z]|$)|",
    r"(?-i::test[A-Z]|[a-z]Test\b)",
);
/// Changes the machine or the files, needs filling in, hides its exit code, or never ends.
static NOT_A_CHECK: Cue = cue!(
    r"(?i)(^|[\s:/_])(-*(install|uninstall|release:|serve|runserver|dev|start|preview|watch|watchall|fix|",
    r"write|push|migrate|seed|reset|drop|clean|rm|sudo|ssh|curl|wget|docker|add|ui|open)|npm (ci|i))([\s:_]|\.[a-z]|$)|",
    r"deploy|publish|<[^>]*>|…|\s\.\.\.|[&|>`]|\$\(|\s-[ce]\s+[\x22\x27]|ruff format( [^-]|$)",
);

fn is_check(command: &str) -> bool {
    static SETTING: Cue = cue!(r"^(?:[A-Z_][A-Z0-9_]*=\S*\s+)*");
    static MOVE: Cue = cue!(r"^cd [^\s|&<>`$]+$");
    let steps = command.split("&&").flat_map(|step| step.split(';')).map(str::trim);
    let mut steps = steps.filter(|step| !MOVE.is_in(step)).peekable();
    let checks = |step: &str| {
        let step = &step[SETTING.find(step).map_or(0, |settings| settings.end)..];
        // A test may be named after anything, as in `tests/test_deploy.py`.
        let is_test_file = |word: &str| {
            ["test_", ".test.", ".spec.", "tests/"].iter().any(|mark| word.contains(mark))
        };
        let words = step.split(' ').enumerate().filter(|(at, word)| {
            *at == 0 || !is_test_file(word) || word.contains(['|', '>', '&', '$', '<', '`'])
        });
        let action = words.map(|(_, word)| word).collect::<Vec<_>>().join(" ");
        (CHECKER.is_in(step) || (RUNNER.is_in(step) && CHECK.is_in(step)))
            && !NOT_A_CHECK.is_in(&action)
    };
    steps.peek().is_some() && steps.all(checks)
}

/// The checks in a fenced block.
pub fn in_fence(body: &str, files: &Files) -> Vec<String> {
    // The folder is `None` once a `cd` has led to a place that is not known.
    let (mut checks, mut folder) = (Vec::new(), Some(String::new()));
    let joined = body.replace("\\\n", " ");
    for line in joined.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let line = line.strip_prefix("$ ").unwrap_or(line);
        let command = line.split(" #").next().unwrap_or(line).trim();
        let moves_to = command
            .strip_prefix("cd ")
            .map(|rest| rest.split(['&', ';']).next().unwrap_or(rest).trim());
        if let Some(name) = moves_to {
            let found = files.resolve(name.trim_start_matches("../"), false);
            folder =
                found.map(|folder| format!("cd {} && ", shell_words([folder.path().as_str()])));
        }
        let rest = if moves_to.is_some() {
            command
                .split_once(['&', ';'])
                .map_or("", |(_, rest)| rest.trim_start_matches(['&', ' ']))
        } else {
            command
        };
        checks.extend(
            folder.as_ref().filter(|_| is_check(rest)).map(|prefix| format!("{prefix}{rest}")),
        );
    }
    checks
}

/// The check that a line opens with, and what the line says after it.
pub fn opening(line: &str) -> Option<(&str, Option<&str>)> {
    static OPENING: Cue =
        cue!(r"^(?:[Rr]un|[运運执執]行|跑)?\s*(?:`([^`]+)`|([ -+\--:<-_a-~]+))(.*)$");
    let found = OPENING.captures(line)?;
    let rest = tidy(
        found
            .get(3)?
            .as_str()
            .trim_start_matches(|c: char| c.is_whitespace() || "，,；;:：—–-→".contains(c)),
    );
    // Only Chinese shows where a bare command ends.
    let command = found.get(1).or(found.get(2).filter(|_| !line.is_ascii()))?.as_str().trim();
    static NOT_TO_BE_RUN: Cue = cue!(
        r"(?i)\b(broken|skip it|ignore it|do not run|don['’]t run|flaky|hangs)\b|不要[运運跑]|跳[过過]|已[坏壞]"
    );
    (is_check(command) && !NOT_TO_BE_RUN.is_in(rest))
        .then_some((command, Some(rest).filter(|rest| has_words(rest))))
}
