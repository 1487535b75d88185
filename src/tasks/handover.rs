//! The uncommitted work that a task inherits.

use anyhow::Result;

use crate::contract::setup::is_installed_file;
use crate::contract::{Inherited, STATE_DIR, Task};
use crate::git::Changes;
use crate::project::{Project, Sides, Writer};

/// What differs from HEAD, the records aside.
pub fn uncommitted_work(project: &Project, sides: &Sides) -> Result<Changes> {
    let mut changes = project.repo.diff(&sides.before.snapshot, &sides.after.snapshot)?;
    changes.retain(|path, _| !path.is_under(STATE_DIR));
    Ok(changes)
}

/// Notes in the task where the repository stands, so that none of it is blamed on the next session.
pub fn hand_over(writer: &Writer, sides: &Sides, task: &mut Task) -> Result<()> {
    let mut work = uncommitted_work(writer.project, sides)?;
    work.retain(|path, _| !is_installed_file(path));
    let pins = writer.pin(
        &work.iter().filter_map(|(path, delta)| Some((path.clone(), delta.after?))).collect(),
        &sides.after,
    )?;
    task.inherited =
        work.into_keys().map(|path| (path.clone(), Inherited(pins.get(&path).copied()))).collect();
    task.base = writer.project.repo.head;
    Ok(())
}
