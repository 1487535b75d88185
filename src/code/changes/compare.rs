//! Whether a file, or one definition in it, is still what it was.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use tree_sitter::Node;

use super::sorted::differ_in_order_of_imports;
use crate::code::definitions::{Entry, Kind};
use crate::code::layout::digest;
use crate::code::source::{Source, Version};
use crate::code::syntax::Unreadable;
use crate::code::text::{literals, mentions, without_space};

const MOST_AT_ONCE: usize = 2000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DefinitionChange {
    Intact,
    /// `line` is where `now` starts in the present file.
    Changed {
        was: String,
        now: String,
        line: usize,
    },
    Gone,
    Unknown(Unreadable),
}

/// Whether two versions of a file differ only in what a formatter would change.
pub fn same_code(path: &str, a: &[u8], b: &[u8]) -> bool {
    Source::pair(path, a, b).is_ok_and(|(a, b)| {
        a.language.layout.same_file(&a, &b) || differ_in_order_of_imports(&a, &b)
    })
}

pub fn compare_definition(
    path: &str,
    name: &str,
    pinned: &[u8],
    present: &[u8],
) -> DefinitionChange {
    thread_local! {
        /// For each pair of versions that has been asked about, how those of its definitions compare that have been worked out.
        static KNOWN: RefCell<HashMap<u64, HashMap<String, DefinitionChange>>> = RefCell::default();
    }
    KNOWN.with_borrow_mut(|pairs| {
        let known = pairs.entry(digest((path, pinned, present))).or_default();
        if let Some(change) = known.get(name) {
            return change.clone();
        }
        let (pinned, present) = match Source::pair(path, pinned, present) {
            Ok(pair) => pair,
            Err(why) => return DefinitionChange::Unknown(why),
        };
        let (pinned, present) = (Version::of(&pinned), Version::of(&present));
        // A list that has two definitions of a file may have a hundred, so the second question settles them all.
        let others = pinned.entries.iter().map(|it| it.name.as_str()).take(if known.is_empty() {
            0
        } else {
            MOST_AT_ONCE
        });
        known.extend(
            others.chain([name]).map(|name| (name.to_owned(), compare(name, &pinned, &present))),
        );
        known[name].clone()
    })
}

/// The definitions that bear one name, less those that are the same on both sides.
pub struct Difference<'a, 't> {
    pub missing: Vec<&'a Entry<'t>>,
    pub surplus: Vec<&'a Entry<'t>>,
}

impl<'a, 't> Difference<'a, 't> {
    pub fn of(name: &str, pinned: &'a Version<'t>, present: &'a Version<'t>) -> Self {
        let wanted = pinned.find(name);
        let bears_name = |new: &Entry| wanted.iter().any(|old| old.name == new.name);
        // A test whose suite was given another title is still that test.
        let bears_title = |new: &Entry| {
            new.titled
                && wanted.iter().any(|old| old.titled && old.short == new.short)
                && !pinned.entries.iter().any(|old| old.name == new.name)
        };
        let fingerprint =
            |side: &Version, it: &Entry| side.fingerprint(&it.extent.nodes, &it.range);
        let candidates = present.entries.iter().filter(|new| bears_name(new) || bears_title(new));
        let mut unmatched: Vec<_> =
            candidates.map(|new| (new, fingerprint(present, new))).collect();
        let mut missing = wanted.clone();
        missing.retain(|old| {
            let was = fingerprint(pinned, old);
            let same = unmatched.iter().position(|&(new, now)| {
                (now == was || is_same_though_misread(pinned, old, present, new))
                    && keeps_comments(pinned, old, present, new)
            });
            same.map(|at| unmatched.remove(at)).is_none()
        });
        // A second function of the same name may replace the first; another test or `impl` only stands beside it.
        let stands_beside = |new: &Entry| {
            new.titled || new.extends || present.parent(new).is_some_and(|it| it.implements_trait)
        };
        let mut surplus: Vec<_> = unmatched.into_iter().map(|(new, _)| new).collect();
        surplus.retain(|new| bears_name(new) && !(missing.is_empty() && stands_beside(new)));
        Self { missing, surplus }
    }
}

fn is_same_though_misread(pinned: &Version, old: &Entry, present: &Version, new: &Entry) -> bool {
    let decorators = |version: &Version, entry: &Entry| {
        let mut outside = entry.extent.nodes.clone();
        outside.retain(|node| node.end_byte() <= entry.extent.outer.start_byte());
        version.fingerprint(&outside, &entry.range)
    };
    let layout = &pinned.source.language.layout;
    layout.same_tokens((pinned.source, old.extent.outer), (present.source, new.extent.outer))
        && decorators(pinned, old) == decorators(present, new)
}

/// Doc comments must be equal. A plain comment may be about the neighbourhood, so it need only stay in the file.
fn keeps_comments(pinned: &Version, old: &Entry, present: &Version, new: &Entry) -> bool {
    let words = |version: &Version, comments: &[Node]| -> Vec<String> {
        let words = comments.iter().map(|&comment| literals::comment(version.source.of(comment)));
        words.filter(|words| !words.is_empty()).collect()
    };
    let (was, now) = (words(pinned, &old.extent.comments), words(present, &new.extent.comments));
    let is_doc = |comment: &&String| comment.starts_with("/**") || comment.starts_with("///");
    was == now
        || was.iter().filter(is_doc).eq(now.iter().filter(is_doc)) && {
            let all: HashSet<_> = words(present, &present.source.comments()).into_iter().collect();
            was.iter().all(|comment| all.contains(comment))
        }
}

pub fn compare<'t>(name: &str, pinned: &Version<'t>, present: &Version<'t>) -> DefinitionChange {
    let wanted = pinned.find(name);
    if wanted.is_empty() {
        return DefinitionChange::Unknown(Unreadable::NotPinned(name.to_owned()));
    }
    // The same text in the same words needs no closer look.
    let namesakes =
        present.entries.iter().filter(|new| wanted.iter().any(|old| old.name == new.name));
    let written =
        |version: &Version<'t>, entry: &Entry| (entry.keywords.clone(), version.text(entry));
    if !present.source.has_errors()
        && namesakes.map(|it| written(present, it)).eq(wanted.iter().map(|it| written(pinned, it)))
        && wanted.iter().all(|it| it.extent.shared.is_none())
    {
        return DefinitionChange::Intact;
    }
    let Difference { missing, surplus } = Difference::of(name, pinned, present);
    if missing.is_empty() && surplus.is_empty() {
        return DefinitionChange::Intact;
    }
    // After a syntax error the tree may misplace or overlook a definition that nobody touched.
    let is_misread = |entry: &&Entry| entry.extent.outer.has_error();
    if present.source.has_errors() && !missing.is_empty() && surplus.iter().all(is_misread) {
        let code = present.source.uncommented();
        let (whole, bare) = (without_space(present.source.text), without_space(&code));
        let is_there = |old: &&Entry| {
            let heading = pinned.source.slice(old.node.start_byte()..old.name_node.end_byte());
            whole.contains(&without_space(pinned.text(old)))
                && bare.contains(&without_space(heading))
                && mentions(&code, &old.short)
                && (surplus.is_empty() || is_closed(pinned, old))
        };
        if missing.iter().all(is_there) {
            return DefinitionChange::Intact;
        }
        if surplus.is_empty() && missing.iter().any(|old| mentions(&code, &old.short)) {
            return DefinitionChange::Unknown(Unreadable::SyntaxError);
        }
    }
    if surplus.is_empty() && missing.len() == wanted.len() {
        return DefinitionChange::Gone;
    }
    let bears_name = |new: &&Entry| wanted.iter().any(|old| old.name == new.name);
    let now: Vec<_> = present.entries.iter().filter(bears_name).collect();
    let joined = |version: &Version, entries: &[&Entry]| {
        entries.iter().map(|entry| version.text(entry)).collect::<Vec<_>>().join("\n")
    };
    let line = now.first().map_or(1, |entry| entry.line);
    DefinitionChange::Changed { was: joined(pinned, &wanted), now: joined(present, &now), line }
}

/// Whether the text shows by itself where the definition ends, so that nothing can have been appended.
fn is_closed(version: &Version, entry: &Entry) -> bool {
    version.text(entry).ends_with(['}', ';']) || entry.kind == Kind::Test && entry.titled
}
