//! What has become of the uncommitted work that a task inherited.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::contract::{Entry, RepoPath, Task};
use crate::project::{Project, State};

/// Inherited files that are gone, or back to what was committed at the handoff.
pub fn wiped_work(
    project: &Project,
    task: &Task,
    now: &State,
) -> Result<BTreeMap<RepoPath, Entry>> {
    let repo = &project.repo;
    let (head, mut wiped) = (repo.head_snapshot()?, BTreeMap::new());
    let base = task
        .base
        .filter(|base| repo.has_object(*base))
        .map_or(Ok(head.clone()), |base| repo.snapshot(base))?;
    for (path, pin) in
        task.inherited.iter().filter_map(|(path, inherited)| Some((path, inherited.0?)))
    {
        let (present, then) = (repo.entry(&now.snapshot, path)?, repo.entry(&base, path)?);
        // Once the work is in a commit, git has it and later edits are ordinary ones.
        if present != Some(pin)
            && (present.is_none() || present == then)
            && repo.entry(&head, path)? == then
        {
            wiped.insert(path.clone(), pin);
        }
    }
    Ok(wiped)
}
