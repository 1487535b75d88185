//! Reopens a step, and optionally takes the working tree back to before it.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use super::Flow;
use crate::check::{Guard, Judgement, assess, judge_protection};
use crate::code;
use crate::contract::{
    Asset, Delta, Id, Mode, PlannedStep, Problem, RepoPath, STATE_DIR, StepProgress, StepState,
};
use crate::preserve::{Overwrite, SavedAs};
use crate::project::{Sides, State, Writer};
use crate::store::Cursor;

#[derive(Default)]
pub struct Rewound {
    pub reopened: Vec<Id>,
    pub put_back: Vec<RepoPath>,
    /// Files left as they are, because a list protects them.
    pub spared: Vec<RepoPath>,
    pub saved: Vec<SavedAs>,
}

impl Flow<'_> {
    pub fn rewind(&self, name: &Id, files: bool) -> Result<Rewound> {
        let _only_run = self.run_lock()?;
        let writer = Writer::begin(self.project)?;
        let plan = self.runs.plan()?;
        let planned = plan.get(name)?;
        let checkpoint = planned.progress.checkpoint.as_ref();
        let mut rewound = Rewound::default();
        // A step that is being done by hand began where the last checkpoint left the tree.
        let is_open = matches!(planned.state, StepState::Ready | StepState::Failed);
        let began = checkpoint
            .and_then(|checkpoint| checkpoint.before)
            .or(planned.progress.began)
            .or(self.runs.cursor()?.tree.filter(|_| is_open));
        let before = files.then(|| self.recorded_state(began)).transpose()?;
        ensure!(!matches!(before, Some(None)), Problem::NoSnapshotBefore(name.clone()));
        let mut undone = BTreeSet::new();
        if let Some(before) = before.flatten() {
            self.take_files_back(&writer, &before, &mut rewound)?;
            for other in plan.steps() {
                if self.is_undone(other, planned, &before, &rewound.put_back)? {
                    undone.insert(&other.name);
                }
            }
        }
        let is_undone = |other: &PlannedStep| undone.contains(&other.name);
        let reopened = plan.downstream(|other| other.name == *name || is_undone(other));
        for other in &reopened {
            // A dependent step keeps its checkpoint, which no longer counts and so shows as stale.
            let checkpoint = other
                .progress
                .checkpoint
                .clone()
                .filter(|_| other.name != *name && !is_undone(other));
            if other.progress != StepProgress::default() {
                self.runs.save_progress(
                    &other.name,
                    &StepProgress { checkpoint, ..StepProgress::default() },
                )?;
            }
        }
        let highest = plan.latest_checkpoint().max(self.runs.cursor()?.checkpoints);
        self.runs.save_cursor(&Cursor {
            checkpoints: highest,
            tree: self.snapshot(&writer, &self.project.working()?.after),
        })?;
        rewound.reopened = reopened.iter().map(|other| other.name.clone()).collect();
        self.close(writer);
        Ok(rewound)
    }

    /// Going back to `target` also takes away the files of steps that merely ran in the meantime.
    fn is_undone(
        &self,
        other: &PlannedStep,
        rewound: &PlannedStep,
        target: &State,
        put_back: &[RepoPath],
    ) -> Result<bool> {
        let repo = &self.project.repo;
        let Some(theirs) = other.finished() else { return Ok(false) };
        let (Some(before), Some(after)) =
            (self.recorded_state(theirs.before)?, self.recorded_state(theirs.after)?)
        else {
            return Ok(false);
        };
        let own = rewound.progress.checkpoint.as_ref();
        let is_later = own.is_some_and(|own| theirs.number > own.number);
        for (path, delta) in repo.diff(&before.snapshot, &after.snapshot)? {
            if put_back.contains(&path)
                && (is_later || repo.entry(&target.snapshot, &path)? == delta.before)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn take_files_back(
        &self,
        writer: &Writer,
        before: &State,
        rewound: &mut Rewound,
    ) -> Result<()> {
        let (project, repo) = (self.project, &self.project.repo);
        let (sides, Judgement { guards, .. }) = judge_protection(project)?;
        let (mut overwrite, mut removed) = (Overwrite::default(), Vec::new());
        for (path, delta) in repo.diff(&project.exact(&sides.after)?.snapshot, &before.snapshot)? {
            if path.is_under(STATE_DIR)
                || [delta.before, delta.after]
                    .iter()
                    .flatten()
                    .any(|entry| entry.mode == Mode::Submodule)
            {
                continue;
            }
            let would_damage = self.would_damage_file(&sides, &guards, &path, delta)?
                || self.would_lose_schema(&sides.after, &path, delta)?;
            match delta.after {
                _ if would_damage => rewound.spared.push(path),
                Some(entry) => drop(overwrite.checked_out.insert(path, entry)),
                None => removed.push(path),
            }
        }
        rewound.saved = overwrite.apply(writer, &sides, &removed)?;
        for path in &removed {
            if repo.stat(path)?.is_some_and(|stat| !stat.is_dir) {
                repo.disk.remove_and_prune(&path.to_path())?;
            }
        }
        rewound.put_back = overwrite.checked_out.into_keys().chain(removed).collect();
        Ok(())
    }

    fn would_damage_file(
        &self,
        sides: &Sides,
        guards: &[Guard],
        path: &RepoPath,
        delta: Delta,
    ) -> Result<bool> {
        let repo = &self.project.repo;
        for guard in guards.iter().filter(|guard| guard.target.file() == Some(path)) {
            if let Some(pin) = guard.pin
                && assess(repo, &guard.target, guard.level, pin, delta.after)?.is_some()
            {
                return Ok(true);
            }
        }
        // An asset without a pin has a guard only once it changes.
        let mut unpinned = sides.after.records.live_lists().flat_map(|list| list.unpinned());
        Ok(unpinned.any(|asset| asset.touches(path))
            && delta.after != repo.entry(&sides.before.snapshot, path)?)
    }

    /// Whether the file would no longer create a protected table or column.
    fn would_lose_schema(&self, now: &State, path: &RepoPath, delta: Delta) -> Result<bool> {
        if !code::may_hold_schema(path.as_str()) {
            return Ok(false);
        }
        let created = |entry| {
            let bytes = self.project.repo.file_bytes(entry)?.unwrap_or_default();
            anyhow::Ok(code::schema_created(path.as_str(), &bytes))
        };
        let (mut lost, kept) = (created(delta.before)?, created(delta.after)?);
        lost.retain(|item| !kept.contains(item));
        Ok(now.records.live_lists().flat_map(|list| &list.assets).any(|asset| {
            let Asset::Schema(name) = asset else { return false };
            lost.iter().any(|item| {
                item.table == name.table && (name.column.is_none() || item.column == name.column)
            })
        }))
    }
}
