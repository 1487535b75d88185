//! The part of the project's outline that lies around a task's files.

use anyhow::Result;

use super::model::items;
use crate::code::{self, Definition, Kind, Outline, Resolver};
use crate::contract::json::{Items, Source};
use crate::contract::text::add_new;
use crate::contract::{Asset, AssetSet, List, Pattern, RepoPath, Target, Task};
use crate::project::{Files, Project, State};

const MOST_OUTLINED_SOURCES: usize = 8;
const MOST_SIGNATURES: usize = 8;
const MOST_IMPORTS: usize = 6;
const MOST_OUTLINED_PINS: usize = 40;

/// What a file offers to others; for one that exports nothing, what it defines.
pub(super) fn headline(outline: &Outline) -> Vec<&Definition> {
    let top = || {
        outline.definitions.iter().filter(|definition| {
            definition.parent.is_none() || (definition.kind == Kind::Method && definition.public)
        })
    };
    let is_shown = |definition: &&Definition| {
        !matches!(definition.kind, Kind::Test | Kind::Suite | Kind::Field)
    };
    let public: Vec<_> = top().filter(is_shown).filter(|definition| definition.public).collect();
    if public.is_empty() { top().filter(is_shown).collect() } else { public }
}

/// Each source, the first few with their signatures and the project's files that they import.
pub(super) fn of_sources(
    project: &Project,
    task: &Task,
    now: &State,
    outlined: &[&RepoPath],
) -> Result<Items<Source>> {
    let files = Files::new(&project.repo, &now.snapshot);
    let (resolver, mut budget) = (Resolver::new(&files), 0..MOST_OUTLINED_SOURCES);
    let mut describe = |path: &RepoPath, source: &mut Source| {
        let is_wanted = code::language_name(path.as_str()).is_some()
            && !outlined.contains(&path)
            && budget.next().is_some();
        let Some(bytes) = project
            .repo
            .file_bytes(project.repo.entry(&now.snapshot, path)?.filter(|_| is_wanted))?
        else {
            return Ok(());
        };
        if let Ok(outline) = code::outline(path.as_str(), &bytes) {
            source.signatures =
                items(headline(&outline).iter().map(|definition| &definition.signature))
                    .at_most(MOST_SIGNATURES);
        }
        let mut imported = Vec::new();
        add_new(
            &mut imported,
            files.imports(&resolver, path, &bytes)?.into_iter().flat_map(|(_, named)| named),
        );
        source.imports = items(imported).at_most(MOST_IMPORTS);
        anyhow::Ok(())
    };
    let source = |pattern: &Pattern| {
        let mut source = Source { path: pattern.to_string(), ..Source::default() };
        describe(pattern.path(), &mut source).map(|()| source)
    };
    task.sources.iter().map(source).collect()
}

/// The types, fields, signatures and columns that resumed work has to keep.
pub(super) fn of_pins(project: &Project, list: &List, now: &State) -> Result<Items<Source>> {
    let (listed, mut sources) = (AssetSet::new(&list.assets), Vec::new());
    let is_worth_reading = |path: &RepoPath| {
        code::may_hold_schema(path.as_str())
            || (code::language_name(path.as_str()).is_some() && !code::is_test_path(path.as_str()))
    };
    for (path, pin) in
        list.pins.iter().filter(|(path, _)| is_worth_reading(path)).take(MOST_OUTLINED_PINS)
    {
        let present = || project.repo.file_bytes(project.repo.entry(&now.snapshot, path)?);
        let Some(bytes) =
            project.repo.file_bytes(Some(*pin))?.map_or_else(present, |bytes| Ok(Some(bytes)))?
        else {
            continue;
        };
        let columns = code::schema_created(path.as_str(), &bytes)
            .into_iter()
            .filter_map(|item| Some(format!("{}.{}", item.table, item.column?)));
        let mut signatures: Vec<String> = columns.collect();
        if let Some(outline) =
            code::outline(path.as_str(), &bytes).ok().filter(|_| signatures.is_empty())
        {
            let is_listed = |name: &str| {
                listed.covers(&Target::Definition { file: path.clone(), name: name.to_owned() })
            };
            for (at, definition) in outline
                .definitions
                .iter()
                .enumerate()
                .filter(|(_, definition)| definition.public && definition.kind != Kind::Field)
            {
                let is_inside = |asset: &Asset| matches!(asset, Asset::Definition { file, name } if file == path && definition.name.starts_with(&format!("{name}.")));
                if !is_listed(&definition.name) && !list.assets.iter().any(is_inside) {
                    continue;
                }
                let fields = outline
                    .definitions
                    .iter()
                    .filter(|field| field.parent == Some(at) && field.kind == Kind::Field);
                let fields: Vec<&str> =
                    fields.map(|field| field.signature.trim_end_matches([';', ','])).collect();
                signatures.push(if fields.is_empty() {
                    definition.signature.clone()
                } else {
                    format!("{} {{ {} }}", definition.signature, fields.join("; "))
                });
            }
        }
        sources.extend((!signatures.is_empty()).then(|| Source {
            path: path.to_string(),
            signatures: items(signatures),
            imports: Items::default(),
        }));
    }
    Ok(sources.into_iter().collect())
}
