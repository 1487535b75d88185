//! The paused files and definitions, as the rules on their ties to live code need them.

use std::collections::BTreeMap;

use anyhow::Result;

use super::CheckedTarget;
use crate::guard::feature::Paused;
use crate::guard::unpinned::implied_pins;
use crate::model::{Id, Level, RepoPath, Target};
use crate::records::{Project, Sides};
use crate::repo::git::{Changes, Snapshot};

pub(super) struct PausedCode {
    /// The code of all the lists together.
    pub all: Paused,
    /// The code of each list, less what the change itself pauses: that was still live while the change was made.
    pub by_list: BTreeMap<Id, Paused>,
    /// The files on each side of the change, with the paused ones among them.
    pub before: Snapshot,
    pub after: Snapshot,
    /// Which of the case's targets protects each piece of code. A file without a pin is protected by its folder or glob.
    positions: BTreeMap<Target, usize>,
}

impl PausedCode {
    /// `None` if nothing is paused, or nothing has changed.
    pub fn gather(
        project: &Project,
        sides: &Sides,
        changes: &Changes,
        targets: &[CheckedTarget],
    ) -> Result<Option<Self>> {
        if changes.is_empty() {
            return Ok(None);
        }
        let mut positions = BTreeMap::new();
        for (position, checked) in targets.iter().enumerate() {
            if is_paused(checked) {
                let code = code_under(project, sides, checked)?;
                positions.extend(code.into_iter().map(|target| (target, position)));
            }
        }
        if positions.is_empty() {
            return Ok(None);
        }
        let mut by_list: BTreeMap<Id, Paused> = BTreeMap::new();
        for (target, position) in &positions {
            if let Some(checked) = targets.get(*position)
                && !checked.is_newly_pinned
            {
                by_list.entry(checked.list.id.clone()).or_default().add(target);
            }
        }
        let mut paused = Self {
            all: Paused::from_iter(positions.keys()),
            by_list,
            before: sides.before.snapshot.clone(),
            after: sides.after.snapshot.clone(),
            positions,
        };
        if sides.are_working_trees() {
            paused.add_uncommitted_pins(project, changes, targets)?;
        }
        Ok(Some(paused))
    }

    pub fn position_of(&self, target: &Target) -> Option<usize> {
        self.positions.get(target).copied()
    }

    /// An agent's hook may have read only the files that a call names, so uncommitted paused files are taken as pinned.
    fn add_uncommitted_pins(
        &mut self,
        project: &Project,
        changes: &Changes,
        targets: &[CheckedTarget],
    ) -> Result<()> {
        for checked in targets.iter().filter(|checked| is_paused(checked)) {
            let Some(file) = checked.target.file() else { continue };
            let Some(pin) = checked.protection.pin else { continue };
            if changes.contains_key(file) {
                continue;
            }
            // The sides may still differ, since `changes` leaves out what a merge brings in.
            for side in [&mut self.before, &mut self.after] {
                if project.repo.snapshots().entry(side, file)?.is_none() {
                    side.set(file.clone(), Some(pin));
                }
            }
        }
        Ok(())
    }
}

fn is_paused(checked: &CheckedTarget) -> bool {
    checked.protection.level == Level::Paused
}

/// A file or definition stands for itself. A folder or glob without pins has its files, less those that the owner has released.
fn code_under(project: &Project, sides: &Sides, checked: &CheckedTarget) -> Result<Vec<Target>> {
    if checked.target.file().is_some() {
        return Ok(vec![checked.target.clone()]);
    }
    let asset = checked.target.to_asset();
    if !checked.list.unpinned().any(|unpinned| *unpinned == asset) {
        return Ok(Vec::new());
    }
    let files = implied_pins(project, [&asset], &sides.before.snapshot)?;
    let released = checked.list.released();
    let is_still_paused = |file: &RepoPath| !released.covers_file(file);
    Ok(files.into_keys().filter(is_still_paused).map(Target::File).collect())
}
