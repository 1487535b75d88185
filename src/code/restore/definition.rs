//! Puts one pinned definition back into a file and leaves the rest of it alone.
//!
//! Separators and indentation differ too much between languages to be worked out for certain, so each
//! round proposes a few edits and keeps the first that parses and harms nothing else.

use std::collections::HashSet;

use tree_sitter::Node;

use super::edit::{Edit, apply};
use super::{imports, placement};
use crate::code::changes::{DefinitionChange, Difference, compare};
use crate::code::definitions::Entry;
use crate::code::source::{Source, Version};
use crate::code::syntax::outermost;

/// How many overloads of one name are put back before giving up.
const MAX_ROUNDS: usize = 64;

/// The present file with the definition as pinned, or `None` if that cannot be done safely.
pub fn restore_definition(
    path: &str,
    name: &str,
    pinned: &[u8],
    present: &[u8],
) -> Option<Vec<u8>> {
    let pinned = Source::parse(path, pinned).ok()?;
    let pinned = Version::of(&pinned);
    let original = Source::parse(path, present).ok()?.text;
    let mut text =
        if original.trim().is_empty() { imports::preamble(&pinned) } else { original.to_owned() };
    let crlf = if original.contains('\n') { original } else { pinned.source.text }.contains("\r\n");
    let is_intact = |version: &Version| compare(name, &pinned, version) == DefinitionChange::Intact;
    for _ in 0..MAX_ROUNDS {
        let source = Source::parse(path, text.as_bytes()).ok()?;
        let present = Version::of(&source);
        if is_intact(&present) {
            let imports = (text != original).then(|| imports::needed(name, &pinned, &present));
            let with_imports = imports.map(|edit| apply(&text, &edit, crlf)).filter(|text| {
                Source::parse(path, text.as_bytes()).is_ok_and(|new| {
                    errors(new.root()) <= errors(source.root()) && is_intact(&Version::of(&new))
                })
            });
            return Some(with_imports.unwrap_or_else(|| text.clone()).into_bytes());
        }
        let proposals = propose(&Difference::of(name, &pinned, &present), &pinned, &present);
        let mut outcomes = proposals.iter().map(|edit| apply(&text, edit, crlf));
        text = outcomes.find(|next| is_progress(name, &pinned, &present, next))?;
    }
    None
}

fn propose(difference: &Difference, pinned: &Version, present: &Version) -> Vec<Edit> {
    let Difference { missing, surplus } = difference;
    let Some(&old) = missing.first() else {
        return surplus.iter().map(|extra| vec![(extra.range.clone(), String::new())]).collect();
    };
    let heading = pinned.parent(old).map(|parent| &parent.signature);
    // An overload or `impl` that still has its own pinned counterpart is not this one's successor.
    let may_succeed = |new: &&&Entry| {
        missing.iter().all(|other| other.signature != new.signature)
            && new.extends == old.extends
            && present
                .parent(new)
                .is_none_or(|it| !it.implements_trait || Some(&it.signature) == heading)
    };
    let twin = surplus.iter().find(|new| new.signature == old.signature);
    match twin.or_else(|| surplus.iter().find(may_succeed)) {
        Some(new) => placement::replace(pinned, old, present, new),
        None => placement::insert(pinned, old, present),
    }
}

fn is_progress<'t>(name: &str, pinned: &Version<'t>, present: &Version<'t>, next: &str) -> bool {
    let Ok(source) = Source::parse(present.source.path, next.as_bytes()) else { return false };
    let next = Version::of(&source);
    let distance = |version| {
        let difference = Difference::of(name, pinned, version);
        (difference.missing.len(), difference.surplus.len())
    };
    let targets = pinned.find(name);
    let is_within_target = |other: &str| {
        let mut rests = targets.iter().filter_map(|target| other.strip_prefix(&target.name));
        rests.any(|rest| rest.is_empty() || rest.starts_with(['.', ' ']))
    };
    let kept: HashSet<_> = next.entries.iter().map(|entry| &entry.name).collect();
    let misread_when_pinned: usize = targets.iter().map(|entry| errors(entry.extent.outer)).sum();
    present.entries.iter().all(|other| kept.contains(&other.name) || is_within_target(&other.name))
        && errors(source.root()) <= errors(present.source.root()) + misread_when_pinned
        && (distance(&next) < distance(present)
            || compare(name, pinned, &next) == DefinitionChange::Intact)
}

fn errors(node: Node) -> usize {
    if !node.has_error() {
        return 0;
    }
    // A missing token that the grammar hides shows only in `has_error`.
    outermost(node, |part| part.is_error() || part.is_missing()).len().max(1)
}
