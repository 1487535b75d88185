//! Safety copies under `refs/handoff/`, which outlive `git clean`, `stash`, `reset` and `gc`.
//!
//! Each is a bare tree, so it shows up in no log and needs no author.

use std::collections::BTreeMap;

use anyhow::Result;

use super::{InRecords, Project, Records};
use crate::contract::{Entry, Id, Mode, Moment, ObjectId, Record, RecordKind, RepoPath};
use crate::git::{Repo, Snapshot};
use crate::store;

const SAVED: &str = "refs/handoff/saved";

fn record_refs(kind: RecordKind) -> String {
    format!("refs/handoff/{}", kind.folder())
}

pub fn record_ref(kind: RecordKind, id: &Id) -> String {
    format!("{}/{id}", record_refs(kind))
}

/// Branches share refs but can hold different versions of a record, so the copy has a slot for each.
fn branch_slot(repo: &Repo) -> Result<RepoPath> {
    let name = repo.hold_in_memory(repo.branch.as_deref().unwrap_or_default().as_bytes())?;
    Ok(RepoPath::default().join(&format!("branches/{}", name.short())))
}

/// Adds the record and all that it pins to its copy. Earlier pins stay, for other branches' sake.
pub fn keep<R: Record>(repo: &Repo, id: &Id, record: &R, text: &[u8]) -> Result<()> {
    let name = record_ref(R::KIND, id);
    let mut copy = repo.snapshot_named(&name)?.unwrap_or_default();
    let text = Some(repo.store_bytes(text)?);
    copy.set(R::KIND.path(id), text);
    copy.set(branch_slot(repo)?, text);
    for (_, pin) in record
        .pinned()
        .into_iter()
        .filter(|(_, pin)| pin.mode != Mode::Submodule && repo.is_stored(*pin))
    {
        copy.set(
            RepoPath::known(&format!("pins/{}", pin.blob()?)),
            Some(Entry { mode: Mode::File, ..pin }),
        );
    }
    repo.update_refs(&[(name, Some(repo.write_tree(&copy, None)?))])
}

/// Makes the copies that a command could not, because it ran where the git directory was read-only.
pub fn catch_up<R: InRecords>(project: &Project, records: &Records) -> Result<()> {
    let (repo, head) = (&project.repo, project.head()?);
    for stored in R::all_in(records).values().filter(|stored| !repo.is_stored(stored.entry)) {
        let Some(text) = repo.file_bytes(Some(stored.entry))? else { continue };
        let unsaved = stored
            .record
            .pinned()
            .into_iter()
            .filter(|(path, pin)| !repo.is_stored(*pin) && repo.is_on_disk(path));
        repo.as_added(&unsaved.map(|(path, _)| path).collect::<Vec<_>>(), &head.snapshot, true)?;
        keep(repo, &stored.id, &stored.record, &text)?;
    }
    Ok(())
}

/// A record as a command last wrote it.
pub struct Kept<R> {
    pub record: R,
    pub entry: Entry,
    pub is_this_branchs: bool,
}

pub fn kept<R: Record>(repo: &Repo, id: &Id) -> Result<Option<Kept<R>>> {
    repo.snapshot_named(&record_ref(R::KIND, id))?.map_or(Ok(None), |copy| kept_in(repo, id, &copy))
}

fn kept_in<R: Record>(repo: &Repo, id: &Id, copy: &Snapshot) -> Result<Option<Kept<R>>> {
    let here = repo.entry(copy, &branch_slot(repo)?)?;
    let entry = here.or(repo.entry(copy, &R::KIND.path(id))?);
    let record = repo.file_bytes(entry)?.and_then(|bytes| store::parse_record(&bytes).ok());
    Ok(record.zip(entry).map(|(record, entry)| Kept {
        record,
        entry,
        is_this_branchs: here.is_some(),
    }))
}

/// Records that are gone from the working tree though they were last seen `is_live`.
pub fn only_kept<R: InRecords>(
    project: &Project,
    records: &Records,
    is_live: fn(&R) -> bool,
) -> Result<Vec<Id>> {
    let (repo, mut ids) = (&project.repo, Vec::new());
    for (id, tree) in named(repo, &record_refs(R::KIND))? {
        if !matches!(records.find::<R>(&id), Ok(None)) {
            continue;
        }
        let Some(kept) =
            kept_in::<R>(repo, &id, &Snapshot::of_tree(tree))?.filter(|kept| is_live(&kept.record))
        else {
            continue;
        };
        // Someone else may have closed it and deleted the record.
        let last = repo
            .before_last_change_here(&R::KIND.path(&id))?
            .map(|commit| project.at(commit))
            .transpose()?;
        let was_closed = last.is_some_and(|state| {
            R::all_in(&state.records).get(&id).is_some_and(|last| !is_live(last))
        });
        let is_on_another_branch =
            !kept.is_this_branchs && repo.is_in_some_branch(&R::KIND.path(&id))?;
        ids.extend((!was_closed && !is_on_another_branch).then_some(id));
    }
    Ok(ids)
}

fn named(repo: &Repo, prefix: &str) -> Result<Vec<(Id, ObjectId)>> {
    Ok(repo
        .refs(&[prefix])?
        .into_iter()
        .filter_map(|(name, tree)| Some((name.rsplit('/').next()?.parse().ok()?, tree)))
        .collect())
}

/// The copies of loose files, oldest first within each kind.
pub fn saved(repo: &Repo) -> Result<Vec<(Id, ObjectId)>> {
    named(repo, SAVED)
}

pub fn saved_ref(id: &Id) -> String {
    format!("{SAVED}/{id}")
}

/// Saves stored files at their own paths, under a name such as `session-20260302-093000-4f1c`.
/// Only the newest `most` copies of that kind are kept.
pub fn save(repo: &Repo, kind: &str, files: &BTreeMap<RepoPath, Entry>, most: usize) -> Result<Id> {
    let mut copy = Snapshot::default();
    files
        .iter()
        .filter(|(_, entry)| entry.mode != Mode::Submodule)
        .for_each(|(path, entry)| copy.set(path.clone(), Some(*entry)));
    let tree = repo.write_tree(&copy, None)?;
    let id: Id = format!(
        "{kind}-{}-{}",
        Moment::now().compact(),
        tree.to_string().chars().take(4).collect::<String>()
    )
    .parse()?;
    let mut others = saved(repo)?;
    others.retain(|(other, _)| other.as_str().starts_with(&format!("{kind}-")));
    if let Some((same, _)) = others.last().filter(|(_, other)| *other == tree) {
        return Ok(same.clone());
    }
    let pruned = others
        .iter()
        .rev()
        .skip(most.saturating_sub(1))
        .filter(|(old, _)| *old != id)
        .map(|(old, _)| (saved_ref(old), None));
    repo.update_refs(&pruned.chain([(saved_ref(&id), Some(tree))]).collect::<Vec<_>>())?;
    Ok(id)
}
