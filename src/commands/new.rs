//! `handoff new`.

use anyhow::{Result, bail};

use super::task_flags::TaskFlags;
use super::{Console, Exit, import, questions};
use crate::contract::text::{count, listing};
use crate::contract::{Id, Problem, RepoPath, Task, TaskState};
use crate::project::{Project, Records, Writer};
use crate::tasks::hand_over;

/// Write a handoff package for the next session
///
/// A task needs a goal, sources and evidence. At a terminal you are asked for what is missing;
/// otherwise a draft is written. List flags repeat. Uncommitted work is recorded as inherited.
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  handoff new checkout --goal 'Ship one-page checkout' --source src/cart.ts \\
      --write 'src/cart*' --write tests/ --verify 'npm test'")]
pub struct Args {
    /// The task's name: letters, digits, - and _
    id: Id,
    /// Import a handoff document as a draft; - reads a paste from stdin
    #[arg(long, value_name = "FILE")]
    from: Option<std::path::PathBuf>,
    #[command(flatten)]
    flags: TaskFlags,
    /// Put the task in force on every branch, not only this one
    #[arg(long)]
    any_branch: bool,
}

fn refuse_existing(records: &Records, id: &Id) -> Result<()> {
    records.all_readable()?;
    // On macOS and Windows, ids that differ only in case would be one file.
    if let Some(other) =
        records.tasks.keys().find(|other| other.as_str().eq_ignore_ascii_case(id.as_str()))
    {
        bail!(
            Problem::new(format!("the task {other} already exists"))
                .hint(format!("add to it with `handoff update {other}`, or choose another id"))
        );
    }
    Ok(())
}

impl Args {
    pub fn run(mut self, console: &Console) -> Result<Exit> {
        let (project, id) = (&console.project()?, &self.id);
        refuse_existing(&*project.disk_records()?, id)?;
        let imported =
            self.from.as_deref().map(|from| import::read(console, project, from)).transpose()?;
        if imported.is_none() && console.can_ask() {
            questions::complete_task(project, &mut self.flags)?;
        }
        let writer = Writer::begin(project)?;
        let sides = project.working()?;
        let records = &sides.after.records;
        refuse_existing(records, id)?;
        let mut task = imported.as_ref().map(|imported| imported.task.clone()).unwrap_or_default();
        self.flags.apply(project, &sides.after, &mut task)?;
        task.state = if imported.is_none() && task.missing().is_empty() {
            TaskState::Active
        } else {
            TaskState::Draft
        };
        task.branch = project.repo.branch.clone().filter(|_| !self.any_branch);
        hand_over(&writer, &sides, &mut task)?;
        let lists = imported
            .as_ref()
            .map(|imported| import::lists(console, &writer, &sides, id, imported))
            .transpose()?
            .unwrap_or_default();
        let path = writer.save(records, id, &task)?;
        lists.iter().try_for_each(|(id, list)| writer.save(records, id, list).map(drop))?;
        console.close(writer);

        imported.iter().for_each(|imported| import::report(console, project, id, imported, &lists));
        announce(console, project, records, id, &task, &path);
        Ok(Exit::Passed)
    }
}

/// Says where a task that was just written stands, and what to do next.
pub(super) fn announce(
    console: &Console,
    project: &Project,
    records: &Records,
    id: &Id,
    task: &Task,
    path: &RepoPath,
) {
    let missing = task.missing();
    if task.state == TaskState::Draft {
        let lacks = if missing.is_empty() {
            String::new()
        } else {
            format!(": it lacks {}", listing(missing.iter().map(|(what, _)| what), 3))
        };
        let flags: String = missing.iter().map(|(_, flag)| format!(" {flag}")).collect();
        console.say(format!("Wrote {path} as a draft{lacks}."));
        return console.say(format!(
            "Next: {}handoff update {id}{flags} --state active",
            if missing.is_empty() { "read it, then: " } else { "" }
        ));
    }
    let place =
        task.branch.as_ref().map_or("every branch".to_owned(), |branch| format!("branch {branch}"));
    console.say(format!("Wrote {path}, in force on {place}."));
    if !task.inherited.is_empty() {
        console.say(format!(
            "It inherits {}: {}.",
            count(task.inherited.len(), "uncommitted file"),
            listing(task.inherited.keys(), 5)
        ));
    }
    if task.boundaries.write.is_none() {
        console.say("It has no --write, so its sources are the scope and leaving it only warns.");
    }
    for other in records
        .in_force(project.branch())
        .iter()
        .filter(|other| other.id != *id && other.branch.is_some() == task.branch.is_some())
    {
        console.warn(&format!("{0} is in force here too, and the scopes add up; to set it aside: handoff update {0} --state paused", other.id));
    }
    console.say("Next: commit it; `handoff brief` prints what the next session is given.");
}
