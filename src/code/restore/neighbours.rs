//! Finds, in the present file, what stood around a pinned definition.

use std::collections::HashMap;
use std::ops::Range;

use tree_sitter::Node;

use crate::code::definitions::Entry;
use crate::code::source::Version;
use crate::code::syntax::{ancestors, is_decorator, operands};
use crate::code::text::{among, identifiers, without_space};

type Place = Range<usize>;

/// What the present file has in place of a pinned definition. An `impl` is known by its whole heading.
pub fn counterparts<'a, 't>(
    pinned: &Version,
    old: &Entry,
    present: &'a Version<'t>,
) -> Vec<&'a Entry<'t>> {
    let heading = |entry: &Entry| entry.extends.then(|| without_space(&entry.signature));
    let fits = |new: &&Entry| {
        new.name == old.name
            && heading(new) == heading(old)
            && present.parent(new).and_then(heading) == pinned.parent(old).and_then(heading)
    };
    present.entries.iter().filter(fits).collect()
}

/// Where the closest earlier and later neighbours are now. Plain statements count as well as definitions,
/// for a constant that came back below its first use would break the program.
pub fn nearest(
    pinned: &Version,
    old: &Entry,
    present: &Version,
    in_group: bool,
) -> (Option<Place>, Option<Place>) {
    let (outer, wrappers) = (old.extent.outer, pinned.source.language.definitions.wrappers);
    let is_wrapper = |node: &Node| !in_group && among(wrappers, node.kind());
    let own = ancestors(outer).take_while(is_wrapper).last().unwrap_or(outer);
    let siblings = own.parent().map(operands).unwrap_or_default();
    let defined: HashMap<_, _> =
        pinned.entries.iter().map(|entry| (entry.extent.outer.id(), entry)).collect();
    let statements = statements_as_deep_as(own, present);

    let place = |sibling: &Node| match defined.get(&sibling.id()) {
        Some(other) => {
            let mut all = counterparts(pinned, other, present);
            all.retain(|new| new.extent.shared.is_some() == in_group);
            let is_alike = |new: &&&Entry| new.signature == other.signature;
            all.iter().find(is_alike).or(all.last()).map(|new| new.range.clone())
        }
        None if in_group || is_decorator(*sibling) => None,
        None => statements.get(&key(pinned, *sibling)).cloned().flatten(),
    };
    let earlier =
        siblings.iter().rev().filter(|node| node.end_byte() <= own.start_byte()).find_map(place);
    let later = siblings.iter().filter(|node| node.start_byte() >= own.end_byte()).find_map(place);
    (earlier, later)
}

/// Each with its place, unless the same statement occurs twice.
fn statements_as_deep_as<'t>(
    node: Node,
    present: &Version<'t>,
) -> HashMap<Vec<&'t str>, Option<Place>> {
    let mut level = vec![present.source.root()];
    for _ in ancestors(node) {
        level = level.into_iter().flat_map(operands).collect();
    }
    let mut statements = HashMap::new();
    for statement in level {
        let seen = statements.entry(key(present, statement));
        seen.and_modify(|place| *place = None).or_insert(Some(statement.byte_range()));
    }
    statements
}

fn key<'t>(version: &Version<'t>, statement: Node) -> Vec<&'t str> {
    identifiers(version.source.of(statement)).collect()
}
