//! Everything that a parsed language has to say. No field has a default.

use super::scope::Names;
use crate::code::definitions::Definitions;
use crate::code::imports::Imports;
use crate::code::layout::Layout;
use crate::code::syntax::{Syntax, Unreadable};

/// Where one of its parts takes a list of words as a string, spaces part them.
pub struct Language {
    pub name: &'static str,
    pub extensions: &'static [&'static str],
    pub parse: fn(&str) -> Result<Syntax, Unreadable>,
    pub definitions: Definitions,
    pub layout: Layout,
    pub imports: Imports,
    pub names: Names,
    pub tests: Tests,
}

/// How to tell, without parsing, that there is no test to look at.
pub struct Tests {
    /// Whether the path is named as a test in this language's own way.
    pub is_named: fn(&str) -> bool,
    /// Outside a test path, a file holds tests only if one of these occurs in it.
    pub marks: &'static str,
    /// A line that declares a test has one of these words, or one that ends in `Test`.
    pub declaring: &'static str,
    /// A line that skips or focuses has one, or one that starts with `skip`, `Skip` or `Disabled`.
    pub switching: &'static str,
}
