//! Compares two trees, without opening the directories that they share.

use std::cmp::Ordering;
use std::iter::Peekable;

use anyhow::Result;

use super::tree::{self, Item, Node, child_path};
use super::{Changes, Repo};
use crate::model::{Delta, ObjectId, RepoPath};

struct ChangedDir {
    path: RepoPath,
    before: Option<ObjectId>,
    after: Option<ObjectId>,
}

/// What two trees have under one name. Both sides are files, or both are directories.
pub(super) struct Pair<'a> {
    pub name: &'a [u8],
    pub before: Option<Node>,
    pub after: Option<Node>,
}

pub(super) fn diff_trees(
    repo: &Repo,
    before: Option<ObjectId>,
    after: Option<ObjectId>,
) -> Result<Changes> {
    let mut changes = Changes::new();
    if before == after {
        return Ok(changes);
    }
    let mut pending = vec![ChangedDir { path: RepoPath::default(), before, after }];
    while let Some(dir) = pending.pop() {
        let tree_before = tree::read(repo, dir.before)?;
        let tree_after = tree::read(repo, dir.after)?;
        let mut items_before = tree_before.items().peekable();
        let mut items_after = tree_after.items().peekable();
        while let Some(Pair { name, before, after }) =
            next_pair(&mut items_before, &mut items_after)
        {
            if before == after {
                continue;
            }
            let path = child_path(&dir.path, name);
            if before.or(after).is_some_and(Node::is_dir) {
                let before = before.and_then(Node::as_dir);
                let after = after.and_then(Node::as_dir);
                pending.push(ChangedDir { path, before, after });
            } else {
                let before = before.and_then(Node::as_file);
                let after = after.and_then(Node::as_file);
                changes.insert(path, Delta { before, after });
            }
        }
    }
    Ok(changes)
}

/// Takes the first name of two sorted lists, from both if both have it.
pub(super) fn next_pair<'a>(
    items_before: &mut Peekable<impl Iterator<Item = Item<'a>>>,
    items_after: &mut Peekable<impl Iterator<Item = Item<'a>>>,
) -> Option<Pair<'a>> {
    let order = match (items_before.peek(), items_after.peek()) {
        (Some(before), Some(after)) => before.key().git_order(after.key()),
        (Some(_), None) => Ordering::Less,
        (None, _) => Ordering::Greater,
    };
    let before = if order.is_le() { items_before.next() } else { None };
    let after = if order.is_ge() { items_after.next() } else { None };
    Some(Pair {
        name: before.or(after)?.name,
        before: before.map(|item| item.node),
        after: after.map(|item| item.node),
    })
}
