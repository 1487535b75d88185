//! One version of a file: parsed, and then with its definitions.

use std::ops::{Deref, Range};

use tree_sitter::Node;

use crate::code::definitions::{Entry, find};
use crate::code::imports::Binding;
use crate::code::languages::Language;
use crate::code::syntax::{Match, Syntax, Unreadable, text_of};

/// Why a file in a parsed language cannot be parsed, as far as that shows without trying.
pub fn unreadable(path: &str, bytes: &[u8]) -> Option<Unreadable> {
    Language::of(path).and_then(|_| text_of(bytes).err())
}

pub struct Source<'a> {
    pub path: &'a str,
    pub language: &'static Language,
    syntax: Syntax<'a>,
}

impl<'a> Source<'a> {
    pub fn parse(path: &'a str, bytes: &'a [u8]) -> Result<Self, Unreadable> {
        let language = Language::of(path).ok_or(Unreadable::Language)?;
        Ok(Self { path, language, syntax: (language.parse)(text_of(bytes)?)? })
    }

    pub fn pair(path: &'a str, a: &'a [u8], b: &'a [u8]) -> Result<(Self, Self), Unreadable> {
        Ok((Self::parse(path, a)?, Self::parse(path, b)?))
    }
}

impl<'a> Deref for Source<'a> {
    type Target = Syntax<'a>;

    fn deref(&self) -> &Syntax<'a> {
        &self.syntax
    }
}

pub struct Version<'t> {
    pub source: &'t Source<'t>,
    pub matches: Vec<Match<'t>>,
    pub entries: Vec<Entry<'t>>,
}

impl<'t> Version<'t> {
    pub fn of(source: &'t Source<'t>) -> Self {
        let (language, matches) = (source.language, source.matches());
        let may_hold_tests = language.may_hold_tests(source.path, source.text);
        let entries = language.definitions.read(source, &matches, may_hold_tests);
        Self { source, matches, entries }
    }

    pub fn find(&self, name: &str) -> Vec<&Entry<'t>> {
        find(&self.entries, |entry| &entry.name, name)
    }

    pub fn parent(&self, entry: &Entry) -> Option<&Entry<'t>> {
        self.entries.get(entry.parent?)
    }

    pub fn text(&self, entry: &Entry) -> &'t str {
        self.source.slice(entry.range.clone())
    }

    /// Of some nodes, and of the comments among them that lie within `range`.
    pub fn fingerprint(&self, nodes: &[Node], range: &Range<usize>) -> u64 {
        self.source.language.layout.of_nodes(self.source, nodes, range)
    }

    pub fn bindings(&self) -> impl Iterator<Item = Binding<'t>> {
        let bindings = self.source.language.imports.bindings;
        let of = move |found: &Match<'t>| Some(bindings(self.source, found, found.get("import")?));
        self.matches.iter().filter_map(of).flatten()
    }
}
