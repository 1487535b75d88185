//! The one definition of wiped work: it has left its file, and no commit or stash holds it.

use std::cell::OnceCell;

use anyhow::Result;

use crate::code;
use crate::contract::{Entry, RepoPath};
use crate::git::{Repo, Snapshot, Stash};
use crate::journal::Work;

/// Of work that is no longer in its place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Wiped,
    Stashed,
    /// Renamed, committed, or still waiting in another worktree.
    Elsewhere,
}

/// How a file came by its new content.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Means {
    Edit,
    /// Git put another version in its place.
    Checkout,
    /// Taken for a checkout if some branch has that very content.
    Unknown,
}

/// Git is asked for its branches and stashes only once some work has left its file.
pub struct Fates<'r> {
    repo: &'r Repo,
    refuges: OnceCell<(Vec<Snapshot>, Vec<Stash>)>,
}

impl<'r> Fates<'r> {
    pub fn new(repo: &'r Repo) -> Self {
        Self { repo, refuges: OnceCell::new() }
    }

    fn refuges(&self) -> Result<&(Vec<Snapshot>, Vec<Stash>)> {
        if let Some(known) = self.refuges.get() {
            return Ok(known);
        }
        let mut commits = vec![self.repo.head_snapshot()?];
        commits.extend(self.repo.tips(&["refs/heads", "refs/remotes"])?);
        let stashes = self.repo.stashes()?;
        Ok(self.refuges.get_or_init(|| (commits, stashes)))
    }

    /// Whether a file that holds `now` has lost the work.
    pub fn has_left(
        &self,
        path: &RepoPath,
        work: &Work,
        now: Option<Entry>,
        means: Means,
    ) -> Result<bool> {
        let (repo, from, to) = (self.repo, work.from.0, work.to.0);
        if now == to || now == from || now.is_none() {
            return Ok(now != to);
        }
        let from = from.map_or(Ok(Some([].into())), |from| repo.file_bytes(Some(from)))?;
        let texts = (from, repo.file_bytes(to)?, repo.file_bytes(now)?);
        let drops = |is_replaced| match &texts {
            (Some(from), Some(to), Some(now)) => {
                code::drops_change(path.as_str(), [from, to, now], is_replaced)
            }
            _ => is_replaced,
        };
        let is_committed = || {
            let mut commits = self.refuges()?.0.iter();
            anyhow::Ok(commits.any(|commit| repo.entry(commit, path).ok() == Some(now)))
        };
        Ok(match means {
            Means::Edit => drops(false),
            Means::Checkout => drops(true),
            Means::Unknown => drops(true) && (drops(false) || is_committed()?),
        })
    }

    /// Whether the work is only what a formatter does.
    pub fn is_mere_layout(&self, path: &RepoPath, work: &Work) -> Result<bool> {
        let texts = self.repo.file_bytes(work.from.0)?.zip(self.repo.file_bytes(work.to.0)?);
        Ok(texts.is_some_and(|(from, to)| from != to && code::same_code(path.as_str(), &from, &to)))
    }

    /// Where work that has left its file is now. `last` is the version that held it last.
    pub fn of(&self, path: &RepoPath, work: &Work, last: Option<Entry>) -> Result<Fate> {
        let (commits, stashes) = self.refuges()?;
        let in_commits = commits.iter().map(|commit| (commit, Fate::Elsewhere));
        let mut tried = Vec::new();
        for (refuge, fate) in
            in_commits.chain(stashes.iter().map(|it| (&it.snapshot, Fate::Stashed)))
        {
            let held = self.repo.entry(refuge, path)?;
            if held.is_some() && !tried.contains(&held) {
                if held == last || !self.has_left(path, work, held, Means::Checkout)? {
                    return Ok(fate);
                }
                tried.push(held);
            }
        }
        Ok(Fate::Wiped)
    }
}
