//! The guard inside a coding agent: briefs it, stops harm before it happens, and reports what slipped through.

mod after;
mod before;
mod discards;
mod hooks_off;
mod intent;
mod preview;
mod prompt;
mod refusal;
mod session;
mod start;

use std::path::Path;

use anyhow::Result;
use session::Session;

use crate::clients::Client;
use crate::clients::wire::{self, Event, Reply};
use crate::contract::setup::hook_calls;
use crate::contract::{Hint, Id, Language, Message, Phrase, Problem, RepoPath, messages};
use crate::project::{Owner, Project};
use crate::simulate::owner_command;
use crate::store;
use crate::store::outside;

/// Opens everything that is said to an agent. Some clients send a stop's reason back as a prompt, and this marks it.
const OPENING: &str = "[handoff]";
/// Below the 10,000 bytes at which the strictest client cuts context.
const MOST_BYTES: usize = 7_900;

messages! {
    /// What an agent is told.
    Told {
        NotChecked(problem: String),
        Cut,
        Damage(findings: String),
        DoNotStop(findings: String),
        Blocked(findings: String, ask: Option<Hint>),
        OwnersCommand(ask: Hint),
        GuardOff(how: Box<Told>),
        SkipsHooks,
        MovesHooks,
        Uninstalls,
        CallsAHook,
        DropsCopies,
        Tampers(file: String, has_other_settings: bool),
        CommandRan(command: String, said: String),
        CommandFailed(command: String, said: String),
        CommandNotRun(command: String),
        StillThere(id: Id, assets: Vec<String>),
        PausingKeeps,
        NotCopied(files: Vec<RepoPath>),
        NoCopy(problem: Problem),
        DeadGuard(hooks: Vec<Phrase>, fix: Option<Phrase>),
    }
}

impl Told {
    fn opened(&self, language: Language) -> String {
        format!("{OPENING} {}", self.words(language))
    }
}

/// What the hooks need from the layer above.
pub trait Host {
    /// Runs `handoff ARGS` in `dir`, and returns whether it worked and all that it printed.
    fn run_as_owner(&self, owner: Owner, dir: &Path, args: &[String]) -> (bool, String);
    /// The git hooks that would not run, and the fix for the first.
    fn dead_guard(&self, project: &Project) -> Result<Option<(Vec<Phrase>, Option<Phrase>)>>;
}

/// The reply to one hook call, in the client's format. Empty to let the agent carry on.
pub fn respond(
    client: &'static Client,
    event: Option<&str>,
    payload: &str,
    host: &dyn Host,
) -> String {
    let Some(call) = wire::read(client, event, payload) else { return String::new() };
    let cwd = call
        .cwd
        .clone()
        .filter(|cwd| cwd.is_dir())
        .or_else(|| std::env::current_dir().ok())
        .unwrap_or_default();
    // A client that also runs another's hooks would otherwise do everything twice.
    if call.client != client
        && outside::root_of(&cwd).is_some_and(|root| has_own_hooks(&root, call.client))
    {
        return String::new();
    }
    let language = store::language_at(&cwd);
    let handle = std::panic::AssertUnwindSafe(|| handle(&call, &cwd, language, host));
    let handled = std::panic::catch_unwind(handle)
        .map_or(Err(Problem::OwnBug), |handled| handled.map_err(Problem::of));
    let reply = handled.unwrap_or_else(|problem| {
        let told = Told::NotChecked(problem.in_full(language));
        (problem != Problem::NotARepository).then(|| Reply::Context(told.opened(language)))
    });
    reply.map(|reply| call.answer(reply.map(|text| shortened(text, language)))).unwrap_or_default()
}

fn handle(
    call: &wire::Call,
    cwd: &Path,
    language: Language,
    host: &dyn Host,
) -> Result<Option<Reply>> {
    let (session, project) = (call.session.as_str(), || Project::open(cwd));
    let opened = |told: Option<Told>| told.map(|told| told.opened(language));
    Ok(match &call.event {
        Event::Start { is_new } => {
            start::start(&project()?, session, *is_new, host)?.map(Reply::Context)
        }
        Event::Prompt { text, is_typed } => {
            let told = prompt::prompt(&project()?, cwd, session, text, *is_typed, host)?;
            told.iter()
                .map(|told| told.opened(language))
                .reduce(|text, more| text + "\n" + &more)
                .map(Reply::Context)
        }
        Event::BeforeTool { tool, dir, may_search } => {
            opened(before::refusal(tool, &cwd.join(dir), *may_search, language)?).map(Reply::Deny)
        }
        Event::Schedule { prompt } => {
            opened(owner_command(prompt).map(|args| hooks_off::owners_command(&args)))
                .map(Reply::Deny)
        }
        Event::AfterTool => {
            opened(after::after_tool(&project()?, session, language)?).map(Reply::Context)
        }
        Event::Stop { was_blocked: Some(true) } => {
            // Not even trouble is reported here, since a reply could start another round.
            let _ = Session::end_turn(&project()?.repo, session);
            None
        }
        Event::Stop { was_blocked } => {
            opened(after::stop(&project()?, session, was_blocked.is_some(), language)?)
                .map(Reply::Block)
        }
        Event::BeforeModel => {
            let project = &project()?;
            Session::begin_turn(project, session, false)?;
            let brief = start::start(project, session, false, host)?;
            let damage = opened(after::after_tool(project, session, language)?);
            damage
                .into_iter()
                .chain(brief)
                .reduce(|text, more| text + "\n\n" + &more)
                .map(Reply::Context)
        }
    })
}

fn shortened(mut text: String, language: Language) -> String {
    if text.len() > MOST_BYTES {
        let rest = &Told::Cut.words(language);
        text.truncate(text.floor_char_boundary(MOST_BYTES - rest.len()));
        text += rest;
    }
    text
}

fn has_own_hooks(root: &Path, client: &Client) -> bool {
    hook_calls(&outside::text(&root.join(client.hook_file))) > 0
}
