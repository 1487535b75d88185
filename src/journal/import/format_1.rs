//! Brings in format 1, which lay in the git folder.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::Path;
use std::time::SystemTime;

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;

use super::old_folder::{ALIASES, CONTENT, Logged, OldFolder};
use crate::journal::listings::{Files, SAVED};
use crate::journal::memos::{RECENT, WORKTREES};
use crate::journal::records::RECORDS;
use crate::journal::{Change, Event, FileState, Journal, Link, NewEntry, Version, Worktree, memos};
use crate::model::json::ChangeKind;
use crate::model::text::slashed;
use crate::model::{ContentId, Entry, Mode, Moment, ObjectId, RepoPath, UnreadId};

/// Format 1 did not record what a call left in a file.
const UNKNOWN: Entry =
    Entry { mode: Mode::File, id: ContentId::Unread(UnreadId(ObjectId::Sha1([0; 20]))) };
/// Content is committed in parts, so that a hook which runs out of time leaves less for the next.
const BYTES_AT_ONCE: u64 = 16 << 20;

#[derive(Deserialize)]
struct OldSnapshot {
    committed: Option<ObjectId>,
    files: Files,
}

#[derive(Deserialize)]
struct OldState {
    worktree: OldWorktree,
}

#[derive(Deserialize)]
struct OldWorktree {
    head: Option<ObjectId>,
    files: BTreeMap<RepoPath, FileState>,
    committed: VecDeque<(RepoPath, FileState)>,
}

impl Journal<'_> {
    /// Content is stored under the id of what is read, so a file that a power cut has emptied is not taken for the real one.
    pub(super) fn import_contents(&self, old: &OldFolder) -> Result<()> {
        let contents = self.repo.database.contents_to_write()?;
        let mut bytes = 0;
        for id in old.ids_in(CONTENT)?.into_iter().filter(|id| contents.find(*id).is_none()) {
            let Some(file) = old.0.file(&Path::new(CONTENT).join(id.to_string()))? else {
                continue;
            };
            let size = file.metadata()?.len();
            contents.put(file, size, None)?;
            bytes += size;
            if bytes > BYTES_AT_ONCE {
                self.commit()?;
                bytes = 0;
            }
        }
        for id in old.ids_in(ALIASES)? {
            if let Some(raw) = old.alias(id) {
                contents.add_alias(id, raw)?;
            }
        }
        Ok(())
    }

    /// Takes the entries that are later than `after`, and returns the time of the last.
    pub(super) fn import_format_1(
        &self,
        old: &OldFolder,
        after: Option<Moment>,
    ) -> Result<Option<Moment>> {
        let mut last = None;
        let mut listings = BTreeSet::new();
        for logged in old.log()?.into_iter().filter(|logged| Some(logged.entry.at) > after) {
            last = last.max(Some(logged.entry.at));
            listings.extend(self.import_entry(old, logged)?);
        }
        for listing in listings {
            self.list_all(&listing, self.next_number()?, &Files::new())?;
        }
        let is_content = |name: &str| [CONTENT, ALIASES].contains(&name);
        for (file, stat) in old.0.walk(Path::new(""), usize::MAX, is_content)? {
            self.import_file(old, &file, stat.modified.map_or_else(Moment::now, Moment::of))?;
        }
        Ok(last)
    }

    /// Returns the listing that it has left open, if any.
    fn import_entry(
        &self,
        old: &OldFolder,
        Logged { entry, outcome }: Logged,
    ) -> Result<Option<String>> {
        let Ok(mut event) = Event::deserialize(&entry.event) else { return Ok(None) };
        if let Event::Call { outcome: known, .. } = &mut event {
            *known = outcome.as_ref().map(|old| old.outcome.clone());
        }
        let files = entry.copy.as_ref().map(|copy| old.files_of(copy)).unwrap_or_default();
        let files: Files =
            files.into_iter().map(|(path, entry)| (path, Version(Some(entry)))).collect();
        // Copies of a whole worktree are much alike, so they share a listing.
        let is_whole = !matches!(event, Event::Saved(_) | Event::Call { is_command: false, .. });
        let head = entry.copy.as_ref().and_then(|copy| copy.base);
        let mut new = NewEntry {
            at: entry.at,
            by: entry.by,
            worktree: entry.worktree,
            branch: entry.branch,
            head,
            event,
            listing: None,
            files: None,
            copy: entry.copy.map(|copy| copy.name),
        };
        let mut shared_listing = None;
        if new.copy.is_some() && is_whole {
            shared_listing = Some(format!("format-1/{}", new.worktree));
            new.listing = shared_listing.clone();
        } else if new.copy.is_some() {
            new.listing = Some(SAVED.to_owned());
            new.files = Some(files.clone());
        }
        let number = self.append(new)?.number;
        if let Some(listing) = &shared_listing {
            self.list_all(listing, number, &files)?;
        }
        if let Some(outcome) = outcome {
            self.import_changes(number, outcome.changes, &files, head)?;
        }
        Ok(shared_listing)
    }

    /// A file was, before the call, as the call's copy has it, or else as the commit `head` has it.
    fn import_changes(
        &self,
        number: i64,
        changes: Vec<(RepoPath, ChangeKind)>,
        copied: &Files,
        head: Option<ObjectId>,
    ) -> Result<()> {
        if changes.is_empty() {
            return Ok(());
        }
        let commit = self.repo.snapshots().at(head.filter(|head| self.repo.objects().has(*head)))?;
        for (path, kind) in changes {
            let in_copy = copied.get(&path).and_then(|version| version.0);
            let old = in_copy.or(self.repo.snapshots().entry(&commit, &path)?).unwrap_or(UNKNOWN);
            let before = Version(if kind == ChangeKind::Added { None } else { Some(old) });
            let after = Version(if kind == ChangeKind::Deleted { None } else { Some(UNKNOWN) });
            let change = Change { path, before, after, link: Link::Meanwhile, is_ignored: false };
            self.insert_change(number, &change)?;
        }
        Ok(())
    }

    /// What this journal has written since is left as it is.
    fn import_file(&self, old: &OldFolder, file: &Path, at: Moment) -> Result<()> {
        let name = slashed(file);
        let key = match name.split('/').collect::<Vec<_>>()[..] {
            [RECORDS, ..] => name.clone(),
            ["snapshots", task, tree] => {
                let Ok(task) = task.parse() else { return Ok(()) };
                let Ok(tree) = tree.parse() else { return Ok(()) };
                let Some(OldSnapshot { committed, files }) = old.json(file) else { return Ok(()) };
                return self.list_snapshot(&task, tree, committed, &files);
            }
            [WORKTREES, worktree, "state"] => {
                let Some(state) = old.json::<OldState>(file) else { return Ok(()) };
                return self.import_worktree(worktree.trim_start_matches('@'), state.worktree);
            }
            [WORKTREES, worktree, session] if session != "seen" => {
                format!("{RECENT}/{worktree}/{session}")
            }
            _ => return Ok(()),
        };
        match old.json::<Value>(file) {
            Some(value) if memos::load::<Value>(self.repo, &key).is_none() => {
                self.save_as_of(at, &key, &value)
            }
            _ => Ok(()),
        }
    }

    fn import_worktree(&self, name: &str, old: OldWorktree) -> Result<()> {
        let mut worktree = Worktree::load(self.repo, name);
        if worktree.last_scan.ended.is_some() {
            return Ok(());
        }
        worktree.last_scan.head = old.head;
        worktree.last_scan.ended = Some(SystemTime::now());
        worktree.files = old.files;
        worktree.committed = old.committed;
        worktree.last_scan.began = worktree.last_scan.ended;
        worktree.save(self)
    }
}
