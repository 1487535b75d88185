//! Finds a feature by the word that it goes by.
//!
//! Everything that is named for the word becomes a candidate, and `ties` then picks out the mere namesakes.

mod ties;
mod word;

use std::collections::{BTreeMap, HashSet};

use anyhow::{Result, bail};

use super::relatives::{Relation, names_of_files};
use crate::code::{self, Kind, Outline, Resolver};
use crate::guard::feature::Files;
use crate::model::text::add_new;
use crate::model::{Asset, AssetSet, Entry, Pattern, Problem, RepoPath, STATE_DIR};
use crate::records::{Project, State, is_source, why_unparsed};
use ties::{Candidate, CandidateKind, LiveFile};
use word::Word;

#[derive(Default)]
pub struct Discovery {
    pub taken: Vec<Asset>,
    /// What may belong to the feature too, and why it is not taken.
    pub listed: Vec<(Asset, Relation)>,
    /// Why some files could not be searched.
    pub unread: Vec<Problem>,
}

/// Takes the files, folders, definitions, tests, tables and columns that are named for `word` and tied to one another.
pub fn discover(
    project: &Project,
    word: &str,
    now: &State,
    excluded: &AssetSet,
) -> Result<Discovery> {
    let files = &Files::new(&project.repo, &now.snapshot);
    let mut searchable =
        project.repo.snapshots().files_under(&now.snapshot, &RepoPath::default())?;
    searchable.retain(|file, _| {
        !project.lookup().is_uncommitted_secret(file) && !file.is_under(STATE_DIR)
    });
    let mut search = Search {
        project,
        now,
        word: Word::new(word)?,
        excluded,
        files,
        resolver: Resolver::new(files),
        searchable,
        candidates: Vec::new(),
        whole_files: Vec::new(),
        live_files: Vec::new(),
        generated: Vec::new(),
        unread: Vec::new(),
    };
    search.find_candidates()?;
    if search.candidates.iter().all(|candidate| candidate.kind == CandidateKind::OtherForm) {
        bail!(Problem::NothingNamedFor(word.to_owned()));
    }
    files.ensure_all_read()?;
    Ok(search.decide())
}

struct Search<'a> {
    project: &'a Project,
    now: &'a State,
    word: Word<'a>,
    excluded: &'a AssetSet<'a>,
    files: &'a Files<'a>,
    resolver: Resolver<'a>,
    /// Every file but records and secrets.
    searchable: BTreeMap<RepoPath, Entry>,
    candidates: Vec<Candidate>,
    /// The files that are candidates as a whole, alone or with their folder.
    whole_files: Vec<RepoPath>,
    live_files: Vec<LiveFile>,
    /// Files that are named for the word, but generated.
    generated: Vec<RepoPath>,
    unread: Vec<Problem>,
}

impl Search<'_> {
    fn find_candidates(&mut self) -> Result<()> {
        let patterns = self.word.named_paths(self.searchable.keys())?;
        for pattern in &patterns {
            self.add_path(pattern)?;
        }
        let named_paths = AssetSet::of_patterns(&patterns);
        self.add_other_forms(&named_paths)?;
        self.read_ahead()?;
        self.add_contents(&named_paths)?;
        self.candidates.retain(|candidate| !self.excluded.covers(&candidate.asset.to_target()));
        Ok(())
    }

    fn is_generated(&self, path: &RepoPath) -> bool {
        code::is_generated(path.as_str(), self.files.text(path).as_bytes())
    }

    /// A folder is taken whole, unless some of its files are left out.
    fn add_path(&mut self, pattern: &Pattern) -> Result<()> {
        let whole = Asset::Path(pattern.clone());
        let mut kept = Vec::new();
        let mut is_whole = true;
        for file in self.project.lookup().files_of(&whole, &self.now.snapshot)?.into_keys() {
            if !self.searchable.contains_key(&file) {
                continue;
            }
            if self.excluded.covers_file(&file) {
                is_whole = false;
            } else if self.is_generated(&file) {
                is_whole = false;
                self.generated.push(file);
            } else {
                kept.push(file);
            }
        }
        let mut name_parts = pattern.path().name().split('.');
        let name = name_parts.find(|part| self.word.is_in(part)).unwrap_or_default();
        for file in &kept {
            let asset = if is_whole { whole.clone() } else { Asset::file(file) };
            self.add_file(asset, file, name)?;
        }
        Ok(())
    }

    /// `name` is the one that has the word: the file's own, or its folder's.
    fn add_file(&mut self, asset: Asset, file: &RepoPath, name: &str) -> Result<()> {
        let text = self.files.text(file);
        let mut imports = Vec::new();
        if is_parsed(file) {
            for (_, imported) in self.files.imports(&self.resolver, file, text.as_bytes())? {
                imports.extend(imported);
            }
        }
        let module = code::module_name(file.as_str()).replace('-', "_");
        self.whole_files.push(file.clone());
        self.candidates.push(Candidate {
            asset,
            kind: self.kind_of(file, name),
            key: word::key(name),
            mentions: self.word.names_in(&format!("{module} {text}")),
            imports,
        });
        Ok(())
    }

    fn kind_of(&self, file: &RepoPath, name: &str) -> CandidateKind {
        if !self.word.is_in(name) && self.word.has_another_form_in(name) {
            CandidateKind::OtherForm
        } else if code::is_test_path(file.as_str()) || code::is_named_for(file.as_str(), "test") {
            CandidateKind::Test
        } else if !is_parsed(file) {
            CandidateKind::Unparsed
        } else if self.word.is_all_of(name) {
            CandidateKind::Core
        } else {
            CandidateKind::Code
        }
    }

    fn add_whole_file(&mut self, file: &RepoPath) -> Result<()> {
        self.add_file(Asset::file(file), file, code::module_name(file.as_str()))
    }

    fn add_other_forms(&mut self, named_paths: &AssetSet) -> Result<()> {
        let is_wanted = |path: &&RepoPath| {
            self.word.has_another_form_in(path.name())
                && !named_paths.covers_file(path)
                && !self.is_generated(path)
        };
        let wanted: Vec<RepoPath> = self.searchable.keys().filter(is_wanted).cloned().collect();
        for path in &wanted {
            self.add_whole_file(path)?;
        }
        Ok(())
    }

    /// The users of what is found are looked for next, so one search serves both.
    fn read_ahead(&self) -> Result<()> {
        let mut words = names_of_files(self.files, &self.whole_files);
        words.retain(|name| !name.to_ascii_lowercase().contains(&self.word.stem));
        words.push(self.word.stem.clone());
        self.project.repo.search().read_ahead(&self.now.snapshot, &words)
    }

    /// Looks for definitions, tables and columns inside the files that mention the word.
    fn add_contents(&mut self, named_paths: &AssetSet) -> Result<()> {
        let repo = &self.project.repo;
        let mut schema = Vec::new();
        let stem = [self.word.stem.clone()];
        for path in repo.search().files_mentioning(&self.now.snapshot, &stem)? {
            let Some(content) = self.searchable.get(&path).copied() else { continue };
            let may_hold_schema = code::may_hold_schema(path.as_str());
            let is_shared_code = is_source(&path)
                && !named_paths.covers_file(&path)
                && !self.word.has_another_form_in(path.name());
            if !content.mode.is_regular() || !(may_hold_schema || is_shared_code) {
                continue;
            }
            let Some(bytes) = repo.objects().file_bytes(Some(content))? else {
                self.unread.push(Problem::TooLargeToParse.within(Problem::NotSearched(path)));
                continue;
            };
            if may_hold_schema {
                add_new(&mut schema, self.word.named_schema(&path, &bytes));
            }
            if is_shared_code && !self.excluded.covers_file(&path) && !self.is_generated(&path) {
                match code::outline(path.as_str(), &bytes) {
                    Ok(outline) if self.word.fills(&outline) => self.add_whole_file(&path)?,
                    Ok(outline) => self.add_definitions(&path, &outline),
                    Err(why) => {
                        self.unread.push(why_unparsed(why).within(Problem::NotSearched(path)))
                    }
                }
            }
        }
        for asset in schema {
            self.candidates.push(Candidate {
                mentions: self.word.names_in(&asset.to_string()),
                asset,
                kind: CandidateKind::Unparsed,
                key: String::new(),
                imports: Vec::new(),
            });
        }
        Ok(())
    }

    fn add_definitions(&mut self, path: &RepoPath, outline: &Outline) {
        let mut rest_of_the_file = self.files.text(path);
        for definition in self.word.named_definitions(outline) {
            // A flag stays live, so that the feature can be switched off.
            if code::is_switch(outline, definition) {
                continue;
            }
            let text = outline.text(definition);
            rest_of_the_file = rest_of_the_file.replacen(text, "", 1);
            let is_a_field = definition.kind == Kind::Field;
            self.candidates.push(Candidate {
                asset: Asset::Definition { file: path.clone(), name: definition.name.clone() },
                kind: if is_a_field { CandidateKind::Field } else { CandidateKind::Code },
                key: word::key(outline.own_name(definition)),
                mentions: self.word.names_in(text),
                imports: Vec::new(),
            });
        }
        if !code::is_test_path(path.as_str()) {
            self.live_files.push(LiveFile { mentions: self.word.names_in(&rest_of_the_file) });
        }
    }

    fn decide(self) -> Discovery {
        let doubts = ties::doubts(&self.candidates, &self.live_files);
        let mut found = Discovery { unread: self.unread, ..Discovery::default() };
        let mut seen = HashSet::new();
        for Candidate { asset, .. } in &self.candidates {
            if !seen.insert(asset) {
                continue;
            }
            match doubts.get(asset) {
                Some(doubt) => found.listed.push((asset.clone(), doubt.clone())),
                None => found.taken.push(asset.clone()),
            }
        }
        for file in &self.generated {
            found.listed.push((Asset::file(file), Relation::Generated));
        }
        found
    }
}

fn is_parsed(file: &RepoPath) -> bool {
    is_source(file) && !code::may_hold_schema(file.as_str())
}
