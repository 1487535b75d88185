//! `handoff install` and `handoff uninstall`.

use anyhow::Result;

use super::said::Said;
use super::{Console, Exit};
use crate::contract::text::texts;
use crate::install::{Outcome, Source, Target};
use crate::project::Writer;

fn targets() -> String {
    format!("{}; prek counts as pre-commit", texts(Target::all()).join(", "))
}

/// Add the guard to git, a hook manager, CI or a coding agent
///
/// Every other hook and setting is kept. A client whose hooks were built from its documentation
/// alone says so when it is installed.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  handoff install git claude")]
pub struct Install {
    #[arg(required = true, value_name = "TARGET", help = targets())]
    targets: Vec<Target>,
    /// For github and gitlab: what the job installs. The URL of an archive or a wheel, git-handoff==VERSION
    /// for pip, git-handoff@VERSION for npm, or a git URL to build
    #[arg(long, value_name = "SOURCE")]
    source: Option<String>,
    /// With a git URL: the tag or commit that the job builds [default: the tag of this version]
    #[arg(long, value_name = "REV")]
    rev: Option<String>,
}

/// Take the guard out again, and give back what was there
#[derive(clap::Args)]
#[command(after_help = "Example:\n  handoff uninstall git claude")]
pub struct Uninstall {
    #[arg(required = true, value_name = "TARGET", help = targets())]
    targets: Vec<Target>,
}

pub(super) fn describe(
    console: &Console,
    said: fn(String, Vec<String>) -> Said,
    target: Target,
    outcome: Outcome,
) {
    console.tell(said(target.to_string(), outcome.changed));
    outcome
        .notes
        .into_iter()
        .for_each(|note| console.say(format!("  {}", console.words(Said::Note(note)))));
}

impl Install {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let project = &console.project()?;
        let _lock = Writer::begin(project)?;
        let language = project.disk_records()?.config.language;
        let source = Source { named: self.source, revision: self.rev };
        for target in self.targets {
            let outcome = target.install(&project.repo, language, &source)?;
            describe(console, Said::Installed, target, outcome);
        }
        Ok(Exit::Passed)
    }
}

impl Uninstall {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let project = &console.project()?;
        let _lock = Writer::begin(project)?;
        for target in self.targets {
            describe(console, Said::Uninstalled, target, target.uninstall(&project.repo)?);
        }
        Ok(Exit::Passed)
    }
}
