//! Snapshots of the working tree that steps start from and can be rewound to.

use anyhow::Result;

use super::Flow;
use crate::contract::{Message, ObjectId, Problem};
use crate::git::Snapshot;
use crate::project::{State, Writer};

impl Flow<'_> {
    fn snapshot_refs(&self) -> String {
        format!("refs/handoff/runs/{}", self.task.id)
    }

    /// Stores `now`, or says that it could not.
    pub(super) fn snapshot(&self, writer: &Writer, now: &State) -> Option<ObjectId> {
        let repo = &self.project.repo;
        let store = || {
            let tree = repo.write_tree(&self.project.exact(now, true)?.snapshot, None)?;
            repo.update_refs(&[(format!("{}/{tree}", self.snapshot_refs()), Some(tree))])?;
            Ok(tree)
        };
        writer.or_warn(Problem::NoSnapshotMade, store())
    }

    pub(super) fn drop_snapshots(&self) -> Result<()> {
        let repo = &self.project.repo;
        repo.update_refs(
            &repo
                .refs(&[self.snapshot_refs()])?
                .into_iter()
                .map(|(name, _)| (name, None))
                .collect::<Vec<_>>(),
        )
    }

    /// `None` if the snapshot was made in another clone.
    pub(super) fn recorded_state(&self, tree: Option<ObjectId>) -> Result<Option<State>> {
        tree.filter(|tree| self.project.repo.has_object(*tree))
            .map(|tree| self.project.state(None, Snapshot::of_tree(tree)))
            .transpose()
    }

    /// Says what the writer could not do on the side, and releases its lock.
    pub(super) fn close(&self, writer: Writer) {
        writer
            .warnings()
            .iter()
            .for_each(|warning| self.observer.warn(&warning.words(self.language)));
    }
}
