//! Which task is a session's own, and the offer of one to a session that has none.

use std::rc::Rc;

use anyhow::Result;

use crate::hooks::Told;
use crate::hooks::tracking::tracker::Tracker;
use crate::model::{Id, Task};
use crate::records::{Project, Records, Stored};

const MOST_OFFERS: usize = 3;
const MOST_GOAL_CHARS: usize = 120;

impl Tracker<'_> {
    /// Makes the task this session's, if the command that was to take it has worked.
    pub fn take_task(&mut self, id: &Id) -> Result<()> {
        let project = self.project;
        let records = project.disk_records()?;
        let Some(task) = records.tasks.get(id).filter(|task| task.is_open()) else { return Ok(()) };
        if let Some(branch) = &task.branch {
            if !project.branch_context().is_called(branch) {
                return Ok(());
            }
            // The command notes this too, but a sandbox may have kept it out of the git folder.
            self.write(|journal| journal.note_taken(id, project.branch()));
        }
        self.session.task = Some(id.clone());
        Ok(())
    }
}

/// On a branch without a task, the tasks that are waiting. On one with several, the choice among them.
pub fn offers(project: &Project, records: &Records, own_task: Option<&Id>) -> Result<Vec<Told>> {
    let place = project.branch_context();
    if records.current_tasks(place).is_empty() {
        let waiting = waiting_tasks(project, records)?;
        return Ok(waiting.iter().take(MOST_OFFERS).map(|task| offer_of(task)).collect());
    }
    let in_force: Vec<Id> = records.in_force(place).iter().map(|task| task.id.clone()).collect();
    let has_chosen = own_task.is_some_and(|own| in_force.contains(own));
    if in_force.len() > 1 && !has_chosen {
        return Ok(vec![Told::SeveralTasks(in_force)]);
    }
    Ok(Vec::new())
}

fn waiting_tasks(project: &Project, records: &Records) -> Result<Vec<Rc<Stored<Task>>>> {
    let mut waiting: Vec<_> = project
        .branching()
        .waiting_tasks(records, project.branch_context())?
        .into_iter()
        .cloned()
        .collect();
    for task in records.tasks.values() {
        if project.branching().is_stranded(task)? {
            waiting.push(task.clone());
        }
    }
    // A new worktree lacks the tasks that the main one has never committed.
    let Some(main) = project
        .other_worktrees()
        .next()
        .filter(|other_worktree| other_worktree.worktree.name.is_empty())
    else {
        return Ok(waiting);
    };
    for task in main.tasks_in_force() {
        if records.tasks.contains_key(&task.id) || task.branch.is_none() {
            continue;
        }
        let is_on_default_branch = task.branch == project.repo.refs().branches()?.default;
        if is_on_default_branch && project.branching().trunk_with(&task.path)?.is_none() {
            waiting.push(task);
        }
    }
    Ok(waiting)
}

fn offer_of(task: &Stored<Task>) -> Told {
    let first_line = task.goal.objective.lines().next().unwrap_or_default();
    let goal = first_line.chars().take(MOST_GOAL_CHARS).collect();
    Told::Waiting(task.id.clone(), task.branch.clone(), goal)
}
