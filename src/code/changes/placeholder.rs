//! Recognises the comments that stand in for code left out, in English and Chinese.

use crate::code::text::{among, is_unspaced};

/// Longer comments explain something; placeholders are brief.
const MAX_BYTES: usize = 140;

const POINTERS: &str = "rest remainder remaining existing other previous original \
    everything";
const CODE: &str = "code file function method implementation class logic import test \
    component module body field route handler case content style template definition helper \
    config configuration prop properties line member export type script setup endpoint";
const FILLER: &str = "the of all your my this and is are else remain stay keep kept left \
    goes go here below above follow continue exactly as it for in to from rest";
/// Endings that say the code is as it was, or is not shown.
const ENDINGS: &str = "unchanged, unmodified, untouched, omitted, elided, truncated, snip, \
    same as before, as before, the same, same as above, as is, no changes, no change, not shown, \
    same as original";

#[derive(Clone, Copy, PartialEq)]
pub enum Placeholder {
    /// It says that code is left out.
    Worded,
    /// It is only an ellipsis.
    Bare,
}

/// The comment on a line, with its marker, if it reads as a placeholder.
pub fn on_line(line: &str) -> Option<(&str, Placeholder)> {
    let opens_at = |&at: &usize| {
        ["//", "/*", "#", "<!--", "-- "].iter().any(|marker| line[at..].starts_with(marker))
            && (at == 0 || line[..at].ends_with([' ', '\t', '{', '(', ';', ',', '>']))
    };
    let start = match line.trim_start() {
        // The middle of a block comment.
        rest if rest.starts_with("* ") => line.len() - rest.len(),
        _ => line.match_indices(['/', '#', '<', '-']).map(|(at, _)| at).find(opens_at)?,
    };
    let comment = line[start..].trim_end();
    let end = ["*/", "-->"].iter().find_map(|close| Some(comment.find(close)? + close.len()));
    let comment = &comment[..end.unwrap_or(comment.len())];
    let words = comment.trim_matches(|c: char| c.is_whitespace() || "/*#<>!-=()[]（）".contains(c));
    (words.len() <= MAX_BYTES).then(|| classify(words)).flatten().map(|kind| (comment, kind))
}

fn classify(text: &str) -> Option<Placeholder> {
    let is_dot = |c: char| matches!(c, '.' | '…' | '。' | ' ');
    let inner = text.trim_matches(is_dot);
    let leads = ["...", "…", "。。。"].iter().any(|dots| text.starts_with(dots));
    if inner.is_empty() {
        return leads.then_some(Placeholder::Bare);
    }
    let fits = match inner.chars().any(is_unspaced) {
        true => is_chinese_placeholder(inner, leads),
        false => is_english_placeholder(inner, leads),
    };
    fits.then_some(Placeholder::Worded)
}

fn is_english_placeholder(text: &str, leads_with_dots: bool) -> bool {
    let lower = text.to_ascii_lowercase();
    let words = lower.split(|c: char| !c.is_alphanumeric() && c != '_');
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let phrase = words.join(" ");
    let phrase =
        [" here", " below", " from before"].into_iter().fold(&*phrase, str::trim_end_matches);
    let ending = ENDINGS.split(", ").find_map(|ending| {
        phrase.strip_suffix(ending).filter(|rest| rest.is_empty() || rest.ends_with(' '))
    });
    let subject: Vec<_> = ending.unwrap_or(phrase).split_whitespace().collect();

    let listed = |list, word: &str| {
        among(list, word) || word.strip_suffix('s').is_some_and(|one| among(list, one))
    };
    let points = subject.iter().take(3).any(|word| listed(POINTERS, word));
    let names_code = subject.iter().any(|word| listed(CODE, word));
    // Any other word makes it likelier that the comment is about what the program does.
    let is_other = |word: &&&str| ![POINTERS, CODE, FILLER].iter().any(|list| listed(list, word));
    let others = subject.iter().filter(is_other).count();
    let first = words.first().copied().unwrap_or_default();
    let says_same = among("unchanged same omitted more", first);
    if phrase.ends_with("for brevity") {
        true
    } else if leads_with_dots {
        (points || says_same || ending.is_some()) && others <= 3 || names_code && others == 0
    } else if ending.is_some() {
        others == 0
            || others <= 2 && names_code && points
            || others == 1 && (names_code || subject.len() <= 2)
    } else {
        let is_heading = !subject
            .iter()
            .any(|word| among("rest remainder existing code here implementation", word));
        points && names_code && others == 0 && (!is_heading || text.ends_with("here"))
            || names_code && others == 1 && first == "unchanged"
    }
}

fn is_chinese_placeholder(text: &str, leads_with_dots: bool) -> bool {
    let text = text.trim_end_matches(['）', ')']);
    let has = |phrases: &str| phrases.split(' ').any(|phrase| text.contains(phrase));
    let points = has("其余 其餘 其他 其它 剩余 剩下 原有 现有 原来 已有 以下 以上 后续 之前");
    let names_code = has("代码 代碼 方法 函数 逻辑 实现 内容 部分 样式 测试 配置");
    let endings = "不变 不變 同上 同前 原样 照旧 未改动 未修改 无变化 省略 相同";
    let ends_same = endings.split(' ').any(|end| text.ends_with(end));
    let omits = "省略 此处省略 这里省略 以下省略".split(' ').any(|start| text.starts_with(start))
        && !has("省略号");
    // These make it a statement about behaviour: "if …, the rest stays the same".
    let is_conditional = has("如果 若 则 时 否则 情况 确保 必须");
    let length = text.chars().count();
    length <= 30
        && !is_conditional
        && (ends_same && (points || names_code || length <= 4)
            || omits && (points || names_code || leads_with_dots || length <= 8)
            || points && (leads_with_dots || text.ends_with("代码") && length <= 6)
            || matches!(text, "略" | "代码略" | "其余略"))
}
