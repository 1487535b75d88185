//! What agents' sessions were asked and did, from the journal or from their clients' own transcripts.

mod account;
mod commands;
mod logged;
mod transcripts;
mod worktrees;

use std::cmp::Reverse;
use std::path::PathBuf;

use anyhow::{Result, bail};

pub use account::{Account, Ran, Sequel, sequel};
pub use logged::Logged;
pub use transcripts::last_rows;
pub use worktrees::worktrees;

use crate::contract::Problem;
use crate::git::Repo;
use crate::journal::short_id;

/// How many sessions back a chain of "continue" is followed.
const LONGEST_CHAIN: usize = 8;

/// The sessions to choose among, newest first. A transcript is read only when its turn comes.
fn pick(mut accounts: impl Iterator<Item = Account>) -> Option<Account> {
    let mut account = accounts.find(Account::says_anything)?;
    for _ in 0..LONGEST_CHAIN {
        let is_meant = |earlier: &Account| match &account.continues {
            Some(Sequel::Brief(text)) => text.contains(&short_id(&earlier.session)),
            _ => earlier.says_anything(),
        };
        let earlier = account
            .continues
            .as_ref()
            .and_then(|_| accounts.by_ref().take(LONGEST_CHAIN).find(is_meant));
        let Some(earlier) = earlier else { break };
        account = earlier.followed_by(account);
    }
    Some(account)
}

pub struct Found {
    pub account: Option<Account>,
    /// The transcripts that were read and gave nothing.
    pub barren: Vec<PathBuf>,
}

/// This worktree's newest session in the journal or any transcript, or the one with `wanted` in its id.
pub fn find(repo: &Repo, wanted: Option<&str>) -> Result<Found> {
    let mut logged = Logged::read(repo)?.accounts();
    // With no words, as under `journal = false`, the transcript knows more.
    logged.retain(|account| !account.requests.is_empty() || account.continues.is_some());
    let (known, mut barren) =
        (Vec::from_iter(logged.iter().map(|it| it.session.clone())), Vec::new());
    let logged = logged.into_iter().map(|account| (account.last_active, Ok(account)));
    let mut all: Vec<_> =
        logged.chain(transcripts::files().into_iter().map(|it| (it.modified, Err(it)))).collect();
    all.sort_by_key(|(time, _)| Reverse(*time));
    let mut is_reached = wanted.is_none();
    let mut reaches = |session: &str| {
        is_reached |= wanted.is_some_and(|part| session.contains(part));
        is_reached
    };
    let account = pick(all.into_iter().filter_map(|(_, source)| match source {
        Ok(account) => reaches(&account.session).then_some(account),
        Err(file) => {
            let session = file.session_in(repo).filter(|it| !known.contains(it) && reaches(it))?;
            let account = file.read(repo, session);
            barren.extend((!account.says_anything()).then_some(file.path));
            Some(account)
        }
    }));
    match wanted {
        Some(part) if !account.as_ref().is_some_and(|it| it.session.contains(part)) => {
            bail!(Problem::NoSuchSession(part.to_owned()))
        }
        _ => Ok(Found { account, barren }),
    }
}
