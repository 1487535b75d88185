//! Settles which captured nodes are definitions, what holds each, and its full name.

use std::cmp::Reverse;
use std::collections::HashSet;

use tree_sitter::Node;

use super::entry::{Definition, Entry, Kind};
use super::extent::{Extent, shorten, value_of};
use super::rules::Definitions;
use crate::code::syntax::{Match, Syntax};
use crate::code::text::literals::unquote;
use crate::code::text::{identifiers, one_line};

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Local,
    Plain(Kind),
    Titled(Kind),
    /// A field that a constructor declares.
    Member,
    Extension,
}

fn role(capture: &str) -> Option<Role> {
    Some(match capture {
        "local" => Role::Local,
        "function" => Role::Plain(Kind::Function),
        "method" => Role::Plain(Kind::Method),
        "type" => Role::Plain(Kind::Type),
        "field" => Role::Plain(Kind::Field),
        "constant" => Role::Plain(Kind::Constant),
        "module" => Role::Plain(Kind::Module),
        "suite" => Role::Titled(Kind::Suite),
        "test" => Role::Titled(Kind::Test),
        "member" => Role::Member,
        "extension" => Role::Extension,
        _ => return None,
    })
}

pub fn entries<'t>(rules: &Definitions, syntax: &Syntax, matches: &[Match<'t>]) -> Vec<Entry<'t>> {
    let mut candidates = Vec::new();
    for found in matches {
        let first = found.captures.iter().find_map(|&(name, node)| Some((role(name)?, node)));
        candidates.extend(first.map(|(role, node)| (role, node, found)));
    }
    candidates.sort_by_key(|(role, node, found)| {
        (node.start_byte(), Reverse(node.end_byte()), *role != Role::Local, found.pattern)
    });

    let mut entries: Vec<Entry> = Vec::new();
    let mut names = HashSet::new();
    // The nodes around the candidate, each with its entry unless it is a local scope.
    let mut open: Vec<(Node, Option<usize>)> = Vec::new();
    for (role, node, found) in candidates {
        let is_over = |(outer, entry): &mut (Node, Option<usize>)| {
            outer.end_byte() <= node.start_byte() || *outer == node && entry.is_some()
        };
        while open.pop_if(is_over).is_some() {}
        let parent = match (role, open.last()) {
            (Role::Local, _) | (Role::Plain(_) | Role::Extension, Some((_, None))) => None,
            (Role::Titled(_), _) => {
                Some(open.iter().filter_map(|open| open.1).rfind(|&at| entries[at].titled))
            }
            (Role::Member, _) => open.iter().rev().nth(1).and_then(|class| class.1).map(Some),
            (Role::Plain(Kind::Field | Kind::Method), None) => found.get("owner").map(|_| None),
            (Role::Plain(kind), Some(&(_, Some(at)))) => {
                can_hold(entries[at].kind, kind).then_some(Some(at))
            }
            (_, holder) => Some(holder.and_then(|holder| holder.1)),
        };
        let holder = parent.map(|parent| parent.map(|at| (at, &entries[at])));
        match holder.and_then(|holder| entry(rules, syntax, found, role, node, holder)) {
            Some(entry) if names.insert(entry.name.clone()) || role != Role::Member => {
                open.push((node, Some(entries.len())));
                entries.push(entry);
            }
            _ => open.push((node, None)),
        }
    }
    entries
}

fn can_hold(outer: Kind, inner: Kind) -> bool {
    match outer {
        Kind::Type | Kind::Module => true,
        Kind::Constant | Kind::Field => matches!(inner, Kind::Field | Kind::Method),
        Kind::Function | Kind::Method | Kind::Suite | Kind::Test => false,
    }
}

fn entry<'t>(
    rules: &Definitions,
    syntax: &Syntax,
    found: &Match<'t>,
    role: Role,
    node: Node<'t>,
    parent: Option<(usize, &Entry)>,
) -> Option<Entry<'t>> {
    let name_node = found.get("name")?;
    let (titled, extends) = (matches!(role, Role::Titled(_)), role == Role::Extension);
    let written = syntax.of(name_node);
    let short = if extends { type_name(written).to_owned() } else { one_line(&unquote(written)) };
    if short.is_empty() || short == "_" {
        return None;
    }
    let owner = found.get("owner").map(|owner| type_name(syntax.of(owner)));
    let name = match owner.or(parent.map(|(_, parent)| parent.name.as_str())) {
        Some(prefix) => format!("{prefix}{}{short}", if titled { " > " } else { "." }),
        None => short.clone(),
    };
    let extent = Extent::of(syntax, rules.wrappers, node);
    let signature = if titled {
        let opening = one_line(syntax.slice(node.start_byte()..name_node.end_byte()));
        shorten(&(opening.replace("( ", "(") + ")"))
    } else {
        extent.signature(syntax, (rules.body_start)(syntax, node))
    };
    let kind = kind(rules, role, node, parent.map(|(_, parent)| parent.kind));
    let (line, range, parent) = (extent.line, extent.range.clone(), parent.map(|(at, _)| at));
    Some(Entry {
        definition: Definition { name, kind, public: false, line, range, signature, parent },
        keywords: extent.keywords(syntax, name_node),
        implements_trait: found.get("trait").is_some(),
        short,
        node,
        name_node,
        extent,
        extends,
        titled,
        skipped: false,
        focused: false,
    })
}

fn kind(rules: &Definitions, role: Role, node: Node, parent: Option<Kind>) -> Kind {
    let declared = match role {
        Role::Plain(kind) | Role::Titled(kind) => kind,
        Role::Member | Role::Local => return Kind::Field,
        Role::Extension => return Kind::Type,
    };
    let value = value_of(node).map(|value| value.kind());
    let by_value = rules.values.iter().find(|(kind, _)| Some(*kind) == value);
    match (by_value.map_or(declared, |(_, kind)| *kind), parent) {
        (Kind::Function, _) if declared == Kind::Method => Kind::Method,
        (Kind::Function, Some(Kind::Type | Kind::Constant | Kind::Field)) => Kind::Method,
        (Kind::Constant, Some(Kind::Type)) => Kind::Field,
        (kind, _) => kind,
    }
}

/// The `Plan` of `&mut crate::Plan<T>` or `*Plan[T]`.
fn type_name(written: &str) -> &str {
    let plain = written.split(['<', '[']).next().unwrap_or(written);
    identifiers(plain).next_back().or_else(|| identifiers(written).next()).unwrap_or(written)
}
