//! Makes snapshots of commits, finds the files in a snapshot, and compares two.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::tree::{self, Node, child_path};
use super::tree_diff::diff_trees;
use super::{Changes, Repo, Snapshot, tree_builder};
use crate::model::{Delta, Entry, ObjectId, Problem, RepoPath};

pub struct Snapshots<'r> {
    pub(super) repo: &'r Repo,
}

impl Snapshots<'_> {
    pub fn of_commit(&self, commit: ObjectId) -> Result<Snapshot> {
        let raw = self.repo.objects().read_or_fetch("commit", commit)?;
        let raw = raw.ok_or(Problem::CommitNotHere(commit))?;
        let first_line = raw.split(|byte| *byte == b'\n').next().unwrap_or_default();
        let tree = first_line.strip_prefix(b"tree ").and_then(ObjectId::from_hex);
        Ok(Snapshot::of_tree(tree.ok_or(Problem::Corrupt(commit))?))
    }

    /// Like [`Self::of_commit`]. With no commit, it is empty.
    pub fn at(&self, commit: Option<ObjectId>) -> Result<Snapshot> {
        match commit {
            None => Ok(Snapshot::default()),
            Some(_) if commit == self.repo.head => self.repo.head_snapshot(),
            Some(commit) => self.of_commit(commit),
        }
    }

    /// The files of the commit or tree that a revision names.
    pub fn of_revision(&self, rev: &str) -> Result<Option<Snapshot>> {
        Ok(self.repo.history().peel(rev, "tree")?.map(Snapshot::of_tree))
    }

    pub fn entry(&self, snapshot: &Snapshot, path: &RepoPath) -> Result<Option<Entry>> {
        match snapshot.overlay.get(path) {
            Some(entry) => Ok(*entry),
            None => tree::find_file(self.repo, snapshot.tree, path),
        }
    }

    /// Whether `path` is a file, or a directory that holds one.
    pub fn exists(&self, snapshot: &Snapshot, path: &RepoPath) -> Result<bool> {
        if snapshot.overlay_under(path).next().is_none() {
            return Ok(tree::find_file(self.repo, snapshot.tree, path)?.is_some()
                || tree::find_dir(self.repo, snapshot.tree, path)?.is_some());
        }
        if snapshot.overlay_under(path).any(|(_, entry)| entry.is_some()) {
            return Ok(true);
        }
        // The overlay only deletes there, and may have deleted everything.
        Ok(!self.files_under(snapshot, path)?.is_empty())
    }

    /// The id of the tree at `dir`, unless the overlay changes anything in it.
    pub fn unchanged_subtree(
        &self,
        snapshot: &Snapshot,
        dir: &RepoPath,
    ) -> Result<Option<ObjectId>> {
        if snapshot.overlay_under(dir).next().is_some() {
            return Ok(None);
        }
        tree::find_dir(self.repo, snapshot.tree, dir)
    }

    /// The files directly in `dir`.
    pub fn files_in(
        &self,
        snapshot: &Snapshot,
        dir: &RepoPath,
    ) -> Result<BTreeMap<RepoPath, Entry>> {
        let subtree = tree::find_dir(self.repo, snapshot.tree, dir)?;
        let mut files = BTreeMap::new();
        for item in tree::read(self.repo, subtree)?.items() {
            if let Node::File(entry) = item.node {
                files.insert(child_path(dir, item.name), entry);
            }
        }
        let overlay = snapshot.overlay_under(dir).filter(|(path, _)| path.parent() == *dir);
        apply_overlay(&mut files, overlay);
        Ok(files)
    }

    /// The folders directly in `dir`.
    pub fn folders_in(&self, snapshot: &Snapshot, dir: &RepoPath) -> Result<BTreeSet<RepoPath>> {
        let subtree = tree::find_dir(self.repo, snapshot.tree, dir)?;
        let mut folders = BTreeSet::new();
        for item in tree::read(self.repo, subtree)?.items() {
            if item.node.is_dir() {
                folders.insert(child_path(dir, item.name));
            }
        }
        for (path, _) in snapshot.overlay_under(dir) {
            let below = path.as_str().strip_prefix(dir.as_str()).unwrap_or_default();
            if let Some((folder, _)) = below.trim_start_matches('/').split_once('/') {
                folders.insert(dir.join(folder));
            }
        }
        Ok(folders)
    }

    /// The file at `path`, or all files below it.
    pub fn files_under(
        &self,
        snapshot: &Snapshot,
        path: &RepoPath,
    ) -> Result<BTreeMap<RepoPath, Entry>> {
        let subtree = tree::find_dir(self.repo, snapshot.tree, path)?;
        let mut files = BTreeMap::from_iter(tree::all_files(self.repo, subtree, path)?);
        if let Some(entry) = self.entry(snapshot, path)? {
            files.insert(path.clone(), entry);
        }
        apply_overlay(&mut files, snapshot.overlay_under(path));
        Ok(files)
    }

    pub fn diff(&self, before: &Snapshot, after: &Snapshot) -> Result<Changes> {
        let mut changes = diff_trees(self.repo, before.tree, after.tree)?;
        for path in before.overlay.keys().chain(after.overlay.keys()) {
            let delta =
                Delta { before: self.entry(before, path)?, after: self.entry(after, path)? };
            changes.insert(path.clone(), delta);
        }
        changes.retain(|_, delta| delta.before != delta.after);
        Ok(changes)
    }

    /// Each with the entry that `after` has for it.
    pub fn added_or_modified(
        &self,
        before: &Snapshot,
        after: &Snapshot,
    ) -> Result<BTreeMap<RepoPath, Entry>> {
        let changes = self.diff(before, after)?.into_iter();
        Ok(changes.filter_map(|(path, delta)| Some((path, delta.after?))).collect())
    }

    /// The id that the snapshot would have as a tree, leaving out one top-level directory.
    pub fn tree_id(&self, snapshot: &Snapshot, without: Option<&str>) -> Result<ObjectId> {
        tree_builder::hash_tree(self.repo, snapshot, without)
    }
}

fn apply_overlay<'a>(
    files: &mut BTreeMap<RepoPath, Entry>,
    overlay: impl Iterator<Item = (&'a RepoPath, Option<Entry>)>,
) {
    for (path, entry) in overlay {
        match entry {
            Some(entry) => files.insert(path.clone(), entry),
            None => files.remove(path),
        };
    }
}
