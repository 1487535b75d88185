//! The files that import a paused feature, and those that only it imports.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::is_test;
use crate::code::{self, Resolver};
use crate::guard::feature::{Files, Paused, UseFinder};
use crate::model::{AssetSet, List, RepoPath, Target};
use crate::records::{Project, State, is_source};

/// The search only gives advice and must not hold `suspend` up, so it is cut short after this many files.
const MOST_FILES: usize = 500;

/// The files outside the list that use what it protects in `pinned`.
pub fn importers(
    project: &Project,
    list: &List,
    pinned: &[RepoPath],
    now: &State,
) -> Result<Vec<RepoPath>> {
    let sources: Vec<&RepoPath> =
        pinned.iter().filter(|path| is_source(path)).take(MOST_FILES).collect();
    let is_in_sources =
        |target: &&Target| target.file().is_some_and(|file| sources.contains(&file));
    let paused = Paused::from_iter(list.protections().keys().filter(is_in_sources));
    let files = Files::new(&project.repo, &now.snapshot);
    let finder = UseFinder::new(&paused, &files);

    let listed = AssetSet::new(&list.assets);
    let mut importers = Vec::new();
    for path in possible_users(project, &finder, &sources, now)? {
        if listed.covers_file(&path) {
            continue;
        }
        let text = files.text(&path);
        if !code::is_generated(path.as_str(), text.as_bytes())
            && !finder.uses(&path, &text)?.is_empty()
        {
            importers.push(path);
        }
    }
    Ok(importers)
}

/// The words that [`importers`] would search for, if these files were paused.
pub fn names_of_files(files: &Files, paths: &[RepoPath]) -> Vec<String> {
    let sources = paths.iter().filter(|path| is_source(path)).take(MOST_FILES);
    let targets: Vec<Target> = sources.cloned().map(Target::File).collect();
    UseFinder::new(&Paused::from_iter(&targets), files).names_of_all()
}

/// The files off the list that the paused code imports, and that nothing else uses but tests.
pub(super) fn used_only_by(project: &Project, list: &List, now: &State) -> Result<Vec<RepoPath>> {
    let files = Files::new(&project.repo, &now.snapshot);
    let listed = AssetSet::new(&list.assets);
    let Imported { mut helpers, reexporters } = imported_by(list, &listed, &files);
    helpers.retain(|path| !listed.covers_file(path) && !list.pins.contains_key(path));

    // The helpers are searched for as if they were paused.
    let targets: Vec<Target> = helpers.iter().cloned().map(Target::File).collect();
    let paused = Paused::from_iter(&targets);
    let finder = UseFinder::new(&paused, &files);
    let mut unused: BTreeMap<&RepoPath, Vec<String>> = BTreeMap::new();
    for (helper, target) in helpers.iter().zip(&targets) {
        unused.insert(helper, finder.names_of(target));
    }

    for path in possible_users(project, &finder, &Vec::from_iter(&helpers), now)? {
        // Passing a helper on is no use of it.
        if listed.covers_file(&path) || is_test(&path) || reexporters.contains(&path) {
            continue;
        }
        // Most helpers are shared. Once one is known to be, its other users need no parsing.
        let text = files.text(&path);
        let may_use_one = unused.iter().any(|(helper, names)| {
            **helper != path && names.iter().any(|name| code::mentions(&text, name))
        });
        if !may_use_one {
            continue;
        }
        for found in finder.uses(&path, &text)? {
            if let Some(helper) = found.target.file()
                && *helper != path
            {
                unused.remove(helper);
            }
        }
    }
    Ok(unused.into_keys().cloned().collect())
}

#[derive(Default)]
struct Imported {
    /// The files that the imports end in.
    helpers: BTreeSet<RepoPath>,
    /// The files that they pass through on the way.
    reexporters: BTreeSet<RepoPath>,
}

fn imported_by(list: &List, listed: &AssetSet, files: &Files) -> Imported {
    let resolver = Resolver::new(files);
    let is_own_code =
        |path: &&RepoPath| is_source(path) && listed.covers_file(path) && !is_test(path);
    let mut imported = Imported::default();
    for path in list.pins.keys().filter(is_own_code).take(MOST_FILES) {
        for link in resolver.facts(path.as_str()).links() {
            if link.import.is_package {
                continue;
            }
            let trace = resolver.trace(path.as_str(), &link, true);
            if link.is_tentative && !trace.is_defined() {
                continue;
            }
            let mut way: Vec<RepoPath> =
                trace.hops.iter().filter_map(|hop| hop.file.parse().ok()).collect();
            imported.helpers.extend(way.pop());
            imported.reexporters.extend(way);
        }
    }
    imported
}

/// The source files that have one of the names of the `used` files.
fn possible_users(
    project: &Project,
    finder: &UseFinder,
    used: &[&RepoPath],
    now: &State,
) -> Result<BTreeSet<RepoPath>> {
    let mentioning =
        project.repo.search().files_mentioning(&now.snapshot, &finder.names_of_all())?;
    let mut users: BTreeSet<RepoPath> = mentioning.into_iter().filter(is_source).collect();
    for file in used {
        // A file such as `index` goes by its folder's name, and its neighbours can import it with no name at all.
        let goes_by_its_folder = !file.name().starts_with(code::module_name(file.as_str()));
        if goes_by_its_folder {
            let neighbours = project.repo.snapshots().files_under(&now.snapshot, &file.parent())?;
            users.extend(neighbours.into_keys().filter(is_source).take(MOST_FILES));
        }
    }
    Ok(users)
}
