//! What a heading or label says its section is about.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::topic::{PHRASES, Topic};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Meaning {
    pub topic: Topic,
    /// An everyday word, such as "Tests", that may just as well open an ordinary list item.
    pub weak: bool,
    /// The heading says nothing besides naming its topic.
    pub bare: bool,
}

/// A heading with one of these is stale, whatever else it says.
const STALE: &[&str] =
    &["superseded", "obsolete", "outdated", "archived", "已过时", "已作废", "已废弃", "已归档"];

/// Each Traditional character of the phrases, followed by its Simplified form.
const SIMPLIFIED: &str = "標标當当與与權权務务躍跃項项麼么簡简況况許许採采納纳決决關关鍵键術术點点\
    敗败嘗尝讀读編编輯辑徑径維维護护檔档碼码請请單单內内進进辦办後后續续議议驗验證证餘余問问題题確确認认\
    遺遗實实際际狀状態态現现區区資资產产東东動动暫暂範范圍围緩缓復复條条處处責责並并邊边約约線线紅红鐵铁\
    規规則则據据結结測测試试運运構构歷历誌志備备註注環环過过時时廢废歸归總总體体專专";

/// Longer text is a sentence, not a heading.
const MAX_HEADING_BYTES: usize = 240;

/// Lower-case Simplified words with single spaces, and without numbering, dates or symbols.
fn normal(text: &str) -> String {
    static FOLD: LazyLock<HashMap<char, char>> = LazyLock::new(|| {
        SIMPLIFIED.chars().step_by(2).zip(SIMPLIFIED.chars().skip(1).step_by(2)).collect()
    });
    let plain = text.to_lowercase().replace(['\'', '’'], "").replace('&', " and ");
    let words = plain.split(|c: char| !c.is_alphanumeric()).filter(|word| {
        !word.chars().all(|c| c.is_numeric() || "一二三四五六七八九十ℹ".contains(c))
    });
    let mut normal = String::new();
    for word in words {
        if normal.ends_with(|c: char| c.is_ascii()) && word.starts_with(|c: char| c.is_ascii()) {
            normal.push(' ');
        }
        normal.extend(word.chars().map(|c| FOLD.get(&c).copied().unwrap_or(c)));
    }
    normal
}

fn phrases() -> impl Iterator<Item = (Topic, &'static str)> {
    PHRASES.iter().flat_map(|(topic, all)| all.split('|').map(|phrase| (*topic, phrase)))
}

fn whole(text: &str) -> Option<Meaning> {
    static KNOWN: LazyLock<HashMap<&str, Meaning>> = LazyLock::new(|| {
        let entry = |(topic, phrase): (Topic, &'static str)| {
            let meaning = Meaning { topic, weak: phrase.starts_with('?'), bare: true };
            (phrase.trim_start_matches(['=', '?']), meaning)
        };
        phrases().map(entry).collect()
    });
    KNOWN.get(normal(text).as_str()).copied()
}

fn contains_phrase(normal: &str, phrase: &str) -> bool {
    let inside_word = |c: char| phrase.is_ascii() && c.is_ascii_alphanumeric();
    normal.match_indices(phrase).any(|(at, _)| {
        !normal[..at].ends_with(inside_word)
            && !normal[at + phrase.len()..].starts_with(inside_word)
    })
}

fn longest_within(text: &str) -> Option<Meaning> {
    static FREE: LazyLock<Vec<(Topic, &str)>> =
        LazyLock::new(|| phrases().filter(|(_, phrase)| !phrase.starts_with(['=', '?'])).collect());
    let normal = normal(text);
    let found = FREE.iter().filter(|(_, phrase)| contains_phrase(&normal, phrase));
    let (topic, _) = found.max_by_key(|(_, phrase)| phrase.len())?;
    Some(Meaning { topic: *topic, weak: false, bare: false })
}

/// "Do not touch these files" locks what it lists. "Do not touch production" may well name other files.
fn opening_ban(text: &str) -> Option<Meaning> {
    const BANS: [&str; 5] =
        ["do not touch", "dont touch", "never touch", "do not edit", "do not modify"];
    let normal = normal(text);
    let object = BANS.iter().find_map(|ban| normal.strip_prefix(ban))?;
    let points_below = |word| ["these", "the", "following", "files", "paths"].contains(&word);
    let is_list = !object.is_empty() && object.split_whitespace().all(points_below);
    let topic = if is_list { Topic::ReadOnly } else { Topic::Paused };
    (!object.is_empty()).then_some(Meaning { topic, weak: false, bare: false })
}

/// The parts of "Tests & checks" or "Phase 2 — done".
fn parts(text: &str) -> impl Iterator<Item = &str> {
    let parts = text
        .split(['&', '/', '—', '–', ':', '：', ',', '，', '、', '·', '|', '+', '与', '與', '和']);
    parts.flat_map(|part| part.split(" and ")).flat_map(|part| part.split(" - "))
}

/// Splits off a bracketed tail, but not a bracketed number in front.
fn split_tail(text: &str) -> (&str, &str) {
    let mut openings = text.match_indices(['(', '（', '[', '【']).map(|(at, _)| at);
    text.split_at(openings.find(|at| !normal(&text[..*at]).is_empty()).unwrap_or(text.len()))
}

fn recognise(text: &str, loosely: bool) -> Option<Meaning> {
    if text.len() > MAX_HEADING_BYTES {
        return None;
    }
    let (main, tail) = split_tail(text);
    let partial = |meaning| Meaning { bare: false, ..meaning };
    let plain = normal(text);
    if loosely && STALE.iter().any(|word| contains_phrase(&plain, word)) {
        return Some(Meaning { topic: Topic::Stale, weak: false, bare: false });
    }
    let found = whole(main).or_else(|| {
        let in_a_part = || parts(main).find_map(whole).map(partial);
        let loose = || longest_within(main).or_else(in_a_part).or_else(|| opening_ban(main));
        loosely.then(loose).flatten()
    });
    let topic = found.map(|meaning| meaning.topic);
    let ban = parts(tail).filter_map(whole).find(|meaning| meaning.topic == Topic::ReadOnly);
    let meaning = match topic {
        None | Some(Topic::Sources) if loosely => ban.map(partial).or(found)?,
        Some(Topic::Sources) => ban.or(found)?,
        _ => found?,
    };
    let plain_tail = tail.is_empty() || whole(tail).is_some_and(|tail| tail.topic == meaning.topic);
    let has_number = main.chars().skip_while(|c| !c.is_alphabetic()).any(char::is_numeric);
    Some(Meaning { bare: meaning.bare && plain_tail && !has_number, ..meaning })
}

/// For text that is certainly a heading: a known phrase may stand among other words.
pub fn of_heading(text: &str) -> Option<Meaning> {
    recognise(text, true)
}

/// For text that may be the start of a sentence: it must be a known phrase and no more.
pub fn of_label(text: &str) -> Option<Meaning> {
    let is_remaining = || {
        let words: Vec<_> = text.splitn(4, ' ').collect();
        matches!(words[..], ["Remaining" | "Pending", _] | ["Remaining" | "Pending", _, _])
    };
    let remaining = Meaning { topic: Topic::Remaining, weak: true, bare: false };
    recognise(text, false).or_else(|| is_remaining().then_some(remaining))
}
