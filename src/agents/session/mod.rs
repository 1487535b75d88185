//! How the repository stood when a session began, so that only the session's own damage is laid at its door.

mod baseline;
pub(super) mod review;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::contract::{Entry, Id, Inherited, ObjectId, RUNS_DIR, RepoPath, STATE_DIR};
use crate::git::Repo;
use crate::project::{Project, Sides, copies};
use crate::store;

const MOST_COPIES: usize = 20;
const FORGET_AFTER: Duration = Duration::from_secs(30 * 24 * 60 * 60);
/// Limits on the safety copy, so that a stray data set or an unignored dependency folder cannot stall a session.
const MOST_FILE_BYTES: u64 = 32 << 20;
const MOST_FILES: usize = 5_000;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Session {
    /// The commit that `files` lie over.
    base: ObjectId,
    /// HEAD when it was last looked at.
    head: ObjectId,
    files: BTreeMap<RepoPath, Noted>,
    /// Where the branches stood when `files` were noted.
    tips: Vec<ObjectId>,
    /// If not, `files` is empty, and edits from before the session cannot be told from its own.
    pub saw_start: bool,
    /// The uncommitted work that the agent found or the person added between turns, and its safety copy.
    pub work: BTreeMap<RepoPath, Entry>,
    pub copy: Option<Id>,
    /// What the agent has been told, and what it has been stopped for.
    pub told: BTreeSet<String>,
    pub stopped_for: BTreeSet<String>,
    /// The agent has ended its turn, so edits until the next prompt are the person's.
    pub is_between_turns: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Noted {
    held: Inherited,
    /// Changes with the file's size and time, which spares reading it again.
    stamp: Option<Entry>,
}

fn file(repo: &Repo, name: &str) -> Result<PathBuf> {
    Ok(repo.git_dir.join("handoff/sessions").join(repo.hold_in_memory(name.as_bytes())?.short()))
}

fn branch_tips(repo: &Repo) -> Result<Vec<ObjectId>> {
    Ok(repo.refs(&["refs/heads"])?.into_iter().map(|(_, tip)| tip).collect())
}

impl Session {
    pub fn load(repo: &Repo, name: &str) -> Result<Option<Self>> {
        Ok(fs::read(file(repo, name)?).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()))
    }

    pub fn save(&self, repo: &Repo, name: &str) -> Result<()> {
        let _lock = store::Lock::take(&repo.root, &repo.git_dir)?;
        store::write_atomically(&file(repo, name)?, &serde_json::to_vec(self)?)
    }

    /// For a session whose start was missed. It knows nothing of earlier edits.
    pub fn at_head(repo: &Repo) -> Result<Self> {
        let head = repo.head_commit()?;
        let (files, work, told, stopped_for) = Default::default();
        Ok(Self {
            base: head,
            head,
            files,
            tips: Vec::new(),
            saw_start: false,
            work,
            copy: None,
            told,
            stopped_for,
            is_between_turns: false,
        })
    }

    /// Notes how things stand and keeps a copy of all uncommitted work. Also returns the files left out of the copy.
    pub fn begin(project: &Project, sides: &Sides) -> Result<(Self, Vec<RepoPath>)> {
        let repo = &project.repo;
        let mut session = Self::at_head(repo)?;
        let left_out = session.note_files(project, sides)?;
        let stored = session.files.iter().filter(|(path, _)| !left_out.contains(*path));
        session.work =
            stored.filter_map(|(path, noted)| Some((path.clone(), noted.held.0?))).collect();
        session.keep_copy(repo)?;
        let is_old = |file: &fs::DirEntry| {
            file.metadata()
                .and_then(|meta| meta.modified())
                .is_ok_and(|time| time.elapsed().is_ok_and(|age| age > FORGET_AFTER))
        };
        let others =
            fs::read_dir(repo.git_dir.join("handoff/sessions")).into_iter().flatten().flatten();
        others.filter(is_old).for_each(|old| drop(fs::remove_file(old.path())));
        Ok((session, left_out.into_iter().collect()))
    }

    /// Saves `work`. This also replaces a copy that later sessions have pruned.
    pub fn keep_copy(&mut self, repo: &Repo) -> Result<()> {
        if !self.work.is_empty() {
            self.copy = Some(copies::save(repo, "session", &self.work, MOST_COPIES)?);
        }
        Ok(())
    }

    /// Makes the edits since the agent's last turn the person's: not blamed, and added to the safety copy.
    pub fn begin_turn(project: &Project, name: &str, is_typed: bool) -> Result<()> {
        let repo = &project.repo;
        // An interrupted turn has no stop. A prompt sent in mid-turn must not excuse damage, though.
        let has_ended =
            |known: &Self| known.is_between_turns || (is_typed && known.told.is_empty());
        let Some(mut session) = Self::load(repo, name)?.filter(has_ended) else { return Ok(()) };
        let modified =
            |path: PathBuf| path.symlink_metadata().and_then(|meta| meta.modified()).ok();
        let ended = modified(file(repo, name)?).filter(|_| session.is_between_turns);
        let (earlier, old_work) = (session.files.clone(), session.work.clone());
        let left_out = session.note_files(project, &project.working()?)?;
        session.work.retain(|path, _| session.files.contains_key(path));
        for (path, noted) in session.files.iter().filter(|(path, _)| !left_out.contains(*path)) {
            let is_changed = earlier.get(path).is_none_or(|old| old.held != noted.held);
            let is_the_persons = old_work.contains_key(path)
                || ended.is_some_and(|ended| modified(repo.absolute(path)) >= Some(ended));
            if let Some(entry) = noted.held.0.filter(|_| is_changed && is_the_persons) {
                session.work.insert(path.clone(), entry);
            }
        }
        if session.work.iter().any(|(path, entry)| old_work.get(path) != Some(entry)) {
            session.keep_copy(repo)?;
        }
        session.told.clear();
        session.stopped_for.clear();
        session.save(repo, name)
    }

    pub fn end_turn(repo: &Repo, name: &str) -> Result<()> {
        Self::load(repo, name)?
            .map_or(Ok(()), |session| Self { is_between_turns: true, ..session }.save(repo, name))
    }

    /// Takes the working tree as it is now to be where the agent starts from.
    fn note_files(&mut self, project: &Project, sides: &Sides) -> Result<BTreeSet<RepoPath>> {
        let repo = &project.repo;
        let mut changes = repo.diff(&sides.before.snapshot, &sides.after.snapshot)?;
        changes.retain(|path, _| !path.is_under(RUNS_DIR));
        let mut present: Vec<_> =
            changes.iter().filter(|(_, delta)| delta.after.is_some()).collect();
        present.sort_by_key(|(path, delta)| (!path.is_under(STATE_DIR), delta.before.is_none()));
        let is_small = |path: &&RepoPath| {
            repo.absolute(path).symlink_metadata().is_ok_and(|meta| meta.len() <= MOST_FILE_BYTES)
        };
        let wanted: Vec<&RepoPath> =
            present.iter().map(|(path, _)| *path).filter(is_small).take(MOST_FILES).collect();
        let stored = repo.as_added(&wanted, &sides.before.snapshot, true)?;
        self.tips = if changes.is_empty() { Vec::new() } else { branch_tips(repo)? };
        self.files.clear();
        self.saw_start = true;
        for (path, delta) in &changes {
            self.files.insert(
                path.clone(),
                Noted {
                    held: Inherited(stored.get(path).copied().or(delta.after)),
                    stamp: repo.stand_in(path)?,
                },
            );
        }
        (self.base, self.head, self.is_between_turns) =
            (repo.head_commit()?, repo.head_commit()?, false);
        Ok(present
            .into_iter()
            .map(|(path, _)| path.clone())
            .filter(|path| !stored.contains_key(path))
            .collect())
    }
}
