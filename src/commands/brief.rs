//! `handoff brief`.

use anyhow::Result;

use super::said::Said;
use super::{Console, Exit, Format, clipboard};
use crate::brief::{Brief, DEFAULT_BUDGET, gather};
use crate::check::{Options, judge};
use crate::contract::{Id, json};
use crate::git::StatusQuery;
use crate::project::Project;

/// Print the text that the next session is given
///
/// The goal, the boundaries, every read-only list and the rest of the package, checked against the
/// repository. The same state always gives the same bytes.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  handoff brief --budget 4000")]
pub struct Args {
    /// The task; by default, the one in force
    id: Option<Id>,
    /// The most bytes to print; the least important parts are cut first
    #[arg(long, value_name = "BYTES", default_value_t = DEFAULT_BUDGET)]
    budget: usize,
    /// Put it on the clipboard instead of printing it
    #[arg(long)]
    copy: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let query = StatusQuery::start(&console.dir)?;
        let project: &Project = &console.project()?;
        let sides = project.working_sides(project.repo.status_from(query)?)?;
        let records = &sides.after.records;
        let judgement = judge(project, &sides, &Options::protection())?;
        let has_task = self.id.is_some() || !records.current_tasks(project.branch()).is_empty();
        let task = has_task
            .then(|| records.task(self.id.as_ref(), project.branch()))
            .transpose()?
            .map(|task| &**task);
        let brief = gather(project, &sides, &judgement, task)?;
        let mut text = brief.fitted(records.config.language, self.budget)?;
        if text.len() > self.budget {
            console.warn(Said::OverBudget(text.len()));
        }
        if self.format == Format::Json {
            let Brief { id, boundaries, notes, repository, .. } = brief;
            let task = task.map(|task| task.record.clone());
            let document =
                json::Brief { id, task, lists: boundaries.lists, notes, repository, text };
            text = serde_json::to_string_pretty(&json::Versioned::from(document))? + "\n";
        }
        if self.copy {
            console
                .eprint(&(console.words(Said::Copied(text.len(), clipboard::copy(&text)?)) + "\n"));
        } else {
            console.print(&text);
        }
        Ok(Exit::Passed)
    }
}
