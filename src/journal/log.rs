//! The log: one line of JSON for each entry, only ever appended to or replaced whole.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Author, Journal, SafetyCopy, released};
use crate::contract::json::{ChangeKind, Ending, Writing};
use crate::contract::{Id, Moment, ObjectId, RepoPath};
use crate::git::Repo;

const LOG: &str = "log.jsonl";

#[derive(Clone, Serialize, Deserialize)]
pub struct LogEntry {
    pub at: Moment,
    /// `None` for one of our own commands.
    pub by: Option<Author>,
    /// Empty for the main one.
    pub worktree: String,
    pub branch: Option<String>,
    pub event: Event,
    pub copy: Option<SafetyCopy>,
}

/// Words are `None` where the config says not to record them.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    Start,
    Prompt(Option<String>),
    Call {
        id: u64,
        tool: String,
        is_command: bool,
        /// The command, or the file.
        subject: Option<String>,
        /// `None` for a call that was refused by the client, or is still running.
        outcome: Option<Outcome>,
    },
    Wrote(Writing, String),
    /// With the agent's last message.
    TurnEnd(Ending, Option<String>),
    Saved(Source),
}

/// Where a copy is from that is not simply of the working tree before a call.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    /// What `restore` or `step rewind` overwrote.
    Replaced,
    Index,
    /// With its subject.
    Stash(String),
    Branch(String, ObjectId),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Outcome {
    pub at: Moment,
    /// Some clients do not say, and then it has no `failure` either.
    pub has_passed: bool,
    pub changes: Vec<Change>,
    /// The end of the error.
    pub failure: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Change(pub RepoPath, pub ChangeKind);

/// A call is written before it runs, so its outcome is a line of its own.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Line {
    Entry(Box<LogEntry>),
    Outcome(u64, Outcome),
}

impl Line {
    /// The break comes first, so that a line torn by a full disk does not spoil the next.
    fn bytes(&self) -> Result<Vec<u8>> {
        Ok([b"\n", serde_json::to_vec(self)?.as_slice()].concat())
    }
}

impl LogEntry {
    pub fn now(repo: &Repo, by: Option<&Author>, event: Event, copy: Option<SafetyCopy>) -> Self {
        let (worktree, branch) = (repo.worktree_name(), repo.branch.clone());
        Self { at: Moment::now(), by: by.cloned(), worktree, branch, event, copy }
    }

    pub fn changes(&self) -> &[Change] {
        match &self.event {
            Event::Call { outcome: Some(outcome), .. } => &outcome.changes,
            _ => &[],
        }
    }

    pub(super) fn copy_named(&self, name: &Id) -> Option<&SafetyCopy> {
        self.copy.as_ref().filter(|copy| copy.name == *name)
    }

    pub(super) fn bytes(&self) -> Result<Vec<u8>> {
        Line::Entry(self.clone().into()).bytes()
    }
}

/// Oldest first, with the copies that an earlier release keeps in git.
pub fn entries(repo: &Repo) -> Result<Vec<LogEntry>> {
    let mut all = released::copies(repo)?;
    all.extend(written(repo)?);
    all.sort_by_key(|entry| entry.at);
    Ok(all)
}

pub fn copy_named(repo: &Repo, name: &Id) -> Result<Option<SafetyCopy>> {
    Ok(entries(repo)?.iter().rev().find_map(|entry| entry.copy_named(name).cloned()))
}

/// The files that the calls with this copy edited or deleted.
pub fn changed_after(repo: &Repo, name: &Id) -> Result<BTreeSet<RepoPath>> {
    let calls = entries(repo)?.into_iter().filter(|entry| entry.copy_named(name).is_some());
    let changes = calls.flat_map(|entry| entry.changes().to_vec());
    Ok(changes.filter(|change| change.1 != ChangeKind::Added).map(|change| change.0).collect())
}

/// The copies of a session's start, and those that were saved for a reason. Those of one kind are in order of time.
pub fn saved_names(repo: &Repo) -> Result<Vec<Id>> {
    let saved = entries(repo)?
        .into_iter()
        .filter(|entry| matches!(entry.event, Event::Start | Event::Saved(_)));
    Ok(Vec::from_iter(saved.filter_map(|entry| Some(entry.copy?.name)).collect::<BTreeSet<_>>()))
}

pub fn written(repo: &Repo) -> Result<Vec<LogEntry>> {
    let log = repo.contents.folder().map(|folder| folder.read(LOG.as_ref(), usize::MAX));
    let log = log.transpose()?.flatten().unwrap_or_default();
    let (mut all, mut calls): (Vec<LogEntry>, _) = (Vec::new(), HashMap::new());
    for line in
        log.split(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok())
    {
        match line {
            Line::Entry(entry) => {
                if let Event::Call { id, .. } = entry.event {
                    calls.insert(id, all.len());
                }
                all.push(*entry);
            }
            Line::Outcome(id, ended) => {
                let event = calls.get(&id).and_then(|at| all.get_mut(*at)).map(|it| &mut it.event);
                if let Some(Event::Call { outcome, .. }) = event {
                    *outcome = Some(ended);
                }
            }
        }
    }
    Ok(all)
}

impl Journal<'_> {
    pub fn append(&self, entry: LogEntry) -> Result<()> {
        self.append_line(&Line::Entry(entry.into()))
    }

    pub fn end_call(&self, id: u64, outcome: Outcome) -> Result<()> {
        self.append_line(&Line::Outcome(id, outcome))
    }

    fn append_line(&self, line: &Line) -> Result<()> {
        let bytes = line.bytes()?;
        self.repo.contents.added.update(|added| added + bytes.len() as u64);
        self.folder.append(LOG.as_ref(), &bytes)
    }

    pub(super) fn replace_log(&self, entries: &[LogEntry]) -> Result<()> {
        let lines = entries.iter().map(LogEntry::bytes).collect::<Result<Vec<_>>>()?;
        self.folder.write(LOG.as_ref(), &lines.concat())
    }
}
