//! What a call is known to take: files that a look would miss, stashes, branches, and someone else's work.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::preview::Preview;
use super::session::Foreseen;
use super::watch::Watch;
use crate::code::Means;
use crate::contract::{Entry, ObjectId, RepoPath};
use crate::git::Stash;
use crate::journal::{
    Event, MOST_IGNORED_FILES, SafetyCopy, Source, Version, Work, is_dependency_folder,
};
use crate::project::{Fate, Fates, find_moves, looks_secret};

/// Copies the files that the call would touch and that no look has, and says what to expect of it.
pub(super) fn foresee(
    watch: &mut Watch,
    preview: &Preview,
    is_file_tool: bool,
) -> Result<Foreseen> {
    let (repo, foresight) = (&watch.project.repo, &preview.foresight);
    let (mut files, mut unseen) = (BTreeSet::new(), Vec::new());
    for path in foresight.edits.keys().chain(&foresight.may_take).cloned() {
        if is_file_tool {
            unseen.push(path);
        } else if watch.worktree.noted(&path).is_some()
            || repo.entry(&preview.head, &path)?.is_some()
        {
            files.insert(path);
        } else if !path.parent().segments().any(is_dependency_folder) {
            unseen.push(path);
        }
    }
    if !is_file_tool {
        unseen.sort_by_key(|path| (!looks_secret(path), path.segments().count()));
        unseen.truncate(MOST_IGNORED_FILES);
    }
    watch.look_at(&unseen, true)?;
    files.extend(unseen);
    let is_checked_out =
        |path: &&RepoPath| matches!(foresight.edits.get(*path), Some((_, Means::Checkout)));
    let stashes = foresight.stashes.then(|| repo.stashes()).transpose()?;
    let applied = foresight.unstashed.iter().filter(|(_, is_applied)| *is_applied);
    Ok(Foreseen {
        checked_out: files.iter().filter(is_checked_out).cloned().collect(),
        files,
        consented: BTreeSet::new(),
        task: None,
        unstashed: applied.flat_map(|(stash, _)| others_work_in(watch, stash)).collect(),
        moved: foresight.moved.clone(),
        earlier_stashes: stashes.map(|all| all.iter().map(|it| it.commit).collect()),
    })
}

/// The files in which the call would discard someone else's work.
pub(super) fn discarded(
    watch: &Watch,
    preview: &Preview,
    foreseen: &Foreseen,
) -> Result<BTreeSet<RepoPath>> {
    let (repo, foresight, edited) = (&watch.project.repo, &preview.foresight, preview.edited());
    let untouched =
        watch.worktree.uncommitted().filter(|(path, _)| !foresight.edits.contains_key(path));
    let touched =
        foresight.edits.iter().filter_map(|(path, (entry, _))| Some((path.clone(), (*entry)?)));
    let (fates, mut wiped) = (Fates::new(repo, touched.chain(untouched)), BTreeSet::new());
    for path in foreseen.files.difference(&foresight.safe).filter(|path| !preview.is_unknown(path))
    {
        // A file in a removed folder that git does not list has no edit of its own.
        let in_a_folder = (!foresight.commits).then_some((None, Means::Edit));
        let edit = foresight.edits.get(path).copied().or(in_a_folder);
        let has_moved = foresight
            .moved
            .get(path)
            .is_some_and(|to| matches!(foresight.edits.get(to), Some((Some(_), _))));
        if let Some(((now, means), before)) =
            edit.zip(watch.worktree.noted(path)).filter(|_| !has_moved)
            && let Some(work) = watch.others_work_gone(&fates, path, before, now, means)?
            && fates.of(path, work, before.entry())? == Fate::Wiped
        {
            wiped.insert(path.clone());
        }
    }
    if !wiped.is_empty() {
        let changes = repo.diff(&preview.now.snapshot, &edited)?;
        let gone =
            changes.iter().filter(|(path, delta)| delta.after.is_none() && wiped.contains(*path));
        let gone: Vec<_> = gone.filter_map(|(path, delta)| Some((path, delta.before?))).collect();
        let (moved, made_again) =
            (find_moves(repo, &gone, &changes)?, watch.can_be_made_again(&wiped));
        wiped.retain(|path| !moved.contains_key(path) && !made_again.contains(path));
    }
    // After a push, the numbers no longer mean the stashes that are there now.
    for (stash, _) in
        foresight.unstashed.iter().filter(|(_, is_applied)| !is_applied && !foresight.stashes)
    {
        for path in
            others_work_in(watch, stash).into_iter().filter(|it| !foreseen.unstashed.contains(it))
        {
            let Some(delta) = stash.changes.get(&path) else { continue };
            let work = Work { by: None, from: Version(delta.before), to: Version(delta.after) };
            if fates.has_left(&path, &work, repo.entry(&edited, &path)?, Means::Overwrite)? {
                wiped.insert(path);
            }
        }
    }
    Ok(wiped)
}

fn others_work_in(watch: &Watch, stash: &Stash) -> Vec<RepoPath> {
    let is_own = watch.session.stashes.iter().find(|(own, _)| *own == stash.commit);
    is_own.map_or_else(|| stash.changes.keys().cloned().collect(), |(_, others)| others.clone())
}

/// Copies the versions that only the index, a stash or a branch has, each as an entry of its own.
pub(super) fn copy_beyond_the_tree(watch: &mut Watch, preview: &Preview) {
    let repo = &watch.project.repo;
    let mut copy =
        |source: Source, base: Option<ObjectId>, files: Result<BTreeMap<RepoPath, Entry>>| {
            let copy = watch.write(|journal| {
                let files = journal.keep_within_budget(files?)?;
                (!files.is_empty()).then(|| SafetyCopy::of(repo, base, files)).transpose()
            });
            if let Some(copy) = copy.flatten() {
                watch.log(Event::Saved(source), Some(copy));
            }
        };
    let mut staged = repo.gained(&preview.head, &preview.index);
    staged.iter_mut().for_each(|staged| staged.retain(|_, entry| !repo.is_kept(*entry)));
    copy(Source::Index, None, staged);
    for (stash, _) in preview.foresight.unstashed.iter().filter(|(_, is_applied)| !is_applied) {
        let files =
            stash.changes.iter().filter_map(|(path, delta)| Some((path.clone(), delta.after?)));
        copy(Source::Stash(stash.subject.clone()), None, Ok(files.collect()));
    }
    for (name, tip) in &preview.foresight.deleted_branches {
        let own_files = || {
            let fork = repo.head.map(|head| repo.merge_base(head, *tip)).transpose()?.flatten();
            repo.gained(&repo.snapshot_at(fork)?, &repo.snapshot(*tip)?)
        };
        copy(Source::Branch(name.clone(), *tip), Some(*tip), own_files());
    }
}
