//! Marks which definitions are tests, skipped, focused and public.

use std::collections::HashSet;

use super::entry::{Entry, Kind};
use super::rules::{Declared, Definitions};
use crate::code::syntax::{Match, Syntax, captures};

pub fn tests(may_hold_tests: bool, matches: &[Match], entries: &mut [Entry]) {
    let mut file_skipped = false;
    for mark in ["test.name", "test.mark", "test.helper", "skip", "focus"] {
        for node in captures(matches, mark).filter(|_| may_hold_tests || mark != "test.name") {
            let Some(entry) = holder(entries, node.start_byte()).map(|at| &mut entries[at]) else {
                file_skipped |= mark == "skip";
                continue;
            };
            let is_its_own = node.start_byte() <= entry.name_node.start_byte();
            match (mark, &mut entry.definition.kind) {
                ("skip", _) => entry.skipped = true,
                ("focus", _) => entry.focused = true,
                _ if !is_its_own => {}
                ("test.helper", kind @ Kind::Test) => *kind = Kind::Function,
                ("test.name" | "test.mark", kind @ (Kind::Function | Kind::Method)) => {
                    *kind = Kind::Test
                }
                _ => {}
            }
        }
    }
    for at in 0..entries.len() {
        let parent = entries[at].parent;
        entries[at].skipped |= parent.map_or(file_skipped, |parent| entries[parent].skipped);
        if let Some(parent) =
            parent.filter(|&it| entries[at].is_test() && entries[it].kind == Kind::Type)
        {
            entries[parent].definition.kind = Kind::Suite;
        }
    }
}

/// The innermost definition around a byte, variables apart.
fn holder(entries: &[Entry], byte: usize) -> Option<usize> {
    let last_started = entries.partition_point(|entry| entry.range.start <= byte).checked_sub(1);
    std::iter::successors(last_started, |&at| entries[at].parent).find(|&at| {
        entries[at].range.contains(&byte)
            && !matches!(entries[at].kind, Kind::Constant | Kind::Field)
    })
}

pub fn public(rules: &Definitions, syntax: &Syntax, matches: &[Match], entries: &mut [Entry]) {
    let exports: HashSet<_> = captures(matches, "export").map(|name| syntax.of(name)).collect();
    let mut private_types = HashSet::new();
    for at in 0..entries.len() {
        let entry = &entries[at];
        let parent = entry.parent.map(|parent| &entries[parent]);
        let exported = exports.contains(&*entry.short);
        let owner = entry.name.rsplit_once('.').map_or("", |(owner, _)| owner);
        let adds_to = if entry.extends { &entry.name } else { owner };
        let public = !entry.is_test()
            && (rules.is_public)(&Declared { syntax, entry, parent, exported })
            && parent.is_none_or(|parent| parent.public)
            && !(private_types.contains(adds_to) && (entry.extends || parent.is_none()));
        if !public && !entry.extends {
            private_types.insert(entry.name.clone());
        }
        entries[at].definition.public = public;
    }
}
