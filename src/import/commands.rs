//! Picks out the commands that check work from those that install, serve or deploy it.
//!
//! `handoff verify` will run what is picked, so a command must be known to be a check.

use std::ops::Range;

use super::cues::{self, Cue, cue, has_words, tidy};
use super::files::Files;
use crate::contract::Evidence;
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

/// The checks in a fenced block, and whether they are all that it holds.
pub fn in_fence(body: &str, files: &Files) -> (Vec<Evidence>, bool) {
    let (mut checks, mut only_checks, mut folder) = (Vec::new(), true, None);
    let joined = body.replace("\\\n", " ");
    for line in joined.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let line = line.strip_prefix("$ ").unwrap_or(line);
        let (command, comment) = line.split_once(" #").unwrap_or((line, ""));
        let (command, comment) = (command.trim(), comment.trim());
        let moves_to = command
            .strip_prefix("cd ")
            .map(|rest| rest.split(['&', ';']).next().unwrap_or(rest).trim());
        if is_check(command) {
            let run = match (&folder, moves_to) {
                (Some(folder), None) => format!("cd {folder} && {command}"),
                _ => command.to_owned(),
            };
            checks.push(evidence(&run, comment));
        } else {
            only_checks = false;
        }
        if let Some(name) = moves_to {
            let found = files.resolve(name.trim_start_matches("../"), false);
            folder = found.map(|folder| shell_words([folder.path().as_str()]));
        }
    }
    let only_checks = only_checks && !checks.is_empty();
    (checks, only_checks)
}

/// The checks that a sentence names. The first carries the rest of the sentence as its `expect`.
pub fn in_sentence(text: &str) -> Vec<Evidence> {
    static LEAD_IN: Cue = cue!(r"(?i)^[^\p{L}\p{N}]*(run|[运運执執]行|跑)?[^\p{L}\p{N}]*$");
    let mut found: Vec<(Range<usize>, &str)> = Vec::new();
    for clause in cues::clauses(text) {
        let words = &text[clause.clone()];
        let banned_from = cues::BAN.find(words).map_or(words.len(), |ban| ban.start);
        for (at, command) in candidates(words) {
            if at.start < banned_from && is_check(command) {
                found.push((clause.start + at.start..clause.start + at.end, command));
            }
        }
    }
    let mut expect = match found.as_slice() {
        [(at, _)] if LEAD_IN.is_in(&text[..at.start]) => text[at.end..]
            .trim_start_matches(|c: char| c.is_whitespace() || "，,；;:：—–-→*".contains(c)),
        _ => text,
    };
    found.iter().map(|(_, command)| evidence(command, tidy(std::mem::take(&mut expect)))).collect()
}

fn evidence(run: &str, expect: &str) -> Evidence {
    Evidence { run: Some(run.to_owned()), expect: has_words(expect).then(|| expect.to_owned()) }
}

/// Whether the sentence is about a command, be it a check or not.
pub fn names_a_command(text: &str) -> bool {
    static TOOL: Cue =
        cue!(r"(?:^|`)(?:npm|pnpm|yarn|pip3?|docker|git|cargo|uv|make|kubectl) [a-z]");
    TOOL.is_in(text)
        || candidates(text).any(|(_, command)| command.contains(' ') && RUNNER.is_in(command))
}

/// Code spans, and bare commands up to their last word that is plainly an argument.
fn candidates(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    static CANDIDATE: Cue = cue!(
        r"`([^`]+)`|(?:\b(?:cd [[:graph:]]+ && )?(?:(?:npm|pnpm|yarn|bun) (?:run )?[a-z][a-z0-9:_-]*|",
        r"(?:npx|uv run|poetry run) [a-z-]+(?: (?:run|test|check)\b)?|",
        r"(?:cargo|go|make|just|mvn|gradle|dotnet|swift|flutter|deno|mix|ruff) (?:test|check|build|clippy|vet|lint|verify)\b|",
        r"(?:python3?|node|bash|sh) (?:-m [a-z_]+|--test|[a-zA-Z0-9_./-]+\.[a-z]+)|pytest\b)|\./[a-zA-Z0-9_./-]+\.sh\b)",
        r"(?: (?:-[kmpt] [a-zA-Z0-9_-]+|-- [a-zA-Z-][a-zA-Z0-9_./-]*|--?[a-zA-Z][a-zA-Z0-9=:_-]*|\./\.\.\.|",
        r"[a-zA-Z_.][a-zA-Z0-9_-]*(?:[/.][a-zA-Z0-9_*-]+)+/?|[a-z]+/))*",
    );
    CANDIDATE.all(text).map(|found| {
        let whole = found.get_match();
        (whole.range(), found.get(1).unwrap_or(whole).as_str().trim())
    })
}
