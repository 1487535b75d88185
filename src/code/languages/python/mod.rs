//! Python.

mod layout;
mod resolve;

use super::language::{Language, Tests};
use crate::code::definitions::{Declared, Definitions, Kind, body_start};
use crate::code::imports::{Imports, captured, captured_binding};
use crate::code::layout::Layout;
use crate::code::syntax::{Grammar, Syntax, is_bare_string};
use crate::code::text::{extension, stem};

static GRAMMAR: Grammar =
    Grammar::new(|| tree_sitter_python::LANGUAGE.into(), &[include_str!("query.scm")]);

pub const PYTHON: Language = Language {
    name: "Python",
    extensions: &["py", "pyi"],
    parse: |text| Syntax::parse(&GRAMMAR, text),
    definitions: Definitions {
        wrappers: "decorated_definition expression_statement",
        terminator: ";",
        values: &[],
        body_start,
        is_public,
        // An attribute may be assigned outside the constructor.
        still_has: |syntax, class, member| {
            member.node.kind() == "assignment"
                && syntax.of(class).contains(&format!("self.{} = ", member.short))
        },
    },
    layout: Layout { reduce: layout::reduce, tokens: None },
    imports: Imports {
        read: captured,
        // `import a.b` binds `a`.
        bindings: |syntax, found, node| {
            captured_binding(syntax, found, node, |item| item.kind() == "dotted_name")
        },
        passes_on: |_| true,
        wrappers: "",
        opens_file: is_bare_string,
        resolve: resolve::resolve,
        hints: |module, package| match module {
            "__init__" => vec![package.to_owned(), "from .".to_owned()],
            _ => vec![module.to_owned()],
        },
    },
    tests: Tests {
        is_named: |path| {
            extension(path) == "py" && (stem(path).starts_with("test_") || stem(path) == "conftest")
        },
        marks: "TestCase",
        declaring: "def class",
        switching: "xfail expectedFailure fixture",
    },
};

fn is_public(it: &Declared) -> bool {
    let name = &it.entry.short;
    match it.entry.kind {
        // A lower-case variable of a module, such as `logger`, is seldom meant for others.
        Kind::Constant => {
            name.starts_with(char::is_uppercase)
                && !it.syntax.of(it.entry.node).contains("TypeVar(")
        }
        Kind::Method if name.starts_with("__") => name.ends_with("__"),
        _ => !name.starts_with('_'),
    }
}
