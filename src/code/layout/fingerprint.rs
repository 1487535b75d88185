//! Folds a tree into its fingerprint.

use std::ops::Range;

use tree_sitter::Node;

use super::form::{Form, Frame, Part, Site, digest};
use crate::code::syntax::{Syntax, is_comment, is_decorator, operands};
use crate::code::text::{is_blank, literals};

/// What a language's formatters change.
pub struct Layout {
    /// Reduces a node, given its reduced children. `plain` serves until there is more to say.
    pub reduce: for<'t> fn(&Site<'_, 't>, Vec<Part<'t>>) -> Form<'t>,
    /// Stands in after a syntax error, if the grammar rejects valid code in some layouts.
    pub tokens: Option<fn(&Syntax, Node) -> Vec<String>>,
}

impl Layout {
    pub fn same_file(&self, a: &Syntax, b: &Syntax) -> bool {
        let markup = |it: &Syntax| it.markup.as_ref().map(|m| (m.fingerprint)(&m.tree, it.text));
        (self.of_code(a) == self.of_code(b) || self.same_tokens((a, a.root()), (b, b.root())))
            && markup(a) == markup(b)
    }

    /// False unless one side has a syntax error.
    pub fn same_tokens(&self, a: (&Syntax, Node), b: (&Syntax, Node)) -> bool {
        (a.1.has_error() || b.1.has_error())
            && self.tokens.is_some_and(|tokens| tokens(a.0, a.1) == tokens(b.0, b.1))
    }

    /// The fingerprint of a file, markup apart.
    pub fn of_code(&self, syntax: &Syntax) -> u64 {
        let (code, comments) = self.fold(syntax, syntax.root());
        // A comment is tied to the top-level statement that it is in or follows.
        let mut statements = operands(syntax.root());
        statements.retain(|&node| node.kind() != "empty_statement" && !is_decorator(node));
        let place = |it: &Node| statements.partition_point(|s| s.start_byte() < it.start_byte());
        let runs = comments.chunk_by(|a, b| place(a) == place(b));
        let runs = runs.map(|run| (run.first().map(place), joined(syntax, run)));
        let comments: Vec<_> = runs.filter(|(_, words)| !words.is_empty()).collect();
        digest((code, comments, syntax.has_errors()))
    }

    /// The fingerprint of some nodes and of the comments among them that lie within `range`.
    pub fn of_nodes(&self, syntax: &Syntax, nodes: &[Node], range: &Range<usize>) -> u64 {
        let reduced = nodes.iter().map(|&node| {
            let (code, mut comments) = self.fold(syntax, node);
            comments.retain(|comment| range.contains(&comment.start_byte()));
            (code, joined(syntax, &comments), node.has_error())
        });
        digest(reduced.collect::<Vec<_>>())
    }

    /// Goes from the leaves up, with a stack of its own so that depth costs no call frames.
    fn fold<'t>(&self, syntax: &Syntax, root: Node<'t>) -> (u64, Vec<Node<'t>>) {
        let open = |node: Node<'t>, field, covered| Frame {
            node,
            kind: node.kind(),
            field,
            parts: Vec::new(),
            covered,
        };
        let (mut cursor, mut comments) = (root.walk(), Vec::new());
        // The bottom frame collects the result, and shows the root what it stands in.
        let mut stack = vec![open(root.parent().unwrap_or(root), "", root.start_byte())];
        while let Some(parent) = stack.last_mut() {
            let node = cursor.node();
            cover(syntax, parent, node.byte_range());
            if is_comment(node) {
                comments.push(node);
            } else {
                stack.push(open(node, cursor.field_name().unwrap_or_default(), node.start_byte()));
                if cursor.goto_first_child() {
                    continue;
                }
                self.close(syntax, &mut stack);
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return (digest(stack.first().map(|bottom| &bottom.parts)), comments);
                }
                self.close(syntax, &mut stack);
            }
        }
        (0, comments)
    }

    fn close<'t>(&self, syntax: &Syntax, stack: &mut Vec<Frame<'t>>) {
        let Some(mut frame) = stack.pop() else { return };
        let node = frame.node;
        if node.child_count() > 0 {
            cover(syntax, &mut frame, node.end_byte()..node.end_byte());
        }
        let kind = if node.is_named() { frame.kind } else { "" };
        let site = Site { syntax, node, kind, field: frame.field, ancestors: stack };
        let form = match node.is_missing() {
            true => Form::Group("missing", vec![Part::new(frame.kind, node, frame.kind)]),
            false => (self.reduce)(&site, frame.parts),
        };
        let Some(parent) = stack.last_mut() else { return };
        match form {
            Form::Word(word) => parent.parts.push(Part::new(frame.kind, node, word)),
            Form::Group(kind, parts) => parent.parts.push(Part::group(kind, node, &parts)),
            Form::Splice(parts) if parent.parts.is_empty() => parent.parts = parts,
            Form::Splice(parts) => parent.parts.extend(parts),
            Form::Nothing => {}
        }
    }
}

/// Comments run together, as they do when a formatter joins their lines.
fn joined(syntax: &Syntax, comments: &[Node]) -> String {
    let words = comments.iter().map(|&comment| literals::comment(syntax.of(comment)));
    words.filter(|words| !words.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Grammars hide some tokens from the tree. Their text still counts.
fn cover(syntax: &Syntax, frame: &mut Frame, next: Range<usize>) {
    let hidden = syntax.slice(frame.covered..next.start).trim_matches(|c| is_blank(c) || c == '\\');
    // Between two scripts lies markup, which is compared separately.
    let is_markup = syntax.markup.is_some() && hidden.contains("</script");
    if !hidden.is_empty() && !is_markup {
        frame.parts.push(Part::new("hidden", frame.node, hidden));
    }
    frame.covered = next.end;
}
