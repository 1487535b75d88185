//! `handoff switch`.

use std::ffi::OsString;
use std::process::Command;

use anyhow::{Result, bail, ensure};

use super::said::Said;
use super::{Console, Exit, brief, questions};
use crate::brief::DEFAULT_BUDGET;
use crate::clients::{CLIENTS, Client};
use crate::contract::text::texts;
use crate::contract::{Moment, Problem, Within};
use crate::git::StatusQuery;
use crate::project::SWITCH_MARKER;
use crate::store::programs::{self, on_path};

/// Start another coding agent on the work of the last session here
///
/// Needs no setup: without the journal, it reads the transcripts of Claude Code, Codex, Gemini CLI and
/// Copilot CLI. For a client with no command line, the brief is put on the clipboard.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  handoff switch codex --dry-run\n  handoff switch claude -- --model opus"
)]
pub struct Args {
    #[arg(help = format!("{}; at a terminal you can leave it out", texts(CLIENTS).join(", ")))]
    client: Option<&'static Client>,
    /// Another session than the newest; a part of its id will do
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// Print the brief, and start nothing
    #[arg(long)]
    dry_run: bool,
    /// Passed on to the client
    #[arg(last = true, value_name = "ARGUMENT")]
    arguments: Vec<OsString>,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let (query, project) = (StatusQuery::start(&console.dir)?, &console.project()?);
        let account = brief::session(console, project, self.session.as_deref())?;
        let records = project.disk_records()?;
        // A task that was written after the session ended has taken its place.
        let tasks = records.current_tasks(project.place());
        let written =
            tasks.iter().filter_map(|task| project.repo.stat(&task.path).ok()??.modified).max();
        let account = account
            .filter(|it| self.session.is_some() || Some(it.last_active) >= written.map(Moment::of));
        ensure!(account.is_some() || !tasks.is_empty(), Problem::NoSession);
        let (brief, _) = brief::gathered(console, project, query, None, account)?;
        let last_line = console.words(Said::GoOn) + "\n";
        let text = brief.fitted(console.language(), DEFAULT_BUDGET - last_line.len())? + &last_line;
        if self.dry_run {
            console.print(&text);
            return Ok(Exit::Passed);
        }
        let client = self.client.map_or_else(|| chosen(console), Ok)?;
        let Some(launch) = &client.launch else {
            brief::copy(console, &text)?;
            return Ok(Exit::Passed);
        };
        let program =
            on_path(client.name).ok_or(Problem::NotInstalled(client.name, launch.package))?;
        let mut command = programs::command(&program);
        // The brief goes first, since an option that takes several values would swallow it.
        command.args(launch.interactive).arg(text).args(self.arguments);
        command.current_dir(&project.repo.root).env(SWITCH_MARKER, Moment::now().to_string());
        become_(command).within(|| Problem::NotStarted(client.name.into()))
    }
}

fn chosen(console: &Console) -> Result<&'static Client> {
    let installed: Vec<_> =
        Client::launchable().map(|(it, _)| it).filter(|it| on_path(it.name).is_some()).collect();
    if !console.can_ask() || installed.is_empty() {
        bail!(Problem::NameAClient(texts(if installed.is_empty() {
            CLIENTS.to_vec()
        } else {
            installed
        })));
    }
    questions::one_of(console, Said::AskClient, installed)
}

/// The client takes over the terminal and its signals, and its exit code is the command's.
#[cfg(unix)]
fn become_(mut command: Command) -> std::io::Result<Exit> {
    Err(std::os::unix::process::CommandExt::exec(&mut command))
}

#[cfg(not(unix))]
fn become_(mut command: Command) -> std::io::Result<Exit> {
    // Ctrl-C goes to every program of a console, and here it is the client's to act on.
    let _ = ctrlc::set_handler(|| ());
    std::process::exit(command.status()?.code().unwrap_or(1))
}
