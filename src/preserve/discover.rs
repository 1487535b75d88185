//! Finds a feature by the word that it goes by.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, bail};
use heck::ToSnakeCase;

use super::relatives::Relation;
use crate::code::{self, Definition, Kind, Outline, Resolver};
use crate::contract::text::add_new;
use crate::contract::{Asset, AssetSet, Pattern, Problem, RepoPath, STATE_DIR, SchemaName};
use crate::project::{Files, Project, State, why_unparsed};

#[derive(Default)]
pub struct Discovery {
    pub taken: Vec<Asset>,
    /// What may belong to the feature too, and why it is not taken.
    pub listed: Vec<(Asset, Relation)>,
    pub unread: Vec<Problem>,
}

/// Something that is named for the word, with what could tie it to the rest.
struct Candidate {
    asset: Asset,
    /// The names for the word that it has, in its path, its definitions or its code.
    names: HashSet<String>,
    /// The files that it imports.
    imports: Vec<RepoPath>,
    /// It is code, so that a tie to the rest would show.
    can_be_lone: bool,
}

/// Takes the files, folders, definitions, tests, tables and columns that are named for `word` and tied to one another.
pub fn discover(
    project: &Project,
    word: &str,
    now: &State,
    excluded: &AssetSet,
) -> Result<Discovery> {
    let (repo, word, mut found) = (&project.repo, Word::new(word)?, Discovery::default());
    let files = Files::new(repo, &now.snapshot);
    let (resolver, mut all) =
        (Resolver::new(&files), repo.files_under(&now.snapshot, &RepoPath::default())?);
    all.retain(|file, _| !project.is_loose_secret(file) && !file.is_under(STATE_DIR));
    let is_wanted = |path: &RepoPath| {
        !excluded.covers_file(path)
            && !code::is_generated(path.as_str(), files.text(path).as_bytes())
    };
    let candidate = |asset: Asset, file: &RepoPath, own: &str, text: &str| {
        let is_source = code::language_name(file.as_str()).is_some();
        let imports = if is_source && matches!(asset, Asset::Path(_)) {
            files.imports(&resolver, file, text.as_bytes())?
        } else {
            Vec::new()
        };
        let can_be_lone = is_source
            && !code::may_hold_schema(file.as_str())
            && !matches!(asset, Asset::Schema(_));
        anyhow::Ok(Candidate {
            asset,
            names: word.names_in(&format!("{own} {text}")),
            imports: imports.into_iter().flat_map(|(_, files)| files).collect(),
            can_be_lone,
        })
    };
    let (named, mut candidates) = (word.paths(all.keys())?, Vec::new());
    let whole = AssetSet::new(&named);
    for asset in &named {
        let mut inside = Vec::from_iter(project.files_of(asset, &now.snapshot)?.into_keys());
        inside.retain(|file| all.contains_key(file));
        let (count, is_folder) = (inside.len(), asset.exact_file().is_none());
        inside.retain(is_wanted);
        for file in &inside {
            let asset = if inside.len() == count { asset.clone() } else { Asset::file(file) };
            let own = candidate(
                asset,
                file,
                &code::module_name(file.as_str()).replace('-', "_"),
                &files.text(file),
            )?;
            candidates.push(Candidate { can_be_lone: own.can_be_lone && !is_folder, ..own });
        }
    }
    let mut schema = Vec::new();
    for path in repo.files_mentioning(std::slice::from_ref(&word.stem))? {
        let holds_schema = code::may_hold_schema(path.as_str());
        let is_shared = code::language_name(path.as_str()).is_some() && !whole.covers_file(&path);
        let entry = all
            .get(&path)
            .copied()
            .filter(|entry| entry.mode.is_regular() && (holds_schema || is_shared));
        let Some(entry) = entry else { continue };
        let Some(bytes) = repo.file_bytes(Some(entry))? else {
            found.unread.push(Problem::TooLargeToParse.within(Problem::NotSearched(path)));
            continue;
        };
        for asset in if holds_schema { word.schema(&path, &bytes) } else { Vec::new() } {
            add_new(&mut schema, [(asset, path.clone())]);
        }
        match (is_shared && is_wanted(&path)).then(|| code::outline(path.as_str(), &bytes)) {
            Some(Ok(outline)) => {
                for (asset, definition) in word.definitions(&path, &outline) {
                    candidates.push(candidate(asset, &path, "", outline.text(definition))?);
                }
            }
            Some(Err(why)) => {
                found.unread.push(why_unparsed(why).within(Problem::NotSearched(path)))
            }
            None => {}
        }
    }
    for (asset, path) in schema {
        candidates.push(candidate(asset.clone(), &path, &asset.to_string(), "")?);
    }
    candidates.retain(|it| !excluded.covers(&it.asset.to_target()));
    if candidates.is_empty() {
        bail!(Problem::NothingNamedFor(word.typed.to_owned()));
    }
    let lone = lone(&candidates);
    for Candidate { asset, .. } in &candidates {
        match lone.contains(asset) {
            true => add_new(&mut found.listed, [(asset.clone(), Relation::Namesake)]),
            false => add_new(&mut found.taken, [asset.clone()]),
        }
    }
    let other_forms = all.keys().filter(|path| {
        !whole.covers_file(path) && word.has_another_form(path.name()) && is_wanted(path)
    });
    found.listed.extend(other_forms.map(|path| (Asset::file(path), Relation::OtherForm)));
    files.checked(found)
}

/// Those that share no name with another, import none and are imported by none. If nothing is tied, nothing is lone.
fn lone(all: &[Candidate]) -> HashSet<&Asset> {
    let mut holders: HashMap<&String, HashSet<&Asset>> = HashMap::new();
    all.iter().for_each(|it| {
        it.names.iter().for_each(|name| _ = holders.entry(name).or_default().insert(&it.asset))
    });
    let mut tied: HashSet<&Asset> =
        holders.into_values().filter(|assets| assets.len() > 1).flatten().collect();
    for importer in all {
        let is_imported = |other: &&Candidate| {
            matches!(other.asset, Asset::Path(_))
                && other.asset != importer.asset
                && importer.imports.iter().any(|file| other.asset.touches(file))
        };
        tied.extend(
            all.iter().filter(is_imported).flat_map(|other| [&other.asset, &importer.asset]),
        );
    }
    all.iter()
        .filter(|it| it.can_be_lone && !tied.is_empty() && !tied.contains(&it.asset))
        .map(|it| &it.asset)
        .collect()
}

const ENDINGS: &str = " e y ed ied ing er ers ier ion ions ation ations ication ications ment ments able be bed ption ptions";

struct Word<'a> {
    typed: &'a str,
    /// What every spelling shares: `subsid` is in subsidy, Subsidies and KA_SUBSIDY.
    stem: String,
}

impl<'a> Word<'a> {
    fn new(typed: &'a str) -> Result<Self> {
        let snake = typed.to_snake_case();
        let longest = snake.split('_').max_by_key(|part| part.len()).unwrap_or_default();
        let stem = ["ies", "es", "s", "y"].iter().find_map(|ending| longest.strip_suffix(ending));
        let stem = stem.filter(|stem| stem.len() >= 3).unwrap_or(longest);
        if stem.is_empty() {
            bail!(Problem::NotAWord(typed.to_owned()));
        }
        Ok(Self { typed, stem: stem.to_owned() })
    }

    fn names(&self, name: &str) -> bool {
        name.to_lowercase().contains(&self.stem) && code::is_named_for(name, self.typed)
    }

    /// The names in the text that are made of the word and more, or that name a type for it, each in one spelling.
    fn names_in(&self, text: &str) -> HashSet<String> {
        let telling =
            code::words(text).into_iter().filter(|name| code::is_telling(name) && self.names(name));
        telling
            .map(|name| name.to_lowercase().replace('_', "").trim_end_matches('s').to_owned())
            .collect()
    }

    /// Whether a word of the name starts as this one does, as `verify` and `verification` do.
    fn has_another_form(&self, name: &str) -> bool {
        let own = self.typed.to_lowercase();
        name.to_snake_case().split('_').any(|other| {
            let shared = other.bytes().zip(own.bytes()).take_while(|(a, b)| a == b).count();
            let is_an_ending = |word: &str| {
                word.get(shared..)
                    .is_some_and(|rest| ENDINGS.split(' ').any(|ending| ending == rest))
            };
            shared >= 4 && is_an_ending(other) && is_an_ending(&own)
        })
    }

    /// For each file, the outermost part of its path that is named for the word.
    fn paths<'p>(&self, files: impl Iterator<Item = &'p RepoPath>) -> Result<Vec<Asset>> {
        let mut assets = Vec::new();
        let has_stem = |path: &RepoPath| path.as_str().to_lowercase().contains(&self.stem);
        for path in files.filter(|path| !path.is_under(STATE_DIR) && has_stem(path)) {
            let is_named = |part: &&str| self.names(part.rsplit('/').next().unwrap_or_default());
            let Some(outermost) = path.ancestors().filter(is_named).last() else { continue };
            let named: RepoPath = outermost.parse()?;
            let is_folder = named != *path;
            assets.push(Asset::Path(Pattern::new(named, is_folder)));
        }
        assets.dedup();
        Ok(assets)
    }

    /// A table that is taken stands for its columns.
    fn schema(&self, path: &RepoPath, bytes: &[u8]) -> Vec<Asset> {
        let named = code::schema_created(path.as_str(), bytes).into_iter().filter(|item| {
            let is_table_named = self.names(&item.table);
            item.column.as_deref().map_or(is_table_named, |it| self.names(it) && !is_table_named)
        });
        let names = named.map(|item| SchemaName { table: item.table, column: item.column });
        names.map(Asset::Schema).collect()
    }

    /// A definition that is taken stands for those inside it.
    fn definitions<'o>(
        &self,
        path: &RepoPath,
        outline: &'o Outline,
    ) -> Vec<(Asset, &'o Definition)> {
        let parent = |definition: &Definition| outline.definitions.get(definition.parent?);
        let is_named = |definition: &Definition| {
            let own = parent(definition).and_then(|it| definition.name.strip_prefix(&it.name));
            definition.kind != Kind::Module && self.names(own.unwrap_or(&definition.name))
        };
        let taken = outline.definitions.iter().filter(|definition| {
            let around = std::iter::successors(parent(definition), |inner| parent(inner));
            is_named(definition) && !around.take(64).any(is_named)
        });
        let asset =
            |it: &Definition| Asset::Definition { file: path.clone(), name: it.name.clone() };
        taken.map(|it| (asset(it), it)).collect()
    }
}
