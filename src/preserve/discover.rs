//! Finds a feature by the word that it goes by.

use anyhow::{Result, bail};
use heck::ToSnakeCase;

use crate::code::{self, Definition, Kind, Outline};
use crate::contract::text::add_new;
use crate::contract::{Asset, AssetSet, Pattern, Problem, RepoPath, STATE_DIR, SchemaName};
use crate::project::{Project, State, why_unparsed};

/// Files and folders named for `word`, definitions and tests named for it in other files, and its tables and columns.
/// Also returns what could not be looked into.
pub fn named_for(project: &Project, word: &str, now: &State) -> Result<(Vec<Asset>, Vec<Problem>)> {
    let (repo, word) = (&project.repo, Word::new(word)?);
    let mut files = repo.files_under(&now.snapshot, &RepoPath::default())?;
    files.retain(|file, _| !project.is_loose_secret(file));
    let named_files = word.paths(files.keys())?;
    let whole = AssetSet::new(&named_files);

    let (mut definitions, mut schema, mut unread) = (Vec::new(), Vec::new(), Vec::new());
    let is_source = |path: &RepoPath| code::language_name(path.as_str()).is_some();
    let likely = files.keys().find(|path| whole.covers_file(path) && is_source(path));
    let mentioning = std::thread::scope(|scope| {
        // Compiling a language's query takes as long as the search, so the feature's own is compiled meanwhile.
        scope.spawn(|| likely.map(|path| code::outline(path.as_str(), b"\n")));
        repo.files_mentioning(std::slice::from_ref(&word.stem))
    })?;
    for path in mentioning {
        let holds_schema = code::may_hold_schema(path.as_str());
        let is_shared = is_source(&path) && !whole.covers_file(&path);
        let entry = files.get(&path).copied().filter(|entry| entry.mode.is_regular());
        if entry.is_none() || !holds_schema && !is_shared {
            continue;
        }
        let Some(bytes) = repo.file_bytes(entry)? else {
            unread.push(Problem::TooLargeToParse.within(Problem::NotSearched(path)));
            continue;
        };
        if holds_schema {
            add_new(&mut schema, word.schema(&path, &bytes));
        }
        match is_shared.then(|| code::outline(path.as_str(), &bytes)) {
            Some(Ok(outline)) => definitions.extend(word.definitions(&path, &outline)),
            Some(Err(why)) => unread.push(why_unparsed(why).within(Problem::NotSearched(path))),
            None => {}
        }
    }
    let assets = [named_files.clone(), definitions, schema].concat();
    if assets.is_empty() {
        bail!(Problem::NothingNamedFor(word.typed.to_owned()));
    }
    Ok((assets, unread))
}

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
    fn definitions(&self, path: &RepoPath, outline: &Outline) -> Vec<Asset> {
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
        let mut assets = Vec::new();
        add_new(&mut assets, taken.map(asset));
        assets
    }
}
