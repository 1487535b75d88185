//! How the repository stood when a session began, so that only the session's own damage is laid at its door.

mod judge;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::contract::{Entry, Id, Inherited, ObjectId, RUNS_DIR, RepoPath, STATE_DIR};
use crate::git::Repo;
use crate::project::{Project, Sides, copies};
use crate::store;
use crate::store::Stat;

const SESSIONS: &str = "handoff/sessions";
const MOST_COPIES: usize = 20;
const FORGET_AFTER: Duration = Duration::from_secs(30 * 24 * 60 * 60);
/// Limits on the safety copy, so that a stray data set or an unignored dependency folder cannot stall a session.
const MOST_FILE_BYTES: u64 = 32 << 20;
const MOST_FILES: usize = 5_000;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Session {
    /// The commit that `files` lie over.
    base: Option<ObjectId>,
    /// HEAD when it was last looked at.
    head: Option<ObjectId>,
    files: BTreeMap<RepoPath, Noted>,
    /// Where the branches stood when `files` were noted.
    tips: Vec<ObjectId>,
    /// If not, `files` is empty, and edits from before the session cannot be told from its own.
    saw_start: bool,
    /// The uncommitted work that the agent found or the person added between turns, and its safety copy.
    work: BTreeMap<RepoPath, Entry>,
    copy: Option<Id>,
    /// What the agent has been told, and what it has been stopped for.
    pub told: BTreeSet<String>,
    pub stopped_for: BTreeSet<String>,
    /// The agent has ended its turn, so edits until the next prompt are the person's.
    pub is_between_turns: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Noted {
    /// A file that was never read counts as absent for as long as it is left alone.
    held: Inherited,
    /// Changes with the file's size and time, which spares reading it again.
    stamp: Option<String>,
}

fn file(repo: &Repo, name: &str) -> Result<PathBuf> {
    Ok(Path::new(SESSIONS).join(repo.hold_in_memory(name.as_bytes())?.short()))
}

fn stamp(repo: &Repo, path: &RepoPath) -> Result<Option<String>> {
    Ok(repo.stand_in(path)?.map(|entry| entry.to_string()))
}

impl Session {
    pub fn load(repo: &Repo, name: &str) -> Result<Option<Self>> {
        Ok(repo
            .private()?
            .read(&file(repo, name)?, usize::MAX)
            .ok()
            .flatten()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok()))
    }

    pub fn save(&self, repo: &Repo, name: &str) -> Result<()> {
        let _lock = store::Lock::take(&repo.root, &repo.git_dir)?;
        repo.private()?.write(&file(repo, name)?, &serde_json::to_vec(self)?)
    }

    /// For a session whose start was missed. It knows nothing of earlier edits.
    pub fn at_head(repo: &Repo) -> Self {
        Self { base: repo.head, head: repo.head, ..Self::default() }
    }

    /// Notes how things stand and keeps a copy of all uncommitted work. Also returns the files left out of the copy.
    pub fn begin(project: &Project, sides: &Sides) -> Result<(Self, Vec<RepoPath>)> {
        let repo = &project.repo;
        let mut session = Self::at_head(repo);
        let left_out = session.note_files(project, sides)?;
        let stored = session.files.iter().filter(|(path, _)| !left_out.contains(*path));
        session.work =
            stored.filter_map(|(path, noted)| Some((path.clone(), noted.held.0?))).collect();
        session.keep_copy(repo)?;
        let private = repo.private()?;
        for other in private.names(Path::new(SESSIONS))? {
            let other = Path::new(SESSIONS).join(other);
            let age = private.stat(&other)?.and_then(|stat| stat.modified?.elapsed().ok());
            if age > Some(FORGET_AFTER) {
                private.remove(&other)?;
            }
        }
        Ok((session, left_out.into_iter().collect()))
    }

    /// Saves `work`. This also replaces a copy that later sessions have pruned.
    fn keep_copy(&mut self, repo: &Repo) -> Result<()> {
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
        let modified = |stat: Option<Stat>| stat?.modified;
        let ended = modified(repo.private()?.stat(&file(repo, name)?)?)
            .filter(|_| session.is_between_turns);
        let (earlier, old_work) = (session.files.clone(), session.work.clone());
        let left_out = session.note_files(project, &project.working()?)?;
        session.work.retain(|path, _| session.files.contains_key(path));
        for (path, noted) in session.files.iter().filter(|(path, _)| !left_out.contains(*path)) {
            let is_changed = earlier.get(path).is_none_or(|old| old.held != noted.held);
            let is_the_persons = old_work.contains_key(path)
                || (ended.is_some() && modified(repo.stat(path)?) >= ended);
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
        let is_small = |path: &&RepoPath| matches!(repo.stat(path), Ok(Some(stat)) if stat.len <= MOST_FILE_BYTES);
        let wanted: Vec<&RepoPath> =
            present.iter().map(|(path, _)| *path).filter(is_small).take(MOST_FILES).collect();
        let stored = repo.as_added(&wanted, &sides.before.snapshot, true)?;
        self.tips = if changes.is_empty() { Vec::new() } else { repo.branch_tips()? };
        self.files.clear();
        self.saw_start = true;
        for (path, delta) in &changes {
            let held =
                stored.get(path).copied().or(delta.after).filter(|entry| entry.blob().is_ok());
            self.files
                .insert(path.clone(), Noted { held: Inherited(held), stamp: stamp(repo, path)? });
        }
        (self.base, self.head, self.is_between_turns) = (repo.head, repo.head, false);
        Ok(present
            .into_iter()
            .map(|(path, _)| path.clone())
            .filter(|path| !stored.contains_key(path))
            .collect())
    }
}
