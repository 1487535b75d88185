//! What paused code needs from outside, and how a change leaves that.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::rc::Rc;

use anyhow::Result;

use super::{Files, Paused, Project, State, Stored};
use crate::code::{self, End, Facts, Link, Offer, Resolver};
use crate::contract::{Action, Asset, List, ListState, Pins, RepoPath, Target, json};
use crate::git::{Changes, Snapshot};

/// Something that paused code uses, and that is no longer as it was.
#[derive(Clone)]
pub struct Needed {
    pub file: RepoPath,
    /// A definition, a re-export, an enum's value or a package. `None` for the whole file.
    pub name: Option<String>,
    /// If not, it has another signature or version.
    pub is_gone: bool,
    pub by: Target,
}

impl Needed {
    pub fn asset(&self) -> Asset {
        self.name.clone().map_or(Asset::file(&self.file), |name| Asset::Definition {
            file: self.file.clone(),
            name,
        })
    }
}

/// What is found, before it is known who needs it.
type Loss = (String, Option<String>, bool);

struct Search<'a> {
    paused: &'a Paused,
    changes: &'a Changes,
    then: &'a Files<'a>,
    now: &'a Files<'a>,
    before: Resolver<'a>,
    after: Resolver<'a>,
    /// The words that each changed file may have stopped offering.
    lost: BTreeMap<&'a RepoPath, HashSet<String>>,
}

impl Project {
    pub fn needs_of(&self, list: &List, then: &State, now: &State) -> Result<Vec<Needed>> {
        let mut targets = Vec::from_iter(list.holds(&Pins::new()).into_keys());
        for asset in list.unpinned().filter(|asset| matches!(asset, Asset::Path(_))) {
            targets.extend(self.files_of(asset, &now.snapshot)?.into_keys().map(Target::File));
        }
        self.needs(
            &Paused::from_iter(&targets),
            &then.snapshot,
            &now.snapshot,
            &self.repo.diff(&then.snapshot, &now.snapshot)?,
        )
    }

    /// How the list's needs have fared since the commit that paused it.
    pub fn needs_since_pause(&self, list: &Stored<List>, now: &State) -> Result<Vec<json::Need>> {
        const MOST_VERSIONS: usize = 50;
        let Some(head) =
            self.repo.head.filter(|_| list.is_live() && list.state != ListState::Frozen)
        else {
            return Ok(Vec::new());
        };
        let (mut then, pause) = (
            head,
            list.history
                .iter()
                .rfind(|event| event.action == Action::Suspend && event.assets.is_empty()),
        );
        for commit in self.repo.changes_to(head, &list.path, MOST_VERSIONS)? {
            if !self
                .at(commit)?
                .records
                .lists
                .get(&list.id)
                .is_some_and(|it| pause.is_none_or(|pause| it.history.contains(pause)))
            {
                break;
            }
            then = commit;
        }
        Ok(self
            .needs_of(list, &self.at(then)?, now)?
            .into_iter()
            .map(|it| json::Need {
                what: it.asset().to_string(),
                by: it.by.to_string(),
                gone: it.is_gone,
                since: then.short(),
            })
            .collect())
    }

    /// `changes` are those from `before` to `after` that count. The paused code is read as `after` has it.
    pub fn needs(
        &self,
        paused: &Paused,
        before: &Snapshot,
        after: &Snapshot,
        changes: &Changes,
    ) -> Result<Vec<Needed>> {
        let (then, now) = (&Files::new(&self.repo, before), &Files::new(&self.repo, after));
        let (mut lost, mut hints) = (BTreeMap::new(), Vec::new());
        for (path, delta) in
            changes.iter().filter(|(path, delta)| delta.before.is_some() && !paused.has_whole(path))
        {
            let is_source = code::family(path.as_str()).is_some();
            let (old, new) = if is_source || code::is_manifest(path.as_str()) {
                (then.text(path), now.text(path))
            } else {
                Default::default()
            };
            if code::is_minified(path.as_str(), old.as_bytes()) {
                hints.extend(
                    code::import_hints(path.as_str()).into_iter().filter(|_| delta.after.is_none()),
                );
                continue;
            }
            let words: HashSet<String> =
                code::lost_words(&old, &new).into_iter().map(str::to_owned).collect();
            let removed = code::added_lines(&new, &old);
            if !is_source && !removed.is_empty() {
                hints.push(String::new());
            } else if delta.after.is_none()
                || (!words.is_empty()
                    && removed.iter().any(|line| {
                        line.contains(" * ")
                            || line.contains("::*")
                            || line.contains("import *")
                            || line.contains("export default")
                    }))
            {
                hints.extend(code::import_hints(path.as_str()));
            }
            lost.extend((!words.is_empty()).then_some((path, words)));
        }
        let search = Search {
            paused,
            changes,
            then,
            now,
            before: Resolver::new(then),
            after: Resolver::new(now),
            lost,
        };
        let mut needed: Vec<Needed> = Vec::new();
        let all_lost: HashSet<&str> = search.lost.values().flatten().map(String::as_str).collect();
        for file in paused.0.keys().filter(|file| {
            !(hints.is_empty() && all_lost.is_empty())
                && code::language_name(file.as_str()).is_some()
        }) {
            let text = now.text(file);
            let words = code::words(&text);
            if words.is_disjoint(&all_lost) && !hints.iter().any(|hint| text.contains(hint)) {
                continue;
            }
            for (by, (lost_in, name, is_gone)) in search.of(file, &words, &all_lost)? {
                let Ok(file) = lost_in.parse::<RepoPath>() else { continue };
                let name =
                    name.filter(|_| changes.get(&file).is_some_and(|delta| delta.after.is_some()));
                let is_known = needed
                    .iter()
                    .any(|it| (&it.file, &it.name) == (&file, &name) && it.is_gone >= is_gone);
                if !is_known
                    && changes.contains_key(&file)
                    && paused.holding(&file, name.as_deref()).is_none()
                {
                    needed.push(Needed { file, name, is_gone, by: by.clone() });
                }
            }
        }
        then.checked(now.checked(needed)?)
    }
}

impl<'a> Search<'a> {
    fn of(
        &self,
        file: &RepoPath,
        words: &HashSet<&str>,
        all_lost: &HashSet<&str>,
    ) -> Result<Vec<(&'a Target, Loss)>> {
        let (facts, mut found) = (self.after.facts(file.as_str()), Vec::new());
        let user = |mut at: &mut dyn Iterator<Item = usize>| {
            (&mut at).find_map(|at| self.paused.at(file, &facts, at))
        };
        for link in facts.links() {
            let Some(by) =
                self.paused.holding(file, None).or_else(|| user(&mut link.uses.iter().copied()))
            else {
                continue;
            };
            found.extend(self.imported(file.as_str(), &link, all_lost).map(|loss| (by, loss)));
        }
        for (other, lost) in self
            .lost
            .iter()
            .filter(|(other, _)| code::family(other.as_str()) == code::family(file.as_str()))
        {
            let old = LazyCell::new(|| self.then.text(other));
            let may_be_needed = |word: &String| {
                words.contains(word.as_str())
                    && code::may_define(other.as_str(), &old, word)
                    && (*other == file
                        || code::is_telling(word)
                        || self.then.may_offer(other, word))
            };
            if !lost.iter().any(may_be_needed) {
                continue;
            }
            let (was, is) = (self.before.facts(other.as_str()), self.after.facts(other.as_str()));
            let mut gone: Vec<&Offer> = Vec::new();
            let likely = was.offers.iter().map(|it| it.short.as_str());
            let likely = likely
                .filter(|it| code::is_compound(it) && words.contains(it) && lost.contains(*it))
                .collect();
            for offer in was.offers.iter().filter(|it| !it.is_test && lost.contains(it.word())) {
                // One need is enough to keep a whole file.
                if self.is_deleted(other.as_str())
                    && found
                        .iter()
                        .any(|(_, (file, _, is_gone))| *is_gone && file == other.as_str())
                {
                    break;
                }
                let is_own = *other == file && !offer.is_member;
                let named = user(
                    &mut facts
                        .naming(offer)
                        .chain(facts.uses_of(&offer.name).filter(|_| is_own))
                        .map(|it| it.at),
                );
                let is_telling = offer.is_member
                    && (code::is_compound(&offer.short)
                        || offer.short.chars().all(char::is_uppercase));
                let Some(by) = named.or_else(|| {
                    user(&mut facts.with_word(&offer.short).filter(|_| is_telling).map(|it| it.at))
                }) else {
                    continue;
                };
                let is_gone = match is
                    .offer(&offer.name)
                    .filter(|now| now.is_public >= offer.is_public || *other == file)
                {
                    Some(now) if now.signature == offer.signature || named.is_none() => continue,
                    Some(_) => false,
                    None if gone
                        .iter()
                        .any(|outer| offer.name.starts_with(&format!("{}.", outer.name))) =>
                    {
                        continue;
                    }
                    None if (is_own && is.binds(&offer.name))
                        || self.lives_on(other, offer, &is, &likely)? =>
                    {
                        continue;
                    }
                    None => true,
                };
                gone.extend(is_gone.then_some(offer));
                found.push((by, (other.as_str().to_owned(), Some(offer.name.clone()), is_gone)));
            }
        }
        Ok(found)
    }

    /// Whether what a file has lost is to be had elsewhere. A member may be inherited from anywhere, so any live mention shows that.
    fn lives_on(
        &self,
        file: &RepoPath,
        offer: &Offer,
        now: &Rc<Facts>,
        likely: &BTreeSet<&str>,
    ) -> Result<bool> {
        if now.has_errors && code::mentions(&self.now.text(file), &offer.short) {
            return Ok(true);
        }
        let word = offer.word();
        if !offer.is_member && offer.full.is_none() {
            return Ok(false);
        }
        // A value of an enum is told from its namesakes by the enum.
        let owner = offer
            .name
            .rsplit_once('.')
            .map(|(owner, _)| owner)
            .filter(|_| file.name().ends_with(".prisma"));
        Ok(self.now.with_word(word, likely)?.iter().any(|other| {
            if !offer.is_member && !self.now.may_offer(other, word) {
                return false;
            }
            let (facts, is_code) =
                (self.after.facts(other.as_str()), code::family(other.as_str()).is_some());
            match (offer.is_member, owner) {
                (false, _) => facts.offers.iter().any(|it| it.full == offer.full),
                (_, Some(owner)) => {
                    facts.offer(&offer.name).is_some()
                        || facts.offer(owner).is_some_and(|_| facts.defines(word) && other != file)
                }
                _ if !is_code => !self.paused.has_whole(other) && !other.name().ends_with(".sql"),
                _ => {
                    (other != file || now.offer(&offer.name).is_none())
                        && facts.defines(&offer.short)
                        || facts
                            .with_word(&offer.short)
                            .any(|it| self.paused.at(other, &facts, it.at).is_none())
                }
            }
        }))
    }

    fn is_deleted(&self, file: &str) -> bool {
        file.parse().is_ok_and(|file: RepoPath| {
            self.changes.get(&file).is_some_and(|delta| delta.after.is_none())
        })
    }

    fn imported(&self, from: &str, link: &Link, all_lost: &HashSet<&str>) -> Option<Loss> {
        let direct = self.before.trace(from, link, false).0;
        let is_touched =
            |file: &str| file.parse().is_ok_and(|file: RepoPath| self.changes.contains_key(&file));
        let follows = link.name().is_some_and(|name| {
            all_lost.contains(name.as_str()) || direct.iter().any(|(file, _)| is_touched(file))
        });
        if let Some(loss) = self.package(from, link) {
            return Some(loss);
        }
        let (was, ended) = self.before.trace(
            from,
            link,
            follows || link.is_tentative && direct.iter().any(|(file, _)| is_touched(file)),
        );
        let is_real = !link.is_tentative
            || matches!(ended, End::Defined { .. })
            || was
                .first()
                .is_some_and(|(file, name)| name.as_deref() == Some(code::module_name(file)));
        if link.import.is_package || !is_real || !was.iter().any(|(file, _)| is_touched(file)) {
            return None;
        }
        let (is, ends) = self.after.trace(from, link, true);
        let in_the_last =
            |is_gone| was.last().map(|(file, name)| (file.clone(), name.clone(), is_gone));
        if let (
            End::Defined { is_public: was_public, signature: old },
            End::Defined { is_public, signature },
        ) = (&ended, &ends)
        {
            let is_reworded = old != signature
                && !old.is_empty()
                && !signature.is_empty()
                && was.last() == is.last();
            return if was_public > is_public {
                in_the_last(true)
            } else {
                in_the_last(false).filter(|_| is_reworded)
            };
        }
        // A file that became a folder, or changed its extension, is still imported the same way.
        let has_a_successor = |at: usize, file: &str| {
            is.get(at).is_some_and(|(new, _)| {
                code::module_name(new) == code::module_name(file)
                    || (at > 0 && is[at - 1] == was[at - 1])
            })
        };
        if let Some((_, (file, _))) = was
            .iter()
            .enumerate()
            .find(|(at, (file, _))| self.is_deleted(file) && !has_a_successor(*at, file))
        {
            return (!matches!(ends, End::Defined { .. })).then(|| (file.clone(), None, true));
        }
        let has_lost_it = |(file, name): &&(String, Option<String>)| {
            is_touched(file)
                && name.as_ref().is_some_and(|name| self.after.origin(file, name).1 == End::Missing)
        };
        let was_there = matches!(ended, End::Defined { .. }) || was.len() > is.len();
        was.iter()
            .rfind(has_lost_it)
            .filter(|_| was_there && ends == End::Missing)
            .map(|(file, name)| (file.clone(), name.clone(), true))
    }

    fn package(&self, from: &str, link: &Link) -> Option<Loss> {
        let module = &link.import.specifier;
        self.changes.keys().find(|path| code::is_manifest(path.as_str()))?;
        let (was, mut is) =
            (self.before.declarations(from, module)?, self.after.declarations(from, module)?);
        // A Go module may lie inside the path of another, which does not have its code.
        let is_outer =
            |name: &str| was.iter().any(|(_, inner, _)| inner.starts_with(&format!("{name}/")));
        is.retain(|(_, name, _)| !is_outer(name));
        let (manifest, package, version) = was.iter().find(|(_, name, _)| !is_outer(name))?.clone();
        // A package that moved into the repository is still there.
        let is_gone = is.is_empty()
            && (self.after.trace(from, link, false).0.is_empty()
                || !self.before.trace(from, link, false).0.is_empty());
        (is_gone || is.first().is_some_and(|(.., now)| *now != version)).then_some((
            manifest,
            Some(package),
            is_gone,
        ))
    }
}
