//! One definition, and finding it by name.

use std::ops::{Deref, Range};

use tree_sitter::Node;

use super::extent::Extent;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Function,
    Method,
    /// Also a Rust `impl` block, which bears the name of its type.
    Type,
    /// Also an enum's variant, and a key of a constant's object literal.
    Field,
    Constant,
    Module,
    Suite,
    Test,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    /// Qualified, as in `Plan.floorCents` or `suite > title`.
    pub name: String,
    pub kind: Kind,
    pub public: bool,
    /// Where `range` starts.
    pub line: usize,
    /// Bytes of the input, with the export keyword, decorators and attached comments.
    pub range: Range<usize>,
    /// One line, without the body.
    pub signature: String,
    /// The index of the definition whose range holds this one.
    pub parent: Option<usize>,
}

/// A definition together with its syntax.
pub struct Entry<'t> {
    pub definition: Definition,
    /// The unqualified name, or a test's title.
    pub short: String,
    pub node: Node<'t>,
    pub name_node: Node<'t>,
    pub extent: Extent<'t>,
    pub keywords: String,
    /// It adds to a type declared elsewhere, as a Rust `impl` does.
    pub extends: bool,
    pub implements_trait: bool,
    /// It is named by a string, as in `test("title", …)`.
    pub titled: bool,
    /// Itself, or through what holds it.
    pub skipped: bool,
    pub focused: bool,
}

impl Deref for Entry<'_> {
    type Target = Definition;

    fn deref(&self) -> &Definition {
        &self.definition
    }
}

impl Entry<'_> {
    pub fn is_test(&self) -> bool {
        matches!(self.kind, Kind::Test | Kind::Suite)
    }
}

/// The items with exactly this name, or else those whose name ends with it.
pub fn find<'a, T>(items: &'a [T], name_of: fn(&T) -> &str, name: &str) -> Vec<&'a T> {
    let dotted = name.replace("::", ".");
    let ends_with = |full: &str, end: &str| {
        // A dot inside a test's title separates nothing.
        let rest = full.strip_suffix(end).unwrap_or_default();
        rest.ends_with(" > ") || rest.ends_with('.') && !rest.contains(' ')
    };
    let rank = |item: &T| match name_of(item) {
        full if full == name => Some(0),
        full if full == dotted => Some(1),
        full => (ends_with(full, name) || ends_with(full, &dotted)).then_some(2),
    };
    let best = items.iter().filter_map(rank).min();
    items.iter().filter(|item| best.is_some() && rank(item) == best).collect()
}
