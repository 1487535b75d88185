//! What files held when they were last read, so that an unchanged file costs a hook nothing.

use std::collections::BTreeMap;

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
    pub(super) fn recall(&self, form: Form, path: &RepoPath, stat: &Stat) -> Option<Entry> {
        let mut seen = self.seen.borrow_mut();
        let Known(stamp, entry, was_asked) = seen.as_mut()?.of(form).get_mut(path)?;
        *was_asked = Some(*stamp) == stat.stamp();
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
