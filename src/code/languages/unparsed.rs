//! The little that is known of languages without a grammar.

use super::java::JAVA;
use super::language::Language;
use super::script::JAVASCRIPT;
use crate::code::text::extension;

pub const EXTENSIONS: &str = "c cc cpp css dart ex h hpp kt less lua scala scss svelte swift";

/// Only scripts import files that are not in their own language.
pub const IMPORTED_BY: &Language = &JAVASCRIPT;

pub fn is_test(path: &str) -> bool {
    extension(path) == "kt" && (JAVA.tests.is_named)(path)
}
