//! An open repository: where it is, what HEAD is, and the views that do everything else.

use std::cell::{OnceCell, RefCell};
use std::path::{Component, Path, PathBuf};

use anyhow::Result;

use super::config::Config;
use super::copies::Copies;
use super::discovery::discover;
use super::history::History;
use super::index::Index;
use super::object_store::{self, ObjectStore};
use super::objects::Objects;
use super::patches::Patches;
use super::process::Git;
use super::reflog::Reflog;
use super::refs::Refs;
use super::search::{ReadAhead, Search};
use super::snapshots::Snapshots;
use super::submodules::{OpenSubmodules, Submodules};
use super::tree::TreeCache;
use super::working_tree::WorkingTree;
use super::{Branches, FileCache, OtherWorktree, Snapshot, worktrees};
use crate::model::{Hint, ObjectId, Pattern, Problem, RepoPath, native_path};
use crate::repo::database::Database;
use crate::repo::disk::{Folder, Spellings};

pub struct Repo {
    pub root: PathBuf,
    /// The working tree's files.
    pub disk: Folder,
    /// The directory that the command runs in.
    pub cwd: RepoPath,
    /// This worktree's own git directory.
    pub git_dir: PathBuf,
    /// The git directory that all worktrees share.
    pub common_dir: PathBuf,
    /// Absent before a branch's first commit.
    pub head: Option<ObjectId>,
    /// Absent when HEAD is detached.
    pub branch: Option<String>,
    /// The journal's database. The content that it keeps is read as if git had it.
    pub database: Database,
    /// Absent unless an agent's hook has loaded the cache that its last run saved.
    pub file_cache: RefCell<Option<FileCache>>,
    pub(super) store: ObjectStore,
    pub(super) tree_cache: TreeCache,
    pub(super) open_submodules: RefCell<OpenSubmodules>,
    pub(super) read_ahead: RefCell<Option<ReadAhead>>,
    pub(super) branches: OnceCell<Branches>,
    head_snapshot: OnceCell<Snapshot>,
}

impl Repo {
    pub fn open(dir: &Path) -> Result<Self> {
        object_store::start_libgit2();
        let found = discover(dir)?;
        let database = Database::of_clone(&found.common_dir, found.is_sha256);
        Ok(Self {
            disk: Folder::working_tree(&found.root)?,
            root: found.root,
            cwd: found.cwd,
            git_dir: found.git_dir,
            common_dir: found.common_dir,
            head: found.head,
            branch: found.branch,
            database,
            file_cache: RefCell::default(),
            store: ObjectStore::open(&found.objects_dir, found.is_sha256)?,
            tree_cache: TreeCache::default(),
            open_submodules: RefCell::default(),
            read_ahead: RefCell::default(),
            branches: OnceCell::new(),
            head_snapshot: OnceCell::new(),
        })
    }

    pub(super) fn git(&self, args: &[&str]) -> Git {
        // A hook can be handed a relative GIT_DIR, which would be wrong from the root.
        Git::at(&self.root)
            .env("GIT_DIR", &self.git_dir)
            .env("GIT_WORK_TREE", &self.root)
            .args(args)
    }

    pub fn config(&self) -> Config<'_> {
        Config { repo: self }
    }

    pub fn copies(&self) -> Copies<'_> {
        Copies { repo: self }
    }

    pub fn history(&self) -> History<'_> {
        History { repo: self }
    }

    pub fn index(&self) -> Index<'_> {
        Index { repo: self }
    }

    pub fn objects(&self) -> Objects<'_> {
        Objects { repo: self }
    }

    pub fn patches(&self) -> Patches<'_> {
        Patches { repo: self }
    }

    pub fn reflog(&self) -> Reflog<'_> {
        Reflog { repo: self }
    }

    pub fn refs(&self) -> Refs<'_> {
        Refs { repo: self }
    }

    pub fn search(&self) -> Search<'_> {
        Search { repo: self }
    }

    pub fn snapshots(&self) -> Snapshots<'_> {
        Snapshots { repo: self }
    }

    pub fn submodules(&self) -> Submodules<'_> {
        Submodules { repo: self }
    }

    pub fn worktree(&self) -> WorkingTree<'_> {
        WorkingTree { repo: self }
    }

    /// Whether an earlier HEAD can still be read. A fresh clone at the same path, or `git gc`, may lack it.
    pub fn still_has(&self, earlier_head: Option<ObjectId>) -> bool {
        earlier_head == self.head || earlier_head.is_none_or(|commit| self.objects().has(commit))
    }

    pub fn head_commit(&self) -> Result<ObjectId, Problem> {
        self.head.ok_or(Problem::NoCommits)
    }

    /// The files of HEAD. There are none before the first commit.
    pub fn head_snapshot(&self) -> Result<Snapshot> {
        if let Some(known) = self.head_snapshot.get() {
            return Ok(known.clone());
        }
        let snapshot = match self.head {
            Some(head) => self.snapshots().of_commit(head)?,
            None => Snapshot::default(),
        };
        Ok(self.head_snapshot.get_or_init(|| snapshot).clone())
    }

    /// Tells this working tree from the clone's others. Empty for the main one.
    pub fn worktree_name(&self) -> String {
        if self.git_dir == self.common_dir {
            return String::new();
        }
        self.git_dir.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The main one comes first. One whose folder was deleted is left out.
    pub fn other_worktrees(&self) -> Vec<OtherWorktree> {
        worktrees::others(self)
    }

    /// This worktree's own git directory, for files that no other worktree shares.
    pub fn git_folder(&self) -> Result<Folder> {
        Folder::open(&self.git_dir)
    }

    pub fn absolute(&self, path: &RepoPath) -> PathBuf {
        self.root.join(path.to_path())
    }

    /// Where an absolute path lies in the working tree, if it does.
    pub fn relative(&self, path: &Path) -> Option<RepoPath> {
        let inside = match path.strip_prefix(&self.root) {
            Ok(inside) => inside,
            Err(_) => strip_linked_root(path, &self.root)?,
        };
        let segments: Vec<String> = inside.components().map(segment_text).collect();
        RepoPath::default().resolve(&segments.join("/")).ok()
    }

    /// Reads a path or glob as a person types it: from the current directory, or absolute.
    pub fn locate(&self, typed: &str) -> Result<Pattern, Problem> {
        if typed.trim().is_empty() {
            return Err(Problem::EmptyPath);
        }
        let path = match self.cwd.resolve(typed) {
            Ok(path) => path,
            Err(outside) => {
                self.relative(&native_path(typed)).ok_or(outside.hinted(Hint::NameAPathInside))?
            }
        };
        Pattern::typed(typed, path)
    }

    /// Like [`Self::locate`], in the letter case that the disk has.
    /// Do not use it for a path on a record, whose file may have been renamed since.
    pub fn locate_on_disk(&self, typed: &str) -> Result<Pattern, Problem> {
        let spellings = Spellings::default();
        let mut path = RepoPath::default();
        for name in self.locate(typed)?.path().segments() {
            let real_name = spellings.of(&self.absolute(&path), name.as_ref());
            path = path.join(real_name.as_ref().and_then(|real| real.to_str()).unwrap_or(name));
        }
        Pattern::typed(typed, path)
    }
}

/// The part of `path` below `root`, where it reaches the root through a link, such as /tmp on macOS.
fn strip_linked_root<'p>(path: &'p Path, root: &Path) -> Option<&'p Path> {
    let real_root = root.canonicalize().ok()?;
    let is_root = |dir: &&Path| dir.canonicalize().is_ok_and(|real| real == real_root);
    let outermost = path.ancestors().filter(is_root).last()?;
    path.strip_prefix(outermost).ok()
}

fn segment_text(component: Component) -> String {
    match component {
        Component::Normal(name) => RepoPath::from_git(name.as_encoded_bytes()).as_str().to_owned(),
        other => other.as_os_str().to_string_lossy().into_owned(),
    }
}
