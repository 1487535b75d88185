//! What the working tree is judged against, and which of the work found there has since been wiped.

use std::collections::BTreeSet;

use anyhow::Result;

use super::{MOST_FILES, Session, branch_tips};
use crate::contract::RepoPath;
use crate::git::Repo;
use crate::project::{Project, State};

impl Session {
    /// The state to judge against. The agent answers for its own commits, but not for a pull or another branch.
    pub fn baseline(&mut self, project: &Project) -> Result<State> {
        let (repo, head) = (&project.repo, project.repo.head_commit()?);
        if head != self.head
            && !(repo.has_object(self.base) && repo.only_committed_since(self.head)?)
        {
            let (then, now) = (repo.snapshot(self.base).unwrap_or_default(), repo.head_snapshot()?);
            let moved = repo.diff(&then, &now)?;
            self.files.retain(|path, noted| {
                !moved.contains_key(path)
                    && repo.stand_in(path).ok().flatten().is_some() == noted.stamp.is_some()
            });
            // A reset, merge or rebase that left straight from the last known commit has committed nothing.
            let was_direct = repo.commit("ORIG_HEAD")? == Some(self.head);
            let committed = repo.diff(&then, &repo.snapshot(self.head).unwrap_or_default())?;
            self.work.retain(|path, _| {
                !committed.contains_key(path) && (was_direct || !moved.contains_key(path))
            });
            self.base = head;
        }
        self.head = head;
        let mut snapshot = repo.snapshot(self.base)?;
        self.files.iter().for_each(|(path, noted)| snapshot.set(path.clone(), noted.held.0));
        project.state(None, snapshot)
    }

    /// Makes `now` agree with the baseline on files that have not been touched since, and returns the others.
    pub fn align(&self, repo: &Repo, now: &mut State) -> Result<Vec<&RepoPath>> {
        let mut touched: Vec<_> =
            self.work.keys().filter(|path| !self.files.contains_key(*path)).collect();
        for (path, noted) in &self.files {
            if repo.stand_in(path)? == noted.stamp {
                now.snapshot.set(path.clone(), noted.held.0)
            } else {
                touched.push(path)
            }
        }
        Ok(touched)
    }

    /// Lets go of work that is gone from its place only because it was renamed, or committed on another branch.
    pub fn forget_safe(&mut self, repo: &Repo, wiped: &mut Vec<RepoPath>) -> Result<()> {
        let (base, mut blobs) = (repo.snapshot(self.base)?, BTreeSet::new());
        let changes = repo.diff(&base, &repo.status()?.worktree)?;
        let added = changes
            .iter()
            .filter(|(path, delta)| delta.before.is_none() && !self.files.contains_key(*path));
        for (path, _) in added.take(MOST_FILES) {
            blobs.extend(repo.read_raw(path)?.map(|entry| entry.blob));
        }
        let mut committed = BTreeSet::new();
        for tip in branch_tips(repo)?.into_iter().filter(|tip| !self.tips.contains(tip)) {
            let changes = repo.diff(&base, &repo.snapshot(tip)?)?;
            committed.extend(
                changes.into_iter().filter_map(|(path, delta)| delta.after.and(Some(path))),
            );
        }
        self.work.retain(|path, entry| {
            !(wiped.contains(path) && (blobs.contains(&entry.blob) || committed.contains(path)))
        });
        wiped.retain(|path| self.work.contains_key(path));
        Ok(())
    }

    /// Work that was found uncommitted, and is now gone or back to what was committed.
    pub fn wiped(&self, repo: &Repo, now: &State) -> Result<Vec<RepoPath>> {
        let (base, head, mut wiped) =
            (repo.snapshot(self.base)?, repo.head_snapshot()?, Vec::new());
        for (path, found) in &self.work {
            let (present, committed) = (repo.entry(&now.snapshot, path)?, repo.entry(&base, path)?);
            if committed != Some(*found)
                && (present == committed || present.is_none())
                && repo.entry(&head, path)? == committed
            {
                wiped.push(path.clone());
            }
        }
        Ok(wiped)
    }
}
