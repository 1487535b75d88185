//! The names that a file can use with no import, and those under which others can use its own.

use crate::code::definitions::Entry;
use crate::code::imports::{Files, Import};
use crate::code::syntax::{Match, Syntax, captures};
use crate::code::text::identifiers;

/// How a language's files name one another's definitions.
pub struct Names {
    /// Languages of one family use each other's files.
    pub family: &'static str,
    pub paths: Paths,
    pub scope: fn(&Seen) -> Scope,
    /// Whether a definition's full name is its own, and not one that several files add to.
    pub owns: fn(&str, &Entry) -> bool,
}

/// How far a dotted path in the code can reach.
#[derive(Clone, Copy, PartialEq)]
pub enum Paths {
    /// Full names say it all.
    InNamespaces,
    /// To a name in an imported module.
    OneStep,
    /// On through the modules below an imported one. A string can hold such a path too.
    Dotted,
    /// The same with `::`, and with no import at all.
    Inline,
}

pub struct Seen<'a> {
    pub files: &'a Files<'a>,
    pub path: &'a str,
    pub syntax: &'a Syntax<'a>,
    pub matches: &'a [Match<'a>],
    pub imports: &'a [Import],
    pub entries: &'a [Entry<'a>],
}

/// Full names are joined with dots, whatever the language writes.
#[derive(Default)]
pub struct Scope {
    /// What the full names of its definitions start with. `None` if only an import reaches them.
    pub own: Option<String>,
    /// Full names of the file itself.
    pub names: Vec<String>,
    /// The namespaces whose names it can use bare.
    pub open: Vec<String>,
    /// The full name that each word stands for.
    pub aliases: Vec<(String, String)>,
    /// Names that it uses by convention without spelling them out, each with its byte.
    pub implied: Vec<(String, usize)>,
}

pub fn dotted(name: &str) -> String {
    Vec::from_iter(identifiers(name)).join(".")
}

/// A dotted name, and each that it lies in.
pub fn with_parents(name: &str) -> impl Iterator<Item = String> {
    name.match_indices('.').map(|(at, _)| name[..at].to_owned()).chain([name.to_owned()])
}

/// For a file that declares its `@namespace`.
pub fn declared(seen: &Seen) -> Scope {
    let own = captures(seen.matches, "namespace")
        .next()
        .map(|name| dotted(seen.syntax.of(name)))
        .unwrap_or_default();
    let wildcards = seen.imports.iter().filter(|it| it.is_wildcard).map(|it| dotted(&it.specifier));
    let aliases = seen
        .imports
        .iter()
        .flat_map(|it| it.taken.iter().map(|taken| (taken.local.clone(), dotted(&it.specifier))));
    Scope {
        open: wildcards.chain([own.clone(), String::new()]).collect(),
        own: Some(own),
        aliases: aliases.collect(),
        ..Scope::default()
    }
}
