//! Which branch of this clone has taken each task.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use super::{Journal, load};
use crate::contract::Id;
use crate::git::Repo;

const TAKEN: &str = "taken";

pub fn taken(repo: &Repo) -> BTreeMap<Id, String> {
    load(repo, Path::new(TAKEN)).unwrap_or_default()
}

impl Journal<'_> {
    /// With no branch, the task's record speaks for itself again.
    pub fn note_taken(&self, task: &Id, branch: Option<&str>) -> Result<()> {
        let mut all = taken(self.repo);
        let was = all.remove(task);
        all.extend(branch.map(|branch| (task.clone(), branch.to_owned())));
        if was.as_deref() == branch { Ok(()) } else { self.save(Path::new(TAKEN), &all) }
    }
}
