//! The public definitions that a file no longer has.

use std::collections::{HashMap, HashSet};

use crate::code::definitions::{Entry, Kind};
use crate::code::source::{Source, Version};
use crate::code::syntax::captures;
use crate::code::text::{identifiers, mentions};

/// A lost type stands for its members. Empty when either version cannot be read.
pub fn lost_definitions(path: &str, pinned: &[u8], present: &[u8]) -> Vec<String> {
    let Ok((pinned, present)) = Source::pair(path, pinned, present) else { return Vec::new() };
    let (old, new) = (Version::of(&pinned), Version::of(&present));
    let (declared, defined, passed_on) = (by_name(&old), by_name(&new), passed_on(&new));
    let passes_on_anything = !wildcards(&new).is_subset(&wildcards(&old));
    let doubtful_code =
        (present.has_errors() || pinned.has_errors()).then(|| present.uncommented());

    let is_accounted_for = |entry: &Entry| {
        let Entry { definition, short, .. } = entry;
        let is_passed_on = passed_on.contains(&definition.name);
        let owner = definition.name.strip_suffix(short).and_then(|owner| owner.strip_suffix('.'));
        let Some(owner) = owner else { return is_passed_on || passes_on_anything };
        let Some(holder) = defined.get(owner) else { return declared.contains_key(owner) };
        // It may have moved to a base type in the file.
        let has_it = |base| defined.contains_key(&*format!("{base}.{short}"));
        is_passed_on
            || identifiers(&holder.signature).any(has_it)
            || (present.language.definitions.still_has)(&present, holder.node, entry)
    };
    let mut seen = HashSet::new();
    let lost = old.entries.iter().filter(|entry| {
        is_promised(entry, old.parent(entry))
            && !defined.contains_key(&*entry.name)
            && !is_accounted_for(entry)
            && !doubtful_code.as_ref().is_some_and(|code| mentions(code, &entry.short))
            && seen.insert(&entry.name)
    });
    lost.map(|entry| entry.name.clone()).collect()
}

/// The first of each name.
fn by_name<'a, 't>(version: &'a Version<'t>) -> HashMap<&'a str, &'a Entry<'t>> {
    version.entries.iter().rev().filter(|it| !it.extends).map(|it| (&*it.name, it)).collect()
}

/// Constructors and trait methods are left out, since a derive or a dataclass replaces them unseen.
fn is_promised(entry: &Entry, parent: Option<&Entry>) -> bool {
    let is_special = entry.short == "constructor"
        || entry.short.starts_with("__")
        || parent.is_some_and(|parent| parent.short == entry.short);
    let is_implied =
        entry.kind == Kind::Method && is_special || parent.is_some_and(|it| it.implements_trait);
    entry.public && !entry.extends && !is_implied
}

/// The names that the file offers without defining them.
fn passed_on(version: &Version) -> HashSet<String> {
    let exported = captures(&version.matches, "export").map(|it| version.source.of(it).to_owned());
    let imported = version.bindings().filter(version.source.language.imports.passes_on);
    exported.chain(imported.map(|binding| binding.name)).collect()
}

fn wildcards<'t>(version: &Version<'t>) -> HashSet<Vec<&'t str>> {
    let statements = captures(&version.matches, "wildcard").filter_map(|star| star.parent());
    statements.map(|statement| identifiers(version.source.of(statement)).collect()).collect()
}
