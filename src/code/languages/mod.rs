//! The table of languages. Each has a folder, and no other file knows one from another.

mod go;
mod java;
mod language;
mod python;
mod rust;
mod script;
mod unparsed;
mod vue;

use crate::code::text::{among, extension, file_name, in_test_folder, parent_name, stem};
pub use language::Language;

pub const LANGUAGES: &[Language] = &[
    script::JAVASCRIPT,
    script::TYPESCRIPT,
    script::TSX,
    vue::VUE,
    python::PYTHON,
    rust::RUST,
    go::GO,
    java::JAVA,
];

impl Language {
    pub fn of(path: &str) -> Option<&'static Language> {
        let extension = extension(path);
        LANGUAGES.iter().find(|language| language.extensions.contains(&extension))
    }

    pub fn may_hold_tests(&self, path: &str, text: &str) -> bool {
        is_test_path(path) || self.tests.marks.split_whitespace().any(|mark| text.contains(mark))
    }
}

/// The language of a file, if it is one that is parsed.
pub fn language_name(path: &str) -> Option<&'static str> {
    Language::of(path).map(|language| language.name)
}

/// Whether the file is a program or a style sheet, parsed or not.
pub fn is_code(path: &str) -> bool {
    Language::of(path).is_some() || among(unparsed::EXTENSIONS, extension(path))
}

pub fn is_test_path(path: &str) -> bool {
    let (name, stem) = (file_name(path), stem(path));
    is_test_in_its_language(path)
        || in_test_folder(path)
        || ".test. .spec. .cy. -spec. -test. .test-d.".split(' ').any(|mark| name.contains(mark))
        || extension(path) != "sql" && matches!(stem.rsplit('_').next(), Some("test" | "tests"))
}

pub fn is_test_in_its_language(path: &str) -> bool {
    Language::of(path).map_or_else(|| unparsed::is_test(path), |it| (it.tests.is_named)(path))
}

/// Pieces of text, one of which occurs in any source that imports this file, unless a manifest renames it.
pub fn import_hints(path: &str) -> Vec<String> {
    let language = Language::of(path).unwrap_or(unparsed::IMPORTED_BY);
    let mut hints = (language.imports.hints)(stem(path).trim_end_matches(".d"), parent_name(path));
    hints.retain(|hint| !hint.is_empty());
    hints
}

#[test]
fn every_query_compiles() {
    for language in LANGUAGES {
        let grammar = (language.parse)("").unwrap().grammar;
        assert_eq!(grammar.query().as_ref().err(), None, "{}", language.name);
    }
}
