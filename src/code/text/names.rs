//! Words, and the names that are made of them.

use heck::ToSnakeCase;

/// Whether `name` holds `word` (or words) in any case style, singular or plural, on word boundaries.
pub fn is_named_for(name: &str, word: &str) -> bool {
    let (have, wanted) = (words_of(name), words_of(word));
    if wanted.is_empty() {
        return false;
    }
    // Runs are compared joined, so that `oauth` finds `OAuth` and `profit share` finds `profitshare`.
    let wanted = wanted.concat();
    (0..have.len()).any(|start| {
        let mut run = String::new();
        have[start..].iter().take(wanted.len()).any(|next| {
            run.push_str(next);
            run == wanted || is_plural_of(&run, &wanted) || is_plural_of(&wanted, &run)
        })
    })
}

/// Whether the name is made of several words, as a common one is not.
pub fn is_compound(name: &str) -> bool {
    let name = name.trim_matches('_');
    name.contains('_')
        || name.as_bytes().windows(2).skip(1).any(|pair| {
            pair.iter().any(u8::is_ascii_uppercase) && pair.iter().any(u8::is_ascii_lowercase)
        })
}

/// Lower-case words. Digits stand apart, and so does each character of a script written without spaces.
fn words_of(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for next in name.chars() {
        if is_unspaced(next) || is_unspaced(previous) || next.is_numeric() != previous.is_numeric()
        {
            spaced.push(' ');
        }
        spaced.push(next);
        previous = next;
    }
    spaced.to_snake_case().split('_').filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

pub fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

fn is_plural_of(many: &str, one: &str) -> bool {
    // `not` and `notes` are different words: `es` follows only a hissing sound or an `o`.
    one.len() > 2
        && (many == plural(one)
            || many.strip_prefix(one).is_some_and(|s| s == "s" || s == "es" && one.ends_with('o')))
}

pub fn plural(word: &str) -> String {
    match word.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'i', 'o', 'u']) => format!("{stem}ies"),
        _ if word.ends_with(['s', 'x', 'z']) || word.ends_with("ch") || word.ends_with("sh") => {
            format!("{word}es")
        }
        _ => format!("{word}s"),
    }
}

/// Whether a list of words, parted by spaces, holds this one.
pub fn among(list: &str, word: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|listed| listed == word.as_bytes())
}

pub fn is_identifier_part(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

pub fn identifiers(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|character| !is_identifier_part(character)).filter(|word| !word.is_empty())
}

/// Whether `phrase` occurs in `text` other than as part of a longer identifier.
pub fn mentions(text: &str, phrase: &str) -> bool {
    text.match_indices(phrase).any(|(at, _)| {
        !text[..at].ends_with(is_identifier_part)
            && !text[at + phrase.len()..].starts_with(is_identifier_part)
    })
}

/// Whether the word is unlikely to be a variable's: it has several parts, or a capital.
pub fn is_telling(word: &str) -> bool {
    is_compound(word) || word.starts_with(char::is_uppercase)
}
