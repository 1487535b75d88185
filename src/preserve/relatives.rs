//! What is connected to a paused feature but not on its list.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use heck::ToSnakeCase;

use super::release::{created_by, schema_of};
use crate::code::{self, Resolver};
use crate::contract::{
    Asset, AssetSet, Id, List, Pins, RepoPath, STATE_DIR, SchemaName, Target, messages,
};
use crate::project::{Feature, Files, Paused, Project, State, is_source};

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
        InASharedSchema,
        Namesake,
        OtherForm,
    }
}

fn is_test(path: &RepoPath) -> bool {
    code::is_test_path(path.as_str())
}

/// The files that may use the feature: those that hold one of its words, and the neighbours of an index.
fn suspects(
    project: &Project,
    feature: &Feature,
    near: &[&RepoPath],
    now: &State,
) -> Result<BTreeSet<RepoPath>> {
    let mut files = BTreeSet::from_iter(
        project
            .repo
            .files_mentioning(&feature.search_words())?
            .into_iter()
            .filter(is_source)
            .take(MAX_FILES * 4),
    );
    for index in
        near.iter().filter(|file| !file.name().starts_with(code::module_name(file.as_str())))
    {
        files.extend(
            project
                .repo
                .files_under(&now.snapshot, &index.parent())?
                .into_keys()
                .filter(is_source)
                .take(MAX_FILES),
        );
    }
    Ok(files)
}

/// Files outside the list that use what it protects in `pinned`.
pub(super) fn importers(
    project: &Project,
    list: &List,
    pinned: &[RepoPath],
    now: &State,
) -> Result<Vec<RepoPath>> {
    let (whole, pinned) = (
        AssetSet::new(&list.assets),
        Vec::from_iter(pinned.iter().filter(|it| is_source(it)).take(MAX_FILES)),
    );
    let paused = Paused::from_iter(
        list.holds(&Pins::new())
            .keys()
            .filter(|it| it.file().is_some_and(|file| pinned.contains(&file))),
    );
    let files = Files::new(&project.repo, &now.snapshot);
    let (feature, mut users) = (Feature::new(&paused, &files)?, Vec::new());
    for path in suspects(project, &feature, &pinned, now)?
        .into_iter()
        .filter(|path| !whole.covers_file(path))
    {
        users.extend((!feature.uses(&path, &files.text(&path))?.is_empty()).then_some(path));
    }
    Ok(users)
}

/// The files off the list that the paused code imports, and that nothing else uses but tests.
fn used_only_by(project: &Project, list: &List, now: &State) -> Result<BTreeSet<RepoPath>> {
    let (whole, files) = (AssetSet::new(&list.assets), Files::new(&project.repo, &now.snapshot));
    let (resolver, mut used) = (Resolver::new(&files), BTreeSet::new());
    for path in list
        .pins
        .keys()
        .filter(|path| is_source(path) && whole.covers_file(path) && !is_test(path))
        .take(MAX_FILES)
    {
        let imports = files.imports(&resolver, path, files.text(path).as_bytes())?;
        used.extend(
            imports
                .into_iter()
                .filter(|(import, _)| !import.is_package)
                .flat_map(|(_, named)| named),
        );
    }
    used.retain(|path| !list.pins.contains_key(path));
    let targets: Vec<_> = used.iter().cloned().map(Target::File).collect();
    let paused = Paused::from_iter(&targets);
    let feature = Feature::new(&paused, &files)?;
    for path in suspects(project, &feature, &Vec::from_iter(&used), now)?
        .iter()
        .filter(|path| !whole.covers_file(path) && !is_test(path))
    {
        // Most helpers are shared, and the first few users settle that.
        let text = files.text(path);
        if used.iter().any(|helper| {
            helper != path
                && (text.contains(code::module_name(helper.as_str()))
                    || helper.parent() == path.parent())
        }) {
            feature
                .uses(path, &text)?
                .iter()
                .filter_map(|it| it.target.file())
                .for_each(|file| _ = used.remove(file));
        }
    }
    Ok(used)
}

/// The tests, migrations and files that belong to the paused code and were left off.
pub fn relatives(
    project: &Project,
    id: &Id,
    list: &List,
    importers: &[RepoPath],
    now: &State,
) -> Result<BTreeMap<Asset, Relation>> {
    let (repo, files) = (&project.repo, Files::new(&project.repo, &now.snapshot));
    let tests = importers.iter().filter(|path| is_test(path));
    let mut found: BTreeMap<_, _> =
        tests.map(|path| (Asset::file(path), Relation::Tests)).collect();
    found.extend(
        used_only_by(project, list, now)?
            .iter()
            .map(|path| (Asset::file(path), Relation::UsedOnlyByIt)),
    );

    // A whole name, since the verb of `delete-voucher` is that of `delete-account` too.
    let names =
        feature_names(id, list).into_iter().map(|words| words.join("_")).collect::<BTreeSet<_>>();
    let is_named = |name: &str| names.iter().any(|own| code::is_named_for(name, own));
    let words: BTreeSet<String> =
        names.iter().filter_map(|name| name.rsplit('_').next()).map(str::to_owned).collect();
    let is_other = |path: &RepoPath| !list.pins.contains_key(path) && !path.is_under(STATE_DIR);
    for path in repo
        .files_mentioning(&Vec::from_iter(words))?
        .into_iter()
        .filter(is_other)
        .take(MAX_FILES * 4)
    {
        if is_test(&path) && is_named(path.name()) {
            found.entry(Asset::file(&path)).or_insert(Relation::NamedTest);
        } else if code::may_hold_schema(path.as_str()) {
            let is_its = |SchemaName { table, column }: &SchemaName| {
                is_named(table) || column.as_deref().is_some_and(is_named)
            };
            let (own, others): (Vec<_>, Vec<_>) =
                created_by(project, &path, repo.entry(&now.snapshot, &path)?)?
                    .into_iter()
                    .partition(is_its);
            let is_shared = code::is_schema_snapshot(path.as_str())
                || (!others.is_empty() && !is_named(path.name()));
            if is_shared {
                let outermost =
                    own.into_iter().filter(|it| it.column.is_none() || !is_named(&it.table));
                found
                    .extend(outermost.map(|name| (Asset::Schema(name), Relation::InASharedSchema)));
            } else if !own.is_empty() || !others.is_empty() {
                found.insert(Asset::file(&path), Relation::NamedSchema);
            }
        }
    }
    let guarded = schema_of(project, list)?;
    found.retain(|asset, _| match (asset, asset.exact_file()) {
        (Asset::Schema(name), _) => !guarded.contains(name),
        (_, Some(path)) => {
            let is_listed = list.pins.contains_key(path)
                || now.records.live_lists().any(|other| other.pins.contains_key(path));
            let is_shared = code::is_schema_snapshot(path.as_str())
                || code::is_generated(path.as_str(), files.text(path).as_bytes());
            !is_listed && !is_shared && !project.is_loose_secret(path)
        }
        _ => true,
    });
    Ok(found)
}

/// The names that the feature goes by, as their telling words: each word of its id, and the name of each asset.
fn feature_names(id: &Id, list: &List) -> Vec<Vec<String>> {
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
        Asset::Path(pattern) => Some(telling(pattern.path().name())),
        // The type that a member belongs to is shared with live code.
        Asset::Definition { name, .. } => name.rsplit('.').next().map(telling),
        Asset::Schema(_) => None,
    });
    of_assets
        .chain(telling(id.as_str()).into_iter().map(|word| vec![word]))
        .filter(|words| !words.is_empty())
        .collect()
}

/// The first word of each name that the feature goes by.
pub fn feature_words(id: &Id, list: &List) -> Vec<String> {
    let words: BTreeSet<_> =
        feature_names(id, list).into_iter().filter_map(|words| words.into_iter().next()).collect();
    words.into_iter().collect()
}
