//! Matches the names that a person gives with what a list protects.

use anyhow::{Result, bail};

use crate::code;
use crate::guard::schema_names::name_of;
use crate::model::text::{add_new, nearest, texts};
use crate::model::{Asset, AssetSet, Entry, List, Problem, RepoPath, SchemaName, Target};
use crate::records::{Project, Stored};

/// The asset under the name that the list knows it by. Fails if the list does not protect it.
pub(super) fn as_listed(project: &Project, list: &Stored<List>, typed: &Asset) -> Result<Asset> {
    as_listed_in(project, list, list, typed)
}

/// The same, where `pinned` is the stored list with pins added for the assets that had none.
pub(super) fn as_listed_in(
    project: &Project,
    stored: &Stored<List>,
    pinned: &List,
    typed: &Asset,
) -> Result<Asset> {
    if stored.assets.contains(typed) {
        return Ok(typed.clone());
    }
    let meant: Vec<&Asset> =
        stored.assets.iter().filter(|listed| may_mean(typed, listed)).collect();
    match meant.as_slice() {
        [only] => Ok((*only).clone()),
        [] if is_protected(project, stored, pinned, typed)? => Ok(typed.clone()),
        [] => {
            let known = [texts(&stored.assets), texts(pinned.pins.keys())].concat();
            let nearest = nearest(&typed.to_string(), known);
            bail!(Problem::NotProtected(
                stored.id.clone(),
                typed.clone(),
                nearest,
                stored.assets.clone()
            ))
        }
        several => bail!(Problem::AmbiguousAsset(typed.clone(), stored.id.clone(), texts(several))),
    }
}

/// A folder may be typed without its slash, and a definition without the type or suite around it.
fn may_mean(typed: &Asset, listed: &Asset) -> bool {
    match (typed, listed) {
        (Asset::Path(typed), Asset::Path(listed)) => typed.path() == listed.path(),
        (Asset::Definition { file: typed_file, name: typed }, Asset::Definition { file, name }) => {
            let is_whole_name =
                |outer: &str| outer.is_empty() || outer.ends_with('.') || outer.ends_with("> ");
            file == typed_file && name.strip_suffix(typed).is_some_and(is_whole_name)
        }
        _ => typed == listed,
    }
}

/// For something that is not itself an asset of the list, such as one file of a folder.
fn is_protected(project: &Project, stored: &List, pinned: &List, typed: &Asset) -> Result<bool> {
    let repo = &project.repo;
    Ok(match typed {
        Asset::Schema(name) => schema_of(project, pinned)?.iter().any(|protected| {
            protected.table == name.table
                && (protected.column.is_none() || name.column.is_none() || protected == name)
        }),
        // An asset without pins covers whatever was there, even if a commit has since deleted it.
        Asset::Path(file) if stored.unpinned().any(|asset| asset.touches(file.path())) => {
            repo.snapshots().exists(&repo.head_snapshot()?, file.path())?
                || repo.history().before_last_change_in_head(file.path())?.is_some()
        }
        _ => {
            let named = AssetSet::new([typed]);
            pinned.protections().keys().any(|target| named.covers(target))
        }
    })
}

/// The tables and columns that the list names, or that its migrations create.
pub fn schema_of(project: &Project, list: &List) -> Result<Vec<SchemaName>> {
    let mut names = Vec::new();
    for (target, protection) in list.protections() {
        match target {
            Target::Schema(name) => add_new(&mut names, [name]),
            Target::File(path) if code::may_hold_schema(path.as_str()) => {
                add_new(&mut names, created_by(project, &path, protection.pin)?);
            }
            _ => {}
        }
    }
    Ok(names)
}

/// The tables and columns that one version of a migration creates.
pub(super) fn created_by(
    project: &Project,
    path: &RepoPath,
    version: Option<Entry>,
) -> Result<Vec<SchemaName>> {
    let Some(bytes) = project.repo.objects().file_bytes(version)? else { return Ok(Vec::new()) };
    Ok(code::schema_created(path.as_str(), &bytes).iter().map(name_of).collect())
}
