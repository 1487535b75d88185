//! Patterns of words. Outside a packet, they only ever keep a text from being placed, or make a suggestion.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};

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

    pub fn without(&self, text: &str) -> String {
        self.0
            .as_ref()
            .map_or_else(|| text.to_owned(), |regex| regex.replace_all(text, "").into_owned())
    }

    pub fn all<'t>(&self, text: &'t str) -> impl Iterator<Item = Captures<'t>> {
        self.0.iter().flat_map(move |regex| regex.captures_iter(text))
    }
}

/// Opens a sentence that forbids.
pub static BAN: Cue = cue!(
    r"(?i)^[^\p{L}]*((do not|don['’]t|never)\b|不要|不得|禁止|[严嚴]禁|勿|不[许許准]|不允[许許]|未授[权權])"
);

/// Asks that files be left as they are.
pub static HANDS_OFF: Cue = cue!(
    r"(?i)\b(do not|don['’]t|never|must not|should not|not to|avoid)\b[*_]*( [a-z]+){0,2}[ *-]+",
    r"(touch|edit|modif|chang|delet|remov|overwrit|rewrit|renam)|\bleave\b.{1,120}\b(alone|as is|untouched)|",
    r"\b(is|are|stays?) (read-only|frozen|off.limits|paused|on hold)|",
    r"(不要|不得|禁止|[严嚴]禁|勿|[别別]|不[许許准可能]|不允[许許])\p{Han}{0,4}([改动動删刪碰清]|[编編][辑輯]|覆[盖蓋])|",
    r"不(修改|改[动動]|[动動碰])|保持原[样樣]|[暂暫][缓緩]",
);

/// Makes a ban less than whole.
pub static HEDGE: Cue = cue!(
    r"(?i)\b(unless|except|without|only|until|if|but|other than|outside|casually|lightly|directly|manually|by hand|may|can|ok|fine)\b|",
    r"除|以外|之外|[随隨]意|[轻輕]易|手[动動]|直接|可以|但",
);

/// Casts doubt on an item under "Done".
pub static OPEN: Cue = cue!(
    r"(?i)\b(remain\w*|not|todo|pending|still|open|next|wip|partial\w*|in progress|blocked|broken|failing|untested|known|needs?|yet)\b|",
    r"n['’]t\b|\[[ ~/-]\]|[未待]|[还還][没沒需]|[进進]行中|[⬜☐⏳🚧🔄🔲❌⛔⚠]",
);

/// Casts doubt on an item that should be open.
pub static CLOSED: Cue = cue!(
    r"(?i)^[^\p{L}]*((none|nothing|no|n/a)\b|[暂暫]?[无無]|[没沒]有)|\b(done|completed|resolved|fixed|shipped)\b|",
    r"~~|\[x\]|已(完成|解[决決]|修)|[✅✔✓☑]",
);

/// Drops the punctuation that only separated this text from the next.
pub fn tidy(text: &str) -> &str {
    text.trim().trim_end_matches(['；', ';', '，', ',', '。', '、']).trim_end()
}

pub fn has_words(text: &str) -> bool {
    text.chars().any(char::is_alphanumeric)
}
