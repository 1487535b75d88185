//! What a call is known to take: files that a look would miss, stashes, branches, and someone else's work.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::preview::Preview;
use super::session::OpenCall;
use super::watch::Watch;
use crate::contract::{Delta, Entry, ObjectId, RepoPath, STATE_DIR};
use crate::git::{Changes, Stash};
use crate::journal::{
    Event, MOST_IGNORED_FILES, Noted, SafetyCopy, Source, Work, is_dependency_folder,
};
use crate::project::{Fate, Fates, Means, find_moves, looks_secret};

/// Notes on the call what it will touch, and copies that. Returns where it would discard someone else's work.
pub(super) fn foresee(
    watch: &mut Watch,
    preview: &Preview,
    call: &mut OpenCall,
) -> Result<BTreeSet<RepoPath>> {
    let repo = &watch.project.repo;
    let mut unseen = Vec::new();
    for path in preview.edits.keys().chain(&preview.unlisted) {
        let is_followed =
            watch.worktree.noted(path).is_some() || repo.entry(&preview.head, path)?.is_some();
        if call.is_file_tool || !(is_followed || path.parent().segments().any(is_dependency_folder))
        {
            unseen.push(path.clone());
        } else if is_followed {
            call.foreseen.files.insert(path.clone());
        }
    }
    if !call.is_file_tool {
        unseen.sort_by_key(|path| (!looks_secret(path), path.segments().count()));
        unseen.truncate(MOST_IGNORED_FILES);
    }
    watch.look_at(&unseen, true)?;
    call.foreseen.files.extend(unseen);
    call.foreseen.checked_out =
        call.foreseen.files.intersection(&preview.checked_out).cloned().collect();
    call.foreseen.moved = preview.moved.clone();
    let stashes = preview.stashes.then(|| repo.stashes()).transpose()?;
    call.foreseen.earlier_stashes = stashes.map(|all| all.iter().map(|it| it.commit).collect());

    let (fates, mut deltas, mut wiped) = (Fates::new(repo), Changes::new(), BTreeSet::new());
    for (path, now) in &preview.edits {
        deltas.insert(
            path.clone(),
            Delta { before: repo.entry(&preview.now.snapshot, path)?, after: *now },
        );
    }
    for path in call.foreseen.files.iter().filter(|path| !preview.stashed.contains(*path)) {
        let Some(before) = watch.worktree.noted(path).filter(|_| !preview.is_unknown(path)) else {
            continue;
        };
        let now = preview.edits.get(path).copied().flatten();
        let means = if preview.checked_out.contains(path) { Means::Checkout } else { Means::Edit };
        if let Some(work) = others_work_gone(watch, &fates, path, before, now, means)?
            && fates.of(path, work, before.entry())? == Fate::Wiped
        {
            wiped.insert(path.clone());
        }
    }
    let gone = deltas.iter().filter(|(path, delta)| delta.after.is_none() && wiped.contains(*path));
    let gone: Vec<_> = gone.filter_map(|(path, delta)| Some((path, delta.before?))).collect();
    let has_moved = |path: &RepoPath| {
        preview.moved.get(path).is_some_and(|to| matches!(preview.edits.get(to), Some(Some(_))))
    };
    let moved = find_moves(repo, &gone, &deltas)?;
    wiped.retain(|path| !moved.contains_key(path) && !has_moved(path));
    let made_again = can_be_made_again(watch, &wiped);
    wiped.retain(|path| !made_again.contains(path));

    for (stash, is_applied) in &preview.unstashed {
        let theirs = others_work_in(watch, stash);
        match is_applied {
            true => call.foreseen.unstashed.extend(theirs),
            // After a push, the numbers no longer mean the stashes that are there now.
            false if preview.stashes => {}
            false => {
                let is_only_there = |path: &RepoPath| {
                    repo.entry(&preview.now.snapshot, path).ok().flatten().as_ref()
                        != stash.files.get(path)
                        && watch.worktree.noted(path).and_then(Noted::entry).as_ref()
                            != stash.files.get(path)
                        && !call.foreseen.unstashed.contains(path)
                };
                wiped.extend(theirs.into_iter().filter(is_only_there));
            }
        }
    }
    Ok(wiped)
}

/// The first of someone else's changes that `before` held and `now` does not.
pub(super) fn others_work_gone<'n>(
    watch: &Watch,
    fates: &Fates,
    path: &RepoPath,
    before: &'n Noted,
    now: Option<Entry>,
    means: Means,
) -> Result<Option<&'n Work>> {
    // Commands write records back and forth; only a lost one is lost work.
    if path.is_under(STATE_DIR) && now.is_some() {
        return Ok(None);
    }
    for work in before.work.iter().filter(|work| work.by.as_ref() != Some(watch.author)) {
        if fates.has_left(path, work, now, means)?
            && !fates.has_left(path, work, before.entry(), Means::Edit)?
            && !fates.is_mere_layout(path, work)?
        {
            return Ok(Some(work));
        }
    }
    Ok(None)
}

/// What git ignores is taken to be a build's output, unless it is named like a secret.
pub(super) fn can_be_made_again<'p>(
    watch: &Watch,
    paths: impl IntoIterator<Item = &'p RepoPath>,
) -> Vec<RepoPath> {
    watch
        .project
        .repo
        .ignored(&Vec::from_iter(paths.into_iter().filter(|path| !looks_secret(path))))
}

fn others_work_in(watch: &Watch, stash: &Stash) -> Vec<RepoPath> {
    let is_own = watch.session.stashes.iter().find(|(own, _)| *own == stash.commit);
    is_own.map_or_else(|| stash.files.keys().cloned().collect(), |(_, others)| others.clone())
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
    for (stash, _) in preview.unstashed.iter().filter(|(_, is_applied)| !is_applied) {
        copy(Source::Stash(stash.subject.clone()), None, Ok(stash.files.clone()));
    }
    for (name, tip) in &preview.deleted_branches {
        let own_files = || {
            let fork = repo.head.map(|head| repo.merge_base(head, *tip)).transpose()?.flatten();
            repo.gained(&repo.snapshot_at(fork)?, &repo.snapshot(*tip)?)
        };
        copy(Source::Branch(name.clone(), *tip), Some(*tip), own_files());
    }
}
