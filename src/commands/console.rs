//! Where a command runs, who runs it, and where its words go.

use std::cell::{Cell, RefCell};
use std::io::{ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use colored::{ColoredString, Colorize};
use serde::Serialize;

use crate::contract::Problem;
use crate::contract::text::{printable, shell_words};
use crate::preserve::SavedAs;
use crate::project::{Owner, Project, Writer, copies};

pub struct Console {
    pub(super) dir: PathBuf,
    /// Set when an agent's prompt hook runs the owner's command, and passes on what it prints.
    relay: Option<(Owner, RefCell<String>)>,
    lost_output: Cell<bool>,
}

impl Console {
    pub fn for_this_process() -> Self {
        Self { dir: PathBuf::from("."), relay: None, lost_output: Cell::new(false) }
    }

    pub(super) fn relaying(owner: Owner, dir: &Path) -> Self {
        Self {
            dir: dir.to_owned(),
            relay: Some((owner, RefCell::default())),
            lost_output: Cell::new(false),
        }
    }

    pub(super) fn into_relayed(self) -> String {
        self.relay.map(|(_, said)| said.into_inner()).unwrap_or_default()
    }

    /// Whether a result could not be written, as on a full disk. A reader that went away is no such loss.
    pub fn lost_output(&self) -> bool {
        self.lost_output.get()
    }

    /// The repository, which must have a commit.
    pub(super) fn project(&self) -> Result<Project> {
        let project = Project::open(&self.dir)?;
        project.repo.head_commit()?;
        Ok(project)
    }

    pub(super) fn owner(&self) -> Result<Owner, Problem> {
        let typed = || std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
        self.relay.as_ref().map_or_else(
            || Owner::at_this_shell(&format!("handoff {}", shell_words(typed()))),
            |(owner, _)| Ok(*owner),
        )
    }

    pub(super) fn can_ask(&self) -> bool {
        self.relay.is_none() && std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
    }

    /// A result that is already laid out, with any user's text in it made safe.
    pub(super) fn print(&self, text: &str) {
        if let Some((_, said)) = &self.relay {
            return said.borrow_mut().push_str(text);
        }
        let mut stdout = std::io::stdout().lock();
        if let Err(error) = stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush())
            && error.kind() != ErrorKind::BrokenPipe
            && !self.lost_output.replace(true)
        {
            self.labelled("error:".red(), &format!("the output could not be written: {error}"));
        }
    }

    /// One line of a result.
    pub(super) fn say(&self, line: impl AsRef<str>) {
        self.print(&(printable(line.as_ref()) + "\n"));
    }

    pub(super) fn json(&self, value: &impl Serialize) -> Result<()> {
        self.print(&(serde_json::to_string_pretty(value)? + "\n"));
        Ok(())
    }

    pub(super) fn eprint(&self, text: &str) {
        match &self.relay {
            Some((_, said)) => said.borrow_mut().push_str(text),
            None => drop(std::io::stderr().write_all(text.as_bytes())),
        }
    }

    fn labelled(&self, label: ColoredString, text: &str) {
        let label = if std::io::stderr().is_terminal() { label.bold() } else { label.clear() };
        self.eprint(&format!("{label} {}\n", printable(text)));
    }

    pub(super) fn warn(&self, text: &str) {
        self.labelled("warning:".yellow(), text);
    }

    pub(super) fn help(&self, text: &str) {
        self.labelled("  help:".cyan(), text);
    }

    /// The one place where errors are printed.
    pub(super) fn error(&self, error: &anyhow::Error) {
        self.labelled("error:".red(), &format!("{error:#}"));
        error
            .downcast_ref::<Problem>()
            .and_then(|problem| problem.hint.as_deref())
            .into_iter()
            .for_each(|hint| self.help(hint));
    }

    pub(super) fn usage(&self, usage: &clap::Error) {
        if self.relay.is_some() { self.say(usage.to_string()) } else { drop(usage.print()) }
    }

    /// Releases the lock, and says what could not be done on the side.
    pub(super) fn close(&self, writer: Writer) {
        writer.warnings().iter().for_each(|warning| self.warn(warning));
    }

    pub(super) fn say_where_saved(&self, saved: &[SavedAs]) {
        for copy in saved {
            self.say(match copy {
                SavedAs::Copy(id) => format!(
                    "What was replaced is saved in {}; `handoff restore {id}` brings it back.",
                    copies::saved_ref(id)
                ),
                SavedAs::Folder(folder) => format!("What was replaced is saved in {folder}/."),
            });
        }
    }
}
