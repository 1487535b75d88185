//! Runs a query by walking the tree.
//!
//! Tree-sitter's own engine first analyses the whole grammar. That takes 100 ms for TypeScript,
//! which is too slow for a hook.

use std::cell::OnceCell;

use foldhash::HashMap;
use tree_sitter::Node;

use super::query_text::{Pattern, Shape, patterns};

/// Handwritten code has no definition or import deeper than this.
const MAX_DEPTH: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub struct Capture<'t> {
    pub name: &'static str,
    pub node: Node<'t>,
}

/// One match of the query.
pub struct Match<'t> {
    /// The index of the pattern in the query.
    pub pattern: usize,
    pub captures: Vec<Capture<'t>>,
    /// The pattern's `alone` property: how to write one imported item as a statement of its own.
    pub alone: Option<&'static str>,
}

impl<'t> Match<'t> {
    pub fn get(&self, name: &str) -> Option<Node<'t>> {
        self.captures.iter().find(|capture| capture.name == name).map(|capture| capture.node)
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }
}

/// Every node that was captured under this name.
pub fn captures<'t>(matches: &[Match<'t>], name: &str) -> impl Iterator<Item = Node<'t>> {
    matches.iter().filter_map(move |found| found.get(name))
}

pub struct Query {
    patterns: Vec<Pattern>,
    /// The indices of the patterns that can start at a node, by the id of its kind.
    patterns_by_kind: HashMap<u16, Vec<usize>>,
}

impl Query {
    pub fn new(language: &tree_sitter::Language, texts: &[&'static str]) -> Self {
        let patterns: Vec<Pattern> = texts.iter().flat_map(|text| patterns(text)).collect();
        let mut patterns_by_kind: HashMap<u16, Vec<usize>> = HashMap::default();
        for (index, pattern) in patterns.iter().enumerate() {
            let roots = pattern.shape.alternatives.iter().chain([&pattern.shape]);
            let mut kinds: Vec<u16> =
                roots.map(|root| language.id_for_node_kind(root.kind, root.is_named)).collect();
            kinds.dedup();
            for kind in kinds {
                patterns_by_kind.entry(kind).or_default().push(index);
            }
        }
        Self { patterns, patterns_by_kind }
    }

    /// In source order.
    pub fn matches<'t>(&self, root: Node<'t>, text: &str) -> Vec<Match<'t>> {
        let mut matches = Vec::new();
        let mut cursor = root.walk();
        let mut depth = 0;
        loop {
            self.add_matches_at(cursor.node(), text, &mut matches);
            if depth < MAX_DEPTH && cursor.goto_first_child() {
                depth += 1;
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return matches;
                }
                depth -= 1;
            }
        }
    }

    fn add_matches_at<'t>(&self, node: Node<'t>, text: &str, matches: &mut Vec<Match<'t>>) {
        let Some(indices) = self.patterns_by_kind.get(&node.kind_id()) else { return };
        let root = Child::new(node, None);
        for &index in indices {
            let pattern = &self.patterns[index];
            let mut ways = match_node(&pattern.shape, &root);
            ways.dedup();
            for captures in ways {
                if passes_predicates(pattern, &captures, text) {
                    matches.push(Match { pattern: index, captures, alone: pattern.alone });
                }
            }
        }
    }
}

fn passes_predicates(pattern: &Pattern, captures: &[Capture], text: &str) -> bool {
    pattern.predicates.iter().all(|predicate| {
        captures
            .iter()
            .filter(|capture| capture.name == predicate.capture)
            .filter_map(|capture| text.get(capture.node.byte_range()))
            .all(|captured| predicate.condition.holds_for(captured))
    })
}

/// A node with the field of its parent that it fills.
struct Child<'t> {
    node: Node<'t>,
    field: Option<&'t str>,
    /// Listing them is slow, so all the patterns that are tried at one node share the list.
    children: OnceCell<Vec<Child<'t>>>,
}

impl<'t> Child<'t> {
    fn new(node: Node<'t>, field: Option<&'t str>) -> Self {
        Self { node, field, children: OnceCell::new() }
    }

    fn children(&self) -> &[Self] {
        self.children.get_or_init(|| children_with_fields(self.node))
    }
}

/// The captures of each way in which something matches. Empty if it does not match.
type Ways<'t> = Vec<Vec<Capture<'t>>>;

fn match_node<'t>(shape: &Shape, child: &Child<'t>) -> Ways<'t> {
    if shape.field.is_some() && shape.field != child.field {
        return Vec::new();
    }
    let node = child.node;
    let mut ways = if !shape.alternatives.is_empty() {
        shape.alternatives.iter().flat_map(|alternative| match_node(alternative, child)).collect()
    } else if !fits_apart_from_children(shape, node) {
        Vec::new()
    } else if shape.children.is_empty() {
        vec![Vec::new()]
    } else {
        match_children(shape, &shape.children, child.children())
    };
    for captures in &mut ways {
        captures.splice(..0, shape.captures.iter().map(|&name| Capture { name, node }));
    }
    ways
}

fn fits_apart_from_children(shape: &Shape, node: Node) -> bool {
    shape.is_named == node.is_named()
        && (shape.kind == "_" || shape.kind == node.kind())
        && shape.absent_fields.iter().all(|name| node.child_by_field_name(name).is_none())
}

fn children_with_fields(node: Node<'_>) -> Vec<Child<'_>> {
    let mut children = Vec::new();
    let mut cursor = node.walk();
    let mut has_more = cursor.goto_first_child();
    while has_more {
        children.push(Child::new(cursor.node(), cursor.field_name()));
        has_more = cursor.goto_next_sibling();
    }
    children
}

/// Matches the remaining `shapes` of `parent` in order. Children may be skipped, except at an
/// anchor.
fn match_children<'t>(parent: &Shape, shapes: &[Shape], children: &[Child<'t>]) -> Ways<'t> {
    let Some((shape, later_shapes)) = shapes.split_first() else {
        let breaks_anchor =
            parent.ends_anchored && children.iter().any(|child| child.node.is_named());
        return if breaks_anchor { Vec::new() } else { vec![Vec::new()] };
    };
    let mut ways = Vec::new();
    for (index, child) in children.iter().enumerate() {
        let first_ways = match_node(shape, child);
        if !first_ways.is_empty() {
            let later_ways = match_children(parent, later_shapes, &children[index + 1..]);
            for first in &first_ways {
                ways.extend(later_ways.iter().map(|later| [first.as_slice(), later].concat()));
            }
        }
        if shape.is_anchored && child.node.is_named() {
            break;
        }
    }
    ways
}
