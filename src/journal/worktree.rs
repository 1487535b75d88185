//! How a working tree stood when a hook last looked, and whose work its uncommitted changes are.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::budget::{Budget, MOST_FILES, is_dependency_folder, least_crowded_first};
use super::{Author, Noted, SafetyCopy, Version, Work};
use crate::contract::{Entry, Mode, ObjectId, Problem, RUNS_DIR, RepoPath};
use crate::git::{Repo, Snapshot};

pub(super) const WORKTREES: &str = "worktrees";

const MOST_COMMITTED: usize = 100;

/// Each file that a look found changed, as it was before.
pub type Earlier = BTreeMap<RepoPath, Noted>;

#[derive(Default, Serialize, Deserialize)]
pub struct Worktree {
    /// The commit that `files` lie over.
    pub head: Option<ObjectId>,
    files: BTreeMap<RepoPath, Noted>,
    /// The files that the latest commits took in, since a reset can make their work uncommitted again.
    committed: VecDeque<(RepoPath, Noted)>,
    /// The files that the last look could not copy, for their size or number.
    #[serde(skip)]
    pub left_out: Vec<RepoPath>,
    /// Why the last look could copy nothing more.
    #[serde(skip)]
    pub trouble: Option<Problem>,
}

impl Worktree {
    /// Where the journal keeps what it knows of the working tree that `repo` is opened in.
    pub fn file(repo: &Repo, name: &str) -> PathBuf {
        Path::new(WORKTREES).join(format!("@{}", repo.worktree_name())).join(name)
    }

    pub fn at_head(repo: &Repo) -> Self {
        Self { head: repo.head, ..Self::default() }
    }

    pub fn noted(&self, path: &RepoPath) -> Option<&Noted> {
        self.files.get(path)
    }

    pub fn uncommitted(&self) -> impl Iterator<Item = (RepoPath, Entry)> {
        self.files.iter().filter_map(|(path, noted)| Some((path.clone(), noted.raw.0?)))
    }

    /// Whose work the file was before it was committed as `noted`, if that was lately.
    pub fn committed_work(&self, path: &RepoPath, noted: &Noted) -> Option<Vec<Work>> {
        let known =
            self.committed.iter().find(|(file, then)| file == path && then.holds_the_same(noted));
        known.map(|(_, then)| then.work.clone())
    }

    /// Uncommitted as noted, or else as committed.
    pub fn held(&self, repo: &Repo, path: &RepoPath) -> Result<Noted> {
        let committed = || Ok(Noted::of(repo.entry(&self.base(repo)?, path)?));
        self.files.get(path).cloned().map_or_else(committed, Ok)
    }

    fn base(&self, repo: &Repo) -> Result<Snapshot> {
        repo.snapshot_at(self.head).or_else(|_| repo.head_snapshot())
    }

    /// Notes and copies all that `now`, the whole working tree, has uncommitted. It all counts as someone else's.
    pub fn look(&mut self, repo: &Repo, now: &Snapshot) -> Result<Earlier> {
        let (base, head) = (self.base(repo)?, repo.head_snapshot()?);
        let (mut paths, mut untracked) =
            (BTreeSet::from_iter(self.files.keys().cloned()), Vec::new());
        for (path, delta) in repo.diff(&head, now)? {
            match delta.before {
                _ if path.is_under(RUNS_DIR) => {}
                Some(_) => drop(paths.insert(path)),
                None if path.parent().segments().any(is_dependency_folder) => {
                    self.left_out.push(path)
                }
                None => untracked.push(path),
            }
        }
        if untracked.len() > MOST_FILES {
            least_crowded_first(&mut untracked);
            self.left_out.extend(untracked.drain(MOST_FILES..));
        }
        paths.extend(untracked.into_iter().chain(repo.diff(&base, &head)?.into_keys()));
        self.left_out.retain(|path| !paths.contains(path));

        let (mut clean, mut uncommitted) = (BTreeMap::new(), Vec::new());
        for path in paths {
            match (repo.entry(now, &path)?, repo.entry(&head, &path)?) {
                (Some(entry), Some(committed)) if entry == committed => {
                    drop(clean.insert(path, Noted::of(Some(entry))))
                }
                (None, Some(_)) => drop(clean.insert(path, Noted::default())),
                // A noted file that git does not list may be an ignored one.
                (entry, _) => uncommitted.push((path, entry)),
            }
        }
        clean.extend(self.copy_all(repo, uncommitted)?);
        let earlier = self.note(repo, clean)?;
        self.head = repo.head;
        self.files.retain(|path, noted| repo.entry(&head, path).ok() != Some(noted.entry()));
        Ok(earlier)
    }

    /// Like [`Worktree::look`] for a few files, committed or ignored ones too, with no `git status`.
    /// Unless `is_exact`, git is not asked what its filters would make of them.
    pub fn look_at(&mut self, repo: &Repo, paths: &[RepoPath], is_exact: bool) -> Result<Earlier> {
        let mut found =
            self.copy_all(repo, paths.iter().map(|path| (path.clone(), None)).collect())?;
        let (mut now, mut unsure) = (repo.head_snapshot()?, Vec::new());
        for (path, noted) in found.iter().filter(|_| is_exact) {
            let is_news = self.files.get(path).is_none_or(|old| old.raw != noted.raw);
            if is_news && repo.entry(&now, path)?.is_some_and(|entry| Some(entry) != noted.raw.0) {
                unsure.push((path.clone(), None));
            }
        }
        repo.look(&mut now, unsure.iter().map(|(path, _)| (path, None)))?;
        for (path, as_added) in &mut unsure {
            *as_added = repo.entry(&now, path)?;
        }
        found.extend(self.copy_all(repo, unsure)?);
        self.note(repo, found)
    }

    /// Each comes with its entry in git, if that is known. The smallest are copied first.
    fn copy_all(&mut self, repo: &Repo, files: Vec<(RepoPath, Option<Entry>)>) -> Result<Earlier> {
        let (mut reader, mut budget, mut found) = (repo.reader(), Budget::new(), BTreeMap::new());
        let sized = files.into_iter().map(|(path, entry)| Ok((reader.stat(&path)?, path, entry)));
        let mut sized = sized.collect::<Result<Vec<_>>>()?;
        sized.sort_by_key(|(stat, ..)| stat.map(|stat| stat.len));
        for (stat, path, entry) in sized {
            let as_added = entry.filter(|entry| entry.blob().is_ok());
            let Some(stat) = stat.filter(|stat| stat.mode.is_some()) else {
                found.insert(path, Noted::of(entry.filter(|entry| entry.mode == Mode::Submodule)));
                continue;
            };
            let has_room = budget.spend(stat.len);
            let mut raw = repo.already_kept(&path, &stat, as_added);
            if raw.is_none() && has_room && self.trouble.is_none() {
                let kept = repo.keep_file(&path, as_added);
                raw = kept
                    .map_err(|error| self.trouble = Some(Problem::of(error)))
                    .unwrap_or_default();
            }
            if raw.is_none() {
                self.left_out.extend((!has_room).then(|| path.clone()));
                raw = reader.entry(&path, if has_room { stat.len } else { 0 })?;
            }
            let as_added = as_added.filter(|_| as_added != raw);
            found.insert(path, Noted { as_added, ..Noted::of(raw) });
        }
        Ok(found)
    }

    fn note(&mut self, repo: &Repo, found: Earlier) -> Result<Earlier> {
        let (head, mut earlier) = (repo.head_snapshot()?, Earlier::new());
        for (path, mut now) in found {
            let before = self.held(repo, &path)?;
            let was_unread = before.raw.0.is_some_and(|raw| raw.blob().is_err());
            if now.holds_the_same(&before)
                || (was_unread && before.raw.0 == repo.stand_in(&path)?)
            {
                now.as_added = now.as_added.or(before.as_added.filter(|_| now.raw == before.raw));
                now.work = before.work;
            } else {
                now.credit(&before, None);
                earlier.insert(path.clone(), before);
            }
            let committed = repo.entry(&head, &path)?;
            if now.entry() == committed {
                if !now.work.is_empty() && !earlier.contains_key(&path) {
                    self.committed.push_front((path.clone(), now.clone()));
                }
                now.work.clear();
            } else if !self.files.contains_key(&path)
                && !earlier.contains_key(&path)
                && now.entry().is_some()
            {
                // It is HEAD that has moved from under the file.
                let anyones =
                    || vec![Work { by: None, from: Version(committed), to: Version(now.entry()) }];
                now.work = self.committed_work(&path, &now).unwrap_or_else(anyones);
            }
            self.files.insert(path, now);
        }
        self.committed.truncate(MOST_COMMITTED);
        Ok(earlier)
    }

    /// Counts a change that a look has found as the work of `by`, after all.
    pub fn credit(&mut self, path: &RepoPath, before: &Noted, by: &Author) {
        if let Some(now) = self.files.get_mut(path) {
            now.credit(before, Some(by));
        }
    }

    /// Stops following these files.
    pub fn let_go(&mut self, unwanted: impl Fn(&RepoPath) -> bool) {
        self.files.retain(|path, _| !unwanted(path));
    }

    pub(super) fn versions(&self) -> impl Iterator<Item = Entry> {
        let work = self.files.values().flat_map(|noted| &noted.work);
        let raw = self.files.values().map(|noted| noted.raw);
        raw.chain(work.flat_map(|work| [work.from, work.to])).filter_map(|version| version.0)
    }

    /// What has been copied of the `wanted` files.
    pub fn copy(&self, repo: &Repo, wanted: impl Fn(&RepoPath) -> bool) -> Result<SafetyCopy> {
        SafetyCopy::of(
            repo,
            self.head,
            self.uncommitted().filter(|(path, _)| wanted(path)).collect(),
        )
    }
}
