//! The edits that might put a definition where it belongs, likeliest first.

use std::ops::Range;

use tree_sitter::Node;

use super::edit::{Edit, insertion};
use super::neighbours::{counterparts, nearest};
use super::piece::{Piece, is_remark, rest_of_line};
use crate::code::definitions::Entry;
use crate::code::source::Version;
use crate::code::syntax::{children, field};
use crate::code::text::{indent_at, indent_before, line_end};

pub fn replace(pinned: &Version, old: &Entry, present: &Version, new: &Entry) -> Vec<Edit> {
    let range = &new.range;
    let text = match new.extent.shared {
        Some(_) => pinned.source.of(old.node).to_owned(),
        None => standalone(pinned, old),
    };
    let texts = Piece::of(pinned, old, text).texts(indent_at(present.source.text, range.start));
    // Plain comments written above it since are not part of the damage.
    let comment = new.extent.comments.last().filter(|_| old.extent.comments.is_empty());
    let code = comment.map_or("", |last| present.source.slice(last.end_byte()..range.end));
    let below_comments = (!code.is_empty()).then(|| range.end - code.trim_start().len());
    let mut edits = Vec::new();
    for start in below_comments.into_iter().chain([range.start]) {
        edits.extend(texts.iter().map(|text| vec![(start..range.end, text.clone())]));
    }
    edits.extend(texts.iter().map(|text| vec![(range.clone(), format!("{text};"))]));
    edits
}

pub fn insert(pinned: &Version, old: &Entry, present: &Version) -> Vec<Edit> {
    let beside_neighbours = |old: &Entry, piece: &Piece, in_group| {
        let (earlier, later) = nearest(pinned, old, present, in_group);
        let mut edits = earlier.map(|range| after(present, &range, piece)).unwrap_or_default();
        edits.extend(later.into_iter().flat_map(|range| before(present, range.start, piece)));
        edits
    };
    let mut edits = Vec::new();
    if old.extent.shared.is_some() {
        edits = beside_neighbours(old, &Piece::of(pinned, old, pinned.text(old).to_owned()), true);
    }
    // Containers that are gone come back around it, without their other members.
    let (mut old, mut text) = (old, standalone(pinned, old));
    while let Some(parent) =
        pinned.parent(old).filter(|parent| counterparts(pinned, parent, present).is_empty())
    {
        text = wrapped(pinned, old, parent, &text);
        old = parent;
    }
    let piece = Piece::of(pinned, old, text);
    edits.extend(beside_neighbours(old, &piece, false));
    match pinned.parent(old) {
        Some(parent) => {
            let containers = counterparts(pinned, parent, present);
            edits.extend(containers.iter().flat_map(|new| at_end_of(present, new, &piece)));
        }
        None => edits.extend(at_end_of_file(pinned, present, &piece)),
    }
    edits
}

/// The text with the keywords that it shared with others.
fn standalone(pinned: &Version, entry: &Entry) -> String {
    let Some(shared) = entry.extent.shared.clone() else { return pinned.text(entry).to_owned() };
    let comments = pinned.source.slice(entry.range.start..entry.node.start_byte());
    let (written, terminator) =
        (pinned.source.slice(shared), pinned.source.language.definitions.terminator);
    let (keywords, end) = written.split_once('(').map_or((written, terminator), |(it, _)| (it, ""));
    format!("{comments}{keywords}{}{end}", pinned.source.of(entry.node))
}

fn wrapped(pinned: &Version, child: &Entry, parent: &Entry, text: &str) -> String {
    let siblings = child.extent.outer.parent().map(children).unwrap_or_default();
    let members: Vec<_> = siblings.into_iter().filter(|node| node.is_named()).collect();
    let Range { start, end } = parent.range;
    let opening = start..members.first().map_or(start, |it| it.start_byte()).min(child.range.start);
    let closing = members.last().map_or(end, |it| it.end_byte()).max(child.range.end)..end;
    [pinned.source.slice(opening), text, pinned.source.slice(closing)].concat()
}

fn after(present: &Version, range: &Range<usize>, piece: &Piece) -> Vec<Edit> {
    let whole = present.source.text;
    let indent = indent_at(whole, range.start);
    let (separator, rest) = rest_of_line(whole, range.end);
    let Piece { gap, remark, .. } = piece;
    let mut edits = Vec::new();
    for text in piece.texts(indent) {
        for added in if separator.is_empty() { &["", ",", ";"][..] } else { &[""] } {
            if rest.trim().is_empty() || is_remark(rest) {
                let end = line_end(whole.as_bytes(), range.end);
                for own in [piece.separator, separator] {
                    let line = format!("{gap}{indent}{text}{own}{remark}");
                    edits.push(vec![(range.end..range.end, added.to_string()), (end..end, line)]);
                }
            }
            edits.push(insertion(range.end, format!("{separator}{added} {text}")));
        }
    }
    edits
}

fn before(present: &Version, at: usize, piece: &Piece) -> Vec<Edit> {
    let whole = present.source.text;
    let indent = indent_at(whole, at);
    let end = match indent_before(whole, at) {
        Some(_) => format!("{}{}{indent}", piece.remark, piece.gap),
        None => " ".to_owned(),
    };
    let with_each_separator = |text: String| {
        [piece.separator, ",", ";"].map(|own| insertion(at, format!("{text}{own}{end}")))
    };
    piece.texts(indent).into_iter().flat_map(with_each_separator).collect()
}

fn at_end_of(present: &Version, container: &Entry, piece: &Piece) -> Vec<Edit> {
    let (whole, range) = (present.source.text, &container.range);
    let outer = indent_at(whole, range.start);
    let Piece { text, indent, separator, remark, gap } = piece;
    let mut edits = Vec::new();
    let is_indented = |body: &Node| !present.source.of(*body).starts_with(['{', '(']);
    if let Some(block) = field(container.node, "body").filter(is_indented) {
        let first = block.named_child(0).and_then(|it| indent_before(whole, it.start_byte()));
        let (indent, end) = (first.unwrap_or(indent), line_end(whole.as_bytes(), block.end_byte()));
        let lines = piece.texts(indent).into_iter();
        edits.extend(lines.map(|text| insertion(end, format!("{gap}{indent}{text}{remark}"))));
    }
    for close in ['}', ')'].into_iter().filter_map(|bracket| present.text(container).rfind(bracket))
    {
        let close = range.start + close;
        let space = whole[..close].trim_end().len()..close;
        let line = format!("\n{indent}{text}{separator}{remark}\n{outer}");
        edits.extend(["", ",", ";"].map(|added| vec![(space.clone(), format!("{added}{line}"))]));
    }
    // An empty one that ends in a keyword has no body.
    edits.push(insertion(
        line_end(whole.as_bytes(), container.name_node.end_byte()),
        format!("\n{indent}{text}{remark}"),
    ));
    edits
}

fn at_end_of_file(pinned: &Version, present: &Version, piece: &Piece) -> Vec<Edit> {
    let whole = present.source.text;
    let texts = piece.texts("").into_iter().map(|text| text + piece.remark);
    let last_script = |side: &Version| side.source.markup.as_ref()?.last_script.clone();
    let end = last_script(present).map_or(whole.len(), |(_, end)| end);
    if present.source.markup.is_some() && last_script(present).is_none() {
        let tag = last_script(pinned).map_or("<script>", |(tag, _)| pinned.source.slice(tag));
        return texts.map(|text| insertion(end, format!("{tag}\n{text}\n</script>\n"))).collect();
    }
    let content = whole[..end].trim_end().len();
    let gap = "\n".repeat(if content == 0 { 0 } else { piece.gap.len().max(2) });
    texts.map(|text| vec![(content..end, format!("{gap}{text}\n"))]).collect()
}
