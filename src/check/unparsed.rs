//! Files that a rule has to pass by.

use anyhow::Result;

use super::case::Case;
use crate::code::{self, Unreadable};
use crate::contract::{Entry, Fault, RepoPath, Severity};

/// Why a rule has to pass a file by.
pub(super) struct PassedBy(Unreadable);

impl PassedBy {
    /// Nothing is known to be wrong, so this never blocks.
    pub fn notice(&self, path: &RepoPath, what: &str) -> Fault {
        Fault {
            path: Some(path.clone()),
            message: format!("{what} of {path} could not be checked: {}", self.0),
            at_most: Some(Severity::Notice),
            ..Fault::default()
        }
    }
}

impl Case<'_> {
    pub(super) fn unreadable(
        &self,
        path: &RepoPath,
        entry: Option<Entry>,
    ) -> Result<Option<PassedBy>> {
        let Some(entry) = entry.filter(|entry| entry.mode.is_regular()) else { return Ok(None) };
        let why = match self.bytes(Some(entry))? {
            Some(bytes) => code::unreadable(path.as_str(), &bytes),
            None => Some(Unreadable::TooLarge),
        };
        Ok(why.map(PassedBy))
    }
}
