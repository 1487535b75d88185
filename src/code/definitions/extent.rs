//! How far a definition reaches in the text, and its heading on one line.

use std::ops::Range;

use tree_sitter::Node;

use crate::code::syntax::{
    Syntax, children, field, is_comment, is_decorator, line_of, outermost, walk,
};
use crate::code::text::{among, indent_before, one_line};

const MAX_SIGNATURE_CHARS: usize = 240;
const MAX_VALUE_BYTES: usize = 80;
/// Finding the line above takes longer the more comments there are in a row.
const MAX_COMMENTS: usize = 1000;

/// The syntax that makes up one definition.
pub struct Extent<'t> {
    /// The largest node that holds this definition and no other.
    pub outer: Node<'t>,
    /// What it shares with its neighbours, as in the `export const` of `export const a = 1, b = 2`.
    pub shared: Option<Range<usize>>,
    /// The nodes that give it its meaning: decorators, keywords and the definition proper.
    pub nodes: Vec<Node<'t>>,
    /// The comments directly above it.
    pub comments: Vec<Node<'t>>,
    pub range: Range<usize>,
    pub line: usize,
}

impl<'t> Extent<'t> {
    pub fn of(syntax: &Syntax, wrappers: &str, node: Node<'t>) -> Self {
        let (mut outer, mut inner, mut nodes) = (node, node, vec![node]);
        let mut shared: Option<Range<usize>> = None;
        while let Some(wrapper) = inner.parent().filter(|it| among(wrappers, it.kind())) {
            // Keywords come first, so a group of thousands need not be read to its end for each member.
            let mut parts: Vec<_> = wrapper.children(&mut wrapper.walk()).take(64).collect();
            parts.retain(|part| !is_comment(*part));
            let mut peers = parts.iter().filter(|part| part.kind() == inner.kind());
            let first = peers.next().map_or(inner.start_byte(), Node::start_byte);
            match &mut shared {
                Some(shared) => shared.start = wrapper.start_byte(),
                None if peers.next().is_some() => shared = Some(wrapper.start_byte()..first),
                None => outer = wrapper,
            }
            parts.retain(|part| part.start_byte() < first && part.kind() != "(");
            nodes.splice(0..0, parts);
            inner = wrapper;
        }

        let (mut first, mut comments) = (outer, Vec::new());
        while let Some(above) = first.prev_sibling().or_else(|| comment_above_block(first)) {
            if is_decorator(above) {
                nodes.insert(0, above);
            } else if is_comment(above)
                && comments.len() < MAX_COMMENTS
                && is_attached(syntax, above, first)
            {
                comments.insert(0, above);
            } else {
                break;
            }
            first = above;
        }
        let range = first.start_byte()..last_token(outer).end_byte();
        Self { outer, shared, nodes, comments, range, line: line_of(first) }
    }

    /// The words before the name, without decorators or comments.
    pub fn keywords(&self, syntax: &Syntax, name: Node) -> String {
        let mut words = Vec::new();
        for &node in self.nodes.iter().filter(|node| node.start_byte() < name.start_byte()) {
            let is_whole = node.child_count() == 0 || is_decorator(node);
            let parts = if is_whole { vec![node] } else { children(node) };
            for part in parts.into_iter().take_while(|it| it.end_byte() <= name.start_byte()) {
                walk(part, |token| {
                    let wanted = !is_decorator(token) && !is_comment(token);
                    words.extend((wanted && token.child_count() == 0).then(|| syntax.of(token)));
                    wanted
                });
            }
        }
        words.join(" ")
    }

    pub fn signature(&self, syntax: &Syntax, body_start: Option<usize>) -> String {
        let end = body_start.unwrap_or(self.range.end).min(self.range.end);
        let shared = syntax.slice(self.shared.clone().unwrap_or_default());
        let keywords =
            shared.trim_end().trim_end_matches('(').rsplit('\n').next().unwrap_or_default();
        let (mut text, mut at) = (format!("{keywords} "), self.outer.start_byte());
        let is_aside = |it: Node| it.start_byte() >= end || is_comment(it) || is_decorator(it);
        for aside in outermost(self.outer, is_aside).iter().filter(|it| it.start_byte() < end) {
            text.push_str(syntax.slice(at..aside.start_byte()));
            at = aside.end_byte();
        }
        text.push_str(syntax.slice(at..end));
        let text = one_line(&text).replace("( ", "(").replace(", )", ")").replace(" )", ")");
        shorten(text.trim_end_matches("=>").trim_end_matches([' ', '=', ':', ';', ',', '{']))
    }
}

pub fn shorten(text: &str) -> String {
    match text.char_indices().nth(MAX_SIGNATURE_CHARS) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.to_owned(),
    }
}

pub fn value_of(node: Node<'_>) -> Option<Node<'_>> {
    field(node, "value right")
}

/// Where the body starts, or a value that is too long for a signature.
pub fn body_start(syntax: &Syntax, node: Node) -> Option<usize> {
    let value = value_of(node);
    if let Some(body) = field(node, "body").or_else(|| field(value?, "body")) {
        Some(body.start_byte())
    } else if node.kind().starts_with("type_") {
        syntax.of(node).find('{').map(|at| node.start_byte() + at)
    } else {
        let text = syntax.of(value?);
        (text.len() > MAX_VALUE_BYTES || text.contains(['\n', '{'])).then_some(value?.start_byte())
    }
}

/// Where a block has no braces, the comment above its first statement lies outside it.
fn comment_above_block(first: Node<'_>) -> Option<Node<'_>> {
    let block = first.parent().filter(|parent| parent.kind() == "block")?;
    block.prev_sibling().filter(|above| is_comment(*above))
}

fn is_attached(syntax: &Syntax, comment: Node, below: Node) -> bool {
    let text = syntax.of(comment);
    let between = syntax.slice(comment.start_byte() + text.trim_end().len()..below.start_byte());
    let is_about_the_file = ["//!", "/*!", "#!"].iter().any(|mark| text.starts_with(mark));
    (between.matches('\n').count() <= 1 || text.starts_with("///") && !text.contains("<reference"))
        && !is_about_the_file
        && indent_before(syntax.text, comment.start_byte()).is_some()
}

/// A statement without a semicolon may end in a comment that is no part of it.
fn last_token(mut node: Node<'_>) -> Node<'_> {
    let is_code = |child: &Node| !is_comment(*child) && !child.byte_range().is_empty();
    loop {
        let all = children(node);
        // Some nodes end in text that belongs to no child.
        let leaves_text =
            |it: &Node| is_code(it) && !it.is_named() && it.end_byte() < node.end_byte();
        if all.last().is_none_or(leaves_text) {
            return node;
        }
        match all.into_iter().rfind(is_code) {
            Some(last) if !last.kind().contains("string") => node = last,
            last => return last.unwrap_or(node),
        }
    }
}
