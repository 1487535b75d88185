//! Cheap views of text by line, for deciding whether a file needs parsing at all.

use std::collections::HashSet;
use std::ops::Range;

pub fn as_text(bytes: &[u8]) -> Option<&str> {
    // Like git, look for a NUL near the start only: real sources hold one in a string now and then.
    str::from_utf8(bytes).ok().filter(|_| !bytes[..bytes.len().min(8000)].contains(&0))
}

/// The whole lines of each side that lie between the common start and the common end.
pub fn changed_span(before: &[u8], after: &[u8]) -> (Range<usize>, Range<usize>) {
    const BLOCK: usize = 64;
    let is_same = |(a, b): &(&[u8], &[u8])| a == b;
    let leading = before.chunks_exact(BLOCK).zip(after.chunks_exact(BLOCK)).take_while(is_same);
    let start = line_start(before, leading.count() * BLOCK);
    let (old, new) = (&before[start..], &after[start..]);
    let trailing = old.rchunks_exact(BLOCK).zip(new.rchunks_exact(BLOCK)).take_while(is_same);
    let same_end = trailing.count() * BLOCK;
    let end = |side: &[u8]| line_end(side, side.len() - same_end);
    (start..end(before), start..end(after))
}

/// The lines of `after` that `before` lacks near the change.
pub fn added_lines<'t>(before: &str, after: &'t str) -> Vec<&'t str> {
    let (old, new) = changed_span(before.as_bytes(), after.as_bytes());
    let old: HashSet<&str> = before.get(old).unwrap_or(before).lines().collect();
    after.get(new).unwrap_or(after).lines().filter(|line| !old.contains(line)).collect()
}

pub fn line_start(text: &[u8], at: usize) -> usize {
    text.iter().take(at).rposition(|&byte| byte == b'\n').map_or(0, |newline| newline + 1)
}

/// Where the line's content ends, before any `\r\n` or `\n`.
pub fn line_end(text: &[u8], at: usize) -> usize {
    (at..text.len()).find(|&at| matches!(text[at], b'\n' | b'\r')).unwrap_or(text.len())
}

/// What precedes `at` on its line, if that is only blank space.
pub fn indent_before(text: &str, at: usize) -> Option<&str> {
    let before = text.get(..at)?;
    let content = before.trim_end_matches([' ', '\t']);
    (content.is_empty() || content.ends_with(['\n', '\u{feff}'])).then(|| &before[content.len()..])
}

/// The indentation of the line that holds a byte.
pub fn indent_at(text: &str, at: usize) -> &str {
    let line = &text[line_start(text.as_bytes(), at)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

pub fn is_blank(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

pub fn without_space(text: &str) -> String {
    text.replace(is_blank, "")
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
