//! `handoff brief`.

use anyhow::Result;
use serde_json::json;

use super::{Console, Exit, Format, clipboard};
use crate::brief::{DEFAULT_BUDGET, gather};
use crate::check::{Options, TaskChoice, judge};
use crate::contract::Id;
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
        let judgement = judge(project, &sides, &Options::with(TaskChoice::NoScope))?;
        let has_task = self.id.is_some() || !records.current_tasks(project.branch()).is_empty();
        let task = has_task
            .then(|| records.task(self.id.as_ref(), project.branch()))
            .transpose()?
            .map(|task| &**task);
        let brief = gather(project, &sides, &judgement, task)?;
        let mut text = brief.fitted(records.config.language, self.budget)?;
        if text.len() > self.budget {
            console.warn(&format!(
                "the brief is {} bytes: the goal and the names of the lists are never cut",
                text.len()
            ));
        }
        if self.format == Format::Json {
            text = serde_json::to_string_pretty(
                &json!({ "version": 1, "id": brief.id, "task": task.map(|task| &task.record), "lists": brief.boundaries.lists, "notes": brief.notes, "repository": brief.repository, "text": text }),
            )? + "\n";
        }
        if self.copy {
            let how = clipboard::copy(&text)?;
            console.eprint(&format!("Copied the brief ({} bytes) {how}.\n", text.len()));
        } else {
            console.print(&text);
        }
        Ok(Exit::Passed)
    }
}
