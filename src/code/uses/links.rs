//! Follows a file's imports to the files that define what they take.

use std::collections::HashSet;

use super::facts::Facts;
use super::mentions::{Mention, Start};
use crate::code::imports::{Import, Taken};
use crate::code::languages::{Paths, module_name};
use crate::code::source::Resolver;
use crate::code::text::mentions;

/// More re-exports in a row than this are a circle.
const MOST_HOPS: usize = 8;

/// One thing that a file takes from another module.
#[derive(Clone)]
pub struct Link {
    pub import: Import,
    /// It is only a string or a path in the code, which means nothing unless it leads somewhere.
    pub is_tentative: bool,
    /// The bytes at which the file uses it.
    pub uses: Vec<usize>,
}

/// Where a name ends up.
#[derive(Clone, PartialEq)]
pub enum End {
    Defined {
        is_public: bool,
        signature: String,
    },
    Missing,
    /// It leaves the repository, is a whole module, or is made in a way that cannot be read.
    Unknown,
}

/// Each file on the way, with the name that the thing has there.
pub type Hops = Vec<(String, Option<String>)>;

impl Link {
    pub fn name(&self) -> Option<&String> {
        self.import.names().next()
    }

    pub fn local(&self) -> Option<&String> {
        self.import.taken.first().map(|taken| &taken.local)
    }
}

impl Facts {
    pub fn links(&self) -> Vec<Link> {
        let mut links = Vec::new();
        for import in &self.imports {
            if import.taken.is_empty() {
                links.push(Link { import: import.clone(), is_tentative: false, uses: Vec::new() });
            }
            for taken in &import.taken {
                let (import, uses) =
                    (import.of(taken.clone()), Vec::from_iter(self.uses_of(&taken.local)));
                links.push(Link {
                    import: import.clone(),
                    is_tentative: false,
                    uses: uses.iter().map(|it| it.at).collect(),
                });
                links.extend(uses.iter().flat_map(|mention| self.beyond(&import, mention)));
            }
        }
        for mention in self.mentions.iter().filter(|it| it.parts.len() > 1) {
            let separator = match (self.paths, mention.start) {
                (Some(Paths::Dotted), Start::Quoted) => ".",
                (Some(Paths::Inline), Start::Bare)
                    if mention.has_colons && !self.binds(&mention.parts[0]) =>
                {
                    "::"
                }
                _ => continue,
            };
            let around = self.modules.iter().rfind(|(range, _)| range.contains(&mention.at));
            let module =
                around.iter().flat_map(|(_, name)| name.split('.').map(str::to_owned)).collect();
            links.extend(self.along(
                &Import { module, ..Import::default() },
                &mention.parts[0],
                separator,
                mention,
            ));
        }
        // One for each thing, with all its uses.
        let mut merged: Vec<Link> = Vec::new();
        let key = |link: &Link| {
            (
                link.import.specifier.clone(),
                link.import.taken.clone(),
                link.import.module.clone(),
                link.is_tentative,
            )
        };
        links.sort_by_cached_key(key);
        for link in links {
            match merged.last_mut().filter(|last| key(last) == key(&link)) {
                Some(last) => last.uses.extend(link.uses),
                None => merged.push(link),
            }
        }
        merged
    }

    /// What a path takes that starts with something imported, as in `cart.total`.
    fn beyond(&self, import: &Import, mention: &Mention) -> Vec<Link> {
        let (specifier, name) = (&import.specifier, import.names().next());
        match (self.paths, name) {
            (Some(Paths::OneStep), None) => {
                self.along(import, specifier, "", mention).into_iter().take(1).collect()
            }
            (Some(Paths::Dotted), Some(name)) => self.along(
                import,
                &format!("{specifier}{}{name}", if specifier.ends_with('.') { "" } else { "." }),
                ".",
                mention,
            ),
            // `import a.b` binds `a`, but `import a.b as c` binds all of it.
            (Some(Paths::Dotted), None)
                if specifier.split('.').next() == Some(&mention.parts[0]) =>
            {
                self.along(import, &mention.parts[0], ".", mention)
            }
            (Some(Paths::Dotted), None) => self.along(import, specifier, ".", mention),
            (Some(Paths::Inline), _) if mention.has_colons => {
                self.along(import, specifier, "::", mention)
            }
            _ => Vec::new(),
        }
    }

    /// Each part after the first, as if it were imported from the path before it.
    fn along(&self, like: &Import, start: &str, separator: &str, mention: &Mention) -> Vec<Link> {
        let mut module = start.to_owned();
        let link = |part: &String| {
            let before = module.clone();
            module.extend([separator, part]);
            let import = Import {
                // Rust's paths end in what they take.
                specifier: if separator == "::" { module.clone() } else { before },
                line: self.line_of(mention.at),
                passes_on: false,
                ..like.of(Taken { name: Some(part.clone()), local: String::new() })
            };
            Link { import, is_tentative: true, uses: vec![mention.at] }
        };
        mention.parts.iter().skip(1).map(link).collect()
    }
}

impl Resolver<'_> {
    /// Without `follows`, only the file that the import names is given.
    pub fn trace(&self, from: &str, link: &Link, follows: bool) -> (Hops, End) {
        let files = self.resolve(from, &link.import);
        let ([file], Some(name), true) =
            (files.as_slice(), link.name(), follows && !link.import.is_package)
        else {
            return (
                files.into_iter().map(|file| (file, link.name().cloned())).collect(),
                End::Unknown,
            );
        };
        // Python's `from shop import rate` may take the module `shop.rate`, whatever is in it.
        if module_name(file) == name
            && !link.import.specifier.contains(['/', ':'])
            && !link.import.specifier.ends_with(name.as_str())
        {
            return (vec![(file.clone(), Some(name.clone()))], End::Unknown);
        }
        self.origin(file, name)
    }

    pub fn origin(&self, file: &str, name: &str) -> (Hops, End) {
        self.follow(file, name, MOST_HOPS, &mut HashSet::new())
    }

    fn follow(
        &self,
        file: &str,
        name: &str,
        hops_left: usize,
        seen: &mut HashSet<(String, String)>,
    ) -> (Hops, End) {
        let here = |(mut hops, end): (Hops, End)| {
            hops.insert(0, (file.to_owned(), Some(name.to_owned())));
            (hops, end)
        };
        let (ends, text) =
            (|end| here((Hops::new(), end)), self.0.manifest("", file).unwrap_or_default());
        let may_have_it = mentions(&text, name)
            || ["export *", "import *", "::*"].iter().any(|wildcard| text.contains(wildcard));
        if hops_left == 0 || !seen.insert((file.to_owned(), name.to_owned())) || !may_have_it {
            return ends(End::Missing);
        }
        let facts = self.facts(file);
        if let Some(offer) = facts.offer(name) {
            return ends(End::Defined {
                is_public: offer.is_public,
                signature: offer.signature.clone(),
            });
        }
        for import in facts
            .imports
            .iter()
            .filter(|it| it.module.is_empty() && (it.passes_on || facts.exported.contains(name)))
        {
            let Some(taken) = import.taken.iter().find(|taken| taken.local == name) else {
                continue;
            };
            return match (self.resolve(file, &import.of(taken.clone())).pop(), &taken.name) {
                (Some(next), Some(name)) => here(self.follow(&next, name, hops_left - 1, seen)),
                (next, _) => here((Vec::from_iter(next.map(|next| (next, None))), End::Unknown)),
            };
        }
        if facts.exported.contains(name) {
            return ends(End::Defined { is_public: true, signature: String::new() });
        }
        // A name that is used but never bound is made by something that we do not read, such as a macro.
        let mut is_unknown =
            facts.has_errors || (!facts.binds(name) && facts.uses_of(name).next().is_some());
        for import in
            facts.imports.iter().filter(|it| it.is_wildcard && it.passes_on && it.module.is_empty())
        {
            match self
                .resolve(file, import)
                .pop()
                .map(|next| self.follow(&next, name, hops_left - 1, seen))
            {
                Some((hops, end)) if hops.len() > 1 || matches!(end, End::Defined { .. }) => {
                    return here((hops, end));
                }
                Some((_, end)) => is_unknown |= end == End::Unknown,
                None => is_unknown |= !import.specifier.starts_with('.'),
            }
        }
        ends(if is_unknown { End::Unknown } else { End::Missing })
    }
}
