//! JavaScript, TypeScript and TSX, which differ only in their grammars.

mod configs;
mod layout;
mod nuxt;
mod packages;
mod resolve;
mod tokens;

use tree_sitter::Node;
use tree_sitter_typescript::{LANGUAGE_TSX, LANGUAGE_TYPESCRIPT};

use super::language::{Language, Tests};
use super::scope::{Names, Paths};
use crate::code::definitions::{Declared, Definitions, Entry, Kind, body_start};
use crate::code::imports::packages::{Packages, is_or_is_under};
use crate::code::imports::{Binding, Imports, captured, captured_binding};
use crate::code::layout::Layout;
use crate::code::syntax::{Grammar, Match, Syntax, field, is_bare_string};
use crate::code::text::mentions;

const UNTYPED: &[&str] = &[include_str!("shared.scm"), include_str!("javascript.scm")];
const TYPED: &[&str] = &[include_str!("shared.scm"), include_str!("typescript.scm")];

static JS_GRAMMAR: Grammar = Grammar::new(|| tree_sitter_javascript::LANGUAGE.into(), UNTYPED);
pub static TS_GRAMMAR: Grammar = Grammar::new(|| LANGUAGE_TYPESCRIPT.into(), TYPED);
pub static TSX_GRAMMAR: Grammar = Grammar::new(|| LANGUAGE_TSX.into(), TYPED);

pub const JAVASCRIPT: Language = Language {
    name: "JavaScript",
    extensions: &["js", "jsx", "mjs", "cjs"],
    parse: |text| Syntax::parse(&JS_GRAMMAR, text),
    definitions: Definitions {
        wrappers: "export_statement lexical_declaration variable_declaration ambient_declaration \
            expression_statement",
        terminator: ";",
        values: &[
            ("arrow_function", Kind::Function),
            ("function_expression", Kind::Function),
            ("generator_function", Kind::Function),
            ("class", Kind::Type),
        ],
        body_start,
        is_public,
        still_has,
    },
    layout: Layout { reduce: layout::reduce, tokens: Some(tokens::tokens) },
    imports: Imports {
        read: captured,
        bindings,
        passes_on: |_| false,
        wrappers: "import_statement lexical_declaration variable_declaration",
        opens_file: |node| node.kind() == "hash_bang_line" || is_bare_string(node),
        resolve: resolve::resolve,
        hints: resolve::hints,
        runs_modules: true,
        packages: Some(Packages {
            is_manifest: |name| name == "package.json",
            declared: packages::declared,
            provides: |package, module| is_or_is_under(module, package, '/'),
            is_inherited: true,
        }),
    },
    names: Names {
        family: "script",
        paths: Paths::OneStep,
        scope: nuxt::scope,
        owns: |_, entry| entry.public,
    },
    tests: Tests {
        is_named: |_| false,
        marks: "import.meta.vitest",
        declaring: "it test specify describe",
        switching: "only fit fdescribe xit xtest xdescribe xcontext todo fixme runIf",
    },
};

pub const TYPESCRIPT: Language = Language {
    name: "TypeScript",
    extensions: &["ts", "mts", "cts"],
    parse: |text| Syntax::parse(&TS_GRAMMAR, text),
    ..JAVASCRIPT
};

pub const TSX: Language = Language {
    name: "TSX",
    extensions: &["tsx"],
    parse: |text| Syntax::parse(&TSX_GRAMMAR, text),
    ..JAVASCRIPT
};

fn is_public(it: &Declared) -> bool {
    match it.parent {
        Some(parent) if parent.kind != Kind::Module => match it.entry.node.parent() {
            Some(object) if object.kind() == "object" => is_interface(it.syntax, parent, object),
            _ => !it.says("private") && !it.entry.short.starts_with('#'),
        },
        module => {
            let is_declared =
                it.says("declare") || module.is_some_and(|it| mentions(&it.keywords, "declare"));
            let is_assigned_export = it.entry.node.kind() == "assignment_expression";
            it.exported || it.says("export") || is_assigned_export || is_declared
        }
    }
}

/// The keys of an exported object or schema are relied on; nested keys, and options passed to a call, are not.
fn is_interface(syntax: &Syntax, parent: &Entry, object: Node) -> bool {
    let call = object.parent().filter(|it| it.kind() == "arguments").and_then(|it| it.parent());
    let describes_data = |call: Node| {
        let callee = call.named_child(0).map_or("", |callee| syntax.of(callee));
        ["object", "Object", "Schema", "Table", "freeze"].iter().any(|end| callee.ends_with(end))
    };
    parent.kind == Kind::Constant && syntax.markup.is_none() && call.is_none_or(describes_data)
}

/// A member may have moved into a conditional type.
fn still_has(syntax: &Syntax, alias: Node, member: &Entry) -> bool {
    let value = field(alias, "value").filter(|value| value.kind() == "conditional_type");
    value.is_some_and(|value| mentions(syntax.of(value), &member.short))
}

fn bindings<'t>(syntax: &Syntax, found: &Match<'t>, node: Node<'t>) -> Vec<Binding<'t>> {
    let mut bindings = captured_binding(syntax, found, node);
    for binding in bindings.iter_mut().filter(|_| syntax.of(node).starts_with("import type ")) {
        binding.statement = binding.statement.replacen("import ", "import type ", 1);
    }
    bindings
}
