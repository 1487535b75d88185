//! The paused code of one or more lists, and which other code uses it.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap, HashSet};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use anyhow::Result;
use heck::{ToSnakeCase, ToUpperCamelCase};

use super::Files;
use crate::code::{self, End, Facts, Offer, Resolver};
use crate::contract::{RepoPath, Target};

/// The paused files and definitions, by file.
#[derive(Default)]
pub struct Paused(pub(super) BTreeMap<RepoPath, Vec<Target>>);

impl<'t> FromIterator<&'t Target> for Paused {
    fn from_iter<I: IntoIterator<Item = &'t Target>>(targets: I) -> Self {
        let mut paused = Self::default();
        for (file, target) in
            targets.into_iter().filter_map(|target| Some((target.file()?, target)))
        {
            paused.0.entry(file.clone()).or_default().push(target.clone());
        }
        paused
    }
}

impl Paused {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has_whole(&self, file: &RepoPath) -> bool {
        self.0
            .get(file)
            .is_some_and(|targets| targets.iter().any(|it| matches!(it, Target::File(_))))
    }

    /// What is paused of this definition, or with no name, of the file as a whole.
    pub(super) fn holding(&self, file: &RepoPath, name: Option<&str>) -> Option<&Target> {
        self.0.get(file)?.iter().find(|target| match target {
            Target::Definition { name: own, .. } => name
                .and_then(|name| name.strip_prefix(own.as_str()))
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('.')),
            _ => true,
        })
    }

    /// What is paused at this byte of a file.
    pub(super) fn at(&self, file: &RepoPath, facts: &Facts, at: usize) -> Option<&Target> {
        self.0.get(file)?.iter().find(|target| match target {
            Target::Definition { name, .. } => {
                facts.offers.iter().any(|it| it.name == *name && it.range.contains(&at))
            }
            _ => true,
        })
    }
}

/// One file's use of one paused thing.
#[derive(Clone)]
pub struct Use {
    pub target: Target,
    pub line: usize,
    /// How often the file mentions it.
    pub count: usize,
}

pub struct Feature<'a> {
    paused: &'a Paused,
    files: &'a Files<'a>,
    resolver: Resolver<'a>,
    /// Pieces of the paused files' paths, one of which a plain import of them holds.
    hints: AhoCorasick,
    /// For each family, the words that its paused files may offer, with those files.
    offered: OnceCell<HashMap<(&'static str, String), Vec<&'a RepoPath>>>,
    is_unique: RefCell<HashMap<String, bool>>,
}

impl<'a> Feature<'a> {
    pub fn new(paused: &'a Paused, files: &'a Files<'a>) -> Result<Self> {
        let hints = AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .build(Self::hints(paused))?;
        Ok(Self {
            paused,
            files,
            resolver: Resolver::new(files),
            hints,
            offered: OnceCell::new(),
            is_unique: RefCell::default(),
        })
    }

    fn hints(paused: &Paused) -> impl Iterator<Item = String> {
        paused.0.iter().flat_map(|(file, targets)| {
            targets.iter().flat_map(move |target| match target {
                Target::Definition { name, .. } => {
                    vec![name.rsplit('.').next().unwrap_or(name).to_owned()]
                }
                _ => {
                    let mut hints = code::import_hints(file.as_str());
                    // A package's entry point is imported by the package's name.
                    let package = file
                        .as_str()
                        .rsplit_once("/src/index.")
                        .and_then(|(dir, _)| dir.rsplit('/').next());
                    hints.extend(package.map(str::to_owned));
                    hints.extend(file.name().strip_suffix(".vue").into_iter().flat_map(|tag| {
                        [tag.to_snake_case().replace('_', "-"), tag.to_upper_camel_case()]
                    }));
                    hints
                }
            })
        })
    }

    fn offered(&self) -> &HashMap<(&'static str, String), Vec<&'a RepoPath>> {
        self.offered.get_or_init(|| {
            let mut offered = HashMap::<_, Vec<_>>::new();
            for (file, family) in
                self.paused.0.keys().filter_map(|file| Some((file, code::family(file.as_str())?)))
            {
                let text = self.files.text(file);
                for word in code::offered_words(file.as_str(), &text) {
                    offered.entry((family, word.to_owned())).or_default().push(file);
                }
            }
            offered
        })
    }

    /// Texts, one of which nearly any file that uses the feature holds.
    pub fn search_words(&self) -> Vec<String> {
        let facts = self
            .paused
            .0
            .keys()
            .filter(|it| !code::is_test_path(it.as_str()))
            .map(|file| (file, self.resolver.facts(file.as_str())));
        let names = facts.flat_map(|(file, facts)| {
            let is_telling = |it: &&Offer| {
                it.is_public
                    && !it.is_test
                    && (code::is_compound(&it.short)
                        || !it.is_member && it.short.starts_with(char::is_uppercase))
            };
            Vec::from_iter(
                facts
                    .offers
                    .iter()
                    .filter(is_telling)
                    .filter(|it| {
                        self.paused.holding(file, Some(&it.name)).is_some()
                            && (!it.is_member || self.is_named_for_its_place(file, it))
                    })
                    .map(|it| it.short.clone()),
            )
        });
        // Every folder has an index, so those that name it otherwise than by its folder lie in that folder.
        let words: HashSet<_> = Self::hints(self.paused)
            .filter(|hint| {
                hint != "index" && hint.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))
            })
            .chain(names)
            .collect();
        words.into_iter().collect()
    }

    /// Whether the edit is worth parsing: it adds a piece of a paused path, or a word that paused code may offer.
    pub fn may_be_gained(&self, path: &RepoPath, before: &str, after: &str) -> bool {
        let added = code::added_lines(before, after);
        if added.iter().any(|line| self.hints.is_match(line)) {
            return true;
        }
        let mut gained: HashSet<&str> = added.iter().flat_map(|line| code::words(line)).collect();
        // One line of the old text settles most small edits.
        for line in code::added_lines(after, before).into_iter().chain([before]) {
            gained.retain(|word| !code::mentions(line, word));
        }
        let family = code::family(path.as_str()).unwrap_or_default();
        gained.into_iter().any(|word| self.offered().contains_key(&(family, word.to_owned())))
    }

    /// Whether the text has a piece of the target's path, or a name from its file.
    pub fn may_name(&self, target: &Target, text: &str) -> bool {
        let Some(file) = target.file().filter(|_| !text.is_empty()) else { return false };
        let (words, facts) = (code::words(text), self.resolver.facts(file.as_str()));
        Self::hints(&Paused::from_iter([target])).any(|hint| text.contains(&hint))
            || facts.offers.iter().any(|it| {
                words.contains(it.short.as_str()) && (!it.is_member || code::is_compound(&it.short))
            })
    }

    /// One for each paused thing that the text uses, at its first line.
    pub fn uses(&self, path: &RepoPath, text: &str) -> Result<Vec<Use>> {
        let (family, words) = (code::family(path.as_str()).unwrap_or_default(), code::words(text));
        let offering = |word: &str| self.offered().get(&(family, word.to_owned()));
        let mut suspects: Vec<&RepoPath> =
            words.iter().filter_map(|word| offering(word)).flatten().copied().collect();
        if suspects.is_empty() && !self.hints.is_match(text) {
            return Ok(Vec::new());
        }
        let (facts, mut found) =
            (self.resolver.facts_of(path.as_str(), text.as_bytes()), Vec::new());
        for link in facts.links() {
            let follows = link
                .name()
                .is_some_and(|name| offering(name).is_some() || self.hints.is_match(name));
            let (hops, end) = self.resolver.trace(path.as_str(), &link, follows);
            let hops: Vec<(RepoPath, _)> = hops
                .into_iter()
                .filter_map(|(file, name)| Some((file.parse().ok()?, name)))
                .collect();
            // A package that is only partly paused has other uses, and a string may only look like a path.
            let is_named = |(file, name): &(RepoPath, Option<String>)| {
                name.as_ref().is_some_and(|name| code::module_name(file.as_str()) == name)
            };
            if (link.import.is_package && !hops.iter().all(|(file, _)| self.paused.has_whole(file)))
                || (link.is_tentative
                    && !matches!(end, End::Defined { .. })
                    && !hops.iter().any(is_named))
            {
                continue;
            }
            for (file, name) in &hops {
                let name =
                    if name.as_deref() == Some("default") { link.local() } else { name.as_ref() };
                found.extend(
                    self.paused
                        .holding(file, name.map(String::as_str))
                        .map(|target| (target, link.import.line, link.uses.len().max(1))),
                );
            }
        }
        // A convention or a tag names a file in other words than its own.
        suspects.extend(facts.implied().filter_map(|name| offering(name)).flatten().copied());
        suspects.extend(self.paused.0.keys().filter(|file| {
            facts
                .implied()
                .any(|name| name.ends_with(&code::module_name(file.as_str()).to_upper_camel_case()))
        }));
        suspects.sort();
        suspects.dedup();
        for file in suspects.into_iter().filter(|file| *file != path) {
            for offer in self.resolver.facts(file.as_str()).offers.iter().filter(|it| !it.is_test) {
                let Some(target) = self.paused.holding(file, Some(&offer.name)) else { continue };
                let mut at: Vec<usize> = facts.naming(offer).map(|it| it.at).collect();
                if at.is_empty()
                    && offer.is_member
                    && words.contains(offer.short.as_str())
                    && self.is_distinctive(file, offer, &facts)?
                {
                    at.extend(facts.with_member(&offer.short).map(|it| it.at));
                }
                found.extend(at.first().map(|first| (target, facts.line_of(*first), at.len())));
            }
        }
        let mut uses: BTreeMap<&Target, Use> = BTreeMap::new();
        for (target, line, count) in found {
            let known =
                uses.entry(target).or_insert(Use { target: target.clone(), line, count: 0 });
            (known.line, known.count) = (known.line.min(line), known.count + count);
        }
        let mut uses: Vec<_> = uses.into_values().collect();
        uses.sort_by_key(|it| it.line);
        self.files.checked(uses)
    }

    fn is_named_for_its_place(&self, file: &RepoPath, offer: &Offer) -> bool {
        let place = code::module_name(file.as_str()).to_snake_case();
        offer.is_public
            && (!self.paused.has_whole(file)
                || place
                    .split('_')
                    .next()
                    .is_some_and(|word| word.len() > 3 && code::is_named_for(&offer.short, word)))
    }

    /// Nothing says what type a value has, so a member counts only by a name that can mean nothing else.
    fn is_distinctive(&self, file: &RepoPath, offer: &Offer, user: &Facts) -> Result<bool> {
        let name = &offer.short;
        if !code::is_compound(name)
            || !offer.signature.contains('(') && !offer.signature.starts_with("def ")
            || !self.is_named_for_its_place(file, offer)
            || user.defines(name)
            || user.with_member(name).next().is_none()
        {
            return Ok(false);
        }
        if let Some(known) = self.is_unique.borrow().get(name) {
            return Ok(*known);
        }
        let defines_it_too = |other: &RepoPath| {
            if !self.files.may_offer(other, name) {
                return false;
            }
            let facts = self.resolver.facts(other.as_str());
            facts
                .offers
                .iter()
                .any(|it| it.short == *name && self.paused.holding(other, Some(&it.name)).is_none())
        };
        let is_unique =
            !self.files.with_word(name, &Default::default())?.iter().any(defines_it_too);
        self.is_unique.borrow_mut().insert(name.clone(), is_unique);
        Ok(is_unique)
    }
}
