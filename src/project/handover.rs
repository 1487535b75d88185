//! Uncommitted work that a task inherited or a session found, and what has become of it.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::{Project, find_moves};
use crate::contract::{Entry, ObjectId, Record, RepoPath, Task};
use crate::git::{Repo, Snapshot};

pub struct Handover {
    /// The commit that the work lay over, if this clone has it.
    pub base: Option<ObjectId>,
    pub files: BTreeMap<RepoPath, Entry>,
    /// Where the branches stood then, if that is known.
    pub tips: Option<Vec<ObjectId>>,
}

/// Of work that is no longer in its place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Wiped,
    /// Renamed, committed, or still waiting in another worktree.
    Elsewhere,
}

impl Handover {
    pub fn of_task(task: &Task) -> Self {
        let files = task.pinned().into_iter().map(|(path, pin)| (path.clone(), pin));
        Self { base: task.base, files: files.collect(), tips: None }
    }

    /// The one definition of wiped work: gone, or back to what was committed, and to be found nowhere else.
    pub fn wiped(&self, project: &Project, now: &Snapshot) -> Result<BTreeMap<RepoPath, Entry>> {
        let (fates, mut files) = (self.fates(project, now)?, self.files.clone());
        files.retain(|path, _| fates.get(path) == Some(&Fate::Wiped));
        Ok(files)
    }

    /// The work that has left its place. Only then does [`Handover::fates`] need all of the working tree.
    pub fn missing(&self, repo: &Repo, now: &Snapshot) -> Result<Vec<(&RepoPath, Entry)>> {
        let (head, base, mut missing) =
            (repo.head_snapshot()?, self.base_snapshot(repo)?, Vec::new());
        for (path, pin) in &self.files {
            let (present, then) = (repo.entry(now, path)?, repo.entry(&base, path)?);
            // Once the work is in a commit, git has it and later edits are ordinary ones.
            if then != Some(*pin)
                && (present.is_none() || present == then)
                && repo.entry(&head, path)? == then
            {
                missing.push((path, *pin));
            }
        }
        Ok(missing)
    }

    pub fn fates(&self, project: &Project, now: &Snapshot) -> Result<BTreeMap<RepoPath, Fate>> {
        let repo = &project.repo;
        let missing = self.missing(repo, now)?;
        if missing.is_empty() {
            return Ok(BTreeMap::new());
        }
        let base = self.base_snapshot(repo)?;
        let mut news = repo.diff(&base, now)?;
        news.retain(|path, _| !self.files.contains_key(path));
        let moved = find_moves(repo, &missing, &news)?;
        let committed = match self.base.filter(|base| repo.has_object(*base)) {
            Some(base) if repo.head.is_none_or(|head| head == base) => Some(BTreeSet::new()),
            Some(base) => Some(repo.touched_since(base)?),
            None => None,
        };
        let mut branches = Vec::new();
        for tip in repo.branch_tips()? {
            let is_new = self.tips.as_ref().is_some_and(|tips| !tips.contains(&tip));
            branches.push((repo.snapshot(tip)?, is_new));
        }
        // A session's work lies in its own worktree, but a task's record travels to the others.
        let roots = if self.tips.is_none() { repo.other_worktrees()? } else { Vec::new() };
        let others = roots.iter().filter_map(|root| Project::open(root).ok());
        let others: Vec<_> =
            others.filter_map(|other| Some((other.repo.status().ok()?.worktree, other))).collect();

        let mut fates = BTreeMap::new();
        for (path, pin) in missing {
            let then = repo.entry(&base, path)?;
            let mut is_safe = match &committed {
                Some(committed) => committed.contains(path),
                // With no base to count from, any commit of the file may be the work.
                None => then.is_some() || repo.is_in_some_branch(path)?,
            };
            is_safe |= moved.contains_key(path) && repo.entry(now, path)?.is_none();
            for (branch, is_new) in &branches {
                is_safe |= repo
                    .entry(branch, path)?
                    .is_some_and(|held| held == pin || (*is_new && Some(held) != then));
            }
            for (files, other) in &others {
                let held = other.repo.entry(files, path)?;
                is_safe |= held.is_some()
                    && held != other.repo.entry(&other.repo.head_snapshot()?, path)?;
            }
            fates.insert(path.clone(), if is_safe { Fate::Elsewhere } else { Fate::Wiped });
        }
        Ok(fates)
    }

    /// Work from before the first commit lay over nothing. Where the base is gone, HEAD is the best guess.
    fn base_snapshot(&self, repo: &Repo) -> Result<Snapshot> {
        let is_gone = self.base.is_some_and(|base| !repo.has_object(base));
        repo.snapshot_at(if is_gone { repo.head } else { self.base })
    }
}
