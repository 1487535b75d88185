//! Brings a task to the branch where its work is being done.

use std::rc::Rc;

use anyhow::{Result, bail};

use super::{Update, update};
use crate::journal::{Journal, taken};
use crate::model::{Id, Problem, Task, TaskState};
use crate::records::{Project, Sides, Stored, Writer};

/// A task that exists only in another worktree, uncommitted.
struct TaskElsewhere {
    project: Project,
    task: Rc<Stored<Task>>,
}

/// Binds the task to this branch. One that was never committed moves here from its worktree, where it would block the merge.
pub fn take(writer: &Writer, sides: &Sides, id: &Id) -> Result<Task> {
    let project = writer.project;
    let records = &sides.after.records;
    let Some(branch) = project.branch() else { bail!(Problem::NoBranchToTakeOn(id.clone())) };
    let is_here = records.find::<Task>(id)?.is_some();
    let elsewhere = if is_here { None } else { find_elsewhere(project, id)? };
    let old = match &elsewhere {
        Some(elsewhere) => &elsewhere.task,
        None => records.get::<Task>(id)?,
    };
    if !old.is_open() {
        bail!(Problem::NotActive(id.clone(), old.state));
    }

    // Changing the task's branch forgets who has taken it, so they are noted again afterwards.
    let earlier_takers = project.branch_context().taken.get(id);
    let state = if old.state == TaskState::Paused { TaskState::Active } else { old.state };
    let changes =
        Update { branch: Some(branch.to_owned()), state: Some(state), ..Update::default() };
    let task = update(writer, sides, old, changes)?;
    writer.save(records, id, &task)?;
    for taker in earlier_takers.into_iter().flatten() {
        note_taker(writer, id, Some(taker));
    }
    note_taker(writer, id, Some(branch));

    if let Some(elsewhere) = elsewhere {
        let repo = &elsewhere.project.repo;
        let path = &elsewhere.task.path;
        let removed = repo.disk.remove_and_prune(&path.to_path());
        writer.or_warn(Problem::Removing(repo.absolute(path)), removed);
    }
    Ok(task)
}

/// Fails if git knows the task there, since it should then come here by a merge.
fn find_elsewhere(project: &Project, id: &Id) -> Result<Option<TaskElsewhere>> {
    for other_worktree in project.other_worktrees() {
        let Some(task) = other_worktree.record::<Task>(id) else { continue };
        let other = Project::open(&other_worktree.worktree.root)?;
        let index = other.repo.worktree().status()?.index;
        if other.repo.snapshots().entry(&index, &task.path)?.is_none() {
            return Ok(Some(TaskElsewhere { project: other, task }));
        }
        match other.repo.branch {
            Some(branch) => bail!(Problem::OnlyOn(id.clone(), branch)),
            None => bail!(Problem::OnlyIn(id.clone(), other_worktree.display_path())),
        }
    }
    Ok(None)
}

/// After this, only the task's record says which branch it is on.
pub(super) fn forget_takers(writer: &Writer, id: &Id) {
    if taken(&writer.project.repo).contains_key(id) {
        note_taker(writer, id, None);
    }
}

/// This is how the clone's other branches learn who has taken the task.
fn note_taker(writer: &Writer, id: &Id, branch: Option<&str>) {
    let noted = Journal::write(&writer.project.repo, |journal| journal.note_taken(id, branch));
    writer.or_warn(Problem::TakingNotNoted, noted);
}
