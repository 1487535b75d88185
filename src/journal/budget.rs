//! Which files a copy takes first, and how many, so that a stray data set cannot stall a session.

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Journal;
use crate::contract::{Entry, RepoPath};

/// Beyond these, uncommitted files are not followed at all.
pub(super) const MOST_FILES: usize = 5_000;
/// Of the ignored files that one command would take.
pub const MOST_IGNORED_FILES: usize = 200;
const MOST_BYTES: u64 = 64 << 20;
const MOST_TIME: Duration = Duration::from_secs(2);

/// What a package manager or a compiler fills, and can fill again.
pub fn is_dependency_folder(name: &str) -> bool {
    matches!(
        name,
        ".git"
            | "node_modules"
            | "bower_components"
            | ".next"
            | ".nuxt"
            | "__pycache__"
            | ".venv"
            | "site-packages"
            | ".tox"
            | ".mypy_cache"
            | ".pytest_cache"
            | ".ruff_cache"
            | ".gradle"
            | ".terraform"
    )
}

/// Puts files with few neighbours first: generated files come in crowds, and work does not.
pub(super) fn least_crowded_first(paths: &mut [RepoPath]) {
    let mut crowds: HashMap<String, usize> = HashMap::new();
    for folder in paths.iter().flat_map(RepoPath::ancestors) {
        *crowds.entry(folder.to_owned()).or_default() += 1;
    }
    paths.sort_by_cached_key(|path| {
        let mut sizes: Vec<_> =
            path.ancestors().map(|folder| crowds.get(folder).copied()).collect();
        sizes.sort_by(|a, b| b.cmp(a));
        sizes
    });
}

pub(super) struct Budget {
    bytes: u64,
    began: Instant,
}

impl Budget {
    pub fn new() -> Self {
        Self { bytes: MOST_BYTES, began: Instant::now() }
    }

    /// Files that are copied already count too, so that call after call does not take in ever more.
    pub fn spend(&mut self, bytes: u64) -> bool {
        let left = self.bytes.checked_sub(bytes).filter(|_| self.began.elapsed() < MOST_TIME);
        self.bytes = left.unwrap_or(self.bytes);
        left.is_some()
    }
}

impl Journal<'_> {
    /// Copies as many of git's `files` as one copy has room for, the smallest first, and returns those.
    pub fn keep_within_budget(
        &self,
        files: BTreeMap<RepoPath, Entry>,
    ) -> Result<BTreeMap<RepoPath, Entry>> {
        let sized = files
            .into_iter()
            .filter_map(|(path, entry)| Some((self.repo.size(entry)?, path, entry)));
        let (mut sized, mut budget) = (sized.collect::<Vec<_>>(), Budget::new());
        sized.sort();
        let fitting =
            sized.into_iter().take(MOST_FILES).take_while(|(size, ..)| budget.spend(*size));
        let files: BTreeMap<_, _> = fitting.map(|(_, path, entry)| (path, entry)).collect();
        self.repo.keep_all(files.iter().map(|(path, entry)| (path, *entry)))?;
        Ok(files)
    }
}
