//! The little that is known of languages without a grammar.

use super::java::JAVA;
use super::language::Language;
use super::script::JAVASCRIPT;
use crate::code::text::{among, extension, stem};

pub const EXTENSIONS: &str =
    "c cc cpp cs css dart ex h hpp kt less lua php rb scala scss svelte swift";

/// Only scripts import files that are not in their own language.
pub const IMPORTED_BY: &Language = &JAVASCRIPT;

pub fn is_test(path: &str) -> bool {
    among("kt cs php", extension(path)) && (JAVA.tests.is_named)(path)
        || extension(path) == "rb" && stem(path).ends_with("_spec")
}
