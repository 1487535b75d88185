//! One hook's hold on the journal: the working tree as last seen, the open calls, and its own session.
//!
//! A journal that cannot be written stops nothing. The first trouble is kept, for the agent to be told.

use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::session::{OpenCall, Session, key_of};
use super::{MOST_STORED_BYTES, Told};
use crate::clients::{Tool, ToolCall};
use crate::contract::text::clipped;
use crate::contract::{Problem, RepoPath};
use crate::git::StatusQuery;
use crate::journal::{
    self, Author, Earlier, Event, Journal, LogEntry, SafetyCopy, Worktree, masked,
};
use crate::project::{Project, Records, Sides, looks_secret};

/// A call that the client refuses or interrupts never ends.
const MOST_OPEN_CALLS: usize = 16;
const LONGEST_CALL: Duration = Duration::from_secs(6 * 60 * 60);
const STATE: &str = "state";
const SEEN: &str = "seen";

/// What the sessions in one working tree have in common.
#[derive(Serialize, Deserialize)]
struct Shared {
    worktree: Worktree,
    calls: Vec<OpenCall>,
    /// The bytes that they have added to the journal since its last expiry.
    growth: u64,
}

pub(super) struct Watch<'p> {
    pub project: &'p Project,
    pub author: &'p Author,
    pub worktree: Worktree,
    pub calls: Vec<OpenCall>,
    pub session: Session,
    saved_session: Session,
    growth: u64,
    journal: Option<Journal<'p>>,
    trouble: Option<Problem>,
    /// As the last look found them.
    pub records: Option<Rc<Records>>,
}

fn session_file(project: &Project, author: &Author) -> PathBuf {
    let name =
        project.repo.hold_in_memory(format!("{} {}", author.client, author.session).as_bytes());
    Worktree::file(&project.repo, &name.map(|name| name.short()).unwrap_or_default())
}

impl<'p> Watch<'p> {
    pub fn session_of(project: &Project, author: &Author) -> Session {
        journal::load(&project.repo, &session_file(project, author)).unwrap_or_default()
    }

    pub fn open(project: &'p Project, author: &'p Author) -> Self {
        let (repo, mut trouble) = (&project.repo, None);
        let journal = Journal::lock(repo).map_err(|error| trouble = Some(Problem::of(error))).ok();
        // What cannot be kept up to date would lay others' changes at this session's door.
        let shared =
            journal.as_ref().and_then(|_| journal::load(repo, &Worktree::file(repo, STATE)));
        let mut session = Self::session_of(project, author);
        session.has_looked &= shared.is_some();
        let fresh = || Shared { worktree: Worktree::at_head(repo), calls: Vec::new(), growth: 0 };
        let Shared { worktree, calls, growth } = shared.unwrap_or_else(fresh);
        let saved_session = session.clone();
        Self {
            project,
            author,
            worktree,
            calls,
            session,
            saved_session,
            growth,
            journal,
            trouble,
            records: None,
        }
    }

    /// Writes to the journal, if that can be done.
    pub fn write<T>(&mut self, write: impl FnOnce(&Journal) -> Result<T>) -> Option<T> {
        let written = write(self.journal.as_ref()?);
        written.map_err(|error| self.trouble.get_or_insert(Problem::of(error))).ok()
    }

    pub fn log(&mut self, event: Event, copy: Option<SafetyCopy>) {
        let entry = LogEntry::now(&self.project.repo, Some(self.author), event, copy);
        self.write(|journal| journal.append(entry));
    }

    /// The call as the log has it until it ends.
    pub fn log_call(&mut self, call: &OpenCall, tool: &Tool, copy: Option<SafetyCopy>) {
        let (is_command, subject) = match &tool.call {
            ToolCall::Shell(_, command) => {
                (true, self.words(command).map(|it| clipped(it, MOST_STORED_BYTES)))
            }
            _ => (false, call.foreseen.files.first().map(ToString::to_string)),
        };
        self.log(
            Event::Call {
                id: call.id,
                tool: tool.name.clone(),
                is_command,
                subject,
                outcome: None,
            },
            copy,
        );
    }

    /// Text as the journal may hold it.
    pub fn words(&self, text: &str) -> Option<String> {
        let records = self.records.clone().or_else(|| self.project.disk_records().ok())?;
        records.records_words().then(|| masked(text))
    }

    /// A copy of the `wanted` files as they were last seen.
    pub fn copy(&mut self, wanted: impl Fn(&RepoPath) -> bool) -> Option<SafetyCopy> {
        let copy = self.worktree.copy(&self.project.repo, wanted);
        self.write(|_| copy)
    }

    pub fn copy_if_any(&mut self) -> Option<SafetyCopy> {
        self.worktree.uncommitted().next()?;
        self.copy(|_| true)
    }

    /// Looks at the whole working tree. `query` is a `git status` that is under way already.
    pub fn look(&mut self, query: Option<StatusQuery>) -> Result<Sides> {
        let (project, repo) = (self.project, &self.project.repo);
        let query = query.map_or_else(|| StatusQuery::start(&repo.root), Ok)?;
        let load = || journal::load(repo, &Worktree::file(repo, SEEN)).unwrap_or_default();
        repo.seen.borrow_mut().get_or_insert_with(load);
        let (sides, earlier) = repo.looking_ahead(|| {
            // Parsed while git is still at work.
            project.head()?;
            let sides = project.working_sides(repo.status_from(query)?)?;
            self.worktree.look(repo, &sides.after.snapshot).map(|earlier| (sides, earlier))
        })?;
        let now = &sides.after.snapshot;
        self.found(earlier);
        // An ignored file is followed only while a call may take it, unless nothing could make it again.
        let is_foreseen =
            |path: &RepoPath| self.calls.iter().any(|it| it.foreseen.files.contains(path));
        let is_ignored = |path: &RepoPath| {
            [now, &sides.before.snapshot]
                .iter()
                .all(|it| repo.entry(it, path).is_ok_and(|it| it.is_none()))
        };
        self.worktree.let_go(|path| is_ignored(path) && !is_foreseen(path) && !looks_secret(path));
        self.session.has_looked = true;
        self.records = Some(sides.after.records.clone());
        Ok(sides)
    }

    pub fn look_at(&mut self, paths: &[RepoPath], is_exact: bool) -> Result<()> {
        let earlier = self.worktree.look_at(&self.project.repo, paths, is_exact)?;
        self.found(earlier);
        Ok(())
    }

    /// Any call that is under way may have made these changes.
    fn found(&mut self, earlier: Earlier) {
        for call in &mut self.calls {
            for (path, before) in &earlier {
                if !call.is_file_tool || call.foreseen.files.contains(path) {
                    call.changed.entry(path.clone()).or_insert_with(|| before.clone());
                }
            }
        }
    }

    /// Says once what no copy has room for, by its top folder.
    pub fn left_out(&mut self) -> Option<Told> {
        let left_out = std::mem::take(&mut self.worktree.left_out);
        let tops = left_out.iter().map(|path| match path.as_str().split_once('/') {
            Some((top, _)) if left_out.len() > 3 => format!("{top}/"),
            _ => path.to_string(),
        });
        let news = tops.filter(|top| self.session.mentioned.insert(key_of(top)));
        let news: Vec<_> = news.collect();
        (!news.is_empty()).then_some(Told::NotCopied(news, left_out.len()))
    }

    /// Saves all that has changed. Returns what to tell the agent if the journal is not being kept.
    pub fn close(mut self) -> Option<Told> {
        let (project, repo) = (self.project, &self.project.repo);
        self.calls.retain(|call| call.began.age() < LONGEST_CALL);
        self.calls.drain(..self.calls.len().saturating_sub(MOST_OPEN_CALLS));
        let trouble = self.trouble.or(self.worktree.trouble.take());
        let growth = self.growth.saturating_add(repo.contents.added.take());
        let mut shared = Shared { worktree: self.worktree, calls: self.calls, growth };
        let save = |journal: Journal| {
            journal.save(&Worktree::file(repo, STATE), &shared)?;
            if self.session != self.saved_session {
                journal.save(&session_file(project, self.author), &self.session)?;
            }
            if let Some(seen) = repo.seen.take().and_then(|seen| seen.worth_saving()) {
                journal.save(&Worktree::file(repo, SEEN), &seen)?;
            }
            if let Some(records) = &self.records
                && project.expire_if_due(&journal, records, growth)?
            {
                shared.growth = 0;
                journal.save(&Worktree::file(repo, STATE), &shared)?;
            }
            anyhow::Ok(())
        };
        let failure = self.journal.map(save).and_then(Result::err).map(Problem::of);
        trouble.or(failure).map(Told::NoCopy)
    }
}
