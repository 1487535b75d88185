//! The names that a file's code spells out. Comments and ordinary strings have none.

use std::collections::HashSet;

use crate::code::languages::dotted;
use crate::code::syntax::{Syntax, is_comment, walk};
use crate::code::text::is_identifier_part;

/// A longer path names nothing more.
const MOST_PARTS: usize = 12;

/// A name, or a path such as `a.b`, `A::b` or `A\B`.
#[derive(Clone)]
pub struct Mention {
    pub(super) parts: Vec<String>,
    pub(super) start: Start,
    /// Its first separator is `::`.
    pub(super) has_colons: bool,
    pub at: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Start {
    /// It is looked up in the file's scope.
    Bare,
    /// It is a member of some value, a variable, or a label.
    Elsewhere,
    /// It is a string, so only a full name means anything.
    Quoted,
}

fn is_a_word(text: &str) -> bool {
    let word = text.trim_end_matches(['?', '!']);
    word.starts_with(|c: char| !c.is_ascii_digit()) && word.chars().all(is_identifier_part)
}

/// `declared` are the bytes at which definitions are named.
pub(super) fn mentions(syntax: &Syntax, declared: &HashSet<usize>) -> Vec<Mention> {
    let (mut all, mut end) = (Vec::<Mention>::new(), 0);
    walk(syntax.root(), |node| {
        if node.child_count() > 0 && !node.kind().ends_with("_content") {
            return !is_comment(node);
        }
        let (text, at) = (syntax.of(node), node.start_byte());
        if !node.is_named() || is_comment(node) || declared.contains(&at) {
            return false;
        }
        if ["content", "fragment", "text", "literal"].iter().any(|end| node.kind().ends_with(end)) {
            let is_a_path = text.len() < 200
                && text.contains(['.', '\\', ':'])
                && text.split(['.', '\\', ':']).all(|part| part.is_empty() || is_a_word(part));
            let parts = || dotted(text).split('.').map(str::to_owned).collect();
            all.extend(
                is_a_path
                    .then(|| Mention {
                        parts: parts(),
                        start: Start::Quoted,
                        has_colons: false,
                        at,
                    })
                    .filter(|it| it.parts.len() > 1),
            );
        } else if is_a_word(text) {
            let (gap, after) = (
                syntax.slice(end..at).trim(),
                syntax.slice(node.end_byte()..syntax.text.len()).trim_start_matches(' '),
            );
            match all
                .last_mut()
                .filter(|last| last.start != Start::Quoted && last.parts.len() < MOST_PARTS)
            {
                Some(last) if [".", "::", "\\", "?.", "->", "&."].contains(&gap) => {
                    last.has_colons |= last.parts.len() == 1 && gap == "::";
                    last.parts.push(text.to_owned());
                }
                _ => {
                    let is_a_label = (after.starts_with(':')
                        && !after.starts_with("::")
                        && !gap.ends_with("case")
                        && !gap.ends_with('?'))
                        || after.starts_with("= ");
                    let is_a_member = (gap.ends_with(['.', '$']) && !gap.ends_with(".."))
                        || (gap.ends_with("->") && !syntax.slice(0..at).ends_with(' '));
                    let start =
                        if is_a_member || is_a_label { Start::Elsewhere } else { Start::Bare };
                    all.push(Mention {
                        parts: vec![text.to_owned()],
                        start,
                        has_colons: false,
                        at,
                    });
                }
            }
            end = node.end_byte();
        }
        false
    });
    all
}
