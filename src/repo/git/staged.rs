//! Finds where the index differs from HEAD.
//!
//! The index remembers a tree id for each folder that has not changed since it was last written as a tree.
//! So only the folders above a staged file are opened, as in git itself.

use anyhow::{Result, bail};
use gix_index::entry::{Flags, Stage};
use gix_index::extension::Tree as RememberedTree;
use gix_index::hash::Kind;

use super::process::{not_understood, nul_separated};
use super::tree::{self, Item, Node};
use super::tree_diff::{Pair, next_pair};
use super::{Repo, Snapshot};
use crate::model::{Entry, Mode, ObjectId, Problem, RepoPath};

/// Stands for the id of a folder that the index has no tree for. It equals no real id.
const UNKNOWN_TREE: ObjectId = ObjectId::Sha1([0; 20]);

/// A folder that may hold staged changes.
struct Folder<'i> {
    /// Its path with a closing slash, or empty for the root.
    prefix: Vec<u8>,
    in_head: Option<ObjectId>,
    remembered: Option<&'i RememberedTree>,
}

/// Reading the index in process takes a tenth of the time of starting git to do it.
pub(super) fn read(repo: &Repo) -> Result<Snapshot> {
    match open_index(repo) {
        Some(index) => compare_with_head(repo, &index),
        None => ask_git(repo),
    }
}

/// `None` for an index that is sparse, absent or not understood.
fn open_index(repo: &Repo) -> Option<gix_index::File> {
    // The library is built without SHA-256, which is rare and would make every entry a fifth larger.
    if repo.store.is_sha256() {
        return None;
    }
    let file = match std::env::var_os("GIT_INDEX_FILE") {
        Some(named) => repo.root.join(named),
        None => repo.git_dir.join("index"),
    };
    // Git does not verify the checksum either.
    let skip_checksum = true;
    let index = gix_index::File::at(file, Kind::Sha1, skip_checksum, Default::default()).ok()?;
    (!index.is_sparse()).then_some(index)
}

fn compare_with_head(repo: &Repo, index: &gix_index::State) -> Result<Snapshot> {
    let is_conflicted = |entry: &&gix_index::Entry| entry.stage() != Stage::Unconflicted;
    if let Some(conflicted) = index.entries().iter().find(is_conflicted) {
        bail!(Problem::Conflict(RepoPath::from_git(conflicted.path(index))));
    }
    let mut snapshot = repo.head_snapshot()?;
    let root = Folder { prefix: Vec::new(), in_head: snapshot.tree, remembered: index.tree() };
    let mut pending = vec![root];
    while let Some(folder) = pending.pop() {
        let head_tree = tree::read(repo, folder.in_head)?;
        let mut committed = head_tree.items().peekable();
        let mut staged = folder.items_in(index)?.into_iter().peekable();
        while let Some(Pair { name, before, after }) = next_pair(&mut committed, &mut staged) {
            if before == after {
                continue;
            }
            let path = [&folder.prefix, name].concat();
            if before.or(after).is_some_and(Node::is_dir) {
                pending.push(Folder {
                    prefix: [&path[..], b"/"].concat(),
                    in_head: before.and_then(Node::as_dir),
                    remembered: folder.remembered_child(name),
                });
            } else {
                snapshot.set(RepoPath::from_git(&path), after.and_then(Node::as_file));
            }
        }
    }
    Ok(snapshot)
}

impl<'i> Folder<'i> {
    /// The files and folders that the index has directly in this one, in git's order.
    fn items_in(&self, index: &'i gix_index::State) -> Result<Vec<Item<'i>>> {
        let mut items = Vec::new();
        let mut rest = index.prefixed_entries(self.prefix.as_slice().into()).unwrap_or_default();
        while let Some(first) = rest.first() {
            let below = first.path(index).get(self.prefix.len()..).unwrap_or_default();
            let mut entries_covered = 1;
            if let Some(slash) = below.iter().position(|byte| *byte == b'/') {
                let name = &below[..slash];
                items.push(Item { name, node: Node::Dir(self.tree_of_child(name)) });
                let subfolder = [&self.prefix, name, b"/"].concat();
                entries_covered =
                    rest.partition_point(|entry| entry.path(index).starts_with(&subfolder));
            } else if !first.flags.contains(Flags::INTENT_TO_ADD) {
                items.push(Item { name: below, node: Node::File(content_of(first)?) });
            }
            // It must move on even in a damaged index, whose entries are out of order.
            rest = &rest[entries_covered.max(1)..];
        }
        Ok(items)
    }

    fn remembered_child(&self, name: &[u8]) -> Option<&'i RememberedTree> {
        let children = &self.remembered?.children;
        children.get(children.binary_search_by(|child| child.name.as_slice().cmp(name)).ok()?)
    }

    fn tree_of_child(&self, name: &[u8]) -> ObjectId {
        let up_to_date = self.remembered_child(name).filter(|child| child.num_entries.is_some());
        let id = up_to_date.and_then(|child| ObjectId::from_bytes(child.id.as_bytes()));
        id.unwrap_or(UNKNOWN_TREE)
    }
}

fn content_of(entry: &gix_index::Entry) -> Result<Entry> {
    let mode = match entry.mode {
        gix_index::entry::Mode::FILE_EXECUTABLE => Mode::Executable,
        gix_index::entry::Mode::SYMLINK => Mode::Symlink,
        gix_index::entry::Mode::COMMIT => Mode::Submodule,
        _ => Mode::File,
    };
    let id = ObjectId::from_bytes(entry.id.as_bytes());
    Ok(Entry::new(mode, id.ok_or_else(|| Problem::NotAnObjectId(entry.id.to_string()))?))
}

fn ask_git(repo: &Repo) -> Result<Snapshot> {
    let mut snapshot = repo.head_snapshot()?;
    // Before the first commit, this is the empty tree.
    let head_tree = match snapshot.tree {
        Some(tree) => tree,
        None => repo.snapshots().tree_id(&snapshot, None)?,
    };
    // Without -r, a change inside a sparse index's collapsed directory is reported as the directory.
    let output = repo
        .git(&["diff-index", "--cached", "--raw", "-r", "-z", "--no-renames"])
        .args(["--ita-invisible-in-index", "--ignore-submodules=none"])
        .args([&head_tree.to_string(), "--"])
        .run()?;
    let mut items = nul_separated(&output);
    while let Some(header) = items.next()
        && let Some(path) = items.next()
    {
        let path = RepoPath::from_git(path);
        let fields: Vec<&[u8]> = header.split(|byte| *byte == b' ').collect();
        match fields[..] {
            [.., b"U"] => bail!(Problem::Conflict(path)),
            [_old_mode, mode, _old_id, id, _status] => {
                snapshot.set(path, Entry::from_git(mode, id));
            }
            _ => bail!(not_understood(header)),
        }
    }
    Ok(snapshot)
}
