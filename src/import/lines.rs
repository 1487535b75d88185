//! What one line is: its list marker, its label and its value.

use super::cues::{Cue, cue, has_words};
use super::headings::{self, Meaning};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Heading(usize),
    /// An XML-like section.
    Tag,
    Paragraph,
    Bullet,
    Numbered(u32),
    /// A table's header, with the rows as its children.
    Table,
    Row,
    Fence,
}

#[derive(Debug, Clone)]
pub struct Label {
    pub name: String,
    pub meaning: Option<Meaning>,
    pub bold: bool,
    /// Where the value starts in the node's text.
    value_at: usize,
}

#[derive(Debug, Clone)]
pub struct Node {
    pub shape: Shape,
    pub indent: usize,
    /// As written, for keeping in the context.
    pub raw: String,
    /// Without the marker, and with wrapped lines joined.
    pub text: String,
    pub label: Option<Label>,
    pub after_blank: bool,
    pub children: Vec<Node>,
}

impl Node {
    pub fn new(shape: Shape, raw: &str, text: &str) -> Self {
        let (raw, text) = (raw.trim_end().to_owned(), text.to_owned());
        let indent = indent_of(&raw);
        Self { shape, indent, raw, text, label: None, after_blank: false, children: Vec::new() }
    }

    pub fn heading(shape: Shape, raw: &str, text: &str) -> Self {
        let text = text.trim();
        // In "Goal: ship it" the heading carries its own content.
        let valued = label(text).filter(|label| label.meaning.is_some());
        let label = valued.unwrap_or_else(|| whole_label(text, headings::of_heading(text)));
        Self { label: Some(label), ..Self::new(shape, raw, text) }
    }

    pub fn item(shape: Shape, raw: &str, text: &str) -> Self {
        let alone = || {
            let short = shape != Shape::Bullet && !text.ends_with(['.', '。']);
            let meaning =
                headings::of_label(text).filter(|_| short && !text.contains(['`', '/', '[']));
            Some(whole_label(text, Some(meaning?)))
        };
        Self { label: label(text).or_else(alone), ..Self::new(shape, raw, text) }
    }

    /// Reads any line that is not part of a fence or a table.
    pub fn of_line(raw: &str) -> Self {
        static MARKER: Cue = cue!(
            r"^(?:(#{1,6})(?:\s+|$)|(#{2,6})|([-*+]\s+|[•·●▪◦－]\s*)|",
            r"[(（]?(\d{1,3})(?:[.)]\s+|[、．）]\s*)|([(（]?[一二三四五六七八九十]{1,3}[、.．)）]\s*))",
        );
        static TIGHT: Cue = cue!(r"^(?:(\d{1,3})[.)]|-)(\p{Han})");
        let line = unquoted(raw);
        if let Some(found) = TIGHT.captures(line) {
            let shape = found.get(1).map_or(Shape::Bullet, |digits| numbered(digits.as_str()));
            return Self::item(shape, raw, &line[found.get(2).map_or(0, |text| text.start())..]);
        }
        let Some(found) = MARKER.captures(line) else {
            return Self::item(Shape::Paragraph, raw, line);
        };
        let text = &line[found[0].len()..];
        match (found.get(1).or(found.get(2)), found.get(4), found.get(5)) {
            (Some(hashes), ..) => {
                Self::heading(Shape::Heading(hashes.len()), raw, text.trim_end_matches(" #"))
            }
            (_, Some(digits), _) => Self::item(numbered(digits.as_str()), raw, text),
            (.., Some(_)) => Self::heading(Shape::Heading(CHINESE_NUMBERED), raw, text),
            _ => Self::item(Shape::Bullet, raw, text),
        }
    }

    pub fn meaning(&self) -> Option<Meaning> {
        self.label.as_ref()?.meaning
    }

    /// The text after the label.
    pub fn value(&self) -> &str {
        let value = self.text[self.label.as_ref().map_or(0, |label| label.value_at)..].trim();
        // These open a block of text in front matter.
        if matches!(value, "|" | ">" | "|-" | ">-") { "" } else { value }
    }

    pub fn is_heading(&self) -> bool {
        matches!(self.shape, Shape::Heading(_) | Shape::Tag)
    }

    pub fn is_listed(&self) -> bool {
        matches!(self.shape, Shape::Bullet | Shape::Numbered(_) | Shape::Row)
    }

    /// A label with its content still to come.
    pub fn is_title(&self) -> bool {
        self.label.is_some() && self.value().is_empty()
    }
}

/// The level of a line numbered `一、`: a heading, below all that are written with `#`.
pub const CHINESE_NUMBERED: usize = 7;

fn numbered(digits: &str) -> Shape {
    Shape::Numbered(digits.parse().unwrap_or(0))
}

fn whole_label(text: &str, meaning: Option<Meaning>) -> Label {
    let name = text.trim_matches(['*', ':', '：', ' ']).to_owned();
    Label { name, meaning, bold: false, value_at: text.len() }
}

fn label(text: &str) -> Option<Label> {
    static LABEL: Cue = cue!(
        r"^[^\p{L}\p{N}*_`\[【]{0,4}(?:(?:\*\*|__)([^*]+?)(?:[:：]\s*(?:\*\*|__)|(?:\*\*|__)\s*(?:[:：—–]|- |$))|",
        r"【([^】]+)】[:：]?|([^:：`*。；;\[]+)[:：])",
    );
    let found = LABEL.captures(text)?;
    let (bold, value) = (found.get(3).is_none(), &text[found[0].len()..]);
    let name = found.iter().skip(1).flatten().next()?.as_str().trim();
    let meaning = match has_words(value) || (!bold && name.split(' ').count() > 4) {
        true => headings::of_label(name),
        false => headings::of_heading(name),
    };
    // Otherwise a time, a URL or a line number would make a label.
    let set_apart =
        bold || !found[0].is_ascii() || !value.starts_with(|c: char| c.is_ascii_graphic());
    let plausible = set_apart && (bold || value.is_empty() || name.len() <= 40);
    (plausible || (meaning.is_some() && !value.starts_with(['/', ':']))).then(|| Label {
        name: name.to_owned(),
        meaning,
        bold,
        value_at: found[0].len(),
    })
}

/// Divides a line that holds several labels, one of which is known.
pub fn split_labels(line: &str) -> Vec<&str> {
    const BETWEEN: [char; 3] = [' ', '|', '·'];
    static NEXT: Cue = cue!(
        r"[\s|·](\*\*([^*:：]{1,40})(?:[:：]\*\*|\*\*[:：]))|",
        r"[；;。]\s*((?:\d[.、]\s*)?([^\s:：；;。，,`]{2,20})[:：])",
    );
    let mut labels = NEXT.all(line).peekable();
    let first = labels.peek().map(|_| Node::of_line(line)).filter(|node| !node.is_heading());
    let Some(first) = first.and_then(|node| node.label) else { return vec![line] };
    let (mut pieces, mut start, mut before) = (Vec::new(), 0, first.meaning.is_some());
    for found in labels {
        let mut groups = found.iter().skip(1).flatten();
        let (Some(whole), Some(name)) = (groups.next(), groups.next()) else { continue };
        let known = headings::of_label(name.as_str()).is_some();
        let divides = if found.get(1).is_some() { known || before } else { known && before };
        if divides && (start > 0 || line[..whole.start()].contains([':', '：'])) {
            pieces.push(line[start..whole.start()].trim_end_matches(BETWEEN));
            (start, before) = (whole.start(), known);
        }
    }
    pieces.push(if start > 0 { line[start..].trim_end_matches(BETWEEN) } else { line });
    pieces
}

pub fn unquoted(line: &str) -> &str {
    line.trim_start_matches(|c: char| c == '>' || c.is_whitespace()).trim_end()
}

fn indent_of(line: &str) -> usize {
    let width = |c| match c {
        '\t' => 4,
        '\u{3000}' => 2,
        _ => 1,
    };
    line.chars().take_while(|c| c.is_whitespace()).map(width).sum()
}

/// The run of backticks or tildes that opens a fence on this line.
pub fn fence_mark(line: &str) -> Option<&str> {
    let line = line.trim();
    let mark = line.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let info = line.trim_start_matches(mark);
    let run = &line[..line.len() - info.len()];
    (run.len() >= 3 && !info.contains(mark)).then_some(run)
}

pub fn closes_fence(line: &str, mark: &str) -> bool {
    fence_mark(line).is_some_and(|run| run.starts_with(mark) && run == line.trim())
}
