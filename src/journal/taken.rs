//! Which branches of this clone have taken each task.
//!
//! This is a file in the git folder, beside the branches that it names. So a check of a commit need not open the journal.

use std::collections::BTreeMap;

use anyhow::Result;

use super::{Journal, import};
use crate::model::Id;
use crate::repo::disk::Folder;
use crate::repo::git::Repo;

/// In the git folder that the worktrees share.
const FILE: &str = "handoff/taken.json";

/// For each task, the branch that took it last comes last.
pub type Takers = BTreeMap<Id, Vec<String>>;

pub fn taken(repo: &Repo) -> Takers {
    read(repo).or_else(|| import::takers_in_old_folder(repo)).unwrap_or_default()
}

fn read(repo: &Repo) -> Option<Takers> {
    let bytes = Folder::open(&repo.common_dir).ok()?.record_bytes(FILE.as_ref())?;
    serde_json::from_slice(&bytes).ok()
}

// The journal's lock keeps two processes from writing the file at once.
impl Journal<'_> {
    /// With no branch, the task's record alone says again where it belongs.
    pub fn note_taken(&self, task: &Id, branch: Option<&str>) -> Result<()> {
        let mut all = taken(self.repo);
        let before = all.remove(task);
        if let Some(branch) = branch {
            let mut branches = before.clone().unwrap_or_default();
            branches.retain(|other| other != branch);
            branches.push(branch.to_owned());
            all.insert(task.clone(), branches);
        }
        if before.as_ref() == all.get(task) {
            return Ok(());
        }
        self.save_takers(&all)
    }

    pub(super) fn save_takers(&self, all: &Takers) -> Result<()> {
        Folder::open(&self.repo.common_dir)?.write(FILE.as_ref(), &serde_json::to_vec(all)?)
    }
}
