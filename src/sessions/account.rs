//! One session in short. It is gathered row by row, and stays small however long the session was.

use std::collections::{BTreeMap, VecDeque};

use super::commands::is_test_or_build;
use crate::clients::transcript::Status;
use crate::contract::json::{Ending, Writing};
use crate::contract::text::{clipped, ending};
use crate::contract::{Language, Moment, Page, RepoPath};
use crate::journal::masked;

const MOST_REQUESTS: usize = 200;
const MOST_TEXT_BYTES: usize = 20_000;
const MOST_ERROR_BYTES: usize = 2_000;
const MOST_FILES: usize = 2_000;

pub struct Account {
    pub client: String,
    pub session: String,
    pub last_active: Moment,
    /// Its first prompt took up an earlier session's work.
    pub continues: Option<Sequel>,
    /// Oldest first. Past the limit, those after the first make way.
    pub requests: VecDeque<String>,
    pub dropped_requests: usize,
    pub writings: BTreeMap<Writing, String>,
    pub is_message_old: bool,
    /// The latest to change last.
    pub files: Vec<RepoPath>,
    /// Unless the same command has passed since.
    pub failure: Option<Ran>,
    pub check: Option<Ran>,
    pub ending: Ending,
}

#[derive(Clone)]
pub struct Ran {
    pub command: String,
    pub status: Status,
    pub at: Moment,
    pub has_code_changed: bool,
}

/// A prompt that asks for nothing of its own.
pub enum Sequel {
    GoOn,
    /// It is a brief, as `switch` gives it.
    Brief(String),
}

pub fn sequel(prompt: &str) -> Option<Sequel> {
    const GO_ON: [&str; 16] = [
        "continue",
        "go on",
        "keep going",
        "carry on",
        "resume",
        "proceed",
        "pick up",
        "take over",
        "finish",
        "继续",
        "繼續",
        "接着做",
        "接着干",
        "接着来",
        "接手",
        "往下做",
    ];
    const FILLER: &str = "please ok okay now let s lets just from where we you it the a last previous prior other \
        session agent work working task job left off stopped was were with on up this that 请 吧 好 的 工作 任务 上次 刚才 之前 做 呀 啊";
    let heading =
        |language: &Language| Page::Brief.text(*language).split("\n# ").nth(1)?.split('{').next();
    if Language::ALL
        .iter()
        .filter_map(heading)
        .any(|title| prompt.trim_start().starts_with(&format!("# {title}")))
    {
        return Some(Sequel::Brief(clipped(prompt.to_owned(), MOST_TEXT_BYTES)));
    }
    let plain =
        Some(prompt).filter(|it| it.len() < 200)?.to_lowercase().replace("pick it up", "pick up");
    let (before, after) = GO_ON.iter().find_map(|phrase| plain.split_once(phrase))?;
    // Chinese has no spaces to find its words by.
    let chinese = FILLER.split_whitespace().filter(|word| !word.is_ascii());
    let rest = chinese.fold(format!("{before} {after}"), |rest, word| rest.replace(word, " "));
    let mut words = rest.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.all(|word| FILLER.split_whitespace().any(|filler| filler == word)).then_some(Sequel::GoOn)
}

fn kept(text: &str) -> String {
    clipped(masked(text), MOST_TEXT_BYTES)
}

impl Account {
    pub(super) fn new(client: &str, session: String, last_active: Moment) -> Self {
        let (
            continues,
            requests,
            dropped_requests,
            writings,
            is_message_old,
            files,
            failure,
            check,
        ) = Default::default();
        let (client, ending) = (client.to_owned(), Ending::Unknown);
        Self {
            client,
            session,
            last_active,
            continues,
            requests,
            dropped_requests,
            writings,
            is_message_old,
            files,
            failure,
            check,
            ending,
        }
    }

    pub fn says_anything(&self) -> bool {
        !self.requests.is_empty() || self.continues.is_some() || self.has_worked()
    }

    pub fn has_worked(&self) -> bool {
        !self.files.is_empty() || self.failure.is_some() || self.check.is_some()
    }

    fn goes_on(&mut self) {
        (self.ending, self.is_message_old) = (Ending::Unknown, true);
    }

    pub(super) fn asked(&mut self, prompt: &str) {
        self.goes_on();
        match sequel(prompt) {
            Some(sequel) if self.requests.is_empty() => drop(self.continues.get_or_insert(sequel)),
            Some(_) => {}
            None => self.requests.push_back(kept(prompt)),
        }
        if self.requests.len() > MOST_REQUESTS {
            self.requests.remove(1);
            self.dropped_requests += 1;
        }
    }

    pub(super) fn wrote(&mut self, kind: Writing, text: &str) {
        self.is_message_old &= kind != Writing::Message;
        self.writings.insert(kind, kept(text));
    }

    pub(super) fn changed(&mut self, files: Vec<RepoPath>) {
        self.goes_on();
        for ran in self.failure.iter_mut().chain(&mut self.check) {
            ran.has_code_changed |= !files.is_empty();
        }
        for file in files.into_iter().take(MOST_FILES) {
            self.files.retain(|known| *known != file);
            self.files.push(file);
        }
        self.files.drain(..self.files.len().saturating_sub(MOST_FILES));
    }

    pub(super) fn ran(&mut self, command: &str, status: Status, at: Moment) {
        let status = match status {
            Status::Failed(error) => Status::Failed(ending(masked(&error), MOST_ERROR_BYTES)),
            other => other,
        };
        let ran = Ran {
            command: clipped(masked(command), MOST_ERROR_BYTES),
            status,
            at,
            has_code_changed: false,
        };
        match ran.status {
            Status::Failed(_) => self.failure = Some(ran.clone()),
            Status::Passed => drop(self.failure.take_if(|failure| failure.command == ran.command)),
            Status::Unknown => {}
        }
        if is_test_or_build(command) {
            self.check = Some(ran);
        }
    }

    /// A client may report a plain end after the error that cut the turn short.
    pub(super) fn ended(&mut self, ending: Ending) {
        if self.ending == Ending::Unknown || ending != Ending::Finished {
            self.ending = ending;
        }
    }

    /// Both as one, under the later one's name.
    pub(super) fn followed_by(mut self, mut later: Self) -> Self {
        self.changed(std::mem::take(&mut later.files));
        if let Some(Ran { command, status: Status::Passed, at, .. }) = &later.check {
            self.ran(command, Status::Passed, *at);
        }
        self.requests.append(&mut later.requests);
        self.is_message_old =
            later.is_message_old || !later.writings.contains_key(&Writing::Message);
        self.writings.append(&mut later.writings);
        Self {
            client: later.client,
            session: later.session,
            last_active: later.last_active,
            dropped_requests: self.dropped_requests + later.dropped_requests,
            failure: later.failure.or(self.failure),
            check: later.check.or(self.check),
            ending: later.ending,
            ..self
        }
    }
}

#[test]
fn only_a_prompt_with_no_request_of_its_own_goes_on() {
    for prompt in [
        "continue",
        "Please continue.",
        "pick up where you left off",
        "继续",
        "请继续上次的工作吧",
        "# Handoff brief\n",
    ] {
        assert!(sequel(prompt).is_some(), "{prompt}");
    }
    for prompt in
        ["continue with the refunds", "discontinued", "继续做退款", "go online", "Explain VAT"]
    {
        assert!(sequel(prompt).is_none(), "{prompt}");
    }
}
