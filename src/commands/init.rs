//! `handoff init`.

use anyhow::Result;

use super::install::describe;
use super::{Console, Exit};
use crate::contract::setup::INSTRUCTIONS;
use crate::contract::{Config, Language};
use crate::install::{self, Target};
use crate::project::Writer;

/// Set this repository up: the config, the block in AGENTS.md, and hooks
///
/// Installs hooks for git (or the hook manager in use) and for each coding agent that the
/// repository shows signs of. It is safe to repeat.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  handoff init --lang zh")]
pub struct Args {
    /// The language of briefs and of the block in AGENTS.md: en or zh
    #[arg(long, value_name = "LANGUAGE")]
    lang: Option<Language>,
    /// Install no hooks
    #[arg(long)]
    no_hooks: bool,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let project = &console.project()?;
        let (repo, _lock) = (&project.repo, Writer::begin(project)?);
        let records = project.disk_records()?;
        records.all_readable()?;
        let language = self.lang.unwrap_or(records.config.language);
        let written = [
            (INSTRUCTIONS.to_owned(), install::write_instructions(repo, language)?),
            (Config::path().to_string(), install::write_config(repo, &records.config, language)?),
        ];
        for (file, changed) in written {
            console.say(format!("{file}: {}", if changed { "written" } else { "already set up" }));
        }
        let mut exit = Exit::Passed;
        for target in Target::in_use(repo).into_iter().filter(|_| !self.no_hooks) {
            match target.install(repo, language, None) {
                Ok(outcome) => {
                    describe(console, target, &outcome, "installed", "already installed")
                }
                Err(error) => {
                    console.error(&error.context(format!("the {target} hooks were not installed")));
                    exit = Exit::Trouble;
                }
            }
        }
        if records.ids().next().is_none() {
            console.say("\nNext: protect paused work with `handoff suspend ID PATH… --reason WHY`, and hand a task over with `handoff new ID`.");
        }
        Ok(exit)
    }
}
