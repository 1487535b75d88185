//! The exact content of the working tree, which evidence and checkpoints are tied to.

use anyhow::Result;

use super::{Project, State};
use crate::contract::{Id, Mode, ObjectId, RUNS_DIR, STATE_DIR, Verdicts};
use crate::store::RunStore;

impl Project {
    /// `state` with every file's true id in place of a stand-in; with `store` the content is written too.
    /// Results of runs are left as HEAD has them.
    pub fn exact(&self, state: &State, store: bool) -> Result<State> {
        let head = self.repo.head_snapshot()?;
        let mut snapshot = state.snapshot.clone();
        snapshot.forget_under(RUNS_DIR);
        let unstored = snapshot.overlay().filter(|(_, entry)| {
            entry.is_some_and(|entry| {
                entry.mode != Mode::Submodule && !self.repo.has_object(entry.blob)
            })
        });
        let unstored: Vec<_> = unstored.map(|(path, _)| path.clone()).collect();
        self.repo.identify(&mut snapshot, &unstored.iter().collect::<Vec<_>>(), &head, store)?;
        Ok(State { snapshot, ..state.clone() })
    }

    /// One id for all that `state` holds outside `.handoff/`, whether or not it is committed.
    pub fn content_id(&self, state: &State) -> Result<ObjectId> {
        let (mut snapshot, unwatched) =
            (self.exact(state, false)?.snapshot, self.repo.unwatched()?);
        self.repo.look(&mut snapshot, unwatched.iter().map(|path| (path, None)))?;
        self.repo.tree_id(&snapshot, Some(STATE_DIR))
    }

    /// What `verify` and `review` have recorded for a task. No rule ever reads this.
    pub fn verdicts(&self, task: &Id, now: &State) -> Result<Verdicts> {
        let runs = RunStore::new(&self.repo.root, task);
        let (log, review) = (runs.evidence()?, runs.review()?);
        let content = (!log.results.is_empty() || review.is_some())
            .then(|| self.content_id(now))
            .transpose()?;
        Ok(Verdicts { log, review, content })
    }
}
