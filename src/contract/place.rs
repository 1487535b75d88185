//! Where work is being done, which decides the tasks in force.

use std::collections::BTreeMap;

use super::{Id, Task};

#[derive(Debug, Clone, Default)]
pub struct Place {
    pub branch: Option<String>,
    /// The branch of this clone that has taken each task. Other branches' copies of its record do not say so.
    pub taken: BTreeMap<Id, String>,
}

impl Place {
    /// As CI sees it, by the records alone.
    pub fn on(branch: Option<String>) -> Self {
        Self { branch, taken: BTreeMap::new() }
    }

    pub fn branch_of<'a>(&'a self, id: &Id, task: &'a Task) -> Option<&'a String> {
        self.taken.get(id).or(task.branch.as_ref())
    }

    /// Whether the task is bound to this branch, or to none.
    pub fn has(&self, id: &Id, task: &Task) -> bool {
        self.branch_of(id, task).is_none_or(|own| Some(own) == self.branch.as_ref())
    }
}
