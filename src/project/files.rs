//! The files of a snapshot as the parsers see them.

use std::cell::RefCell;

use anyhow::Result;

use crate::code::{self, Import, Resolver};
use crate::contract::{RepoPath, STATE_DIR};
use crate::git::{Repo, Snapshot};

pub struct Files<'a> {
    repo: &'a Repo,
    snapshot: &'a Snapshot,
    /// The resolver cannot fail, so the first failure waits here rather than reading as "no such file".
    failure: RefCell<Option<anyhow::Error>>,
}

impl<'a> Files<'a> {
    pub fn new(repo: &'a Repo, snapshot: &'a Snapshot) -> Self {
        Self { repo, snapshot, failure: RefCell::default() }
    }

    /// Each import of the source, with the files that it names.
    pub fn imports(
        &self,
        resolver: &Resolver,
        path: &RepoPath,
        source: &[u8],
    ) -> Result<Vec<(Import, Vec<RepoPath>)>> {
        let resolve = |import: Import| {
            let files = resolver
                .resolve(path.as_str(), &import)
                .iter()
                .filter_map(|file| file.parse().ok())
                .collect();
            (import, files)
        };
        let imports = code::imports(path.as_str(), source)
            .unwrap_or_default()
            .into_iter()
            .map(resolve)
            .collect();
        self.checked(imports)
    }

    /// `answer`, unless a file could not be read on the way to it.
    pub fn checked<T>(&self, answer: T) -> Result<T> {
        self.failure.take().map_or(Ok(answer), Err)
    }

    /// Empty for a file that is absent, or is no text.
    pub fn text(&self, path: &RepoPath) -> String {
        String::from_utf8(code::Project::read(self, path.as_str()).unwrap_or_default())
            .unwrap_or_default()
    }

    /// The files that have this whole word, our own and prose apart.
    pub fn with_word(&self, word: &str) -> Result<Vec<RepoPath>> {
        let mut files = self.repo.files_with_word(self.snapshot, word)?;
        files.retain(|path| {
            !path.is_under(STATE_DIR)
                && !path.name().ends_with(".md")
                && code::mentions(&self.text(path), word)
        });
        Ok(files)
    }

    fn attempt<T: Default>(&self, path: &str, read: impl FnOnce(&RepoPath) -> Result<T>) -> T {
        let Ok(path) = RepoPath::default().resolve(path) else { return T::default() };
        read(&path).map_err(|error| self.failure.replace(Some(error))).unwrap_or_default()
    }
}

impl code::Project for Files<'_> {
    fn exists(&self, path: &str) -> bool {
        self.attempt(path, |path| Ok(self.repo.entry(self.snapshot, path)?.is_some()))
    }

    fn read(&self, path: &str) -> Option<Vec<u8>> {
        self.attempt(path, |path| {
            Ok(self
                .repo
                .file_bytes(self.repo.entry(self.snapshot, path)?)?
                .map(|bytes| bytes.to_vec()))
        })
    }

    fn folders_in(&self, dir: &str) -> Vec<String> {
        self.attempt(dir, |dir| {
            Ok(self
                .repo
                .folders_in(self.snapshot, dir)?
                .iter()
                .map(|path| path.as_str().to_owned())
                .collect())
        })
    }

    fn files_in(&self, dir: &str) -> Vec<String> {
        self.attempt(dir, |dir| {
            Ok(self
                .repo
                .files_in(self.snapshot, dir)?
                .keys()
                .map(|path| path.as_str().to_owned())
                .collect())
        })
    }
}
