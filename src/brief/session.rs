//! Sets a session's account against the repository as it is now.

use anyhow::Result;

use super::model::items;
use crate::clients::transcript::Status;
use crate::contract::json::{self, ChangeKind, Items, Touched, Writing};
use crate::contract::text::clipped;
use crate::contract::{Moment, RepoPath, STATE_DIR};
use crate::journal::short_id;
use crate::project::{Project, Sides, is_only_ours};
use crate::sessions::{Account, Ran};

const PIECE_CHARS: usize = 200;
const MOST_ERROR_LINES: usize = 15;
const MOST_FILES: usize = 60;
/// Of a request between the first and the latest.
const MOST_REQUEST_BYTES: usize = 1_500;

/// Lines, and parts of long ones, that make up the text again when they are joined.
fn pieces(text: Option<&String>) -> Items<String> {
    let lines = text.into_iter().flat_map(|text| text.trim().split_inclusive('\n'));
    let parts = |line: &str| {
        Vec::from_iter(line.chars().collect::<Vec<_>>().chunks(PIECE_CHARS).map(String::from_iter))
    };
    lines.flat_map(parts).collect()
}

pub fn of_session(project: &Project, sides: &Sides, account: &Account) -> Result<json::Session> {
    let repo = &project.repo;
    let changes = repo.diff(&sides.before.snapshot, &sides.after.snapshot)?;
    let touched = |path: &RepoPath| Touched {
        path: path.to_string(),
        change: changes.get(path).map(|delta| ChangeKind::of(*delta)),
        exists: repo.is_on_disk(path),
    };
    let is_work = |path: &&RepoPath| {
        !path.is_under(STATE_DIR) && !is_only_ours(repo, path, &changes).unwrap_or(false)
    };
    let others: Vec<_> =
        changes.keys().filter(|path| !account.files.contains(path)).filter(is_work).collect();
    let mut reader = repo.reader();
    let modified = account
        .files
        .iter()
        .chain(others.iter().copied())
        .filter_map(|path| reader.stat(path).ok()??.modified);
    let last_edit = modified.max().map(Moment::of);
    let ran = |ran: &Ran| {
        let error = if let Status::Failed(error) = &ran.status { error.trim() } else { "" };
        json::Ran {
            command: ran.command.clone(),
            has_passed: (ran.status != Status::Unknown).then_some(ran.status == Status::Passed),
            error: items(error.lines().rev().take(MOST_ERROR_LINES)),
            has_code_changed: ran.has_code_changed || last_edit > Some(ran.at),
        }
    };
    let mut requests = account.requests.iter();
    let (first, latest) = (requests.next(), requests.next_back());
    let shortened = |text: &String| {
        clipped(text.clone(), MOST_REQUEST_BYTES)
            + if text.len() > MOST_REQUEST_BYTES { " […]" } else { "" }
    };
    // A scratch file that came and went is of no use to the next session.
    let files =
        account.files.iter().rev().map(touched).filter(|it| it.exists || it.change.is_some());
    Ok(json::Session {
        client: account.client.clone(),
        id: short_id(&account.session),
        ending: account.ending,
        first_request: pieces(first),
        requests: Items {
            more: account.dropped_requests,
            ..requests.rev().map(shortened).collect()
        },
        latest_request: pieces(latest),
        failure: account.failure.as_ref().map(ran),
        check: account.check.as_ref().map(ran),
        message: pieces(account.writings.get(&Writing::Message)),
        is_message_old: account.is_message_old,
        plan: pieces(account.writings.get(&Writing::Plan)),
        summary: pieces(account.writings.get(&Writing::Summary)),
        files: files.collect::<Items<_>>().at_most(MOST_FILES),
        other_uncommitted: items(others).at_most(MOST_FILES / 3),
    })
}
