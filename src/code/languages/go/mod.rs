//! Go.

mod layout;
mod resolve;

use super::language::{Language, Tests};
use crate::code::definitions::{Definitions, body_start};
use crate::code::imports::{Import, Imports, captured, captured_binding};
use crate::code::layout::Layout;
use crate::code::syntax::{Grammar, Syntax};
use crate::code::text::stem;

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_go::LANGUAGE.into(), &[include_str!("query.scm")]);

pub const GO: Language = Language {
    name: "Go",
    extensions: &["go"],
    parse: |text| Syntax::parse(&GRAMMAR, text),
    definitions: Definitions {
        wrappers: "type_declaration const_declaration var_declaration var_spec_list",
        terminator: "",
        values: &[],
        body_start,
        is_public: |it| it.entry.short.starts_with(char::is_uppercase),
        still_has: |_, _, _| false,
    },
    layout: Layout { reduce: layout::reduce, tokens: None },
    imports: Imports {
        read: |syntax, matches| {
            let imports = captured(syntax, matches).into_iter();
            imports.map(|import| Import { is_package: true, ..import }).collect()
        },
        // An alias comes before the path.
        bindings: |syntax, found, node| {
            captured_binding(syntax, found, node, |spec| spec.named_child_count() > 1)
        },
        passes_on: |_| false,
        wrappers: "import_spec_list import_declaration",
        opens_file: |_| false,
        resolve: resolve::resolve,
        hints: |_, package| vec![if package.is_empty() { "import" } else { package }.to_owned()],
    },
    tests: Tests {
        is_named: |path| stem(path).ends_with("_test"),
        marks: "",
        declaring: "func",
        switching: "ignore",
    },
};
