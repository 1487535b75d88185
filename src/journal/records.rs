//! Copies of records. Branches can hold different versions of one, so each branch has a file of its own.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Journal, Worktree, load, released};
use crate::contract::{Asset, Entry, Id, Mode, Record, RecordKind};
use crate::git::Repo;
use crate::store;

pub(super) const RECORDS: &str = "records";
/// The slot of whichever branch wrote last.
pub(super) const LATEST: &str = "latest";

/// A record as a command last wrote it.
pub struct Kept<R> {
    pub record: R,
    pub entry: Entry,
    pub is_this_branchs: bool,
}

pub(super) fn slot_of(repo: &Repo, branch: &str) -> Result<String> {
    Ok(repo.hold_in_memory(branch.as_bytes())?.short())
}

fn own_slot(repo: &Repo) -> Result<String> {
    slot_of(repo, &repo.branch.clone().unwrap_or_else(|| repo.worktree_name()))
}

pub(super) fn folder_of(kind: RecordKind, id: &Id) -> PathBuf {
    Path::new(RECORDS).join(kind.folder()).join(id.as_str())
}

pub(super) fn parsed<R: Record>(repo: &Repo, entry: Entry) -> Result<Option<R>> {
    Ok(repo.file_bytes(Some(entry))?.and_then(|bytes| store::parse_record(&bytes).ok()))
}

/// This branch's version, or else the latest.
pub fn kept<R: Record>(repo: &Repo, id: &Id) -> Result<Option<Kept<R>>> {
    for (slot, is_this_branchs) in [(own_slot(repo)?.as_str(), true), (LATEST, false)] {
        let entry = match load(repo, &folder_of(R::KIND, id).join(slot)) {
            None => released::slots(repo, R::KIND, id)?.remove(slot),
            entry => entry,
        };
        if let Some(entry) = entry {
            return Ok(parsed(repo, entry)?.map(|record| Kept { record, entry, is_this_branchs }));
        }
    }
    Ok(None)
}

/// The records of one kind that have a copy.
pub fn ids(repo: &Repo, kind: RecordKind) -> Result<Vec<Id>> {
    let dir = Path::new(RECORDS).join(kind.folder());
    let names = repo.contents.folder().map(|folder| folder.names(&dir)).transpose()?;
    let mut ids = released::record_ids(repo, kind)?;
    ids.extend(names.iter().flatten().filter_map(|name| name.to_str()?.parse().ok()));
    ids.sort();
    ids.dedup();
    Ok(ids)
}

fn additions_file(repo: &Repo, list: &Id) -> PathBuf {
    Worktree::file(repo, &format!("added-{list}"))
}

/// The assets that agents in this worktree have added to the list.
pub fn additions(repo: &Repo, list: &Id) -> Vec<Asset> {
    load(repo, &additions_file(repo, list)).unwrap_or_default()
}

impl Journal<'_> {
    pub fn note_additions(&self, list: &Id, assets: &[Asset]) -> Result<()> {
        self.save(&additions_file(self.repo, list), &assets)
    }

    pub fn drop_record(&self, kind: RecordKind, id: &Id) -> Result<()> {
        self.folder.remove_all(&folder_of(kind, id))
    }

    /// Copies the record, and all that it pins.
    pub fn keep_record<R: Record>(&self, id: &Id, record: &R, text: &[u8]) -> Result<()> {
        let (repo, head) = (self.repo, self.repo.head_snapshot()?);
        // Git has these, and they would double a large repository's size.
        let is_bulk = |path, pin| {
            repo.size(pin).is_some_and(|size| size > store::MAX_RECORD_BYTES as u64)
                && repo.entry(&head, path).ok() == Some(Some(pin))
        };
        repo.keep_all(record.pinned().into_iter().filter(|(path, pin)| !is_bulk(path, *pin)))?;
        let entry = Entry::new(Mode::File, repo.keep_bytes(text)?);
        let slots = [own_slot(repo)?, LATEST.to_owned()];
        slots.iter().try_for_each(|slot| self.save(&folder_of(R::KIND, id).join(slot), &entry))
    }
}
