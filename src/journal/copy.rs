//! A set of files as they stood at one moment, under a name that `show` and `restore` take.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::contract::{Entry, Id, Mode, Moment, ObjectId, RepoPath};
use crate::git::{Repo, Snapshot};

/// A longer list is stored once, however many entries name it.
const MOST_LISTED: usize = 8;
const NAME_LENGTH: usize = 10;

#[derive(Clone, Serialize, Deserialize)]
pub struct SafetyCopy {
    pub name: Id,
    /// The commit that had every other file.
    pub base: Option<ObjectId>,
    files: Files,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
enum Files {
    Stored(ObjectId),
    Listed(BTreeMap<RepoPath, Entry>),
}

impl SafetyCopy {
    /// Named for what it holds. The content must be kept already.
    pub fn of(
        repo: &Repo,
        base: Option<ObjectId>,
        mut files: BTreeMap<RepoPath, Entry>,
    ) -> Result<Self> {
        files.retain(|_, entry| entry.mode != Mode::Submodule && entry.blob().is_ok());

        let id = repo.hold_in_memory(&serde_json::to_vec(&(base, &files))?)?.to_string();
        let name = id.chars().take(NAME_LENGTH).collect::<String>().parse()?;
        Self::listing(name, base, files).stored(repo)
    }

    pub(super) fn listing(
        name: Id,
        base: Option<ObjectId>,
        files: BTreeMap<RepoPath, Entry>,
    ) -> Self {
        Self { name, base, files: Files::Listed(files) }
    }

    pub(super) fn stored(mut self, repo: &Repo) -> Result<Self> {
        if let Files::Listed(files) = &self.files
            && files.len() > MOST_LISTED
        {
            self.files = Files::Stored(repo.keep_bytes(&serde_json::to_vec(files)?)?);
        }
        Ok(self)
    }

    /// Renames it as in `session-20260302-093000-4f1c`.
    pub fn dated(self, kind: &str) -> Result<Self> {
        let mark: String = self.name.as_str().chars().take(4).collect();
        Ok(Self { name: format!("{kind}-{}-{mark}", Moment::now().compact()).parse()?, ..self })
    }

    pub fn files(&self, repo: &Repo) -> BTreeMap<RepoPath, Entry> {
        match &self.files {
            Files::Listed(files) => files.clone(),
            Files::Stored(id) => {
                let files =
                    repo.kept_bytes(*id).and_then(|list| serde_json::from_slice(&list).ok());
                files.unwrap_or_default()
            }
        }
    }

    /// Its files, over its commit if git still has that.
    pub fn snapshot(&self, repo: &Repo) -> Snapshot {
        let mut snapshot = repo.snapshot_at(self.base).unwrap_or_default();
        self.files(repo).into_iter().for_each(|(path, entry)| snapshot.set(path, Some(entry)));
        snapshot
    }

    /// All the content that it needs.
    pub(super) fn ids(&self, repo: &Repo) -> Vec<ObjectId> {
        let list = if let Files::Stored(id) = self.files { Some(id) } else { None };
        self.files(repo).into_values().filter_map(|entry| entry.blob().ok()).chain(list).collect()
    }
}
