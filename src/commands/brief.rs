//! `handoff brief`.

use anyhow::Result;

use super::said::Said;
use super::{Console, Exit, Format, clipboard};
use crate::brief::{Brief, DEFAULT_BUDGET, gather, since_written};
use crate::check::{Options, judge};
use crate::contract::json::{self, Ending};
use crate::contract::{Id, Task};
use crate::git::StatusQuery;
use crate::project::Project;
use crate::sessions::{self, Account, Logged};

/// Print the text that the next session is given
///
/// The task, or with none what the last session here was asked and did, and every read-only list, all
/// checked against the repository. The same state always gives the same bytes.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  handoff brief --budget 4000")]
pub struct Args {
    /// The task; by default, the one in force
    id: Option<Id>,
    /// The session to tell of, from the journal or a client's transcripts; a part of its id will do
    #[arg(long, value_name = "ID")]
    session: Option<String>,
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
        let project = &console.project()?;
        let account =
            self.session.as_deref().map(|id| session(console, project, Some(id))).transpose()?;
        let (brief, task) = gathered(console, project, query, self.id.as_ref(), account.flatten())?;
        let mut text = brief.fitted(console.language(), self.budget)?;
        if text.len() > self.budget {
            console.warn(Said::OverBudget(text.len()));
        }
        if self.format == Format::Json {
            let Brief { id, boundaries, notes, repository, session, .. } = brief;
            let document =
                json::Brief { id, task, lists: boundaries.lists, notes, repository, session, text };
            text = serde_json::to_string_pretty(&json::Versioned::from(document))? + "\n";
        }
        if self.copy {
            copy(console, &text)?
        } else {
            console.print(&text)
        }
        Ok(Exit::Passed)
    }
}

pub(super) fn copy(console: &Console, text: &str) -> Result<()> {
    console.eprint(&(console.words(Said::Copied(text.len(), clipboard::copy(text)?)) + "\n"));
    Ok(())
}

/// The newest session here, or the `wanted` one. Says which transcripts gave nothing.
pub(super) fn session(
    console: &Console,
    project: &Project,
    wanted: Option<&str>,
) -> Result<Option<Account>> {
    let found = sessions::find(&project.repo, wanted)?;
    found.barren.into_iter().for_each(|file| console.warn(Said::GaveNothing(file)));
    Ok(found.account)
}

/// Without an `account`, the journal gives the last session, or what has been said since the task was written.
pub(super) fn gathered(
    console: &Console,
    project: &Project,
    query: StatusQuery,
    id: Option<&Id>,
    account: Option<Account>,
) -> Result<(Brief, Option<Task>)> {
    let logged = Logged::read(&project.repo)?;
    let sides = project.working_sides(project.repo.status_from(query)?)?;
    let records = &sides.after.records;
    let judgement = judge(project, &sides, &Options::protection())?;
    let has_task = id.is_some() || !records.current_tasks(project.place()).is_empty();
    let task = has_task.then(|| records.task(id, project.place())).transpose()?.map(|task| &**task);
    // An agent that asks at its own start is not the session that it wants to hear of.
    let is_asker =
        |it: &Account| console.owner().is_err() && it.ending == Ending::Unknown && !it.has_worked();
    let account = account.or_else(|| match task {
        Some(task) => since_written(project, &logged, task),
        None => logged.last(|account| !is_asker(account)),
    });
    Ok((
        gather(project, &sides, &judgement, task, account.as_ref())?,
        task.map(|task| task.record.clone()),
    ))
}
