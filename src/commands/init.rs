//! `handoff init`.

use anyhow::Result;

use super::install::describe;
use super::said::Said;
use super::{Console, Exit};
use crate::contract::setup::INSTRUCTIONS;
use crate::contract::{Config, Language, Problem};
use crate::install::{self, Source, Target};
use crate::project::Writer;

/// Set this repository up: the config, the block in AGENTS.md, and hooks
///
/// Installs hooks for git (or the hook manager in use) and for each coding agent that is
/// installed on this machine or has files in the repository. It is safe to repeat.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  handoff init --lang zh")]
pub struct Args {
    /// The language of messages, briefs and the block in AGENTS.md: en or zh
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
        console.speak(language);
        let written = [
            (INSTRUCTIONS.to_owned(), install::write_instructions(repo, language)?),
            (Config::path().to_string(), install::write_config(repo, &records.config, language)?),
        ];
        for (file, changed) in written {
            console.tell(Said::SetUp(file, changed));
        }
        let mut exit = Exit::Passed;
        let targets = if self.no_hooks { Vec::new() } else { Target::in_use(repo) };
        for &target in &targets {
            match target.install(repo, language, &Source::default()) {
                Ok(outcome) => describe(console, Said::Installed, target, outcome),
                Err(error) => {
                    console.error(
                        &Problem::of(error).within(Problem::HooksNotInstalled(target.to_string())),
                    );
                    exit = Exit::Trouble;
                }
            }
        }
        if targets.iter().any(|target| matches!(target, Target::Client(_))) {
            console.tell(Said::Records(records.config.journal));
        } else if !self.no_hooks {
            console.tell(Said::NoAgentHooks);
        }
        if records.ids().next().is_none() {
            console.tell(Said::AfterInit);
        }
        Ok(exit)
    }
}
