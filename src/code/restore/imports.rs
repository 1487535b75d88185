//! Brings back the imports that a restored definition needs.

use std::collections::HashSet;

use tree_sitter::Node;

use super::edit::{Edit, insertion};
use crate::code::source::Version;
use crate::code::syntax::{ancestors, captures, operands};
use crate::code::text::{among, identifiers, line_end};

/// What a file cannot do without, such as its package clause.
pub fn preamble(pinned: &Version) -> String {
    captures(&pinned.matches, "preamble").flat_map(|node| [pinned.source.of(node), "\n"]).collect()
}

/// Imports each name that the definition uses, that the pinned file imported, and that now means nothing.
pub fn needed(name: &str, pinned: &Version, present: &Version) -> Edit {
    let texts = pinned.find(name).into_iter().map(|entry| pinned.text(entry));
    let mut unknown: HashSet<_> = texts.flat_map(identifiers).collect();
    let defined = present.entries.iter().filter(|it| !it.extends).map(|it| it.name.clone());
    for name in present.bindings().map(|binding| binding.name).chain(defined) {
        unknown.remove(&*name);
    }
    let wanted = pinned.bindings().filter(|binding| unknown.contains(&*binding.name));
    let wanted = wanted.filter(|binding| top_statement(pinned, binding.node).is_some());
    let statements = wanted.map(|binding| binding.statement).collect::<Vec<_>>().join("\n");
    match end_of_header(present) {
        _ if statements.is_empty() => Vec::new(),
        Some(end) => {
            insertion(line_end(present.source.text.as_bytes(), end), format!("\n{statements}"))
        }
        None => insertion(start_of_code(present), format!("{statements}\n\n")),
    }
}

/// The statement of the file that an import is, unless it sits in a function, a condition or a module.
fn top_statement<'t>(version: &Version, import: Node<'t>) -> Option<Node<'t>> {
    let is_wrapper = |node: &Node| among(version.source.language.imports.wrappers, node.kind());
    let statement = ancestors(import).take_while(is_wrapper).last().unwrap_or(import);
    statement.parent()?.parent().is_none().then_some(statement)
}

/// The end of the imports, package clause, docstring and directives that open the file.
fn end_of_header(version: &Version) -> Option<usize> {
    let known = captures(&version.matches, "import").chain(captures(&version.matches, "preamble"));
    let known: HashSet<_> = known.filter_map(|node| top_statement(version, node)).collect();
    let opens = |it: &Node| known.contains(it) || (version.source.language.imports.opens_file)(*it);
    operands(version.source.root()).into_iter().take_while(opens).last().map(|it| it.end_byte())
}

fn start_of_code(present: &Version) -> usize {
    let statement = operands(present.source.root()).first().map_or(0, Node::start_byte);
    present.entries.first().map_or(statement, |first| first.range.start.min(statement))
}
