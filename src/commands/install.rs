//! `handoff install` and `handoff uninstall`.

use anyhow::Result;

use super::{Console, Exit};
use crate::install::{Outcome, Target};
use crate::project::Writer;

const TARGETS: &str = "git, pre-commit (or prek), lefthook, husky, github, gitlab, claude, codex, gemini, opencode, copilot, cursor or antigravity";

/// Add the guard to git, a hook manager, CI or a coding agent
///
/// Every other hook and setting is kept. Cursor and Antigravity are built from their
/// documentation, and have not been run against the real clients.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  handoff install git claude")]
pub struct Install {
    #[arg(required = true, value_name = "TARGET", help = TARGETS)]
    targets: Vec<Target>,
    /// For github and gitlab: the git URL that the job installs handoff from
    #[arg(long, value_name = "URL")]
    source: Option<String>,
}

/// Take the guard out again, and give back what was there
#[derive(clap::Args)]
#[command(after_help = "Example:\n  handoff uninstall git claude")]
pub struct Uninstall {
    #[arg(required = true, value_name = "TARGET", help = TARGETS)]
    targets: Vec<Target>,
}

pub(super) fn describe(
    console: &Console,
    target: Target,
    outcome: &Outcome,
    done: &str,
    idle: &str,
) {
    console.say(if outcome.changed.is_empty() {
        format!("{target}: {idle}")
    } else {
        format!("{target}: {done} ({})", outcome.changed.join(", "))
    });
    outcome.notes.iter().for_each(|note| console.say(format!("  note: {note}")));
}

impl Install {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let project = &console.project()?;
        let _lock = Writer::begin(project)?;
        let language = project.disk_records()?.config.language;
        for target in self.targets {
            describe(
                console,
                target,
                &target.install(&project.repo, language, self.source.as_deref())?,
                "installed",
                "already installed",
            );
        }
        Ok(Exit::Passed)
    }
}

impl Uninstall {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let project = &console.project()?;
        let _lock = Writer::begin(project)?;
        for target in self.targets {
            describe(
                console,
                target,
                &target.uninstall(&project.repo)?,
                "uninstalled",
                "was not installed",
            );
        }
        Ok(Exit::Passed)
    }
}
