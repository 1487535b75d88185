//! The copies that release 1 kept as bare trees under `refs/handoff/`. They are read in place until they move in.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use super::records::{LATEST, folder_of, parsed};
use super::{Event, Journal, LogEntry, SafetyCopy, Source, log};
use crate::contract::{Entry, Id, List, Moment, ObjectId, Record, RecordKind, RepoPath, Task};
use crate::git::{Repo, Snapshot};

/// The trees under `refs/handoff/FOLDER/`, each with the name of the folder or ref just below that.
fn trees(repo: &Repo, folder: &str) -> Result<Vec<(Id, ObjectId)>> {
    let prefix = format!("refs/handoff/{folder}/");
    let named = |(name, tree): (String, _)| {
        Some((name.strip_prefix(&prefix)?.split('/').next()?.parse().ok()?, tree))
    };
    Ok(repo.refs(&[&prefix])?.into_iter().filter_map(named).collect())
}

fn files(repo: &Repo, tree: ObjectId) -> Result<BTreeMap<RepoPath, Entry>> {
    repo.files_under(&Snapshot::of_tree(tree), &RepoPath::default())
}

pub(super) fn copies(repo: &Repo) -> Result<Vec<LogEntry>> {
    let entry = |(name, tree): (Id, ObjectId)| {
        let (kind, stamp) = name.as_str().split_once('-').unwrap_or_default();
        let event = match kind {
            "session" => Event::Start,
            "unstaged" => Event::Saved(Source::Index),
            _ => Event::Saved(Source::Replaced),
        };
        let at = Moment::from_compact(stamp).unwrap_or_else(Moment::now);
        let copy = Some(SafetyCopy::listing(name, None, files(repo, tree)?));
        Ok(LogEntry { at, by: None, worktree: String::new(), branch: None, event, copy })
    };
    trees(repo, "saved")?.into_iter().map(entry).collect()
}

pub(super) fn record_ids(repo: &Repo, kind: RecordKind) -> Result<Vec<Id>> {
    Ok(trees(repo, kind.folder())?.into_iter().map(|(id, _)| id).collect())
}

/// The text of the record in each slot.
pub(super) fn slots(repo: &Repo, kind: RecordKind, id: &Id) -> Result<BTreeMap<String, Entry>> {
    let Some(copy) = repo.snapshot_named(&format!("refs/handoff/{}/{id}", kind.folder()))? else {
        return Ok(BTreeMap::new());
    };
    let branches = repo.files_in(&copy, &RepoPath::known("branches"))?.into_iter();
    let latest = repo.entry(&copy, &kind.path(id))?.map(|entry| (LATEST.to_owned(), entry));
    Ok(branches.map(|(path, entry)| (path.name().to_owned(), entry)).chain(latest).collect())
}

impl Journal<'_> {
    /// The refs go only once all that they hold is here, so it is safe to repeat after a kill.
    pub(super) fn move_in_released(&self) -> Result<()> {
        let repo = self.repo;
        let folders = ["saved", "runs", RecordKind::List.folder(), RecordKind::Task.folder()];
        let refs = repo.refs(&folders.map(|folder| format!("refs/handoff/{folder}")))?;
        if refs.is_empty() {
            return Ok(());
        }
        let mut entries = log::written(repo)?;
        for mut entry in copies(repo)? {
            let Some(copy) = entry.copy.take() else { continue };
            repo.keep_all(copy.files(repo).iter().map(|(path, entry)| (path, *entry)))?;
            entries.retain(|known| known.copy_named(&copy.name).is_none());
            entries.push(LogEntry { copy: Some(copy.stored(repo)?), ..entry });
        }
        entries.sort_by_key(|entry| entry.at);
        self.replace_log(&entries)?;
        self.move_in_records::<List>()?;
        self.move_in_records::<Task>()?;
        for (task, tree) in trees(repo, "runs")? {
            self.keep_snapshot(&task, &Snapshot::of_tree(tree))?;
        }
        repo.delete_refs(&refs.into_iter().map(|(name, _)| name).collect::<Vec<_>>())?;
        repo.private()?.remove_all(Path::new("handoff/sessions"))
    }

    fn move_in_records<R: Record>(&self) -> Result<()> {
        let repo = self.repo;
        for (id, tree) in trees(repo, R::KIND.folder())? {
            for (slot, entry) in slots(repo, R::KIND, &id)? {
                // Under its own path, a pin goes through the filters that turn it back into the file.
                if let Some(record) = parsed::<R>(repo, entry)? {
                    repo.keep_all(record.pinned())?;
                }
                let file = folder_of(R::KIND, &id).join(slot);
                if !self.folder.has(&file) {
                    self.save(&file, &entry)?;
                }
            }
            repo.keep_all(files(repo, tree)?.iter().map(|(path, entry)| (path, *entry)))?;
        }
        Ok(())
    }
}
