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
mod settings;
mod start;
mod wire;

use std::path::{Path, PathBuf};

use anyhow::Result;
use session::Session;
use wire::{Event, Reply};

use crate::contract::setup::hook_calls;
use crate::contract::{Client, Problem};
use crate::git::NotARepository;
use crate::project::{Owner, Project};
use crate::simulate::owner_command;
use crate::store::read_text;

/// Opens everything that is said to an agent. Some clients send a stop's reason back as a prompt, and this marks it.
const OPENING: &str = "[handoff]";
/// Codex cuts context at 10,000 bytes and Claude Code at 10,000 characters.
const MOST_BYTES: usize = 7_900;

/// What the hooks need from the layer above.
pub trait Host {
    /// Runs `handoff ARGS` in `dir`, and returns whether it worked and all that it printed.
    fn run_as_owner(&self, owner: Owner, dir: &Path, args: &[String]) -> (bool, String);
    /// One line on the git hooks that would not run, if any.
    fn dead_guard(&self, project: &Project) -> Result<Option<String>>;
}

/// The reply to one hook call, in the client's format. Empty to let the agent carry on.
pub fn respond(client: Client, event: Option<&str>, payload: &str, host: &dyn Host) -> String {
    let Some(call) = wire::read(client, event, payload) else { return String::new() };
    let cwd = call
        .cwd
        .clone()
        .filter(|cwd| cwd.is_dir())
        .or_else(|| std::env::current_dir().ok())
        .unwrap_or_default();
    // A client that also runs Claude Code's hooks would otherwise do everything twice.
    if call.client != client && root_of(&cwd).is_some_and(|root| has_own_hooks(&root, call.client))
    {
        return String::new();
    }
    let handle = std::panic::AssertUnwindSafe(|| handle(&call, &cwd, host));
    let reply = match std::panic::catch_unwind(handle)
        .unwrap_or_else(|_| Err(anyhow::anyhow!("it hit a bug of its own")))
    {
        Ok(reply) => reply,
        Err(error) if error.is::<NotARepository>() => None,
        Err(error) => {
            let hint = error
                .downcast_ref::<Problem>()
                .and_then(|problem| problem.hint.as_ref())
                .map(|hint| format!(" ({hint})"));
            Some(Reply::Context(format!(
                "{OPENING} This could not be checked, so tell the owner: {error:#}{}",
                hint.unwrap_or_default()
            )))
        }
    };
    wire::write(&call, reply.map(|reply| reply.map(shortened)))
}

fn handle(call: &wire::Call, cwd: &Path, host: &dyn Host) -> Result<Option<Reply>> {
    let session = call.session.as_str();
    let in_repository = |act: &dyn Fn(&Project) -> Result<Option<Reply>>| {
        let project = Project::open(cwd)?;
        if project.repo.head.is_some() { act(&project) } else { Ok(None) }
    };
    match &call.event {
        Event::Start { is_new } => in_repository(&|project| {
            Ok(start::start(project, session, *is_new, host)?.map(Reply::Context))
        }),
        Event::Prompt { text, is_typed } => in_repository(&|project| {
            Ok(prompt::prompt(project, cwd, session, text, *is_typed, host)?.map(Reply::Context))
        }),
        Event::BeforeTool { tool, dir, may_search } => {
            Ok(before::refusal(tool, &cwd.join(dir), *may_search)?.map(Reply::Deny))
        }
        Event::Schedule { prompt } => {
            Ok(owner_command(prompt).map(|args| Reply::Deny(hooks_off::owners_command(&args))))
        }
        Event::AfterTool => {
            in_repository(&|project| Ok(after::after_tool(project, session)?.map(Reply::Context)))
        }
        Event::Stop { was_blocked: Some(true) } => in_repository(&|project| {
            // Not even trouble is reported here, since a reply could start another round.
            let _ = Session::end_turn(&project.repo, session);
            Ok(None)
        }),
        Event::Stop { was_blocked } => in_repository(&|project| {
            Ok(after::stop(project, session, was_blocked.is_some())?.map(Reply::Block))
        }),
        Event::BeforeModel => in_repository(&|project| {
            Session::begin_turn(project, session, false)?;
            let brief = start::start(project, session, false, host)?;
            let texts: Vec<String> =
                after::after_tool(project, session)?.into_iter().chain(brief).collect();
            Ok((!texts.is_empty()).then(|| Reply::Context(texts.join("\n\n"))))
        }),
    }
}

fn shortened(mut text: String) -> String {
    if text.len() > MOST_BYTES {
        let rest = "\n… cut here; `handoff brief` and `handoff check` give the rest.";
        text.truncate(text.floor_char_boundary(MOST_BYTES - rest.len()));
        text += rest;
    }
    text
}

/// The working tree that holds `path`, found without starting git.
fn root_of(path: &Path) -> Option<PathBuf> {
    path.ancestors().find(|dir| dir.join(".git").symlink_metadata().is_ok()).map(Path::to_owned)
}

fn has_own_hooks(root: &Path, client: Client) -> bool {
    read_text(&root.join(client.hook_file()))
        .ok()
        .flatten()
        .is_some_and(|text| hook_calls(&text) > 0)
}
