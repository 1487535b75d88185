//! Arranges a document as a tree, whether headings, tags, labels or indents give it its structure.
//!
//! A Markdown parser would not do: a packet's labels are one paragraph to it, an indented paste is
//! code, and a tag swallows the lines below it.

use std::collections::HashSet;

use super::cues::{Cue, cue};
use super::headings;
use super::lines::{
    CHINESE_NUMBERED, Node, Shape, closes_fence, fence_mark, split_labels, unquoted,
};

/// Anything nested deeper is flattened, which bounds the recursion of all that walk the tree.
const MAX_DEPTH: usize = 24;
/// A longer column name is not repeated in each row.
const MAX_COLUMN_BYTES: usize = 40;

pub fn parse(text: &str) -> Vec<Node> {
    let lines = unwrap_packets(text);
    let closed_tags =
        lines.iter().filter_map(|line| line.trim().strip_suffix('>')?.rsplit_once("</"));
    let closed_tags: HashSet<&str> = closed_tags.map(|(_, name)| name).collect();
    let mut tree = Tree::default();
    let mut rest = lines.as_slice();
    let mut in_front_matter = rest.first().is_some_and(|line| line.trim() == "---");
    while let [line, after @ ..] = rest {
        let next = after.first().map_or("", |line| line.trim());
        let mut used = 1;
        if let Some((body, length)) = fence(rest) {
            used = length;
            tree.add(Node::new(Shape::Fence, &rest[..used].join("\n"), &body.join("\n")));
        } else if line.contains('|') && is_table_rule(next) {
            used = 2 + after.iter().skip(1).take_while(|row| row.contains('|')).count();
            tree.add(table(&rest[..used]));
        } else if unquoted(line).is_empty() {
            tree.after_blank = true;
        } else if is_rule(line) {
            in_front_matter &= rest.len() == lines.len();
            tree.close_while(|open| !open.is_heading());
            tree.after_blank = true;
        } else if let Some(level) = underlined(line, next).filter(|_| !in_front_matter) {
            used = 2;
            tree.add(Node::heading(Shape::Heading(level), &rest[..2].join("\n"), line));
        } else if !tree.add_tag(line, &closed_tags) {
            split_labels(line).into_iter().for_each(|piece| tree.add(Node::of_line(piece)));
        }
        rest = &rest[used..];
    }
    tree.close_to(0);
    tree.roots
}

/// The body of the fence that the first line opens, and how many lines the fence takes up.
fn fence<'a, 't>(lines: &'a [&'t str]) -> Option<(&'a [&'t str], usize)> {
    let (first, rest) = lines.split_first()?;
    let mark = fence_mark(first)?;
    let length = rest.iter().position(|line| closes_fence(line, mark)).unwrap_or(rest.len());
    Some((&rest[..length], lines.len().min(length + 2)))
}

/// The lines of the text, less the fences that only wrap a pasted handoff.
fn unwrap_packets(text: &str) -> Vec<&str> {
    let all: Vec<&str> = text.trim_start_matches('\n').lines().collect();
    let (mut lines, mut rest) = (Vec::new(), all.as_slice());
    while let Some(first) = rest.first() {
        let (body, length) = fence(rest).unwrap_or((&[], 1));
        let language = first.trim().trim_start_matches(['`', '~']);
        let wraps = matches!(language, "" | "text" | "txt" | "md" | "markdown") && {
            let is_document = length * 2 > all.len();
            let nodes = body.iter().map(|line| Node::of_line(line));
            let labels =
                nodes.filter(|node| is_document || !(node.is_heading() || node.is_title()));
            let topics: HashSet<_> =
                labels.filter_map(|node| Some(node.meaning()?.topic)).collect();
            topics.len() >= if is_document { 2 } else { 3 }
        };
        lines.extend(if wraps { body } else { &rest[..length] });
        rest = &rest[length..];
    }
    lines
}

fn is_rule(line: &str) -> bool {
    line.trim().chars().count() >= 3 && line.trim().chars().all(|c| "-=*_─━═ ".contains(c))
}

fn is_table_rule(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.chars().all(|c| "|-: ".contains(c))
}

fn underlined(line: &str, next: &str) -> Option<usize> {
    let level = ['=', '-'].iter().position(|c| next.len() >= 3 && next.chars().all(|n| n == *c))?;
    let node = Node::of_line(line);
    let title = node.shape == Shape::Paragraph && node.label.is_none() || node.is_title();
    (title && !node.is_heading() && line.len() <= 60 && !line.ends_with(['.', '。']))
        .then_some(level + 1)
}

fn cells(row: &str) -> Vec<String> {
    let row = unquoted(row).replace("\\|", "\0");
    let row = row.strip_prefix('|').unwrap_or(&row);
    row.split('|').map(|cell| cell.trim().replace('\0', "|")).collect()
}

/// Each row reads as one sentence: "first cell — Column: second cell".
fn table(lines: &[&str]) -> Node {
    let columns = cells(lines[0]);
    let mut table = Node::new(Shape::Table, &lines[..2].join("\n"), "");
    if lines.len() == 2 || columns.iter().any(|name| name.len() > MAX_COLUMN_BYTES) {
        table.text = columns.join(" ");
    }
    for raw in &lines[2..] {
        let cells = cells(raw);
        let filled = cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty());
        let mut filled: Vec<_> = filled.collect();
        if filled.len() > 1 && columns.first().is_some_and(|name| name == "#") {
            filled.retain(|(column, cell)| *column > 0 || cell.parse::<u32>().is_err());
        }
        let named = |(at, (column, cell)): (usize, &(usize, &String))| match columns.get(*column) {
            Some(name) if at > 0 && (1..=MAX_COLUMN_BYTES).contains(&name.len()) => {
                format!("{name}: {cell}")
            }
            _ => (*cell).clone(),
        };
        let is_label =
            |key| headings::of_label(key).is_some_and(|it| !it.weak || columns.len() <= 3);
        let sentence: Vec<_> = filled.iter().enumerate().map(named).collect();
        table.children.push(match filled[..] {
            [(_, key), (_, value)] if is_label(key) => {
                Node::item(Shape::Row, raw, &format!("{key}: {value}"))
            }
            _ => Node::new(Shape::Row, raw, &sentence.join(" — ")),
        });
    }
    table
}

#[derive(Default)]
struct Tree {
    roots: Vec<Node>,
    /// The latest node and its ancestors, outermost first.
    open: Vec<Node>,
    after_blank: bool,
    /// The level and number of the latest heading such as "## 4. Tests".
    numbered_heading: Option<(usize, u32)>,
}

impl Tree {
    fn close_while(&mut self, ends: impl Fn(&Node) -> bool) {
        while self.open.last().is_some_and(&ends) {
            self.close_to(self.open.len() - 1);
        }
    }

    fn close_to(&mut self, depth: usize) {
        while self.open.len() > depth {
            let node = self.open.pop();
            self.open.last_mut().map_or(&mut self.roots, |it| &mut it.children).extend(node);
        }
    }

    fn add(&mut self, mut node: Node) {
        node.after_blank = std::mem::take(&mut self.after_blank);
        if let Some(last) = self.open.last_mut().filter(|last| is_wrapped(last, &node)) {
            let wide = |c: char| !c.is_ascii();
            let gap =
                if last.text.ends_with(wide) && node.text.starts_with(wide) { "" } else { " " };
            last.text.extend([gap, &node.text]);
            last.raw.extend(["\n", &node.raw]);
            return;
        }
        self.follow_numbering(&mut node);
        self.close_to(MAX_DEPTH);
        self.close_while(|open| !holds(open, &node));
        self.open.push(node);
    }

    /// A numbered title that continues the headings' numbering is a heading that lost its `#`.
    fn follow_numbering(&mut self, node: &mut Node) {
        match (node.shape, self.numbered_heading) {
            (Shape::Heading(level), _) => {
                let number = node.text.split(['.', ')', '、']).next().and_then(|n| n.parse().ok());
                self.numbered_heading = number.map(|n| (level, n)).or(self.numbered_heading);
            }
            (Shape::Numbered(number), Some((level, last)))
                if number.checked_sub(1) == Some(last)
                    && node.is_title()
                    && node.meaning().is_some() =>
            {
                node.shape = Shape::Heading(level);
                self.numbered_heading = Some((level, number));
            }
            _ => {}
        }
    }

    /// Handles a line that opens or closes a section tag, or does both. Says whether it was one.
    fn add_tag(&mut self, line: &str, closed: &HashSet<&str>) -> bool {
        static TAG: Cue = cue!(r"^<(/?)([a-z][a-z_-]*)>(?:([^<]*)</([a-z_-]+)>)?$");
        let Some(found) = TAG.captures(line.trim()) else { return false };
        let (name, opens, content) = (&found[2], found[1].is_empty(), found.get(3));
        let is_mismatched = found.get(4).is_some_and(|closing| closing.as_str() != name);
        if is_mismatched || !closed.contains(name) || (opens && self.open.len() > MAX_DEPTH / 2) {
            return false;
        }
        if opens {
            self.add(Node::heading(Shape::Tag, &format!("<{name}>"), name));
        }
        content.into_iter().for_each(|text| self.add(Node::of_line(text.as_str())));
        if !opens || content.is_some() {
            let opened =
                self.open.iter().rposition(|open| open.shape == Shape::Tag && open.text == name);
            let Some(depth) = opened else { return false };
            self.close_to(depth);
        }
        true
    }
}

/// Whether `line` is the rest of `last`, broken only to fit the page.
fn is_wrapped(last: &Node, line: &Node) -> bool {
    let continues = line.shape == Shape::Paragraph && !line.after_blank;
    let labelled = line.label.as_ref().is_some_and(|label| label.bold || label.meaning.is_some());
    let is_text = matches!(last.shape, Shape::Paragraph | Shape::Bullet | Shape::Numbered(_));
    if !continues || labelled || !is_text || last.is_title() {
        return false;
    }
    let last_line = last.raw.rsplit('\n').next().unwrap_or_default();
    let unfinished = last_line.len() >= 60 && !last_line.ends_with(['。', '；', ';', ':', '：']);
    let prose = last_line.trim().contains(' ')
        && (line.label.is_none() || line.text.is_ascii() && last.label.is_none());
    (last.is_listed() && line.indent > last.indent) || (unfinished && prose)
}

/// Whether `node` belongs under `open`.
fn holds(open: &Node, node: &Node) -> bool {
    match (open.shape, node.shape) {
        (Shape::Tag, _) => true,
        (Shape::Heading(outer), Shape::Heading(inner)) => outer < inner,
        (Shape::Heading(level), Shape::Tag) => level == 1 || open.children.is_empty(),
        // "一、目标：…" is a label, and ends like one.
        (Shape::Heading(CHINESE_NUMBERED), _) if !open.is_title() => !node.after_blank,
        (Shape::Heading(_), _) => true,
        (Shape::Fence | Shape::Table, _) | (_, Shape::Heading(_) | Shape::Tag) => false,
        _ if node.indent > open.indent && (open.is_listed() || open.label.is_some()) => true,
        _ if node.indent < open.indent => false,
        (Shape::Bullet, _) => false,
        (Shape::Numbered(_), _) if open.meaning().is_none() => false,
        (Shape::Numbered(outer), Shape::Numbered(inner)) => {
            let previous = open.children.last().map(|child| child.shape);
            let own_list = inner == 1 || previous == Some(Shape::Numbered(inner.saturating_sub(1)));
            open.is_title() && own_list && !(inner == outer + 1 && node.meaning().is_some())
        }
        _ => label_holds(open, node),
    }
}

/// A label's section has no mark at its end, so it stops at the first sign of another subject.
fn label_holds(open: &Node, node: &Node) -> bool {
    let Some(label) = &open.label else { return false };
    let Some(previous) = open.children.last().or((!open.is_title()).then_some(open)) else {
        return node.is_listed() || node.meaning().is_none() || (label.bold && !node.is_title());
    };
    if node.shape != Shape::Paragraph {
        let next_section =
            matches!(node.shape, Shape::Numbered(_)) && node.is_title() && node.meaning().is_some();
        return !next_section
            && (open.is_title() || (label.meaning.is_some() && !node.after_blank));
    }
    match &node.label {
        Some(next) if next.meaning.is_some() || !open.is_title() => false,
        Some(next) if next.bold == label.bold && (node.is_title() || node.after_blank) => false,
        _ if open.is_title() => {
            previous.shape == Shape::Paragraph && (label.bold || !node.after_blank)
        }
        _ => label.meaning.is_some() && !node.after_blank,
    }
}
