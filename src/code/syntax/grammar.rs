//! A tree-sitter grammar with its query. `languages/README.md` says what a query captures.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use tree_sitter::{Language, Node, ParseOptions, ParseState, Parser, Range, Tree};
use tree_sitter::{Query, QueryCursor, QueryError, StreamingIterator};

use super::unreadable::Unreadable;

/// Error recovery can take quadratic time on text that is not code at all.
const PARSE_TIME: Duration = Duration::from_secs(10);
/// Nothing that a person wrote declares or imports deeper than this, and queries slow down with depth.
const QUERY_DEPTH: u32 = 200;

pub struct Grammar {
    load: fn() -> Language,
    queries: &'static [&'static str],
    compiled: OnceLock<Result<Query, QueryError>>,
}

/// One match of the query.
pub struct Match<'t> {
    pub pattern: usize,
    pub captures: Vec<(&'static str, Node<'t>)>,
    /// The pattern's `alone` property: how to write one imported item as a statement of its own.
    pub alone: Option<&'static str>,
}

impl<'t> Match<'t> {
    pub fn get(&self, capture: &str) -> Option<Node<'t>> {
        self.captures.iter().find(|(name, _)| *name == capture).map(|(_, node)| *node)
    }
}

/// Every node that was captured under this name.
pub fn captures<'t>(matches: &[Match<'t>], name: &str) -> impl Iterator<Item = Node<'t>> {
    matches.iter().filter_map(move |found| found.get(name))
}

impl Grammar {
    pub const fn new(load: fn() -> Language, queries: &'static [&'static str]) -> Self {
        Self { load, queries, compiled: OnceLock::new() }
    }

    /// Reads only the given ranges, or with none, the whole text.
    pub fn parse(&self, text: &str, ranges: &[Range]) -> Result<Tree, Unreadable> {
        let mut parser = Parser::new();
        parser.set_language(&(self.load)()).map_err(|_| Unreadable::Language)?;
        parser.set_included_ranges(ranges).map_err(|_| Unreadable::Language)?;
        let started = Instant::now();
        let mut in_time =
            |_: &ParseState| if started.elapsed() < PARSE_TIME { Continue(()) } else { Break(()) };
        let options = ParseOptions::new().progress_callback(&mut in_time);
        let mut read = |offset: usize, _| text.as_bytes().get(offset..).unwrap_or_default();
        parser.parse_with_options(&mut read, None, Some(options)).ok_or(Unreadable::TooLarge)
    }

    /// Compiles on first use, which takes longer than a whole command otherwise does.
    pub fn query(&self) -> &Result<Query, QueryError> {
        self.compiled.get_or_init(|| Query::new(&(self.load)(), &self.queries.concat()))
    }

    pub fn matches<'t>(&'static self, root: Node<'t>, text: &str) -> Vec<Match<'t>> {
        let Ok(query) = self.query() else { return Vec::new() };
        let mut cursor = QueryCursor::new();
        cursor.set_max_start_depth(Some(QUERY_DEPTH));
        let mut stream = cursor.matches(query, root, text.as_bytes());
        let (mut matches, names) = (Vec::new(), query.capture_names());
        while let Some(found) = stream.next() {
            let pattern = found.pattern_index;
            let named = found.captures().iter().map(|it| (names[it.index as usize], it.node));
            let alone = query.property_settings(pattern).iter().find(|it| &*it.key == "alone");
            let alone = alone.and_then(|property| property.value.as_deref());
            matches.push(Match { pattern, captures: named.collect(), alone });
        }
        matches
    }
}
