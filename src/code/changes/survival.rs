//! How many lines of an earlier version are still in a file.

use std::collections::{BTreeMap, HashMap};

use crate::code::languages::Language;
use crate::code::text::{is_blank, is_identifier_part, literals, without_space};

/// A longer line is looked for in pieces, which bounds the number of passes over the file.
const PIECE_TOKENS: usize = 16;

/// The surviving and the total number of the pinned lines that are not blank.
pub fn survival(path: &str, pinned: &[u8], present: &[u8]) -> (usize, usize) {
    let (pinned, present) = (String::from_utf8_lossy(pinned), String::from_utf8_lossy(present));
    let lines: Vec<_> = pinned.lines().filter(|line| !line.chars().all(is_blank)).collect();
    let mut stock: HashMap<String, usize> = HashMap::new();
    for line in present.lines() {
        *stock.entry(without_space(line)).or_default() += 1;
    }
    let take = |line: &&&str| {
        let left = stock.get_mut(&without_space(line));
        left.filter(|left| **left > 0).map(|left| *left -= 1).is_some()
    };
    let mut surviving = lines.iter().filter(take).count();
    if surviving < lines.len() && Language::of(path).is_some() {
        surviving = surviving.max(still_in(&lines, &present).into_iter().filter(|&it| it).count());
    }
    (surviving, lines.len())
}

/// Whether under half of the words are left. A rename touches many lines, but few words. A few words need only keep their number.
pub fn is_gutted(pinned: &[u8], present: &[u8]) -> bool {
    const FEW_WORDS: usize = 24;
    if pinned.contains(&0) {
        return present.is_empty();
    }
    let (pinned, present) = (String::from_utf8_lossy(pinned), String::from_utf8_lossy(present));
    let mut stock: HashMap<String, usize> = HashMap::new();
    tokens(&present).for_each(|word| *stock.entry(word).or_default() += 1);
    let (total, now) = (tokens(&pinned).count(), stock.values().sum::<usize>());
    let take = |word: &String| {
        stock.get_mut(word).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
    };
    (if total < FEW_WORDS { now } else { tokens(&pinned).filter(take).count() }) * 2 < total
}

/// For each line, whether its tokens occur in a row in `text`, however that is wrapped and punctuated.
/// No token of `text` serves two lines.
pub fn still_in(lines: &[&str], text: &str) -> Vec<bool> {
    let mut ids = HashMap::new();
    let mut tokenize = |text: &str| -> Vec<usize> {
        let id = |token| {
            let next = ids.len();
            *ids.entry(token).or_insert(next)
        };
        tokens(text).map(id).collect()
    };
    let stream = tokenize(text);
    let lines: Vec<_> = lines.iter().map(|line| tokenize(line)).collect();

    let mut wanted: BTreeMap<usize, HashMap<&[usize], Vec<usize>>> = BTreeMap::new();
    for (index, line) in lines.iter().enumerate().rev() {
        for piece in line.chunks(PIECE_TOKENS) {
            wanted.entry(piece.len()).or_default().entry(piece).or_default().push(index);
        }
    }
    let mut missing: Vec<_> = lines.iter().map(|line| line.len().div_ceil(PIECE_TOKENS)).collect();
    let mut used = vec![false; stream.len()];
    for (length, mut pieces) in wanted.into_iter().rev() {
        for (at, window) in stream.windows(length).enumerate() {
            let span = &mut used[at..at + length];
            if !span.contains(&true)
                && let Some(index) = pieces.get_mut(window).and_then(Vec::pop)
            {
                span.fill(true);
                missing[index] -= 1;
            }
        }
    }
    // A line of brackets alone shares the fate of the line before it.
    let mut survives = !stream.is_empty();
    let fates = lines.iter().zip(missing).map(|(line, missing)| {
        survives = if line.is_empty() { survives } else { missing == 0 };
        survives
    });
    fates.collect()
}

/// Words and operators, without the punctuation that formatters add and remove.
fn tokens(text: &str) -> impl Iterator<Item = String> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c| is_blank(c) || "\"'`;,(){}[]|\\".contains(c));
        let first = rest.chars().next()?;
        let word = rest.find(|c| !is_identifier_part(c)).unwrap_or(rest.len());
        let (token, after) = rest.split_at(word.max(first.len_utf8()));
        rest = after;
        Some(if first.is_ascii_digit() { literals::number(token) } else { token.to_owned() })
    })
}
