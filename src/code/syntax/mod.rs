//! Parsing with a given grammar, and reading the tree.

mod grammar;
mod nodes;
mod tree;
mod unreadable;

pub use grammar::{Grammar, Match, captures};
pub use nodes::*;
pub use tree::{Markup, Syntax};
pub use unreadable::{MAX_SOURCE_BYTES, Unreadable, text_of};
