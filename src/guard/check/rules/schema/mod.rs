//! The rule against dropping protected tables and columns.

mod losses;
mod protected;

use std::collections::BTreeMap;

use anyhow::Result;

use crate::code::{self, SchemaLoss};
use crate::guard::check::case::Case;
use crate::guard::check::causes::Subject;
use crate::guard::check::moves::Moves;
use crate::guard::check::{Cause, Fault};
use crate::guard::schema_names::name_of;
use crate::model::text::add_new;
use crate::model::{Asset, Delta, Id, Remedy, RepoPath, SchemaName};
use losses::{Loss, Losses};
use protected::{ProtectedItem, may_protect_schema, protected_items};

pub(super) fn dropped(case: &Case) -> Result<Vec<Fault>> {
    if !case.files.keys().any(may_hold_schema) || !case.targets.iter().any(may_protect_schema) {
        return Ok(Vec::new());
    }
    // A migration under a new name runs again, so only one that keeps its name has merely moved.
    let moves = Moves::find(case, may_hold_schema, |old, new| {
        old.name() == new.name() || code::is_schema_snapshot(old.as_str())
    })?;
    let mut faults = Vec::new();
    // Finding these parses every pinned migration, so it waits until something is lost.
    let mut protected = None;
    for (path, delta) in case.files.iter().filter(|(path, _)| may_hold_schema(path)) {
        if is_as_pinned(case, path, delta)
            || is_a_rollback(case, path)
            || moves.has_moved_away(path)
        {
            continue;
        }
        if let Some(notice) = case.notice_if_unparsed(Subject::Schema, path, delta.after)? {
            faults.push(notice);
            continue;
        }
        let losses = Losses::of(case, path, delta, &moves)?;
        if losses.is_empty() {
            continue;
        }
        if protected.is_none() {
            protected = Some(protected_items(case)?);
        }
        faults.extend(faults_for(case, losses, protected.as_deref().unwrap_or_default()));
    }
    Ok(faults)
}

fn may_hold_schema(path: &RepoPath) -> bool {
    code::may_hold_schema(path.as_str())
}

/// What a paused migration itself drops was there when it was pinned.
fn is_as_pinned(case: &Case, path: &RepoPath, delta: &Delta) -> bool {
    delta.after.is_some()
        && case.targets_in(path).any(|checked| checked.protection.pin == delta.after)
}

/// Whether the file is the "down" half of a migration whose "up" half exists.
fn is_a_rollback(case: &Case, path: &RepoPath) -> bool {
    let repo = case.repo();
    let exists = |other: RepoPath| {
        matches!(repo.snapshots().entry(&case.sides.after.snapshot, &other), Ok(Some(_)))
            || repo.worktree().has(&other)
    };
    code::forward_twins(path.as_str()).iter().filter_map(|other| other.parse().ok()).any(exists)
}

/// One statement, and one list that it goes against. It gives one finding, however many names a table may go by.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Statement<'a> {
    file: &'a RepoPath,
    line: usize,
    renames: bool,
    list: &'a Id,
}

/// A loss, and the protected item that it takes away.
struct Hit<'a> {
    loss: SchemaLoss,
    protected: &'a ProtectedItem<'a>,
}

fn faults_for(case: &Case, losses: Losses, protected: &[ProtectedItem]) -> Vec<Fault> {
    let mut statements: BTreeMap<Statement, Vec<Hit>> = BTreeMap::new();
    for Loss { file, loss } in losses.given(protected) {
        if let Some(protected) = protected.iter().find(|item| item.is_harmed_by(&loss.item)) {
            let list = &protected.checked.list.id;
            let statement = Statement { file, line: loss.line, renames: loss.renamed, list };
            statements.entry(statement).or_default().push(Hit { loss, protected });
        }
    }
    statements.iter().filter_map(|(statement, hits)| fault(case, statement, hits)).collect()
}

fn fault(case: &Case, statement: &Statement, hits: &[Hit]) -> Option<Fault> {
    let checked = hits.first()?.protected.checked;
    let mut lost = Vec::new();
    let mut assets = Vec::new();
    for hit in hits {
        add_new(&mut lost, [hit.what_is_lost()]);
        add_new(&mut assets, [hit.asset_to_release()]);
    }
    let Statement { file, line, renames, list } = *statement;
    let file_exists = case.files.get(file).is_some_and(|delta| delta.after.is_some());
    let cause = Cause::SchemaDropped(file.clone(), renames, lost, checked.why_kept());
    Some(Fault {
        line: file_exists.then_some(line),
        reason: checked.owners_reason(),
        consent: Some(Remedy::Release { list: list.clone(), assets }),
        ..Fault::against(list, file, cause)
    })
}

impl Hit<'_> {
    /// A lost table is named with the protected column that goes with it.
    fn what_is_lost(&self) -> Subject {
        let lost = &self.loss.item;
        let protected = &self.protected.item;
        let takes_a_column_along = lost.column.is_none() && protected.column.is_some();
        Subject::Lost(name_of(lost), takes_a_column_along.then(|| name_of(protected)))
    }

    /// `release` knows a thing by the list's spelling, which need not be the migration's.
    fn asset_to_release(&self) -> Asset {
        let protected = &self.protected.item;
        let lost_column = self.loss.item.column.as_ref();
        let column = lost_column.map(|lost| protected.column.as_ref().unwrap_or(lost));
        Asset::Schema(SchemaName { table: protected.table.clone(), column: column.cloned() })
    }
}
