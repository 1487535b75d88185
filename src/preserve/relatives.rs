//! What is connected to a paused feature but not on its list.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use heck::ToSnakeCase;

use crate::code::{self, Resolver};
use crate::contract::{Asset, AssetSet, Id, List, RepoPath, STATE_DIR, messages};
use crate::project::{Files, Project, State};

/// Past this many files the search is cut short; it only gives advice, and must not hold `suspend` up.
const MAX_FILES: usize = 500;

const COMMON_WORDS: [&str; 24] = [
    "index",
    "main",
    "test",
    "tests",
    "spec",
    "util",
    "utils",
    "types",
    "service",
    "services",
    "model",
    "models",
    "view",
    "page",
    "init",
    "create",
    "update",
    "migration",
    "schema",
    "config",
    "helper",
    "common",
    "feature",
    "base",
];

pub struct Relative {
    pub path: RepoPath,
    pub why: Relation,
}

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

/// For each file that imports any of `targets`, those that it imports. `wanted` can narrow it by the names taken.
fn users(
    project: &Project,
    targets: &[&RepoPath],
    now: &State,
    wanted: impl Fn(&RepoPath, &[String]) -> bool,
) -> Result<BTreeMap<RepoPath, Vec<RepoPath>>> {
    let hints: BTreeSet<String> =
        targets.iter().flat_map(|target| code::import_hints(target.as_str())).collect();
    let files = Files::new(&project.repo, &now.snapshot);
    let (resolver, mut users) = (Resolver::new(&files), BTreeMap::<_, Vec<_>>::new());
    for path in project
        .repo
        .files_mentioning(&Vec::from_iter(hints))?
        .iter()
        .filter(is_source)
        .take(MAX_FILES * 4)
    {
        let Some(source) = project.repo.file_bytes(project.repo.entry(&now.snapshot, path)?)?
        else {
            continue;
        };
        for (import, named) in files.imports(&resolver, path, &source)? {
            for target in named
                .into_iter()
                .filter(|target| targets.contains(&target) && wanted(target, import.names()))
            {
                users.entry(path.clone()).or_default().push(target);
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
    Ok(users(project, &targets, now, is_paused)?
        .into_keys()
        .filter(|path| !whole.covers_file(path))
        .collect())
}

/// The tests, migrations and files that belong to the paused code and were left off.
pub fn relatives(
    project: &Project,
    id: &Id,
    list: &List,
    importers: &[RepoPath],
    now: &State,
) -> Result<Vec<Relative>> {
    let repo = &project.repo;
    let whole = AssetSet::new(&list.assets);
    let tests = importers.iter().filter(|path| code::is_test_path(path.as_str()));
    let mut found: BTreeMap<_, _> = tests.map(|path| (path.clone(), Relation::Tests)).collect();

    let files = Files::new(repo, &now.snapshot);
    let (resolver, mut used) = (Resolver::new(&files), BTreeSet::new());
    for (path, pin) in list
        .pins
        .iter()
        .filter(|(path, _)| is_source(path) && whole.covers_file(path))
        .take(MAX_FILES)
    {
        let Some(source) =
            repo.file_bytes(Some(*pin))?.filter(|_| !code::is_test_path(path.as_str()))
        else {
            continue;
        };
        used.extend(
            files
                .imports(&resolver, path, &source)?
                .into_iter()
                .flat_map(|(_, named)| named)
                .filter(|path| !list.pins.contains_key(path)),
        );
    }
    let users = users(project, &used.iter().take(MAX_FILES).collect::<Vec<_>>(), now, |_, _| true)?;
    let outsiders = users
        .iter()
        .filter(|(user, _)| !whole.covers_file(user) && !code::is_test_path(user.as_str()));
    let shared: BTreeSet<&RepoPath> = outsiders.flat_map(|(_, targets)| targets).collect();
    found.extend(
        used.iter()
            .filter(|path| !shared.contains(path))
            .map(|path| (path.clone(), Relation::UsedOnlyByIt)),
    );

    let words = feature_words(id, list);
    let is_named = |name: &str| words.iter().any(|word| code::is_named_for(name, word));
    let mentioning = repo.files_mentioning(&words)?;
    for path in mentioning
        .iter()
        .filter(|path| !list.pins.contains_key(*path) && !path.is_under(STATE_DIR))
        .take(MAX_FILES * 4)
    {
        if code::is_test_path(path.as_str()) && is_named(path.name()) {
            found.entry(path.clone()).or_insert(Relation::NamedTest);
        } else if code::may_hold_schema(path.as_str()) {
            let created = repo
                .file_bytes(repo.entry(&now.snapshot, path)?)?
                .map(|bytes| code::schema_created(path.as_str(), &bytes));
            let mut created = created.into_iter().flatten();
            if created.any(|item| {
                is_named(path.name())
                    || is_named(&item.table)
                    || item.column.as_deref().is_some_and(is_named)
            }) {
                found.insert(path.clone(), Relation::NamedSchema);
            }
        }
    }
    let listed_elsewhere = |path: &RepoPath| {
        list.pins.contains_key(path)
            || now.records.live_lists().any(|other| other.pins.contains_key(path))
    };
    Ok(found
        .into_iter()
        .filter(|(path, _)| !listed_elsewhere(path) && !project.is_loose_secret(path))
        .map(|(path, why)| Relative { path, why })
        .collect())
}

/// The words that the feature goes by: those of its id, and the first telling one of each asset's name.
pub fn feature_words(id: &Id, list: &List) -> Vec<String> {
    let telling = |name: &str| -> Vec<String> {
        let words = name.split('.').next().unwrap_or_default().to_snake_case();
        let is_telling = |word: &&str| {
            word.len() >= 4 && word.chars().all(char::is_alphabetic) && !COMMON_WORDS.contains(word)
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
