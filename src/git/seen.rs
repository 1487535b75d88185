//! What files held when they were last read, so that an unchanged file costs a hook nothing.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use serde::{Deserialize, Serialize};

use super::Repo;
use crate::contract::{Entry, RepoPath};
use crate::store::{Stamp, Stat};

#[derive(Default, Serialize, Deserialize)]
pub struct Seen {
    as_added: BTreeMap<RepoPath, Known>,
    raw: BTreeMap<RepoPath, Known>,
    #[serde(skip)]
    has_news: bool,
    /// How those files stand now, for as long as one look lasts.
    #[serde(skip)]
    ahead: BTreeMap<RepoPath, Option<Stat>>,
}

#[derive(Serialize, Deserialize)]
struct Known(Stamp, Entry, #[serde(skip)] bool);

/// A file has one id for its bytes, and one for what git's filters make of them.
#[derive(Clone, Copy)]
pub(super) enum Form {
    AsAdded,
    Raw,
}

impl Seen {
    fn of(&mut self, form: Form) -> &mut BTreeMap<RepoPath, Known> {
        match form {
            Form::AsAdded => &mut self.as_added,
            Form::Raw => &mut self.raw,
        }
    }

    /// Only the files that were asked about, if anything was learned.
    pub fn worth_saving(mut self) -> Option<Self> {
        for form in [Form::AsAdded, Form::Raw] {
            self.of(form).retain(|_, Known(.., was_asked)| *was_asked);
        }
        self.has_news.then_some(self)
    }
}

impl Repo {
    /// Runs `look` with the files that were read last time looked at already. Git walks the tree meanwhile.
    pub fn looking_ahead<T>(&self, look: impl FnOnce() -> Result<T>) -> Result<T> {
        let set = |ahead| self.seen.borrow_mut().as_mut().map(|seen| seen.ahead = ahead);
        let known =
            |seen: &Seen| Vec::from_iter(seen.as_added.keys().chain(seen.raw.keys()).cloned());
        let paths = BTreeSet::from_iter(self.seen.borrow().iter().flat_map(known));
        let (head, mut reader, mut ahead) = (self.head_snapshot()?, self.reader(), BTreeMap::new());
        for path in paths {
            self.entry(&head, &path)?;
            let stat = reader.stat(&path)?;
            ahead.insert(path, stat);
        }
        set(ahead);
        let found = look();
        set(BTreeMap::new());
        found
    }

    pub(super) fn seen_ahead(&self, path: &RepoPath) -> Option<Option<Stat>> {
        self.seen.borrow().as_ref()?.ahead.get(path).copied()
    }

    pub(super) fn recall(&self, form: Form, path: &RepoPath, stat: &Stat) -> Option<Entry> {
        let mut seen = self.seen.borrow_mut();
        let Known(stamp, entry, was_asked) = seen.as_mut()?.of(form).get_mut(path)?;
        *was_asked = Some(*stamp) == stat.stamp;
        was_asked.then_some(*entry)
    }

    /// `stamp` must be from before the file was read.
    pub(super) fn learn(&self, form: Form, path: &RepoPath, stamp: Option<Stamp>, entry: Entry) {
        if let Some((seen, stamp)) = self.seen.borrow_mut().as_mut().zip(stamp) {
            seen.of(form).insert(path.clone(), Known(stamp, entry, true));
            seen.has_news = true;
        }
    }
}
