//! Runs a query by walking the tree.
//!
//! Tree-sitter's own engine first analyses the whole grammar, which takes 100 ms for TypeScript: far more than a hook may.

use std::collections::HashMap;

use tree_sitter::Node;

use super::query_text::{Pattern, Shape, patterns};

/// Nothing that a person wrote declares or imports deeper than this.
const MOST_DEPTH: usize = 200;

type Captures<'t> = Vec<(&'static str, Node<'t>)>;
/// A node with the field that it fills.
type Child<'t> = (Node<'t>, Option<&'t str>);

/// One match of the query.
pub struct Match<'t> {
    pub pattern: usize,
    pub captures: Captures<'t>,
    /// The pattern's `alone` property: how to write one imported item as a statement of its own.
    pub alone: Option<&'static str>,
}

impl<'t> Match<'t> {
    pub fn get(&self, capture: &str) -> Option<Node<'t>> {
        self.captures.iter().find(|(name, _)| *name == capture).map(|(_, node)| *node)
    }
}

/// Every node that was captured under this name.
pub fn captures<'t>(matches: &[Match<'t>], name: &str) -> impl Iterator<Item = Node<'t>> {
    matches.iter().filter_map(move |found| found.get(name))
}

pub struct Query {
    patterns: Vec<Pattern>,
    /// The patterns that can start at a node, by the id of its kind.
    starting: HashMap<u16, Vec<usize>>,
}

impl Query {
    pub fn new(language: &tree_sitter::Language, texts: &[&'static str]) -> Self {
        let (patterns, mut starting) = (
            Vec::from_iter(texts.iter().flat_map(|text| patterns(text))),
            HashMap::<_, Vec<_>>::new(),
        );
        for (number, Pattern { shape, .. }) in patterns.iter().enumerate() {
            let mut kinds: Vec<_> = shape
                .alternatives
                .iter()
                .chain([shape])
                .map(|it| language.id_for_node_kind(it.kind, it.is_named))
                .collect();
            kinds.dedup();
            kinds.into_iter().for_each(|kind| starting.entry(kind).or_default().push(number));
        }
        Self { patterns, starting }
    }

    /// By the place where each starts.
    pub fn matches<'t>(&self, root: Node<'t>, text: &str) -> Vec<Match<'t>> {
        let (mut all, mut cursor, mut depth) = (Vec::new(), root.walk(), 0);
        loop {
            let node = cursor.node();
            for &number in self.starting.get(&node.kind_id()).into_iter().flatten() {
                let Pattern { shape, tests, alone } = &self.patterns[number];
                let passes = |captures: &Captures| {
                    let of = |name| {
                        captures
                            .iter()
                            .filter(move |(own, _)| *own == name)
                            .filter_map(|(_, it)| text.get(it.byte_range()))
                    };
                    tests.iter().all(|(name, test)| of(*name).all(|text| test.passes(text)))
                };
                let mut ways = ways(shape, (node, None));
                ways.dedup();
                all.extend(ways.into_iter().filter(passes).map(|captures| Match {
                    pattern: number,
                    captures,
                    alone: *alone,
                }));
            }
            if depth < MOST_DEPTH && cursor.goto_first_child() {
                depth += 1;
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return all;
                }
                depth -= 1;
            }
        }
    }
}

/// Each way in which the node has the shape.
fn ways<'t>(shape: &Shape, (node, field): Child<'t>) -> Vec<Captures<'t>> {
    let is_of_kind =
        || shape.is_named == node.is_named() && (shape.kind == "_" || shape.kind == node.kind());
    let mut ways = if shape.field.is_some_and(|wanted| Some(wanted) != field) {
        Vec::new()
    } else if !shape.alternatives.is_empty() {
        shape.alternatives.iter().flat_map(|it| ways(it, (node, field))).collect()
    } else if !is_of_kind()
        || shape.absent_fields.iter().any(|name| node.child_by_field_name(name).is_some())
    {
        Vec::new()
    } else if shape.children.is_empty() {
        vec![Vec::new()]
    } else {
        let (mut cursor, mut children) = (node.walk(), Vec::new());
        let mut has_more = cursor.goto_first_child();
        while has_more {
            children.push((cursor.node(), cursor.field_name()));
            has_more = cursor.goto_next_sibling();
        }
        in_order(&shape.children, &children, shape.ends_anchored)
    };
    ways.iter_mut()
        .for_each(|way| drop(way.splice(..0, shape.captures.iter().map(|name| (*name, node)))));
    ways
}

fn in_order<'t>(
    shapes: &[Shape],
    children: &[Child<'t>],
    ends_anchored: bool,
) -> Vec<Captures<'t>> {
    let Some((shape, later)) = shapes.split_first() else {
        let is_at_the_end = !ends_anchored || children.iter().all(|(node, _)| !node.is_named());
        return Vec::from_iter(is_at_the_end.then(Vec::new));
    };
    let mut all = Vec::new();
    for (at, child) in children.iter().enumerate() {
        let own = ways(shape, *child);
        if !own.is_empty() {
            let rest = in_order(later, &children[at + 1..], ends_anchored);
            all.extend(
                own.iter().flat_map(|first| {
                    rest.iter().map(move |rest| [first.as_slice(), rest].concat())
                }),
            );
        }
        if shape.is_anchored && child.0.is_named() {
            break;
        }
    }
    all
}
