//! The tokens of a style block, without what prettier changes.

use crate::code::text::literals;

pub fn tokens(style: &str) -> Vec<String> {
    let is_word = |c: char| c.is_alphanumeric() || "_-#.%@$&".contains(c);
    let mut tokens: Vec<String> = Vec::new();
    let mut rest = style;
    loop {
        let spaced = rest.starts_with(char::is_whitespace);
        rest = rest.trim_start();
        let Some(first) = rest.chars().next() else { break };
        let string_end = rest.get(1..).filter(|_| matches!(first, '"' | '\'')).and_then(|after| {
            after.find([first, '\n']).filter(|&end| after[end..].starts_with(first))
        });
        let length = match string_end {
            Some(end) => end + 2,
            None if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
            None => first.len_utf8(),
        };
        let (token, after) = rest.split_at(length);
        rest = after;
        // `.a .b` and `.a.b` select different things.
        let follows_name =
            tokens.last().is_some_and(|last| last.ends_with(|c| is_word(c) || c == ']'));
        let is_pseudo = first == ':' && !rest.starts_with(char::is_whitespace);
        if spaced && follows_name && (is_word(first) || first == '[' || is_pseudo) {
            tokens.push(" ".to_owned());
        }
        if matches!(first, '}' | ';') {
            tokens.pop_if(|last| last == ";");
        }
        tokens.push(string_end.map_or_else(|| word(token), |end| token[1..=end].to_owned()));
    }
    tokens.pop_if(|last| last == ";");
    tokens
}

fn word(token: &str) -> String {
    let unsigned = token.trim_start_matches('-');
    if unsigned.trim_start_matches('.').starts_with(|c: char| c.is_ascii_digit()) {
        let unit = unsigned.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let number = literals::number(&unsigned[..unsigned.len() - unit.len()]);
        let sign = &token[..token.len() - unsigned.len()];
        return format!("{sign}{}{}", number.trim_end_matches('.'), unit.to_ascii_lowercase());
    }
    let is_colour =
        token.strip_prefix('#').is_some_and(|digits| digits.chars().all(|c| c.is_ascii_hexdigit()));
    if is_colour { token.to_ascii_lowercase() } else { token.to_owned() }
}
