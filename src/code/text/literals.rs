//! One spelling for each number, string and comment.

use super::lines::one_line;

/// Lower case, without needless zeros or `+`. A float keeps its point.
pub fn number(written: &str) -> String {
    let lower = written.to_ascii_lowercase();
    if !lower.contains(['.', 'e']) || lower.starts_with("0x") {
        return lower;
    }
    let digits_end =
        lower.find(|c: char| !c.is_ascii_digit() && !matches!(c, '.' | '_')).unwrap_or(lower.len());
    let (digits, rest) = lower.split_at(digits_end);
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let rest = match rest.strip_prefix('e') {
        Some(exponent) => match exponent.strip_prefix('-') {
            Some(negative) => format!("e-{}", negative.trim_start_matches('0')),
            None => format!("e{}", exponent.trim_start_matches(['+', '0'])),
        },
        None => rest.to_owned(),
    };
    let whole = if whole.is_empty() { "0" } else { whole };
    format!("{whole}.{}{rest}", fraction.trim_end_matches('0'))
}

/// A string literal without its quotes and escaped quotes; any other text as it is.
pub fn unquote(literal: &str) -> String {
    let inner =
        ['"', '\'', '`'].iter().find_map(|&quote| literal.strip_prefix(quote)?.strip_suffix(quote));
    inner.map_or_else(|| literal.to_owned(), unescape_quotes)
}

/// The inside of a string, with quotes unescaped and every other escape as written.
pub fn unescape_quotes(inside: &str) -> String {
    let mut plain = String::with_capacity(inside.len());
    let mut escaped = false;
    for character in inside.replace("\r\n", "\n").chars() {
        if escaped && matches!(character, '"' | '\'') {
            plain.pop();
        }
        plain.push(character);
        escaped = character == '\\' && !escaped;
    }
    plain
}

/// A comment's marker and words; empty if it has no words.
pub fn comment(written: &str) -> String {
    let words = written.trim_start_matches(['/', '#', '*', '!', ':']);
    let marker = &written[..written.len() - words.len()];
    if marker.len() <= 2 && words.trim().is_empty() {
        String::new()
    } else {
        format!("{marker} {}", one_line(words))
    }
}
