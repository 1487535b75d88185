//! What a call did: the working tree before it against the tree after, less what came from elsewhere.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use anyhow::Result;

use super::at_risk::{can_be_made_again, others_work_gone};
use super::session::{OpenCall, Taken};
use super::watch::Watch;
use crate::contract::json::ChangeKind;
use crate::contract::{Delta, RepoPath};
use crate::git::{Changes, Move, MoveKind};
use crate::journal::{Change, Version};
use crate::project::{Fate, Fates, Means, find_moves};

/// For so long a call that is still open answers for the files that it was foreseen to change.
const FORESIGHT_HOLDS: Duration = Duration::from_secs(60);
const MOST_STASHES: usize = 50;

/// Takes the changes that a look has found as the call's own. Returns them, and notes on the session
/// those that it answers for.
pub(super) fn settle(watch: &mut Watch, call: &mut OpenCall, moves: &[Move]) -> Result<Changes> {
    let is_anothers = |path: &RepoPath| {
        let mut others =
            watch.calls.iter().filter(|it| it.by != call.by && it.began.age() < FORESIGHT_HOLDS);
        !call.foreseen.files.contains(path)
            && others.any(|other| other.foreseen.files.contains(path))
    };
    call.changed.retain(|path, _| !is_anothers(path));
    for other in &mut watch.calls {
        other.changed.retain(|path, _| !call.changed.contains_key(path));
    }
    let mut changes = changes_of(watch, call)?;
    let excused = follow_work(watch, call, &changes, moves)?;
    leave_out_arrivals(watch, call, &mut changes, moves)?;
    answer_for(watch, call, &changes, &excused)?;
    watch.session.unmended.is_beyond_scope |= moves.iter().any(|it| it.kind == MoveKind::Rewind);
    Ok(changes)
}

/// Has the lists asked about changes that may or may not be the session's, and credits it with none.
pub(super) fn suspect(watch: &mut Watch, call: &OpenCall, moves: &[Move]) -> Result<()> {
    let mut changes = changes_of(watch, call)?;
    leave_out_arrivals(watch, call, &mut changes, moves)?;
    answer_for(watch, call, &changes, &BTreeSet::new())?;
    watch.session.unmended.is_beyond_scope |= !changes.is_empty();
    Ok(())
}

fn changes_of(watch: &Watch, call: &OpenCall) -> Result<Changes> {
    let mut changes = Changes::new();
    for (path, before) in &call.changed {
        let now = watch.worktree.held(&watch.project.repo, path)?;
        if !now.holds_the_same(before) {
            changes.insert(path.clone(), Delta { before: before.entry(), after: now.entry() });
        }
    }
    Ok(changes)
}

/// Adds `changes` to the session's unmended ones. Those that someone else has touched since are no longer its.
pub(super) fn answer_for(
    watch: &mut Watch,
    call: &OpenCall,
    changes: &Changes,
    excused: &BTreeSet<RepoPath>,
) -> Result<()> {
    let (repo, unmended) = (&watch.project.repo, &mut watch.session.unmended);
    let mut files = BTreeMap::new();
    for (path, (first, left)) in std::mem::take(&mut unmended.files) {
        let now = watch.worktree.held(repo, &path)?;
        let is_as_left = call.changed.get(&path).unwrap_or(&now).raw == left;
        let has_arrived = call.changed.contains_key(&path) && !changes.contains_key(&path);
        files.extend((is_as_left && !has_arrived).then_some((path, (first, now.raw))));
    }
    if files.is_empty() {
        (unmended.start, unmended.is_beyond_scope) = (call.head, false);
    }
    for (path, delta) in changes {
        files
            .entry(path.clone())
            .or_insert((Version(delta.before), watch.worktree.held(repo, path)?.raw));
    }
    files.retain(|path, _| !excused.contains(path));
    unmended.files = files;
    Ok(())
}

/// Credits each change, and notes the work of others that has left. Returns the files that only went
/// into a stash, or came back.
fn follow_work(
    watch: &mut Watch,
    call: &OpenCall,
    changes: &Changes,
    moves: &[Move],
) -> Result<BTreeSet<RepoPath>> {
    let repo = &watch.project.repo;
    let (fates, head, mut excused) = (Fates::new(repo), repo.head_snapshot()?, BTreeSet::new());
    let had_work = |path: &RepoPath| call.changed.get(path).is_some_and(|it| !it.work.is_empty());
    let gone = changes.iter().filter(|(path, delta)| delta.after.is_none() && had_work(path));
    let gone: Vec<_> = gone.filter_map(|(path, delta)| Some((path, delta.before?))).collect();
    let mut moved = find_moves(repo, &gone, changes)?;
    let is_there = |path| changes.get(path).is_some_and(|delta: &Delta| delta.after.is_some());
    let foreseen =
        call.foreseen.moved.iter().filter(|(from, to)| !is_there(*from) && is_there(*to));
    moved.extend(foreseen.map(|(from, to)| (from.clone(), to.clone())));
    // What this call has committed is in a branch without having come from one.
    let may_check_out = !call.is_file_tool && moves.iter().all(|it| it.kind != MoveKind::Commit);
    let (mut wiped, mut stashed) = (BTreeMap::new(), Vec::new());
    for (path, delta, before) in
        changes.iter().filter_map(|(path, delta)| Some((path, delta, call.changed.get(path)?)))
    {
        if let Some(taken) = watch.session.taken.get(path)
            && !fates.has_left(path, &taken.work, delta.after, Means::Checkout)?
        {
            watch.worktree.credit(path, &taken.before, watch.author);
            watch.session.taken.remove(path);
            excused.insert(path.clone());
            continue;
        }
        if call.foreseen.unstashed.contains(path) {
            excused.insert(path.clone());
            continue;
        }
        let means = match call.foreseen.checked_out.contains(path) {
            true => Means::Checkout,
            false if may_check_out => Means::Unknown,
            false => Means::Edit,
        };
        let (theirs, mut left) =
            (others_work_gone(watch, &fates, path, before, delta.after, means)?, before.clone());
        left.work.retain(|work| Some(work) != theirs);
        watch.worktree.credit(path, &left, watch.author);
        let is_clean = !call.is_file_tool && delta.after == repo.entry(&head, path)?;
        let Some(work) = theirs.or(before.work.last().filter(|_| is_clean)) else { continue };
        let fate = if moved.contains_key(path) {
            Fate::Elsewhere
        } else {
            fates.of(path, work, delta.before)?
        };
        excused.extend((fate == Fate::Stashed).then(|| path.clone()));
        if theirs.is_some() && fate != Fate::Elsewhere {
            stashed.extend((fate == Fate::Stashed).then(|| path.clone()));
            wiped.insert(
                path.clone(),
                Taken { work: work.clone(), before: before.clone(), copy: call.copy.clone() },
            );
        }
    }
    for (from, to) in &moved {
        call.changed.get(from).inspect(|before| watch.worktree.credit(to, before, watch.author));
    }
    let made_again = can_be_made_again(watch, wiped.keys());
    watch.session.taken.extend(wiped.into_iter().filter(|(path, _)| !made_again.contains(path)));
    watch.session.taken.retain(|path, _| !call.foreseen.consented.contains(path));
    if let Some(earlier) = &call.foreseen.earlier_stashes {
        let made = repo.stashes()?.into_iter().filter(|stash| !earlier.contains(&stash.commit));
        watch.session.stashes.splice(..0, made.map(|stash| (stash.commit, stashed.clone())));
        watch.session.stashes.truncate(MOST_STASHES);
    }
    Ok(excused)
}

/// A switch or a pull is no damage. A reset or rebase answers only for the branch's own commits that it leaves behind.
fn leave_out_arrivals(
    watch: &Watch,
    call: &OpenCall,
    changes: &mut Changes,
    moves: &[Move],
) -> Result<()> {
    let repo = &watch.project.repo;
    for Move { from, to, kind } in moves.iter().copied().filter(|it| it.kind != MoveKind::Commit) {
        let left = repo.snapshot(from)?;
        let own = match kind {
            MoveKind::Rewind => repo.diff(&repo.snapshot_at(repo.merge_base(from, to)?)?, &left)?,
            _ => Changes::new(),
        };
        for (path, arrived) in repo.diff(&left, &repo.snapshot(to)?)? {
            if let Some(delta) = changes.get_mut(&path).filter(|_| !own.contains_key(&path)) {
                // Uncommitted work that git has carried along is neither what arrived nor the call's doing.
                let was_carried = delta.after.is_some()
                    && call.changed.get(&path).is_some_and(|it| !it.work.is_empty());
                delta.before = if was_carried { delta.after } else { arrived.after };
            }
        }
    }
    // A change that replaced uncommitted work stays, so that the log offers that work back.
    changes.retain(|path, delta| {
        delta.before != delta.after || watch.session.taken.contains_key(path)
    });
    Ok(())
}

pub(super) fn logged(changes: &Changes) -> Vec<Change> {
    let change = |(path, delta): (&RepoPath, &Delta)| {
        let kind = match (delta.before, delta.after) {
            (_, None) => ChangeKind::Deleted,
            (None, _) => ChangeKind::Added,
            _ => ChangeKind::Edited,
        };
        Change(path.clone(), kind)
    };
    changes.iter().map(change).collect()
}
