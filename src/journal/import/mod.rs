//! The one migration: brings in what earlier releases kept in the git folder. Nothing else reads those.
//!
//! They stay where they are until their entries have expired, since a container's home folder may not last.

mod format_1;
mod old_folder;
mod refs;

use anyhow::Result;
pub use old_folder::OLD_FOLDER;
use old_folder::OldFolder;
use serde::{Deserialize, Serialize};

use super::taken::{Takers, taken};
use super::{Journal, memos};
use crate::model::{Entry, Moment, RepoPath};
use crate::repo::git::Repo;

const KEY: &str = "imported";

#[derive(Serialize, Deserialize)]
struct Imported {
    at: Moment,
    /// The length of format 1's log then. An earlier release that is still in use somewhere goes on writing it.
    log_bytes: u64,
    /// The time of the last entry that was brought in from there.
    last_entry: Option<Moment>,
    /// Release 1's refs were brought in, and are still there.
    has_refs: bool,
}

/// Costs only a few `stat` calls where there is nothing to bring in.
pub fn import_if_due(repo: &Repo) {
    let old = OldFolder::of(repo);
    if old.is_none() && !repo.refs().may_have_own() {
        return;
    }
    let is_due = || {
        let log_bytes = old.as_ref().map_or(0, OldFolder::log_bytes);
        memos::load::<Imported>(repo, KEY)
            .is_none_or(|last| old.is_some() && last.log_bytes != log_bytes)
    };
    if !is_due() {
        return;
    }
    // Asked again, since another process may have done it while this one waited for the lock.
    let imported = Journal::write(repo, |journal| {
        if is_due() {
            journal.import(old.as_ref())?;
        }
        Ok(())
    });
    // A sandbox cannot write the journal, and must still find the copies. The next command outside it tries again.
    if imported.is_err()
        && memos::load::<Imported>(repo, KEY).is_none()
        && let Ok(transaction) = repo.database.begin_temporary()
    {
        let journal = Journal { repo, transaction };
        let _ = journal.import(old.as_ref()).and_then(|()| journal.commit());
    }
}

/// Format 1 kept these in the same form, so they are read in place until the old folder goes.
pub(super) fn takers_in_old_folder(repo: &Repo) -> Option<Takers> {
    OldFolder::of(repo)?.json("taken".as_ref())
}

impl Journal<'_> {
    fn import(&self, old: Option<&OldFolder>) -> Result<()> {
        let earlier = memos::load::<Imported>(self.repo, KEY);
        let log_bytes = old.map_or(0, OldFolder::log_bytes);
        if let Some(old) = old {
            self.import_contents(old)?;
        }
        let has_refs = match &earlier {
            Some(earlier) => earlier.has_refs,
            None => self.import_refs()?,
        };
        let mut last_entry = earlier.and_then(|earlier| earlier.last_entry);
        if let Some(old) = old {
            last_entry = self.import_format_1(old, last_entry)?.or(last_entry);
        }
        self.save(KEY, &Imported { at: Moment::now(), log_bytes, last_entry, has_refs })
    }

    /// Removes the old folder and refs, once all that they hold has expired.
    pub(super) fn remove_old_stores(&self, cutoff: Moment) -> Result<()> {
        let Some(mut imported) = memos::load::<Imported>(self.repo, KEY) else { return Ok(()) };
        if imported.at >= cutoff {
            return Ok(());
        }
        // The git folder may be read-only. Then the next expiry tries again.
        let _ = self.remove_old_folder();
        if imported.has_refs && self.remove_refs(|_| true).is_ok() {
            imported.has_refs = false;
        }
        self.save(KEY, &imported)
    }

    fn remove_old_folder(&self) -> Result<()> {
        if takers_in_old_folder(self.repo).is_some() {
            self.save_takers(&taken(self.repo))?;
        }
        OldFolder::remove(self.repo)
    }

    pub(super) fn forget_in_old_stores(
        &self,
        paths: &[RepoPath],
        needed: &[(RepoPath, Entry)],
    ) -> Result<()> {
        let Some(mut imported) = memos::load::<Imported>(self.repo, KEY) else { return Ok(()) };
        let is_meant = |path: &RepoPath| paths.iter().any(|folder| path.is_under(folder.as_str()));
        if imported.has_refs {
            self.remove_refs(is_meant)?;
        }
        if let Some(old) = OldFolder::of(self.repo) {
            let log = if paths.iter().any(RepoPath::is_root) { Vec::new() } else { old.log()? };
            old.rewrite_without(log, is_meant, needed)?;
            imported.log_bytes = old.log_bytes();
        }
        self.save(KEY, &imported)
    }
}
