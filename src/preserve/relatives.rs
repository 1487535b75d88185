//! What is connected to a paused feature but not on its list.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use heck::ToSnakeCase;

use super::release::created_by;
use crate::code::{self, Resolver};
use crate::contract::{Asset, AssetSet, Id, List, RepoPath, STATE_DIR, SchemaName, messages};
use crate::project::{Files, Project, State};

/// Past this many files the search is cut short; it only gives advice, and must not hold `suspend` up.
const MAX_FILES: usize = 500;

const COMMON_WORDS: &str = "index main test tests spec util utils types service services model \
    models view page init create update migration schema config helper common feature base";

messages! {
    /// How a file is connected to the feature.
    pub Relation {
        Tests,
        UsedOnlyByIt,
        NamedTest,
        NamedSchema,
    }
}

fn is_source(path: &&RepoPath) -> bool {
    code::language_name(path.as_str()).is_some()
}

fn is_test(path: &RepoPath) -> bool {
    code::is_test_path(path.as_str())
}

/// For each file that imports any of `targets`, those that it imports. `wanted` can narrow it by the names taken.
fn users(
    project: &Project,
    targets: &[&RepoPath],
    now: &State,
    wanted: impl Fn(&RepoPath, &[String]) -> bool,
) -> Result<BTreeMap<RepoPath, Vec<RepoPath>>> {
    let repo = &project.repo;
    let hints: BTreeSet<String> =
        targets.iter().flat_map(|target| code::import_hints(target.as_str())).collect();
    let mentioning = repo.files_mentioning(&Vec::from_iter(hints))?;
    let files = Files::new(repo, &now.snapshot);
    let (resolver, mut users) = (Resolver::new(&files), BTreeMap::<_, Vec<_>>::new());
    for path in mentioning.iter().filter(is_source).take(MAX_FILES * 4) {
        let Some(source) = repo.file_bytes(repo.entry(&now.snapshot, path)?)? else { continue };
        for (import, mut named) in files.imports(&resolver, path, &source)? {
            named.retain(|target| targets.contains(&target) && wanted(target, import.names()));
            if !named.is_empty() {
                users.entry(path.clone()).or_default().extend(named);
            }
        }
    }
    Ok(users)
}

/// Files outside the list that import what it protects in `pinned`.
pub(super) fn importers(
    project: &Project,
    list: &List,
    pinned: &[RepoPath],
    now: &State,
) -> Result<Vec<RepoPath>> {
    let whole = AssetSet::new(&list.assets);
    let is_paused = |target: &RepoPath, names: &[String]| {
        let named = |asset: &Asset| matches!(asset, Asset::Definition { file, name } if file == target && names.contains(name));
        whole.covers_file(target) || list.assets.iter().any(named)
    };
    let targets: Vec<_> = pinned.iter().filter(is_source).take(MAX_FILES).collect();
    let users = users(project, &targets, now, is_paused)?;
    Ok(users.into_keys().filter(|path| !whole.covers_file(path)).collect())
}

/// The files off the list that the paused code imports, and that nothing else does but tests.
fn used_only_by(project: &Project, list: &List, now: &State) -> Result<BTreeSet<RepoPath>> {
    let (whole, files) = (AssetSet::new(&list.assets), Files::new(&project.repo, &now.snapshot));
    let (resolver, mut used) = (Resolver::new(&files), BTreeSet::new());
    let paused = list.pins.iter().filter(|(path, _)| is_source(path) && whole.covers_file(path));
    for (path, pin) in paused.take(MAX_FILES).filter(|(path, _)| !is_test(path)) {
        let Some(source) = project.repo.file_bytes(Some(*pin))? else { continue };
        used.extend(
            files.imports(&resolver, path, &source)?.into_iter().flat_map(|(_, named)| named),
        );
    }
    used.retain(|path| !list.pins.contains_key(path));
    let targets: Vec<_> = used.iter().take(MAX_FILES).collect();
    let mut users = users(project, &targets, now, |_, _| true)?;
    users.retain(|user, _| !whole.covers_file(user) && !is_test(user));
    let shared = users.into_values().flatten().collect();
    Ok(used.difference(&shared).cloned().collect())
}

/// The tests, migrations and files that belong to the paused code and were left off.
pub fn relatives(
    project: &Project,
    id: &Id,
    list: &List,
    importers: &[RepoPath],
    now: &State,
) -> Result<BTreeMap<RepoPath, Relation>> {
    let repo = &project.repo;
    let tests = importers.iter().filter(|path| is_test(path));
    let mut found: BTreeMap<_, _> = tests.map(|path| (path.clone(), Relation::Tests)).collect();
    let used = used_only_by(project, list, now)?;
    found.extend(used.into_iter().map(|path| (path, Relation::UsedOnlyByIt)));

    let words = feature_words(id, list);
    let is_named = |name: &str| words.iter().any(|word| code::is_named_for(name, word));
    let is_other = |path: &RepoPath| !list.pins.contains_key(path) && !path.is_under(STATE_DIR);
    for path in repo.files_mentioning(&words)?.into_iter().filter(is_other).take(MAX_FILES * 4) {
        if is_test(&path) && is_named(path.name()) {
            found.entry(path).or_insert(Relation::NamedTest);
        } else if code::may_hold_schema(path.as_str()) {
            let is_its = |SchemaName { table, column }: &SchemaName| {
                is_named(path.name()) || is_named(table) || column.as_deref().is_some_and(is_named)
            };
            if created_by(project, &path, repo.entry(&now.snapshot, &path)?)?.iter().any(is_its) {
                found.insert(path, Relation::NamedSchema);
            }
        }
    }
    let is_listed = |path: &RepoPath| {
        list.pins.contains_key(path)
            || now.records.live_lists().any(|other| other.pins.contains_key(path))
    };
    found.retain(|path, _| !is_listed(path) && !project.is_loose_secret(path));
    Ok(found)
}

/// The words that the feature goes by: those of its id, and the first telling one of each asset's name.
pub fn feature_words(id: &Id, list: &List) -> Vec<String> {
    let telling = |name: &str| -> Vec<String> {
        let words = name.split('.').next().unwrap_or_default().to_snake_case();
        let is_telling = |word: &&str| {
            word.len() >= 4
                && word.chars().all(char::is_alphabetic)
                && !COMMON_WORDS.split(' ').any(|common| common == *word)
        };
        words.split('_').filter(is_telling).map(str::to_owned).collect()
    };
    let of_assets = list.assets.iter().take(20).filter_map(|asset| match asset {
        Asset::Path(pattern) => telling(pattern.path().name()).into_iter().next(),
        Asset::Definition { name, .. } => telling(name).into_iter().next(),
        Asset::Schema(_) => None,
    });
    of_assets.chain(telling(id.as_str())).collect::<BTreeSet<_>>().into_iter().collect()
}
