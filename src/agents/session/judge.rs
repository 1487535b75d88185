//! Asks the engine what a session has done, in the repository itself so that scripts are caught too.

use std::rc::Rc;

use anyhow::Result;

use super::{Session, stamp};
use crate::check::{Finding, Occasion, Options, TaskChoice, judge};
use crate::contract::{List, Task};
use crate::project::{Fate, Handover, Project, Records, Sides, State, copies};

impl Session {
    pub fn errors(&mut self, project: &Project, is_stop: bool) -> Result<Vec<Finding>> {
        let repo = &project.repo;
        let before = self.baseline(project)?;
        // Only a scope needs every change, and so `git status`. Lists name their files.
        let has_task = |records: &Rc<Records>| !records.in_force(project.branch()).is_empty();
        let has_scope = self.saw_start
            && [before.records.clone(), project.head()?.records, project.disk_records()?]
                .iter()
                .any(has_task);
        let mut now = self.present(project, &before, is_stop || has_scope)?;
        if !self.found().missing(repo, &now.snapshot)?.is_empty() {
            now = self.present(project, &before, true)?;
            // Work that was renamed or committed stays let go of, however it is edited later.
            let fates = self.found().fates(project, &now.snapshot)?;
            self.work.retain(|path, _| fates.get(path) != Some(&Fate::Elsewhere));
            // If the copy cannot be renewed, the earlier one is still the best to name.
            let _ = self.keep_copy(repo);
        }
        // The agent's own commands may have run where the git directory is read-only.
        let _ = copies::catch_up::<List>(project, &now.records)
            .and_then(|()| copies::catch_up::<Task>(project, &now.records));

        let sides = Sides {
            incoming: project.incoming()?,
            ..project.sides_since(repo.snapshot_at(self.base)?, before, now)
        };
        let occasion = Occasion::Stop { found: self.found(), copy: self.copy.clone() };
        let options = if has_scope {
            Options::here(project, occasion)
        } else {
            Options::new(occasion, TaskChoice::NoScope)
        };
        Ok(judge(project, &sides, &options)?.errors().cloned().collect())
    }

    fn found(&self) -> Handover {
        Handover { base: self.base, files: self.work.clone(), tips: Some(self.tips.clone()) }
    }

    /// The working tree: all of it, or only the files that the records and the session name.
    fn present(&self, project: &Project, before: &State, whole: bool) -> Result<State> {
        let mut now = if whole { project.working()?.after } else { project.named_since(before)? };
        let mut touched: Vec<_> =
            self.work.keys().filter(|path| !self.files.contains_key(*path)).collect();
        for (path, noted) in &self.files {
            if stamp(&project.repo, path)? == noted.stamp {
                now.snapshot.set(path.clone(), noted.held.0);
            } else {
                touched.push(path);
            }
        }
        project.repo.look(
            &mut now.snapshot,
            touched.into_iter().map(|path| (path, self.work.get(path).copied())),
        )?;
        Ok(now)
    }

    /// The state to judge against. The agent answers for its own commits, but not for a pull or another branch.
    fn baseline(&mut self, project: &Project) -> Result<State> {
        let repo = &project.repo;
        if let Some(earlier) = self.head.filter(|_| self.head != repo.head)
            && !(self.base.is_none_or(|base| repo.has_object(base))
                && repo.only_committed_since(earlier)?)
        {
            let then = repo.snapshot_at(self.base).unwrap_or_default();
            let moved = repo.diff(&then, &repo.head_snapshot()?)?;
            self.files.retain(|path, noted| {
                !moved.contains_key(path)
                    && stamp(repo, path).ok().flatten().is_some() == noted.stamp.is_some()
            });
            // A reset, merge or rebase that left straight from the last known commit has committed nothing.
            let was_direct = repo.commit("ORIG_HEAD")? == self.head;
            let committed = repo.diff(&then, &repo.snapshot(earlier).unwrap_or_default())?;
            self.work.retain(|path, _| {
                !committed.contains_key(path) && (was_direct || !moved.contains_key(path))
            });
            self.base = repo.head;
        }
        self.head = repo.head;
        let mut snapshot = repo.snapshot_at(self.base)?;
        self.files.iter().for_each(|(path, noted)| snapshot.set(path.clone(), noted.held.0));
        project.state(None, snapshot)
    }
}
