//! `handoff prune`.

use anyhow::Result;

use super::said::Said;
use super::{Console, Exit};
use crate::contract::RepoPath;
use crate::contract::text::megabytes;
use crate::journal::Journal;

/// Drop the journal's expired entries, or erase content from it
///
/// Entries also expire by themselves. What a live list or an open task pins is never erased.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  handoff prune\n  handoff prune --forget .env")]
pub struct Args {
    /// Erase every version of this file or folder (owner only)
    #[arg(long, value_name = "PATH")]
    forget: Vec<String>,
    /// Erase every entry and copy (owner only)
    #[arg(long, conflicts_with = "forget")]
    forget_all: bool,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let project = &console.project()?;
        let repo = &project.repo;
        let typed = self.forget.iter().map(|typed| Ok(repo.locate(typed)?.path().clone()));
        let mut paths = typed.collect::<Result<Vec<_>>>()?;
        paths.extend(self.forget_all.then(RepoPath::default));
        if paths.is_empty() {
            let records = project.disk_records()?;
            records.all_readable()?;
            Journal::lock(repo)?.expire(&records.config, &project.live()?)?;
        } else {
            let (erased, pinned) = project.forget(console.owner()?, &paths)?;
            console.tell(Said::Erased(erased));
            if !pinned.is_empty() {
                console.warn(Said::StillPinned(pinned));
            }
            paths.retain(|path| !path.is_root() && repo.is_on_disk(path));
            if !paths.is_empty() {
                console.tell(Said::MayBeCopiedAgain(paths));
            }
        }
        console.tell(Said::JournalSize(megabytes(repo.contents.size()?)));
        Ok(Exit::Passed)
    }
}
