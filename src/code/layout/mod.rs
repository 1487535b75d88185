//! Reduces a syntax tree to a fingerprint that formatters do not change.
//!
//! The tree already says how things are grouped, so most punctuation is dropped. Comments are kept
//! in order beside the tree, since formatters move them across brackets and operators.

mod fingerprint;
mod form;

pub use fingerprint::Layout;
pub use form::{Form, Part, Site, digest, items, plain, without};
