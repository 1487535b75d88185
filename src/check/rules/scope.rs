//! Rules on what a task may write.

use std::collections::HashSet;
use std::rc::Rc;

use anyhow::Result;

use crate::check::case::Case;
use crate::check::scope::Change;
use crate::contract::setup::is_installed_file;
use crate::contract::text::listing;
use crate::contract::{
    Action, Asset, AssetSet, Delta, Fault, Inherited, Level, List, ListState, Remedy, RepoPath,
    STATE_DIR, Severity, Target, Task, TaskState, Widening,
};
use crate::project::Stored;

pub(super) fn out_of_scope(case: &Case, change: &Change) -> Result<Vec<Fault>> {
    let outside = outside(case, change, |delta| delta.before.is_some())?;
    let gone: Vec<_> = outside
        .iter()
        .filter(|(_, delta)| delta.after.is_none())
        .filter_map(|(path, delta)| Some((*path, delta.before?)))
        .collect();
    let moves = case.moves(&gone, &change.files)?;
    let mut faults = Vec::new();
    for (path, delta) in outside {
        let moved_to = moves.get(path);
        let what = moved_to
            .map_or(if delta.after.is_some() { "edited" } else { "deleted" }.to_owned(), |place| {
                format!("moved to {place}")
            });
        faults.extend(fault(case, change, path, &what, moved_to)?);
    }
    Ok(faults)
}

pub(super) fn new_outside_scope(case: &Case, change: &Change) -> Result<Vec<Fault>> {
    let added = outside(case, change, |delta| delta.before.is_none())?;
    if added.is_empty() {
        return Ok(Vec::new());
    }
    // The far end of a move that is already reported is not a second fault.
    let gone = outside(case, change, |delta| delta.after.is_none())?;
    let moves = case.moves(
        &gone.iter().filter_map(|(path, delta)| Some((*path, delta.before?))).collect::<Vec<_>>(),
        &change.files,
    )?;
    let reported: HashSet<_> =
        moves.values().chain(case.guards.iter().flat_map(|guard| &guard.moved_to)).collect();
    let added = added.into_iter().filter(|(path, _)| !reported.contains(path));
    added.filter_map(|(path, _)| fault(case, change, path, "added", None).transpose()).collect()
}

/// The tasks whose scopes add up for this commit.
fn granting<'a>(case: &'a Case, change: &'a Change) -> impl Iterator<Item = &'a Rc<Stored<Task>>> {
    let added =
        change.after.tasks.values().filter(|task| !change.before.tasks.contains_key(&task.id));
    let head = &case.sides.after.records;
    let as_at_head = change.tasks.iter().filter_map(|task| head.tasks.get(&task.id));
    change.tasks.iter().chain(added).chain(as_at_head).chain(case.options.tasks.among(head))
}

fn outside<'a>(
    case: &Case,
    change: &'a Change,
    wanted: fn(&Delta) -> bool,
) -> Result<Vec<(&'a RepoPath, Delta)>> {
    let mut outside = Vec::new();
    if change.tasks.is_empty() {
        return Ok(outside);
    }
    let in_scope = |path: &RepoPath| {
        let mut patterns = granting(case, change)
            .flat_map(|task| task.scope())
            .chain(&case.config(&change.before).always_writable);
        path.is_under(STATE_DIR)
            || patterns.any(|pattern| pattern.covers(path))
            || is_installed_file(path)
    };
    for (path, delta) in change
        .files
        .iter()
        .filter(|(path, delta)| wanted(delta) && case.files.contains_key(*path) && !in_scope(path))
    {
        let as_handed_over = granting(case, change)
            .any(|task| task.inherited.get(path) == Some(&Inherited(delta.after)));
        let mut lists = change.before.lists.values().chain(change.after.lists.values());
        let is_allowed = |list: &Rc<Stored<List>>| {
            allows(
                list,
                case.sides.before.records.lists.get(&list.id).map(|old| &old.record),
                path,
                delta,
            )
        };
        if !as_handed_over && !lists.any(is_allowed) && !repairs(case, path, delta)? {
            outside.push((path, *delta));
        }
    }
    Ok(outside)
}

/// Whether the change is to the pin, or is what the owner's lowering was for.
fn allows(list: &List, old: Option<&List>, path: &RepoPath, delta: &Delta) -> bool {
    let names = |assets: &[Asset]| assets.iter().any(|asset| asset.touches(path));
    let lowers = list.history.iter().any(|event| {
        let is_new = old.is_none_or(|old| !old.history.contains(event));
        match event.action {
            Action::Suspend => false,
            Action::Accept if delta.after.is_some() => event.pins.get(path) == delta.after.as_ref(),
            // A release of long ago still lets the file be deleted, but does not open it to every task for ever.
            Action::Release => (is_new || delta.after.is_none()) && names(&event.assets),
            Action::Accept => names(&event.assets),
            Action::Resume => (is_new || list.state == ListState::Resumed) && names(&event.assets),
        }
    });
    lowers || (delta.after.is_some() && list.pins.get(path) == delta.after.as_ref())
}

/// Whether the change leaves a read-only file intact, or mends a protected thing in it.
fn repairs(case: &Case, path: &RepoPath, delta: &Delta) -> Result<bool> {
    for guard in
        case.guards.iter().filter(|guard| guard.target.file() == Some(path) && guard.pin.is_some())
    {
        let is_whole = guard.level == Level::ReadOnly && matches!(guard.target, Target::File(_));
        if case.assess(guard, delta.after)?.is_none()
            && (is_whole || case.assess(guard, delta.before)?.is_some())
        {
            return Ok(true);
        }
    }
    Ok(false)
}

fn fault(
    case: &Case,
    change: &Change,
    path: &RepoPath,
    what: &str,
    moved_to: Option<&RepoPath>,
) -> Result<Option<Fault>> {
    let head = &case.sides.after.records;
    let ranked = change.tasks.iter().max_by_key(|task| {
        let at_head = head.tasks.get(&task.id);
        (
            at_head.is_some_and(|task| task.state == TaskState::Active),
            at_head.is_some(),
            task.boundaries.write.is_some(),
        )
    });
    let Some(ranked) = ranked else { return Ok(None) };
    let task = head.tasks.get(&ranked.id).unwrap_or(ranked);
    let (reason, by) = match task.boundaries.write.as_deref() {
        Some([]) => (format!("{} is a read-only task", task.id), Widening::Write),
        Some(write) => (format!("{} may change {}", task.id, listing(write, 8)), Widening::Write),
        None => (
            format!(
                "{} has no `write`, so its sources are the scope: {}",
                task.id,
                listing(&task.sources, 8)
            ),
            Widening::Source,
        ),
    };
    let scope = AssetSet::of_patterns(task.scope());
    let assets = [path]
        .into_iter()
        .chain(moved_to.filter(|place| !scope.covers_file(place)))
        .map(Asset::file)
        .collect();
    let last_seen = case
        .sides
        .waypoints
        .iter()
        .map(|waypoint| &waypoint.state)
        .rfind(|state| state.records.tasks.contains_key(&task.id));
    let lost = (!head.tasks.contains_key(&task.id))
        .then(|| last_seen.unwrap_or(&case.sides.before).commit.filter(|_| case.sides.is_range()));
    let commit =
        change.commit.map(|commit| format!(" in commit {}", commit.short())).unwrap_or_default();
    Ok(Some(Fault {
        reason: Some(reason),
        help: Some("widen the scope only if the goal needs this file; otherwise keep it out of this change, or ask the owner".to_owned()),
        remedy: Some(Remedy::Widen { task: task.id.clone(), by, assets, lost, stage: case.staging(&task.path)? }),
        at_most: change.tasks.iter().all(|task| task.boundaries.write.is_none()).then_some(Severity::Warning),
        ..Fault::at(path, &task.id, format!("{path} is {what}{commit}, outside the scope of task {}", task.id))
    }))
}
