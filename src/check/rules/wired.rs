//! The rule against wiring paused code in.

use std::collections::{HashMap, HashSet};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use anyhow::Result;

use crate::check::case::Case;
use crate::check::finding::Subject;
use crate::check::{Cause, Fault, Guard};
use crate::code::{self, Resolver};
use crate::contract::{Asset, Level, Remedy, RepoPath, Target};
use crate::project::Files;

/// A paused thing that a source imports, with the line.
type Use<'a> = (&'a Guard, usize);

/// The paused guards of each file.
type Paused<'a> = HashMap<&'a RepoPath, Vec<&'a Guard>>;

fn is_source(path: &RepoPath) -> bool {
    code::language_name(path.as_str()).is_some()
}

pub(super) fn wired(case: &Case) -> Result<Vec<Fault>> {
    let changed =
        case.files.iter().filter(|(path, delta)| delta.after.is_some() && is_source(path));
    let changed: Vec<_> = changed.collect();
    if changed.is_empty() {
        return Ok(Vec::new());
    }
    let mut paused = Paused::new();
    for guard in case.guards.iter().filter(|guard| guard.level == Level::Paused) {
        if let Some(file) = guard.target.file() {
            paused.entry(file).or_default().push(guard);
        }
    }
    if paused.is_empty() {
        return Ok(Vec::new());
    }
    let hints = paused.values().flatten().flat_map(|guard| match &guard.target {
        Target::Definition { name, .. } => vec![name.clone()],
        other => other.file().map(|file| code::import_hints(file.as_str())).unwrap_or_default(),
    });
    let hints =
        AhoCorasick::builder().kind(Some(AhoCorasickKind::NoncontiguousNFA)).build(hints)?;
    let files = case.after_files();
    let search = Search { case, paused, hints, files: &files, resolver: Resolver::new(&files) };

    let mut faults = Vec::new();
    for (path, delta) in changed {
        let after = case.bytes(delta.after)?;
        if let Some(after) = &after {
            let before = case.bytes(delta.before)?.unwrap_or_default();
            if !search.hints.is_match(edited_lines(&before, after)) {
                continue;
            }
        }
        if let Some(notice) = case.passed_by(Subject::Imports, path, delta.after)? {
            faults.push(notice);
        } else if let Some(after) = after {
            let gained = search.gained(path, &after)?;
            faults.extend(gained.into_iter().map(|(guard, line)| fault(guard, path, line)));
        }
    }
    Ok(faults)
}

fn fault(guard: &Guard, path: &RepoPath, line: usize) -> Fault {
    let (target, list) = (&guard.target, &guard.list.id);
    Fault {
        line: Some(line),
        reason: guard.reason(),
        consent: Some(Remedy::Resume { list: list.clone() }),
        ..Fault::at(path, list, Cause::Wired(path.clone(), target.clone(), list.clone()))
    }
}

struct Search<'a> {
    case: &'a Case<'a>,
    paused: Paused<'a>,
    /// A source that holds none of these imports nothing paused, and need not be parsed.
    hints: AhoCorasick,
    files: &'a Files<'a>,
    resolver: Resolver<'a>,
}

impl<'a> Search<'a> {
    /// What the file imports and did not.
    fn gained(&self, path: &RepoPath, after: &[u8]) -> Result<Vec<Use<'a>>> {
        let case = self.case;
        let mut uses = self.uses(path, Some(after))?;
        uses.retain(|(guard, _)| {
            !belongs_to(case, guard, path) && !imported_when_suspended(case, guard, path)
        });
        if uses.is_empty() {
            return Ok(uses);
        }
        let restored = self.restored(path)?;
        let gained = |before: Option<&[u8]>| {
            let old = if before.is_some() { self.uses(path, before)? } else { self.moved()? };
            let is_new = |guard: &Guard| {
                old.iter().chain(&restored).all(|(other, _)| other.target != guard.target)
            };
            Ok(uses.iter().filter(|(guard, _)| is_new(guard)).copied().collect())
        };
        let mut gained =
            case.against_every_parent(path, gained, |(guard, _)| guard.target.clone())?;
        gained.dedup_by_key(|(_, line)| *line);
        let mut seen = HashSet::new();
        gained.retain(|(guard, _)| seen.insert(&guard.target));
        Ok(gained)
    }

    /// A file that was moved brings its imports along.
    fn moved(&self) -> Result<Vec<Use<'a>>> {
        let mut uses = Vec::new();
        for (from, delta) in self.case.files.iter() {
            if delta.after.is_none() && is_source(from) {
                uses.extend(self.uses(from, self.case.bytes(delta.before)?.as_deref())?);
            }
        }
        Ok(uses)
    }

    /// Putting protected code back brings back the imports that it was pinned with.
    fn restored(&self, path: &RepoPath) -> Result<Vec<Use<'a>>> {
        let mut uses = Vec::new();
        for guard in self.case.guards.iter().filter(|guard| guard.target.file() == Some(path)) {
            let was_damaged = || {
                let damage = self.case.assess(guard, guard.seen.before)?;
                anyhow::Ok(damage.is_some_and(|damage| damage.is_certain()))
            };
            if guard.damage.is_none() && !guard.is_new && was_damaged()? {
                uses.extend(self.uses(path, self.case.bytes(guard.pin)?.as_deref())?);
            }
        }
        Ok(uses)
    }

    fn uses(&self, path: &RepoPath, source: Option<&[u8]>) -> Result<Vec<Use<'a>>> {
        let Some(source) = source.filter(|source| self.hints.is_match(source)) else {
            return Ok(Vec::new());
        };
        let guards_of = |file: &RepoPath| self.paused.get(file).into_iter().flatten().copied();
        let is_paused_whole =
            |file: &RepoPath| guards_of(file).any(|guard| matches!(guard.target, Target::File(_)));
        let mut uses = Vec::new();
        for (import, named) in self.files.imports(&self.resolver, path, source)? {
            // A package that is only partly paused has other uses.
            let is_certain = !import.is_package || named.iter().all(is_paused_whole);
            let guards = named.iter().flat_map(guards_of).filter(|guard| match &guard.target {
                Target::Definition { name, .. } => import.names().contains(name),
                _ => is_certain,
            });
            uses.extend(guards.map(|guard| (guard, import.line)));
        }
        Ok(uses)
    }
}

fn belongs_to(case: &Case, guard: &Guard, path: &RepoPath) -> bool {
    let is_paused_here = |other: &Guard| {
        other.moved_to.as_ref() == Some(path)
            || (other.level == Level::Paused && other.target == Target::File(path.clone()))
    };
    let lists_it = |asset: &Asset| matches!(asset, Asset::Path(_)) && asset.touches(path);
    case.guards.iter().any(is_paused_here) || guard.list.assets.iter().any(lists_it)
}

/// Wiring that was written before the pause can be committed after it.
fn imported_when_suspended(case: &Case, guard: &Guard, path: &RepoPath) -> bool {
    let old = case.sides.before.records.lists.get(&guard.list.id);
    guard.list.history.iter().any(|event| {
        event.importers.contains(path) && old.is_none_or(|old| !old.history.contains(event))
    })
}

/// The lines of `after` from the first that differs to the last.
fn edited_lines<'a>(before: &[u8], after: &'a [u8]) -> &'a [u8] {
    let head = before.iter().zip(after).take_while(|(a, b)| a == b).count();
    let from_the_end = before.iter().skip(head).rev().zip(after.iter().skip(head).rev());
    let tail = from_the_end.take_while(|(a, b)| a == b).count();
    let start = after.iter().take(head).rposition(|byte| *byte == b'\n').unwrap_or(0);
    let end = after.len() - tail
        + after.iter().skip(after.len() - tail).position(|byte| *byte == b'\n').unwrap_or(tail);
    after.get(start..end).unwrap_or(after)
}
