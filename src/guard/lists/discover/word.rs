//! The word that a feature goes by, and what is named for it.

use std::collections::HashSet;

use anyhow::{Result, bail};
use heck::ToSnakeCase;

use crate::code::resemblance::{is_generic_word, plain_name, singular, words_in};
use crate::code::{self, Definition, Kind, Outline, SchemaItem};
use crate::guard::schema_names::name_of;
use crate::model::{Asset, Pattern, Problem, RepoPath};

/// What two forms of one word may have after their common root.
#[rustfmt::skip]
const ENDINGS: [&str; 22] = [
    "", "e", "y", "ed", "ied", "ing", "er", "ers", "ier", "ion", "ions", "ation", "ations", "ication", "ications",
    "ment", "ments", "able", "be", "bed", "ption", "ptions",
];
/// The endings in which a word and its plural differ.
const PLURAL_ENDINGS: [&str; 4] = ["ies", "es", "s", "y"];
const SHORTEST_STEM: usize = 3;
const SHORTEST_ROOT: usize = 4;
const DEEPEST_NESTING: usize = 64;
/// A file with fewer functions about the word is not taken whole.
const FEWEST_FUNCTIONS: usize = 3;

pub(super) struct Word<'a> {
    typed: &'a str,
    /// What every spelling shares: `subsid` is in subsidy, Subsidies and KA_SUBSIDY.
    pub stem: String,
}

/// The same for each spelling of a name.
pub(super) fn key(name: &str) -> String {
    singular(plain_name(name))
}

impl<'a> Word<'a> {
    pub fn new(typed: &'a str) -> Result<Self> {
        let snake_case = typed.to_snake_case();
        let longest = snake_case.split('_').max_by_key(|part| part.len()).unwrap_or_default();
        let stem = match PLURAL_ENDINGS.iter().find_map(|ending| longest.strip_suffix(ending)) {
            Some(stem) if stem.len() >= SHORTEST_STEM => stem,
            _ => longest,
        };
        if stem.is_empty() {
            bail!(Problem::NotAWord(typed.to_owned()));
        }
        Ok(Self { typed, stem: stem.to_owned() })
    }

    pub fn is_in(&self, name: &str) -> bool {
        name.to_lowercase().contains(&self.stem) && code::is_named_for(name, self.typed)
    }

    /// Whether the name says nothing but the word and a role, as `useGift` and `gift_controller` do.
    pub fn is_all_of(&self, name: &str) -> bool {
        let own = words_in(self.typed);
        key(name) == key(self.typed)
            || words_in(name).iter().all(|word| own.contains(word) || is_generic_word(word))
    }

    /// Whether a word of the name has the same root as this one, as `verify` and `verification` do.
    pub fn has_another_form_in(&self, name: &str) -> bool {
        let own = self.typed.to_lowercase();
        // This is quick, and rules out nearly every name.
        if own.get(..SHORTEST_ROOT).is_some_and(|root| !name.to_lowercase().contains(root)) {
            return false;
        }
        name.to_snake_case().split('_').any(|other| are_forms_of_one_word(&own, other))
    }

    /// The keys of the distinctive names in the text that have the word.
    pub fn names_in(&self, text: &str) -> HashSet<String> {
        let has_the_word = |name: &str| {
            self.is_in(name) || (code::is_compound(name) && self.has_another_form_in(name))
        };
        let names = code::words(text).into_iter();
        names.filter(|name| code::is_distinctive(name) && has_the_word(name)).map(key).collect()
    }

    /// For each file, the outermost part of its path that is named for the word.
    pub fn named_paths<'p>(
        &self,
        files: impl Iterator<Item = &'p RepoPath>,
    ) -> Result<Vec<Pattern>> {
        let is_named = |path: &&str| self.is_in(path.rsplit('/').next().unwrap_or_default());
        let mut patterns = Vec::new();
        for file in files.filter(|file| file.as_str().to_lowercase().contains(&self.stem)) {
            let Some(outermost) = file.ancestors().filter(is_named).last() else { continue };
            let named: RepoPath = outermost.parse()?;
            let is_folder = named != *file;
            patterns.push(Pattern::new(named, is_folder));
        }
        patterns.dedup();
        Ok(patterns)
    }

    /// The tables and columns that the file creates and that are named for the word. A table stands for its columns.
    pub fn named_schema(&self, path: &RepoPath, bytes: &[u8]) -> Vec<Asset> {
        let is_named = |item: &SchemaItem| match &item.column {
            None => self.is_in(&item.table),
            Some(column) => self.is_in(column) && !self.is_in(&item.table),
        };
        code::schema_created(path.as_str(), bytes)
            .into_iter()
            .filter(is_named)
            .map(|item| Asset::Schema(name_of(&item)))
            .collect()
    }

    /// The definitions that are named for the word. Each stands for those inside it.
    pub fn named_definitions<'o>(&self, outline: &'o Outline) -> Vec<&'o Definition> {
        let parent = |definition: &Definition| outline.definitions.get(definition.parent?);
        let is_named = |definition: &Definition| {
            definition.kind != Kind::Module && self.is_in(outline.own_name(definition))
        };
        let is_inside_a_named_one = |definition: &Definition| {
            let ancestors = std::iter::successors(parent(definition), |inner| parent(inner));
            ancestors.take(DEEPEST_NESTING).any(is_named)
        };
        let definitions = outline.definitions.iter();
        definitions
            .filter(|definition| is_named(definition) && !is_inside_a_named_one(definition))
            .collect()
    }

    /// Whether three quarters of the file's functions mention the word, and half have it in their signatures.
    pub fn fills(&self, outline: &Outline) -> bool {
        let mut functions = 0;
        let mut mentioning = 0;
        let mut named = 0;
        for definition in &outline.definitions {
            if !matches!(definition.kind, Kind::Function | Kind::Method | Kind::Test) {
                continue;
            }
            functions += 1;
            if !self.names_in(outline.text(definition)).is_empty() {
                mentioning += 1;
            }
            if self.is_in(&definition.signature) {
                named += 1;
            }
        }
        mentioning >= FEWEST_FUNCTIONS && mentioning * 4 >= functions * 3 && named * 2 >= functions
    }
}

fn are_forms_of_one_word(one: &str, other: &str) -> bool {
    let root_length =
        one.bytes().zip(other.bytes()).take_while(|(one, other)| one == other).count();
    let has_a_known_ending =
        |word: &str| word.get(root_length..).is_some_and(|rest| ENDINGS.contains(&rest));
    root_length >= SHORTEST_ROOT && has_a_known_ending(one) && has_a_known_ending(other)
}
