//! What a new version of a file has let fall: somebody's change, or its whole tail.

use std::collections::{HashMap, HashSet};
use std::ops::{Range, RangeInclusive};
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices_deadline};

use super::survival::survival;
use crate::code::text::{as_text, identifiers};

/// Past this a diff is coarser, which only makes it find less.
const MOST_DIFF_TIME: Duration = Duration::from_millis(200);
const FIRST_LINES: usize = 8;
const LEAST_TAIL_LINES: usize = 40;
/// A tail's place may be taken by a few lines that close what is open.
const MOST_CLOSING_LINES: usize = 5;

fn lines(text: &str) -> Vec<&str> {
    text.lines().map(str::trim).collect()
}

fn hunks(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    let deadline = Some(Instant::now() + MOST_DIFF_TIME);
    let mut hunks = capture_diff_slices_deadline(Algorithm::Myers, old, new, deadline);
    hunks.retain(|hunk| hunk.tag() != DiffTag::Equal);
    hunks
}

/// How a file came by its new content, from the most careful way to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Means {
    /// Changing someone's lines builds on them.
    Edit,
    /// It was written whole, perhaps from an older version.
    Overwrite,
    /// Another version was put in its place.
    Checkout,
}

/// Whether `now` has lost the change that turned `from` into `to`.
pub fn drops_change(path: &str, [from, to, now]: [&[u8]; 3], means: Means) -> bool {
    let is_replaced = means == Means::Checkout;
    let [Some(from), Some(to), Some(now)] = [from, to, now].map(as_text) else {
        return is_replaced;
    };
    let (old, new, added) = (lines(from), lines(now), added_lines(from, to));
    // Nearly always some of it is plainly there.
    if !is_replaced && added.iter().take(FIRST_LINES).any(|line| new.contains(line)) {
        return false;
    }
    let added = added.join("\n");
    let (surviving, total) = survival(path, added.as_bytes(), now.as_bytes());
    if surviving > 0 || (is_replaced && total > 0) {
        return is_replaced && surviving < total;
    }
    let (changed, still_changed) = (hunks(&old, &lines(to)), hunks(&old, &new));
    let touch = |a: Range<usize>, b: Range<usize>| a.start <= b.end && b.start <= a.end;
    let is_taken_back = |hunk: &DiffOp| {
        !still_changed.iter().any(|other| touch(hunk.old_range(), other.old_range()))
    };
    let is_another_file = || {
        let (surviving, total) = survival(path, to.as_bytes(), now.as_bytes());
        surviving * 2 < total
    };
    let has_lost_its_words = || {
        let [earlier, present] = [from, now].map(|text| identifiers(text).collect::<HashSet<_>>());
        let own: HashSet<_> = identifiers(&added).filter(|word| !earlier.contains(word)).collect();
        own.intersection(&present).count() * 2 < own.len()
    };
    !changed.is_empty()
        && (changed.iter().all(is_taken_back)
            || ((means == Means::Overwrite || is_another_file()) && has_lost_its_words()))
}

fn added_lines<'t>(from: &str, to: &'t str) -> Vec<&'t str> {
    let known: HashSet<&str> = lines(from).into_iter().chain([""]).collect();
    lines(to).into_iter().filter(|line| !known.contains(line)).collect()
}

/// Whether `other` has every line that `to` adds to `from`, as after code is moved to another file.
pub fn holds_change(path: &str, [from, to, other]: [&[u8]; 3]) -> bool {
    let [Some(from), Some(to)] = [from, to].map(as_text) else { return false };
    let (surviving, total) = survival(path, added_lines(from, to).join("\n").as_bytes(), other);
    total > 0 && surviving == total
}

/// The last lines of `before`, if `after` is much the same up to there and then simply ends.
pub fn dropped_tail(before: &[u8], after: &[u8]) -> Option<RangeInclusive<usize>> {
    let (old, new) = (lines(as_text(before)?), lines(as_text(after)?));
    let kept: HashSet<&str> = new.iter().copied().collect();
    let mut counts = HashMap::<&str, usize>::new();
    old.iter().for_each(|line| *counts.entry(line).or_default() += 1);
    // Only a line that occurs once shows how far the new version got.
    let is_telling =
        |line: &str| counts.get(line) == Some(&1) && line.contains(char::is_alphanumeric);
    let weight =
        |line: &&str| isize::from(is_telling(line)) * if kept.contains(line) { 1 } else { -1 };
    let scores = old.iter().scan(0, |score, line| {
        *score += weight(line);
        Some(*score)
    });
    // The cut that leaves the most kept lines before it, and the most lost ones after.
    let (last, _) =
        scores.enumerate().max_by_key(|(at, score)| (*score, std::cmp::Reverse(*at)))?;
    let (head, tail) = old.split_at(last + 1);
    let after_last = new.iter().rev().take_while(|line| Some(*line) != head.last()).count();
    let is_long = tail.iter().filter(|line| is_telling(line)).count() * 4 >= LEAST_TAIL_LINES
        && tail.len().saturating_sub(after_last) >= LEAST_TAIL_LINES;
    let novel =
        new.iter().rev().take(after_last).filter(|line| !counts.contains_key(**line)).count();
    let is_kept = head.iter().filter(|line| kept.contains(**line)).count() * 2 > head.len();
    let is_unreplaced = novel <= MOST_CLOSING_LINES.max(tail.len() / 10);
    let closing =
        tail.iter().zip(new.iter().skip(new.len() - after_last)).take_while(|(a, b)| a == b);
    (is_long && is_kept && is_unreplaced).then_some(head.len() + closing.count() + 1..=old.len())
}
