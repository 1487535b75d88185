//! The words within a sentence that tell what kind of statement it is.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::topic::Topic;

/// A pattern that is compiled on first use. In it, `\b` is a boundary of ASCII words, which is
/// faster than the Unicode kind and also holds between English and Chinese.
pub struct Cue(LazyLock<Option<Regex>>);

macro_rules! cue {
    ($($part:literal),+ $(,)?) => {
        $crate::import::cues::Cue::new(|| $crate::import::cues::compile(concat!($($part),+)))
    };
}
pub(super) use cue;

pub fn compile(pattern: &str) -> Option<Regex> {
    let compiled = Regex::new(&pattern.replace(r"\b", r"(?-u:\b)"));
    debug_assert!(compiled.is_ok(), "{compiled:?}");
    compiled.ok()
}

impl Cue {
    pub const fn new(compile: fn() -> Option<Regex>) -> Self {
        Self(LazyLock::new(compile))
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.0.as_ref().is_some_and(|regex| regex.is_match(text))
    }

    pub fn find(&self, text: &str) -> Option<Range<usize>> {
        Some(self.0.as_ref()?.find(text)?.range())
    }

    pub fn captures<'t>(&self, text: &'t str) -> Option<Captures<'t>> {
        self.0.as_ref()?.captures(text)
    }

    pub fn all<'t>(&self, text: &'t str) -> impl Iterator<Item = Captures<'t>> {
        self.0.iter().flat_map(move |regex| regex.captures_iter(text))
    }
}

/// The topic of the first cue that is in the text.
pub fn first_in(text: &str, cues: &[(&Cue, Topic)]) -> Option<Topic> {
    cues.iter().find(|(cue, _)| cue.is_in(text)).map(|(_, topic)| *topic)
}

/// Forbids anything at all.
pub static BAN: Cue = cue!(
    r"(?i)^[^\p{L}]*(no|avoid)\s|\b(do not|don['’]t|never|must not|mustn['’]t|may not|not allowed|",
    r"not authori[sz]ed|forbidden)\b|不要|不得|禁止|[严嚴]禁|勿|不[许許准]|不允[许許]|不可|不能|未授[权權]|",
    r"^[^\p{L}]*[暂暫]?[不别別]",
);

/// Asks that files be left as they are.
pub static HANDS_OFF: Cue = cue!(
    r"(?i)\b(do not|don['’]t|never|must not|should not|avoid)\b[*_]*( [a-z]+){0,2}[ *-]+",
    r"(touch|edit|modif|chang|delet|remov|overwrit|rewrit|renam)|\bleave\b.{1,120}\b(alone|as is|untouched)|",
    r"\b(is|are|stays?) (read-only|frozen|off.limits|paused|on hold)|",
    r"(不要|不得|禁止|[严嚴]禁|勿|[别別]|不[许許准可能]|不允[许許])\p{Han}{0,4}([改动動删刪碰清]|[编編][辑輯]|覆[盖蓋])|",
    r"不(修改|改[动動]|[动動碰])|保持原[样樣]|[暂暫][缓緩]",
);

/// What follows is the exception to a ban, or the thing to use in its place.
pub static EXCEPTION: Cue = cue!(
    r"(?i)\b(except|outside|other than|but|unless|without|use|see|from|by|via|because|since)\s|",
    r",\s*(edit|change|update|modify|run)\s|除了|除非|改用|[请請]改|[应應]改|[参參详詳][见見]|由",
);

/// What came before is the exception to a ban.
pub static EXCEPTED: Cue = cue!(r"(?i)[以之]外|\binstead\b");

pub static PERMISSION: Cue =
    cue!(r"(?i)\b(you may|you can|authori[sz]ed|allowed to|free to)\b|授[权權]|允[许許]|^可以?");

pub static MAY_CHANGE: Cue = cue!(
    r"(?i)\b(only (edit|change|modify|touch)|(edit|change|modify|touch) only|may (edit|change|modify))\b|",
    r"[只仅僅可](能|允[许許]|限)?(修改|改|[编編][辑輯])|本(任[务務]|[会會][话話]|[轮輪]|次)",
);

pub static OTHERS: Cue = cue!(
    r"(?i)\b(team|someone|somebody|colleague|(another|other) (agent|session)s?|owned by)\b|",
    r"\b(is|are) (changing|editing|working on)\b|[团團][队隊]|同事|他人|其他(人|[会會]|任|代理)|另一|正在(修改|改)",
);

/// Introduces the reason for a decision.
pub static BECAUSE: Cue = cue!(
    r"(?i)[\s,;:.—–-]+[*_]*(why|reason|rationale)[*_]*:[*_]*\s*|,? because |",
    r"[\s，,；;。：:—]+\**(原因|理由)\**[:：]\**\s*|[，,]\s*因[为為]",
);

/// An entry that says there are no entries.
pub static NOTHING: Cue = cue!(
    r"(?i)^[^\p{L}\p{N}]*((none|nothing|no blockers?)( (yet|known|currently|so far|right now))?|n/a|[暂暫]?[无無])",
    r"[^\p{L}\p{N}]*$",
);

static STAGE_WORD: Cue = cue!(
    r"(?i)^[^\p{L}\[]*(?:(done|completed?|finished|fixed|shipped|resolved|已完成|完成|已修[复復]|已解[决決])|",
    r"(blocked|受阻|阻塞)|",
    r"(todo|to do|pending|wip|in progress|not started|not done|planned|[待未]完成|[进進]行中|未[开開]始|待[办辦]|待[验驗][证證]))",
    r"[^\p{L}\p{N}]*$",
);

/// The stage, if the text is a status and nothing that it could be the status of.
pub fn stage_word(text: &str) -> Option<Topic> {
    let found = STAGE_WORD.captures(text.trim_start_matches(['[', '【']))?;
    let mut stages = (1..).zip([Topic::Done, Topic::Blocked, Topic::Remaining]);
    stages.find_map(|(group, stage)| found.get(group).and(Some(stage)))
}

/// A checkbox's state and the text after it.
fn checkbox(text: &str) -> Option<(Topic, &str)> {
    let (mark, rest) = text.strip_prefix('[')?.split_at_checked(2)?;
    let stage = match mark {
        "x]" | "X]" => Topic::Done,
        " ]" | "~]" | "/]" | "-]" => Topic::Remaining,
        _ => return None,
    };
    (!rest.starts_with('(')).then_some((stage, rest.trim_start()))
}

pub fn without_checkbox(text: &str) -> &str {
    checkbox(text).map_or(text, |(_, rest)| rest)
}

/// The stage that an item is marked with: by a checkbox, a symbol or a status word set apart.
pub fn marked_stage(text: &str) -> Option<Topic> {
    let symbol = |c| match c {
        '✅' | '✔' | '✓' | '☑' => Some(Topic::Done),
        '⬜' | '☐' | '⏳' | '🚧' | '🔄' | '🔲' | '❌' => Some(Topic::Remaining),
        '⛔' | '🚫' => Some(Topic::Blocked),
        _ => None,
    };
    let apart = text.split([':', '：', '—', '–', '(', ')', '（', '）', ']', '】']);
    let stages = apart.flat_map(|part| part.split(" - ")).filter_map(stage_word);
    // Where marks disagree, the item is not done.
    let marks = || stages.chain(text.chars().filter_map(symbol)).max();
    checkbox(text).map(|(stage, _)| stage).or_else(marks)
}

/// The stage that a sentence of a status report describes.
pub fn told_stage(text: &str) -> Option<Topic> {
    static BLOCKED: Cue = cue!(r"(?i)\b(blocked|waiting (on|for))\b|受阻|阻塞|卡在|等待");
    static REMAINING: Cue = cue!(
        r"(?i)(\bnot|n['’]t|\bnothing|\bnever)( [a-z]+){0,2} (done|started|implemented|complete|finished|built|written|tested|merged|",
        r"pushed|committed|deployed|verified)|",
        r"\b(not yet|still needs?|remains? to|in progress|todo|half.done|(partly|partially|almost|nearly) [a-z]+)\b|",
        r"尚未|[还還][没沒未需差]|[待未](完成|[补補做办辦写寫验驗测測开開实實接修])|[进進]行中|下一步",
    );
    static DONE: Cue = cue!(
        r"(?i)\b(is|are|was|were|been|now|fully) (done|completed?|finished|implemented|merged|shipped)\b|",
        r"^[a-z]+( [0-9.]+)? completed? *([(:.,—]|$)|",
        r"^(done|completed|finished|implemented|added|fixed)\b|已[经經]?(完成|[实實][现現]|合[并併]|上[线線]|修[复復]|通[过過])|完成[。；;，,]?$",
    );
    first_in(
        text,
        &[(&BLOCKED, Topic::Blocked), (&REMAINING, Topic::Remaining), (&DONE, Topic::Done)],
    )
}

/// The sentences and clauses of a text, each with its closing punctuation. A comma divides only
/// Chinese, which joins whole statements with it. Code spans and brackets are never divided.
pub fn clauses(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut start, mut in_code, mut depth) = (Vec::new(), 0, false, 0usize);
    for (at, c) in text.char_indices() {
        let end = at + c.len_utf8();
        let (before, after) = (&text[..at], &text[end..]);
        let wide = |c: char| c.is_alphabetic() && !c.is_ascii();
        match c {
            '`' => in_code = !in_code,
            '(' | '（' if !in_code => depth += 1,
            ')' | '）' if !in_code => depth = depth.saturating_sub(1),
            _ => {}
        }
        let closes = match c {
            '；' | '。' | '！' | ';' | '，' | '\n' => true,
            ',' => before.ends_with(wide) || after.trim_start().starts_with(wide),
            '.' | '!' => after.trim_start_matches('*').starts_with(' ') && !before.ends_with(".g"),
            _ => false,
        };
        if closes && !in_code && depth == 0 {
            found.push(start..end);
            start = end;
        }
    }
    found.extend((start < text.len()).then_some(start..text.len()));
    found
}

/// Divides a text where its clauses change in kind. A clause of no kind stays with its sentence.
pub fn divide(text: &str, kind_of: impl Fn(&str) -> Option<Topic>) -> Vec<(Option<Topic>, &str)> {
    let mut runs: Vec<(Option<Topic>, Range<usize>)> = Vec::new();
    for clause in clauses(text) {
        let kind = kind_of(text[clause.clone()].trim());
        let same_sentence = text[..clause.start].ends_with(['，', ',']);
        match runs.last_mut() {
            Some((last, run)) if *last == kind || (kind.is_none() && same_sentence) => {
                run.end = clause.end;
            }
            _ => runs.push((kind, clause)),
        }
    }
    runs.into_iter().map(|(kind, run)| (kind, tidy(&text[run]))).collect()
}

/// Drops the punctuation that only separated this text from the next.
pub fn tidy(text: &str) -> &str {
    text.trim().trim_end_matches(['；', ';', '，', ',', '。', '、']).trim_end()
}

pub fn has_words(text: &str) -> bool {
    text.chars().any(char::is_alphanumeric)
}
