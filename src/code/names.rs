//! What a name or a path says by itself.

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

pub(super) fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

fn is_plural_of(many: &str, one: &str) -> bool {
    // `not` and `notes` are different words: `es` follows only a hissing sound or an `o`.
    one.len() > 2
        && (many == plural(one)
            || many.strip_prefix(one).is_some_and(|s| s == "s" || s == "es" && one.ends_with('o')))
}

pub(super) fn plural(word: &str) -> String {
    match word.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'i', 'o', 'u']) => format!("{stem}ies"),
        _ if word.ends_with(['s', 'x', 'z']) || word.ends_with("ch") || word.ends_with("sh") => {
            format!("{word}es")
        }
        _ => format!("{word}s"),
    }
}

/// Whether the file is a program or a style sheet, parsed or not.
pub fn is_code(path: &str) -> bool {
    const UNPARSED: &str =
        "c cc cpp cs css dart ex h hpp kt less lua php rb scala scss svelte swift";
    super::language_name(path).is_some() || UNPARSED.split(' ').any(|it| it == extension(path))
}

pub fn is_test_path(path: &str) -> bool {
    let (name, stem) = (file_name(path), stem(path));
    let by_language = match extension(path) {
        "java" | "kt" | "cs" | "php" => {
            ["Test", "Tests", "IT", "TestCase"].iter().any(|end| stem.ends_with(end))
        }
        "py" => stem.starts_with("test_") || stem == "conftest",
        "rb" => stem.ends_with("_spec"),
        _ => false,
    };
    by_language
        || in_test_folder(path)
        || [".test.", ".spec.", ".cy.", "-spec.", "-test.", ".test-d."]
            .iter()
            .any(|mark| name.contains(mark))
        || extension(path) != "sql"
            && (matches!(stem, "test" | "tests")
                || stem.ends_with("_test")
                || stem.ends_with("_tests"))
}

pub(super) fn in_test_folder(path: &str) -> bool {
    folder(path)
        .split('/')
        .any(|name| matches!(name, "test" | "tests" | "__tests__" | "spec" | "e2e" | "testdata"))
}

pub(super) fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The folder of a path; the root is "".
pub(super) fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub(super) fn extension(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}

pub(super) fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Whether a list of words, parted by spaces, holds this one.
pub(super) fn among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

pub(super) fn is_identifier_part(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

pub(super) fn identifiers(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|character| !is_identifier_part(character)).filter(|word| !word.is_empty())
}

/// Whether `phrase` occurs in `text` other than as part of a longer identifier.
pub(super) fn mentions(text: &str, phrase: &str) -> bool {
    text.match_indices(phrase).any(|(at, _)| {
        !text[..at].ends_with(is_identifier_part)
            && !text[at + phrase.len()..].starts_with(is_identifier_part)
    })
}
