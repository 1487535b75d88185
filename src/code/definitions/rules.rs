//! What a language says about its definitions, beyond its query.

use tree_sitter::Node;

use super::entry::{Entry, Kind};
use crate::code::syntax::Syntax;
use crate::code::text::mentions;

pub struct Definitions {
    /// The kinds of node that hold a definition and belong to it, such as `export …` or `const …;`.
    pub wrappers: &'static str,
    /// What ends a definition that is taken out of a group and stands alone.
    pub terminator: &'static str,
    /// The kinds of value that make a variable something else.
    pub values: &'static [(&'static str, Kind)],
    /// Where a signature ends, if before the definition does.
    pub body_start: fn(&Syntax, Node) -> Option<usize>,
    /// Whether other files can use it.
    pub is_public: fn(&Declared) -> bool,
    /// Whether a type still has a former member, in a form that the query does not capture.
    pub still_has: fn(&Syntax, Node, &Entry) -> bool,
}

pub struct Declared<'a> {
    pub syntax: &'a Syntax<'a>,
    pub entry: &'a Entry<'a>,
    pub parent: Option<&'a Entry<'a>>,
    /// A separate statement exports this name.
    pub exported: bool,
}

impl Declared<'_> {
    pub fn says(&self, keyword: &str) -> bool {
        mentions(&self.entry.keywords, keyword)
    }

    pub fn is_decorated(&self, entry: &Entry, decorators: &str) -> bool {
        let head = self.syntax.slice(entry.range.start..entry.name_node.start_byte());
        decorators.split(' ').any(|decorator| mentions(head, decorator))
    }
}
