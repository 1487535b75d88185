//! How teams work: branches, worktrees, refactors across paused code, and months of tasks.

mod allow;
mod month;
mod old_git;
mod prune;
mod take;
mod worktrees;

use crate::harness::Repo;

impl Repo {
    /// As a forge's "squash and merge" does, through the hooks.
    #[track_caller]
    fn squash(&self, branch: &str) {
        self.sh(&format!("git switch -q main && git merge -q --squash {branch} && git commit -qm {branch} && git branch -qD {branch}"));
    }
}
