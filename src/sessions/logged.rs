//! The sessions that the journal has for this worktree.

use std::cmp::Reverse;

use anyhow::Result;

use super::{Account, pick};
use crate::clients::transcript::Status;
use crate::contract::json::Writing;
use crate::contract::{Moment, STATE_DIR};
use crate::git::Repo;
use crate::journal::{self, Author, Event, LogEntry};

/// Oldest first.
#[derive(Default)]
pub struct Logged(Vec<(Author, LogEntry)>);

impl Logged {
    pub fn read(repo: &Repo) -> Result<Self> {
        let here = journal::written(repo)?
            .into_iter()
            .filter(|entry| entry.worktree == repo.worktree_name());
        Ok(Self(here.filter_map(|entry| Some((entry.by.clone()?, entry))).collect()))
    }

    /// Newest first.
    pub(super) fn accounts(&self) -> Vec<Account> {
        let mut all: Vec<(usize, Account)> = Vec::new();
        for (number, (by, entry)) in
            self.0.iter().enumerate().filter(|(_, (_, it))| !matches!(it.event, Event::Start))
        {
            if !all.iter().rev().any(|(_, known)| known.session == by.session) {
                all.push((number, Account::new(&by.client, by.session.clone(), entry.at)));
            }
            if let Some((last, account)) =
                all.iter_mut().rfind(|(_, known)| known.session == by.session)
            {
                *last = number;
                add(account, entry);
            }
        }
        all.sort_by_key(|(last, _)| Reverse(*last));
        all.into_iter().map(|(_, account)| account).collect()
    }

    /// The newest of those that are `wanted`, with the sessions that it continues.
    pub fn last(&self, wanted: impl Fn(&Account) -> bool) -> Option<Account> {
        pick(self.accounts().into_iter().skip_while(|account| !wanted(account)))
    }

    /// All that any session was asked and did from `moment` on.
    pub fn since(&self, moment: Moment) -> Option<Account> {
        let later = || {
            self.0
                .iter()
                .filter(|(_, entry)| entry.at >= moment && !matches!(entry.event, Event::Start))
        };
        let (by, last) = later().next_back()?;
        let mut account = Account::new(&by.client, by.session.clone(), last.at);
        later().for_each(|(_, entry)| add(&mut account, entry));
        (!account.requests.is_empty() || account.has_worked()).then_some(account)
    }

    pub fn has_start_since(&self, moment: Moment) -> bool {
        self.0.iter().any(|(_, entry)| entry.at >= moment && matches!(entry.event, Event::Start))
    }
}

fn add(account: &mut Account, entry: &LogEntry) {
    account.last_active = entry.at;
    match &entry.event {
        Event::Prompt(words) => words.iter().for_each(|words| account.asked(words)),
        Event::Wrote(kind, words) => account.wrote(*kind, words),
        Event::TurnEnd(ending, words) => {
            words.iter().for_each(|words| account.wrote(Writing::Message, words));
            account.ended(*ending);
        }
        Event::Call { is_command, subject, outcome, .. } => {
            let files = entry.changes().iter().map(|change| change.0.clone());
            account.changed(files.filter(|file| !file.is_under(STATE_DIR)).collect());
            if let Some((command, outcome)) =
                subject.as_ref().filter(|_| *is_command).zip(outcome.as_ref())
            {
                let otherwise = if outcome.has_passed { Status::Passed } else { Status::Unknown };
                account.ran(
                    command,
                    outcome.failure.clone().map_or(otherwise, Status::Failed),
                    outcome.at,
                );
            }
        }
        Event::Start | Event::Saved(_) => {}
    }
}
