//! The only module that runs git or names a git library. It returns owned data, and no type of theirs.
//!
//! `git` alone opens every kind of repository, so it has the last word. What every hook needs is first tried
//! in process: git2 finds the repository and reads objects, and gix-index reads what is staged.
//!
//! Start from [`Repo`]. It hands out a small view for each job, as in `repo.index().stage(..)`,
//! and each view has a file of its own.

mod branches;
mod config;
mod copies;
mod discovery;
mod file_cache;
mod history;
mod index;
mod merge;
mod object_store;
mod objects;
mod patches;
mod process;
mod quoting;
mod reader;
mod reflog;
mod refs;
mod repo;
mod search;
mod snapshot;
mod snapshots;
mod staged;
mod status;
mod submodules;
mod temporary_index;
mod tree;
mod tree_builder;
mod tree_diff;
mod working_tree;
mod worktrees;

pub use branches::Branches;
pub use discovery::{common_git_dir, is_opted_out, is_submodule, project_root};
pub use file_cache::{CachedFile, FileCache};
pub use history::HistoryQuery;
pub use merge::merged;
pub use objects::{Content, MAX_CONTENT_BYTES};
pub use patches::{Side, has_crlf, line_counts};
pub use process::{page, require_version};
pub use reader::Reader;
pub use reflog::{Move, MoveKind, Stash};
pub use repo::Repo;
pub use snapshot::{Changes, Snapshot};
pub use status::{Status, StatusQuery, Unlisted};
pub use worktrees::OtherWorktree;
