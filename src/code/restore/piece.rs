//! Pinned text on its way back, with what stood around it.

use crate::code::definitions::Entry;
use crate::code::source::Version;
use crate::code::text::{indent_at, line_end};

pub struct Piece<'a> {
    pub text: String,
    /// The indentation that its first line had.
    pub indent: &'a str,
    /// The `,` or `;` and the comment that followed it on its last line.
    pub separator: &'a str,
    pub remark: &'a str,
    /// What parts it from a neighbour: a line break or an empty line, or two.
    pub gap: String,
}

impl<'a> Piece<'a> {
    pub fn of(pinned: &Version<'a>, entry: &Entry, text: String) -> Self {
        let (whole, range) = (pinned.source.text, &entry.range);
        let (separator, rest) = rest_of_line(whole, range.end);
        let breaks = |space: &str| space.matches('\n').count();
        let (before, after) =
            (&whole[..range.start], &whole[line_end(whole.as_bytes(), range.end)..]);
        let gap = breaks(&before[before.trim_end().len()..])
            .max(breaks(&after[..after.len() - after.trim_start().len()]));
        let remark = if is_remark(rest) { rest } else { "" };
        let gap = "\n".repeat(gap.clamp(1, 3));
        Self { text, indent: indent_at(whole, range.start), separator, remark, gap }
    }

    /// Indented to fit; then as it was, since indenting would change a string that spans lines.
    pub fn texts(&self, indent: &str) -> Vec<String> {
        let shift = |line: &str| match line.strip_prefix(self.indent) {
            Some(rest) if !line.trim().is_empty() => format!("{indent}{rest}"),
            _ => line.to_owned(),
        };
        let mut lines = self.text.split_inclusive('\n');
        let first = lines.next().unwrap_or_default().to_owned();
        let mut texts = vec![first + &lines.map(shift).collect::<String>(), self.text.clone()];
        texts.dedup();
        texts
    }
}

/// The separator that follows a byte, if any, and the rest of its line.
pub fn rest_of_line(text: &str, at: usize) -> (&str, &str) {
    let rest = &text[at..line_end(text.as_bytes(), at)];
    rest.split_at(usize::from(rest.starts_with([',', ';'])))
}

pub fn is_remark(rest: &str) -> bool {
    rest.trim_start().starts_with("//") || rest.trim_start().starts_with("# ")
}
