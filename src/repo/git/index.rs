//! Reads and writes git's index.

use std::collections::BTreeMap;

use anyhow::Result;

use super::process::{nul_separated, nul_terminated};
use super::temporary_index::{Blobs, TemporaryIndex};
use super::{Repo, Snapshot, staged};
use crate::model::{Entry, RepoPath};

/// With more, a command line gets too long, and listing everything is no slower.
const MAX_PATH_ARGUMENTS: usize = 200;

pub struct Index<'r> {
    pub(super) repo: &'r Repo,
}

impl Index<'_> {
    /// What the next commit would hold. Honours `GIT_INDEX_FILE`, as `git commit -a` requires.
    pub fn staged(&self) -> Result<Snapshot> {
        staged::read(self.repo)
    }

    /// What `git add` would record for each file. Nothing is written.
    /// `known` stands for the index, which decides how git treats a file's mode and line endings.
    pub fn as_added(
        &self,
        paths: &[&RepoPath],
        known: &Snapshot,
    ) -> Result<BTreeMap<RepoPath, Entry>> {
        self.add_to_temporary_index(paths, known, Blobs::HashOnly)
    }

    /// Writes the blobs that `git add` would write, but leaves the index as it is.
    pub(super) fn store_blobs(&self, paths: &[&RepoPath], known: &Snapshot) -> Result<()> {
        self.add_to_temporary_index(paths, known, Blobs::Write)?;
        Ok(())
    }

    fn add_to_temporary_index(
        &self,
        paths: &[&RepoPath],
        known: &Snapshot,
        blobs: Blobs,
    ) -> Result<BTreeMap<RepoPath, Entry>> {
        if paths.is_empty() {
            return Ok(BTreeMap::new());
        }
        let mut known_entries = Vec::new();
        for &path in paths {
            if let Some(entry) = self.repo.snapshots().entry(known, path)?
                && entry.blob().is_ok()
            {
                known_entries.push((path, entry));
            }
        }
        let index = TemporaryIndex::holding(self.repo, known_entries)?;
        index.add(paths, blobs)?;
        index.entries()
    }

    pub fn stage(&self, files: &BTreeMap<RepoPath, Entry>) -> Result<()> {
        if files.is_empty() {
            return Ok(());
        }
        self.repo.copies().write_to_git(files)?;
        let mut lines = Vec::new();
        for (path, entry) in files {
            let header = format!("{} {}\t", entry.mode.octal(), entry.blob()?);
            lines.push([header.as_bytes(), &path.to_git()].concat());
        }
        let update = self.repo.git(&["update-index", "--add", "--replace", "-z", "--index-info"]);
        update.run_with_input(&nul_terminated(lines))?;
        Ok(())
    }

    pub fn unstage(&self, paths: &[&RepoPath]) -> Result<()> {
        if paths.is_empty() {
            return Ok(());
        }
        let update = self.repo.git(&["update-index", "--force-remove", "-z", "--stdin"]);
        update.run_with_input(&nul_terminated(paths.iter().map(|path| path.to_git())))?;
        Ok(())
    }

    /// Files marked assume-unchanged or skip-worktree, whose edits `git status` does not see.
    pub fn hidden_from_status(&self) -> Result<Vec<RepoPath>> {
        let ls_files = || self.repo.git(&["ls-files", "-v", "-z"]);
        // Git 2.34 lacks the flag that keeps a sparse index collapsed.
        let output = ls_files().arg("--sparse").run().or_else(|_| ls_files().run())?;
        let mut files = Vec::new();
        for line in nul_separated(&output) {
            let [tag, b' ', name @ ..] = line else { continue };
            let is_assumed_unchanged = tag.is_ascii_lowercase();
            let is_skipped = *tag == b'S';
            if (is_assumed_unchanged || is_skipped) && !name.ends_with(b"/") {
                files.push(RepoPath::from_git(name));
            }
        }
        Ok(files)
    }

    /// The entries, in the folders of `paths`, that a sparse checkout keeps off the disk.
    pub(super) fn not_checked_out(&self, paths: &[&RepoPath]) -> Result<BTreeMap<RepoPath, Entry>> {
        if paths.is_empty() || !self.repo.config().is_sparse_checkout()? {
            return Ok(BTreeMap::new());
        }
        let mut listed = Vec::new();
        for &path in paths {
            let folder = path.parent();
            listed.push(if folder.is_root() { path.to_path() } else { folder.to_path() });
        }
        listed.dedup();
        if listed.len() > MAX_PATH_ARGUMENTS {
            listed.clear();
        }
        let output =
            self.repo.git(&["ls-files", "--stage", "-t", "-z", "--"]).args(listed).run()?;
        Ok(nul_separated(&output).filter_map(parse_skipped).collect())
    }
}

/// A line of `git ls-files --stage -t` for a skip-worktree entry: `S MODE ID STAGE<tab>PATH`.
fn parse_skipped(line: &[u8]) -> Option<(RepoPath, Entry)> {
    let mut halves = line.strip_prefix(b"S ")?.splitn(2, |byte| *byte == b'\t');
    let mut fields = halves.next()?.split(|byte| *byte == b' ');
    let path = RepoPath::from_git(halves.next()?);
    let mode = fields.next()?;
    let id = fields.next()?;
    Some((path, Entry::from_git(mode, id)?))
}
