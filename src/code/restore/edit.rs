//! Replacements in a text.

use std::ops::Range;

/// In ascending order.
pub type Edit = Vec<(Range<usize>, String)>;

pub fn insertion(at: usize, text: String) -> Edit {
    vec![(at..at, text)]
}

pub fn apply(text: &str, edit: &Edit, crlf: bool) -> String {
    let mut result = String::new();
    let mut at = 0;
    for (range, replacement) in edit {
        result.push_str(text.get(at..range.start).unwrap_or_default());
        let replacement = replacement.replace("\r\n", "\n");
        result.push_str(&if crlf { replacement.replace('\n', "\r\n") } else { replacement });
        at = range.end;
    }
    result + text.get(at..).unwrap_or_default()
}
