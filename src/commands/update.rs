//! `handoff update`.

use anyhow::{Result, bail};

use super::task_flags::TaskFlags;
use super::{Console, Exit, not_blank};
use crate::contract::text::listing;
use crate::contract::{Id, Pattern, Problem, Task, TaskState};
use crate::project::{Project, Writer};
use crate::tasks::hand_over;

/// Add to a handoff package, or change its state
#[derive(clap::Args)]
#[command(after_help = "Example:\n  handoff update --done 'Address form' --next 'Payment step'")]
pub struct Args {
    /// The task; by default, the one in force
    id: Option<Id>,
    #[command(flatten)]
    flags: TaskFlags,
    /// Take out the item, path or command with exactly this text
    #[arg(long, value_name = "TEXT")]
    remove: Vec<String>,
    /// Put the task in force on this branch only
    #[arg(long, value_name = "NAME", value_parser = not_blank)]
    branch: Option<String>,
    /// Put the task in force on every branch
    #[arg(long, conflicts_with = "branch")]
    any_branch: bool,
    /// draft, active, paused or cancelled; `handoff done` finishes a task
    #[arg(long)]
    state: Option<TaskState>,
    /// Hand over again: record this commit and the uncommitted work as the starting point
    #[arg(long)]
    hand_over: bool,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let project = &console.project()?;
        let writer = Writer::begin(project)?;
        let sides = project.working()?;
        let records = &sides.after.records;
        let old = records.task(self.id.as_ref(), project.branch())?;
        let (id, mut task) = (&old.id, old.record.clone());
        if self.state == Some(TaskState::Done) {
            bail!(
                Problem::new("a task is not done just by saying so")
                    .hint(format!("prove it: handoff verify {id} && handoff done {id}"))
            );
        }
        self.remove.iter().try_for_each(|text| remove(project, id, &mut task, text))?;
        self.flags.apply(project, &sides.after, &mut task)?;
        task.branch = self.branch.or(task.branch).filter(|_| !self.any_branch);
        task.state = self.state.unwrap_or(task.state);
        let missing = task.missing();
        if task.state == TaskState::Active
            && !missing.is_empty()
            && (old.state != TaskState::Active || missing.len() > old.missing().len())
        {
            let problem = Problem::new(format!(
                "an active task needs {}",
                listing(missing.iter().map(|(what, _)| what), 3)
            ));
            bail!(
                problem.hint(format!("add {}", listing(missing.iter().map(|(_, flag)| flag), 3)))
            );
        }
        let is_activated = old.state == TaskState::Draft && task.state == TaskState::Active;
        if self.hand_over || is_activated {
            hand_over(&writer, &sides, &mut task)?;
        }
        let path = writer.save(records, id, &task)?;
        console.close(writer);
        match task == old.record {
            true => console.say(format!("{path} already says that.")),
            false if is_activated || task.state == TaskState::Draft => {
                super::new::announce(console, project, records, id, &task, &path)
            }
            false => console.say(format!("Updated {path}.")),
        }
        Ok(Exit::Passed)
    }
}

fn remove(project: &Project, id: &Id, task: &mut Task, text: &str) -> Result<()> {
    let before = task.clone();
    let typed = project.repo.locate(text).ok();
    let is_it = |pattern: &Pattern| {
        pattern.to_string() == text
            || typed.as_ref().is_some_and(|typed| typed.path() == pattern.path())
    };
    let Task { goal, progress, boundaries, .. } = task;
    for items in [
        &mut goal.authorized,
        &mut goal.forbidden,
        &mut progress.done,
        &mut progress.remaining,
        &mut progress.blocked,
        &mut boundaries.others,
    ] {
        items.retain(|item| item != text);
    }
    boundaries
        .write
        .iter_mut()
        .chain([&mut task.sources])
        .for_each(|patterns| patterns.retain(|pattern| !is_it(pattern)));
    task.decisions.retain(|decision| decision.what != text);
    task.evidence.retain(|evidence| evidence.label() != Some(text));
    if *task == before {
        bail!(
            Problem::new(format!("{id} has no item `{text}`"))
                .hint(format!("give its exact text; `handoff show {id}` lists them"))
        );
    }
    Ok(())
}
