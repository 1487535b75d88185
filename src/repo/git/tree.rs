//! Reads git's tree objects, and looks paths up in them.

use std::cell::{Cell, RefCell};
use std::cmp::Ordering;
use std::ops::Range;
use std::rc::Rc;

use anyhow::Result;
use foldhash::HashMap;

use super::Repo;
use crate::model::{Entry, Mode, ObjectId, Problem, RepoPath};

/// Enough for the directories that neighbouring commits share. Memory stays flat over long ranges.
const CACHE_BYTES: usize = 4 << 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Node {
    File(Entry),
    Dir(ObjectId),
}

impl Node {
    pub fn is_dir(self) -> bool {
        matches!(self, Self::Dir(_))
    }

    pub fn as_file(self) -> Option<Entry> {
        match self {
            Self::File(entry) => Some(entry),
            Self::Dir(_) => None,
        }
    }

    pub fn as_dir(self) -> Option<ObjectId> {
        match self {
            Self::File(_) => None,
            Self::Dir(id) => Some(id),
        }
    }
}

/// A name in a tree, and what it stands for.
#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    pub name: &'a [u8],
    pub node: Node,
}

impl<'a> Item<'a> {
    pub fn key(self) -> Key<'a> {
        Key { name: self.name, is_dir: self.node.is_dir() }
    }
}

/// What the items of a tree are sorted by.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Key<'a> {
    name: &'a [u8],
    is_dir: bool,
}

impl Key<'_> {
    /// Git sorts a directory as if its name ended in a slash.
    pub fn git_order(self, other: Key) -> Ordering {
        if self == other {
            return Ordering::Equal;
        }
        let own_bytes = self.name.iter().chain(self.is_dir.then_some(&b'/'));
        let other_bytes = other.name.iter().chain(other.is_dir.then_some(&b'/'));
        own_bytes.cmp(other_bytes)
    }
}

#[derive(Default)]
pub(super) struct Tree {
    raw: Vec<u8>,
    items: Vec<ParsedItem>,
}

struct ParsedItem {
    /// Where the name is in the tree's bytes.
    name: Range<usize>,
    node: Node,
}

impl Tree {
    /// Each item is an octal mode, a space, a name, a NUL and the bytes of an id.
    fn parse(raw: Vec<u8>, id_length: usize) -> Option<Self> {
        let mut items = Vec::with_capacity(raw.len() / (id_length + 12));
        let mut start = 0;
        while start < raw.len() {
            let rest = raw.get(start..)?;
            let space = rest.iter().position(|byte| *byte == b' ')?;
            let nul = rest.iter().position(|byte| *byte == 0)?;
            let end = nul + 1 + id_length;
            let id = ObjectId::from_bytes(rest.get(nul + 1..end)?)?;
            let node = match Mode::from_octal(rest.get(..space)?) {
                Some(mode) => Node::File(Entry::new(mode, id)),
                None => Node::Dir(id),
            };
            items.push(ParsedItem { name: start + space + 1..start + nul, node });
            start += end;
        }
        Some(Self { raw, items })
    }

    /// In git's order.
    pub fn items(&self) -> impl DoubleEndedIterator<Item = Item<'_>> {
        self.items.iter().map(|parsed| self.item(parsed))
    }

    fn item(&self, parsed: &ParsedItem) -> Item<'_> {
        Item { name: self.raw.get(parsed.name.clone()).unwrap_or_default(), node: parsed.node }
    }

    fn get(&self, key: Key) -> Option<Node> {
        let found = self.items.binary_search_by(|parsed| self.item(parsed).key().git_order(key));
        Some(self.items.get(found.ok()?)?.node)
    }
}

#[derive(Default)]
pub(super) struct TreeCache {
    trees: RefCell<HashMap<ObjectId, Rc<Tree>>>,
    bytes: Cell<usize>,
}

impl TreeCache {
    fn get(&self, id: ObjectId) -> Option<Rc<Tree>> {
        self.trees.borrow().get(&id).cloned()
    }

    /// A full cache is emptied first.
    fn insert(&self, id: ObjectId, tree: Rc<Tree>) {
        let mut trees = self.trees.borrow_mut();
        if self.bytes.get() > CACHE_BYTES {
            trees.clear();
            self.bytes.set(0);
        }
        self.bytes.set(self.bytes.get() + tree.raw.len());
        trees.insert(id, tree);
    }
}

/// With no id, the tree is empty.
pub(super) fn read(repo: &Repo, id: Option<ObjectId>) -> Result<Rc<Tree>> {
    let Some(id) = id else { return Ok(Rc::default()) };
    if let Some(tree) = repo.tree_cache.get(id) {
        return Ok(tree);
    }
    let raw = repo.objects().read_or_fetch("tree", id)?.ok_or(Problem::ObjectNotHere(id))?;
    let tree = Rc::new(Tree::parse(raw, id.as_bytes().len()).ok_or(Problem::Corrupt(id))?);
    repo.tree_cache.insert(id, tree.clone());
    Ok(tree)
}

/// Every file in the tree, at any depth and in git's order. `dir` is where the tree lies in the repository.
pub(super) fn all_files(
    repo: &Repo,
    root: Option<ObjectId>,
    dir: &RepoPath,
) -> Result<Vec<(RepoPath, Entry)>> {
    let mut files = Vec::new();
    let mut pending = Vec::from_iter(root.map(|id| (dir.clone(), Node::Dir(id))));
    while let Some((path, node)) = pending.pop() {
        match node {
            Node::File(entry) => files.push((path, entry)),
            Node::Dir(id) => {
                let tree = read(repo, Some(id))?;
                let children = tree.items().map(|item| (child_path(&path, item.name), item.node));
                pending.extend(children.rev());
            }
        }
    }
    Ok(files)
}

pub(super) fn find_file(
    repo: &Repo,
    root: Option<ObjectId>,
    path: &RepoPath,
) -> Result<Option<Entry>> {
    let path = path.to_git();
    let mut segments = segments(&path);
    let Some(name) = segments.next_back() else { return Ok(None) };
    let Some(parent) = descend(repo, root, segments)? else { return Ok(None) };
    let node = read(repo, Some(parent))?.get(Key { name, is_dir: false });
    Ok(node.and_then(Node::as_file))
}

pub(super) fn find_dir(
    repo: &Repo,
    root: Option<ObjectId>,
    path: &RepoPath,
) -> Result<Option<ObjectId>> {
    descend(repo, root, segments(&path.to_git()))
}

fn descend<'a>(
    repo: &Repo,
    root: Option<ObjectId>,
    names: impl Iterator<Item = &'a [u8]>,
) -> Result<Option<ObjectId>> {
    let mut dir = root;
    for name in names {
        if dir.is_none() {
            break;
        }
        dir = read(repo, dir)?.get(Key { name, is_dir: true }).and_then(Node::as_dir);
    }
    Ok(dir)
}

fn segments(path: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    path.split(|byte| *byte == b'/').filter(|segment| !segment.is_empty())
}

/// The path of an item in the tree at `dir`.
pub(super) fn child_path(dir: &RepoPath, name: &[u8]) -> RepoPath {
    dir.join(RepoPath::from_git(name).as_str())
}
