//! Runs `git`, so that several commands can be under way at once.

use std::ffi::OsStr;
use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};

use anyhow::{Result, bail};

use crate::model::{Problem, Within};

/// Major and minor.
const OLDEST_VERSION: [u32; 2] = [2, 34];
/// Git's exit code for a command line that it does not understand.
const UNKNOWN_USAGE: i32 = 129;

/// A git command that has not been started.
pub(super) struct Git(Command);

pub(super) struct Running(Child);

impl Git {
    pub fn at(dir: &Path) -> Self {
        let mut command = Command::new("git");
        command.current_dir(dir).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // A check must never contend for the index lock with the person's own git commands.
        command.env("GIT_OPTIONAL_LOCKS", "0");
        // Some of git's messages are parsed, so they must not be translated.
        command.env("LC_ALL", "C");
        command.env("GIT_LITERAL_PATHSPECS", "1");
        for conflicting in ["GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS"] {
            command.env_remove(conflicting);
        }
        Self(command)
    }

    pub fn arg(mut self, arg: impl AsRef<OsStr>) -> Self {
        self.0.arg(arg);
        self
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.0.args(args);
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.0.env(name, value);
        self
    }

    /// Lets git read wildcards and magic in paths, which are otherwise taken literally.
    pub fn with_pathspecs(self) -> Self {
        self.env("GIT_LITERAL_PATHSPECS", "0")
    }

    pub fn start(mut self) -> Result<Running> {
        Ok(Running(self.0.spawn().within(|| Problem::NoGit)?))
    }

    /// All that git printed, whether or not it succeeded.
    pub fn output(self) -> Result<Output> {
        self.start()?.output()
    }

    /// Git's standard output. It is an error if git fails.
    pub fn run(self) -> Result<Vec<u8>> {
        self.start()?.finish()
    }

    pub fn run_with_input(mut self, input: &[u8]) -> Result<Vec<u8>> {
        self.0.stdin(Stdio::piped());
        let mut running = self.start()?;
        let stdin = running.0.stdin.take();
        std::thread::scope(|scope| {
            // If git stops reading, its exit status says why.
            scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
            running.finish()
        })
    }

    /// For a question that git answers with "no" by failing.
    pub fn ask(self) -> Result<Option<String>> {
        let output = self.output()?;
        if output.status.code() == Some(UNKNOWN_USAGE) {
            bail!(failed(&output));
        }
        if !output.status.success() {
            return Ok(None);
        }
        Ok(Some(String::from_utf8_lossy(&output.stdout).trim_end().to_owned()))
    }
}

impl Running {
    /// All that git printed, whether or not it succeeded.
    pub fn output(self) -> Result<Output> {
        Ok(self.0.wait_with_output()?)
    }

    /// Git's standard output. It is an error if git fails.
    pub fn finish(self) -> Result<Vec<u8>> {
        let output = self.output()?;
        if !output.status.success() {
            bail!(failed(&output));
        }
        Ok(output.stdout)
    }
}

/// Shows text through the pager that the user has chosen for git.
pub fn page(dir: &Path, text: &str) -> Result<()> {
    // The user's own locale must stay, or the pager would show bytes in place of letters.
    let mut git = Command::new("git");
    git.current_dir(dir).args(["--paginate", "-c", "alias.handoff-page=!cat", "handoff-page"]);
    let mut pager = git.stdin(Stdio::piped()).spawn().within(|| Problem::NoGit)?;
    if let Some(mut input) = pager.stdin.take() {
        // The reader may quit before the end.
        let _ = input.write_all(text.as_bytes());
    }
    pager.wait()?;
    Ok(())
}

/// The items of `-z` output.
pub(super) fn nul_separated(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|byte| *byte == 0).filter(|item| !item.is_empty())
}

/// Input for `-z --stdin`.
pub(super) fn nul_terminated(items: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Vec<u8> {
    let mut input = Vec::new();
    for item in items {
        input.extend_from_slice(item.as_ref());
        input.push(0);
    }
    input
}

/// Fails if git is too old. One that cannot be run, or gives no version, fails later where it is first needed.
pub fn require_version() -> Result<(), Problem> {
    let Ok(output) = Git::at(Path::new(".")).arg("version").output() else { return Ok(()) };
    let output = String::from_utf8_lossy(&output.stdout);
    // As in `git version 2.43.0`.
    let version = output.split_whitespace().nth(2).unwrap_or_default();
    let mut numbers = version.split('.').map(str::parse::<u32>);
    if let Some(Ok(major)) = numbers.next()
        && let Some(Ok(minor)) = numbers.next()
        && [major, minor] < OLDEST_VERSION
    {
        let oldest = format!("{}.{}", OLDEST_VERSION[0], OLDEST_VERSION[1]);
        return Err(Problem::GitTooOld(version.to_owned(), oldest));
    }
    Ok(())
}

/// If git is too old, that is the likely cause and is reported instead.
pub(super) fn failed(output: &Output) -> Problem {
    let stderr = String::from_utf8_lossy(&output.stderr).trim().to_owned();
    require_version().err().unwrap_or(Problem::GitFailed(output.status.to_string(), stderr))
}

/// If git is too old, that is the likely cause and is reported instead.
pub(super) fn not_understood(answer: &[u8]) -> Problem {
    let answer = String::from_utf8_lossy(answer).into_owned();
    require_version().err().unwrap_or(Problem::GitNotUnderstood(answer))
}
