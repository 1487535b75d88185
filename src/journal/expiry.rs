//! Lets the journal forget: by age and size, or because the owner says so.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;

use super::records::{LATEST, RECORDS, parsed, slot_of};
use super::snapshots::{self, SNAPSHOTS};
use super::worktree::WORKTREES;
use super::{Event, Journal, LogEntry, SafetyCopy, Worktree, load, log};
use crate::contract::{Allowance, Config, Entry, Id, List, ObjectId, Record, RepoPath, Task};
use crate::store::Stat;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// Its time is that of the last expiry.
const EXPIRED: &str = "expired";

/// What the records of every branch and worktree still need.
#[derive(Default)]
pub struct Live {
    pub pins: Vec<(RepoPath, Entry)>,
    pub tasks: BTreeSet<Id>,
    pub branches: Vec<String>,
}

/// The raw ids of the content that stays, and their size.
#[derive(Default)]
struct Marks {
    ids: HashSet<ObjectId>,
    bytes: u64,
}

impl Journal<'_> {
    /// It is due daily, and once enough bytes of `growth` have been added.
    pub fn is_expiry_due(&self, config: &Config, growth: u64) -> Result<bool> {
        let Some(last) = self.folder.stat(EXPIRED.as_ref())? else {
            return self.save(EXPIRED.as_ref(), &()).map(|()| false);
        };
        Ok(last.age() > DAY || growth > config.journal_bytes() / 8)
    }

    /// Drops the oldest entries until the rest are young enough and fit. The newest copy always stays.
    pub fn expire(&self, config: &Config, live: &Live) -> Result<()> {
        let _ = self.move_in_released();
        let (repo, oldest) = (self.repo, DAY.saturating_mul(config.journal_days));
        let mut marks = Marks::default();
        self.mark(
            &mut marks,
            self.needed(live, oldest)?.iter().filter_map(|(_, entry)| entry.blob().ok()),
        );
        for (file, stat) in self.files_in(WORKTREES)? {
            #[derive(Deserialize)]
            struct Watched {
                worktree: Worktree,
            }
            if stat.age() > oldest {
                self.folder.remove_and_prune(&file)?;
            } else if let Some(Watched { worktree }) = load(repo, &file) {
                self.mark(&mut marks, worktree.versions().filter_map(|entry| entry.blob().ok()));
            }
        }
        // What never expires does not count, or it would crowd out every entry.
        marks.bytes = 0;
        let (mut entries, mut seen, mut is_full) = (Vec::new(), HashSet::new(), false);
        for entry in log::written(repo)?.into_iter().rev().take_while(|it| it.at.age() <= oldest) {
            let copy = entry.copy.as_ref().filter(|copy| !seen.contains(&copy.name));
            let mut ids = copy.map(|copy| copy.ids(repo)).unwrap_or_default();
            ids.retain(|id| !marks.ids.contains(id));
            let found = ids.iter().filter_map(|id| repo.contents.find(*id));
            marks.bytes += entry.bytes()?.len() as u64;
            is_full =
                marks.bytes + found.map(|(_, size)| size).sum::<u64>() > config.journal_bytes();
            if is_full && !seen.is_empty() {
                break;
            }
            self.mark(&mut marks, ids);
            seen.extend(copy.map(|copy| copy.name.clone()));
            entries.push(entry);
        }
        entries.reverse();
        self.replace_log(&entries)?;
        // A replaced pin stays for a while, in case its record is taken back.
        let is_full = is_full || repo.contents.size()? > config.journal_bytes();
        repo.contents
            .retain(|id, stat| marks.ids.contains(&id) || (!is_full && stat.age() <= oldest))?;
        self.save(EXPIRED.as_ref(), &())
    }

    /// Erases every version of the files at or under `paths`, and the commands that changed them.
    /// The root erases every entry. Returns how many versions went, and the files that stay as a record needs them.
    pub fn forget(&self, paths: &[RepoPath], live: &Live) -> Result<(usize, Vec<RepoPath>)> {
        self.move_in_released()?;
        let repo = self.repo;
        let is_meant = |path: &RepoPath| paths.iter().any(|dir| path.is_under(dir.as_str()));
        let needed = self.needed(live, Duration::ZERO)?;
        let [mut marks, mut others, mut erased]: [Marks; 3] = Default::default();
        self.mark(&mut marks, needed.iter().filter_map(|(_, entry)| entry.blob().ok()));
        let mut entries = log::written(repo)?;
        for entry in &mut entries {
            let is_about = entry.changes().iter().any(|change| is_meant(&change.0));
            if let LogEntry { event: Event::Call { subject, outcome, .. }, .. } = entry
                && is_about
            {
                *subject = None;
                outcome.iter_mut().for_each(|outcome| outcome.failure = None);
            }
            let Some(copy) = entry.copy.take() else { continue };
            let (gone, files): (BTreeMap<_, _>, _) =
                copy.files(repo).into_iter().partition(|(path, _)| is_meant(path));
            self.mark(&mut erased, gone.values().filter_map(|entry| entry.blob().ok()));
            let copy = SafetyCopy::listing(copy.name, copy.base, files).stored(repo)?;
            self.mark(&mut others, copy.ids(repo));
            entry.copy = Some(copy);
        }
        if paths.iter().any(RepoPath::is_root) {
            entries.clear();
            others.ids.clear();
        }
        self.replace_log(&entries)?;
        // The next look copies what is on disk afresh. Until then, all of that counts as someone else's.
        self.folder.remove_all(WORKTREES.as_ref())?;
        erased.ids.retain(|id| !marks.ids.contains(id));
        marks.ids.extend(others.ids.difference(&erased.ids));
        repo.contents.retain(|id, _| marks.ids.contains(&id))?;
        let stay = needed
            .into_iter()
            .filter(|(path, pin)| is_meant(path) && !path.is_root() && repo.is_kept(*pin));
        Ok((erased.ids.len(), Vec::from_iter(stay.map(|(path, _)| path).collect::<BTreeSet<_>>())))
    }

    fn files_in(&self, dir: impl AsRef<Path>) -> Result<Vec<(PathBuf, Stat)>> {
        self.folder.walk(dir.as_ref(), usize::MAX, |_| false)
    }

    fn mark(&self, marks: &mut Marks, ids: impl IntoIterator<Item = ObjectId>) {
        for (raw, size) in ids.into_iter().filter_map(|id| self.repo.contents.find(id)) {
            marks.bytes += if marks.ids.insert(raw) { size } else { 0 };
        }
    }

    /// The content that records and steps need. Those that are closed go once they are older than `oldest`.
    fn needed(&self, live: &Live, oldest: Duration) -> Result<Vec<(RepoPath, Entry)>> {
        let mut entries = live.pins.clone();
        entries.extend(self.records_needed(live, oldest, List::is_live)?);
        entries.extend(self.records_needed(live, oldest, Task::is_open)?);
        entries.extend(self.records_needed::<Allowance>(live, oldest, |_| false)?);
        for (file, stat) in self.files_in(SNAPSHOTS)? {
            let is_live = live
                .tasks
                .iter()
                .any(|task| file.starts_with(Path::new(SNAPSHOTS).join(task.as_str())));
            match load::<snapshots::Stored>(self.repo, &file)
                .filter(|_| is_live || stat.age() <= oldest)
            {
                Some(snapshot) => entries.extend(
                    snapshot.files.into_iter().filter_map(|(path, it)| Some((path, it.0?))),
                ),
                None => self.folder.remove_and_prune(&file)?,
            }
        }
        Ok(entries)
    }

    fn records_needed<R: Record>(
        &self,
        live: &Live,
        oldest: Duration,
        is_live: fn(&R) -> bool,
    ) -> Result<Vec<(RepoPath, Entry)>> {
        let slots = live.branches.iter().map(|branch| slot_of(self.repo, branch));
        let slots = slots.chain([Ok(LATEST.to_owned())]).collect::<Result<Vec<_>>>()?;
        let mut needed = Vec::new();
        for (file, stat) in self.files_in(Path::new(RECORDS).join(R::KIND.folder()))? {
            let text = load::<Entry>(self.repo, &file);
            let record = text.map(|text| parsed::<R>(self.repo, text)).transpose()?.flatten();
            // A record that cannot be read may be a later release's.
            let is_wanted = record.as_ref().is_none_or(is_live)
                && slots.iter().any(|slot| file.ends_with(slot));
            if is_wanted || stat.age() <= oldest {
                needed.extend(
                    record.iter().flat_map(R::pinned).map(|(path, pin)| (path.clone(), pin)),
                );
                needed.extend(text.map(|text| (RepoPath::default(), text)));
            } else {
                self.folder.remove_and_prune(&file)?;
            }
        }
        Ok(needed)
    }
}
