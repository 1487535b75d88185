//! Snapshots of the whole working tree, which a task's steps start from and can be rewound to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Journal, Version, load};
use crate::contract::{Id, ObjectId, RepoPath};
use crate::git::{Repo, Snapshot};

pub(super) const SNAPSHOTS: &str = "snapshots";

#[derive(Serialize, Deserialize)]
pub(super) struct Stored {
    committed: Option<ObjectId>,
    pub files: BTreeMap<RepoPath, Version>,
}

fn folder_of(task: &Id) -> PathBuf {
    Path::new(SNAPSHOTS).join(task.as_str())
}

/// The snapshot whose id as a tree is `tree`, if it was made in this clone.
pub fn find(repo: &Repo, task: &Id, tree: ObjectId) -> Option<Snapshot> {
    let stored = load::<Stored>(repo, &folder_of(task).join(tree.to_string()));
    let Some(stored) = stored.filter(|it| it.committed.is_none_or(|tree| repo.has_object(tree)))
    else {
        return repo.has_object(tree).then(|| Snapshot::of_tree(tree));
    };
    let mut snapshot = stored.committed.map(Snapshot::of_tree).unwrap_or_default();
    stored.files.into_iter().for_each(|(path, version)| snapshot.set(path, version.0));
    Some(snapshot)
}

impl Journal<'_> {
    /// Returns the id that the snapshot would have as a tree. It must hold no stand-in.
    pub fn keep_snapshot(&self, task: &Id, snapshot: &Snapshot) -> Result<ObjectId> {
        let (repo, head) = (self.repo, self.repo.head_snapshot()?);
        let changes = repo.diff(&head, snapshot)?;
        repo.keep_all(changes.iter().filter_map(|(path, delta)| Some((path, delta.after?))))?;
        let files = changes.into_iter().map(|(path, delta)| (path, Version(delta.after))).collect();
        let tree = repo.tree_id(snapshot, None)?;
        self.save(
            &folder_of(task).join(tree.to_string()),
            &Stored { committed: head.tree, files },
        )?;
        Ok(tree)
    }

    pub fn drop_snapshots(&self, task: &Id) -> Result<()> {
        self.folder.remove_all(&folder_of(task))
    }
}
