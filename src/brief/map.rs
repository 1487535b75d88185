//! An outline of the project, computed each time so that it cannot go stale.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::slice::headline;
use crate::code::{self, Resolver};
use crate::contract::json::Place;
use crate::contract::text::{count, listing, one_line};
use crate::contract::{AssetSet, Entry, RepoPath, STATE_DIR, json};
use crate::project::{Files, Project, State};

/// Only this many files are parsed for imports, spread evenly, and as many for definitions.
const MOST_PARSED: usize = 150;
const MOST_DEPTH: usize = 6;
/// Files and their definitions are listed this far below the mapped folder.
const FILE_DEPTH: usize = 2;

pub struct Map {
    pub outline: json::Map,
    /// How many source files the imports were read from, and how many there are.
    sampled: (usize, usize),
    dir: RepoPath,
}

pub fn map(project: &Project, dir: &RepoPath, now: &State) -> Result<Map> {
    let repo = &project.repo;
    let mut files = repo.files_under(&now.snapshot, dir)?;
    files.retain(|path, _| !path.is_under(STATE_DIR) || dir.is_under(STATE_DIR));
    let lists = now.records.live_lists().map(|list| {
        let word = if list.is_read_only() { "paused" } else { "resumed" };
        (format!("{word}: {}", list.id), AssetSet::new(&list.assets), Some(&list.pins))
    });
    let tasks = now
        .records
        .in_force(project.branch())
        .into_iter()
        .map(|task| (format!("scope: {}", task.id), AssetSet::of_patterns(task.scope()), None));
    let marks: Vec<_> = lists.chain(tasks).collect();

    let top = dir.segments().count();
    let mut places: BTreeMap<Vec<&str>, Place> = BTreeMap::new();
    let (mut parsed, mut reader) = (0..MOST_PARSED, repo.reader());
    for (path, entry) in &files {
        let segments: Vec<&str> = path.segments().collect();
        let bytes = reader
            .look(path, 0)?
            .map(|(stat, _)| stat.len)
            .or_else(|| repo.size(*entry))
            .unwrap_or(0);
        let extension = path
            .name()
            .rsplit_once('.')
            .filter(|(stem, _)| !stem.is_empty())
            .map(|(_, extension)| extension);
        let language = code::language_name(path.as_str()).or(extension);
        let here: Vec<_> = marks
            .iter()
            .filter(|(_, set, pins)| {
                set.covers_file(path) || pins.is_some_and(|pins| pins.contains_key(path))
            })
            .collect();
        for length in top..=segments.len().min(top + MOST_DEPTH) {
            let (is_folder, depth) = (length < segments.len(), length - top);
            let Some(key) = segments.get(..length).filter(|_| is_folder || depth <= FILE_DEPTH)
            else {
                continue;
            };
            let place = places.entry(key.to_vec()).or_insert_with(|| Place {
                path: key.join("/"),
                is_folder,
                depth,
                ..Place::default()
            });
            place.files += 1;
            place.bytes += bytes;
            language
                .into_iter()
                .for_each(|language| *place.languages.entry(language.to_owned()).or_default() += 1);
            place.marks.extend(here.iter().map(|(mark, ..)| mark.clone()));
        }
    }
    let mut entries: Vec<Place> = places.into_values().collect();
    for depth in 0..=FILE_DEPTH {
        let sources = entries.iter_mut().filter(|place| {
            !place.is_folder && place.depth == depth && code::language_name(&place.path).is_some()
        });
        for (place, _) in sources.zip(&mut parsed) {
            let outline = repo
                .file_bytes(files.get(place.path.as_str()).copied())?
                .and_then(|bytes| code::outline(&place.path, &bytes).ok());
            place.definitions = outline
                .iter()
                .flat_map(headline)
                .map(|definition| definition.name.clone())
                .collect();
            place.definitions.dedup();
        }
    }
    let (imports, sampled) = folder_imports(project, &files, top + FILE_DEPTH, now)?;
    Ok(Map { outline: json::Map { entries, imports }, sampled, dir: dir.clone() })
}

type Imports = BTreeMap<String, BTreeSet<String>>;

fn folder_imports(
    project: &Project,
    files: &BTreeMap<RepoPath, Entry>,
    depth: usize,
    now: &State,
) -> Result<(Imports, (usize, usize))> {
    let folder = |path: &RepoPath| match path
        .parent()
        .segments()
        .take(depth)
        .collect::<Vec<_>>()
        .join("/")
    {
        root if root.is_empty() => ".".to_owned(),
        folder => folder,
    };
    let sources: Vec<_> =
        files.iter().filter(|(path, _)| code::language_name(path.as_str()).is_some()).collect();
    let all = Files::new(&project.repo, &now.snapshot);
    let (resolver, mut imports, mut read) = (Resolver::new(&all), Imports::new(), 0);
    for (path, entry) in sources.iter().step_by(sources.len().div_ceil(MOST_PARSED).max(1)) {
        read += 1;
        let Some(bytes) = project.repo.file_bytes(Some(**entry))? else { continue };
        for target in all
            .imports(&resolver, path, &bytes)?
            .iter()
            .flat_map(|(_, named)| named)
            .map(folder)
            .filter(|target| *target != folder(path))
        {
            imports.entry(folder(path)).or_default().insert(target);
        }
    }
    Ok((imports, (read, sources.len())))
}

impl Map {
    /// The most detailed outline that fits the budget.
    pub fn fitted(&self, budget: usize) -> String {
        let details = [
            (MOST_DEPTH, 2, 12),
            (3, 2, 8),
            (3, 1, 12),
            (2, 1, 8),
            (1, 1, 8),
            (1, 1, 3),
            (1, 1, 0),
        ];
        let fitting = details
            .into_iter()
            .map(|(folders, files, names)| self.text(folders, files, names))
            .find(|text| text.len() <= budget);
        fitting.unwrap_or_else(|| {
            let (full, cut) =
                (self.text(1, 1, 0), "… cut to the budget; `handoff map DIR` shows one folder\n");
            let mut room = budget.saturating_sub(cut.len());
            let mut text: String = full
                .split_inclusive('\n')
                .map_while(|line| {
                    room.checked_sub(line.len()).inspect(|left| room = *left).map(|_| line)
                })
                .collect();
            text += cut;
            text
        })
    }

    fn text(&self, folder_depth: usize, file_depth: usize, names: usize) -> String {
        let shown = self.outline.entries.iter().filter(|place| {
            place.depth <= if place.is_folder { folder_depth } else { file_depth.min(folder_depth) }
        });
        let mut text: String = shown.map(|place| place.line(&self.dir, names)).collect();
        if !self.outline.imports.is_empty() {
            let (read, all) = self.sampled;
            text += &if read < all {
                format!("\nImports (from {read} of {all} source files):\n")
            } else {
                "\nImports:\n".to_owned()
            };
            text.extend(self.outline.imports.iter().take(40).map(|(from, to)| {
                format!("  {}\n", one_line(&format!("{from} -> {}", listing(to, 8))))
            }));
        }
        text
    }
}

impl Place {
    fn line(&self, dir: &RepoPath, names: usize) -> String {
        let name = if self.depth == 0 {
            dir.to_string()
        } else {
            self.path.rsplit('/').next().unwrap_or_default().to_owned()
        };
        let size = match self.bytes {
            0..1_000 => format!("{} B", self.bytes),
            1_000..1_000_000 => format!("{} kB", self.bytes / 1_000),
            _ => format!("{} MB", self.bytes / 1_000_000),
        };
        let mut languages: Vec<_> = self.languages.iter().collect();
        languages.sort_by_key(|(_, files)| std::cmp::Reverse(**files));
        let languages: String =
            languages.iter().take(3).map(|(language, _)| format!(", {language}")).collect();
        let facts = if self.is_folder {
            format!("/ ({}, {size}{languages})", count(self.files, "file"))
        } else {
            format!(" ({size})")
        };
        let marks: String = self.marks.iter().take(4).map(|mark| format!(" [{mark}]")).collect();
        let definitions = if names == 0 || self.definitions.is_empty() {
            String::new()
        } else {
            format!(": {}", listing(&self.definitions, names))
        };
        format!(
            "{:indent$}{}\n",
            "",
            one_line(&format!("{name}{facts}{marks}{definitions}")),
            indent = self.depth * 2
        )
    }
}
