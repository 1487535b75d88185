//! Parsing with a given grammar, and reading the tree.

mod grammar;
mod nodes;
mod query;
mod query_text;
mod tree;
mod unreadable;

pub use grammar::Grammar;
pub use nodes::*;
pub use query::{Match, captures};
#[cfg(test)]
pub use query_text::patterns;
pub use tree::{Markup, Syntax};
pub use unreadable::{MAX_SOURCE_BYTES, Unreadable, text_of};
