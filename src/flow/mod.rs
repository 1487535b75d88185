//! Evidence, review, steps and the runner: what makes "done" provable.

mod done;
mod evidence;
mod finish;
mod lineage;
mod log_excerpt;
mod process;
mod review;
mod rewind;
mod runner;
mod snapshots;
mod step_check;
mod steps;
mod worker;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};

pub use finish::Finish;
pub use runner::{RunOptions, RunResult};
pub use worker::{Worker, read_output};

use crate::contract::{Id, Language, Problem, Task, TaskState};
use crate::project::{Project, Stored};
use crate::store::{self, RunStore};

/// Where a long job says how it is getting on.
pub trait Observer {
    /// Something has started, and may take a while.
    fn started(&self, what: &str);
    fn ended(&self, passed: bool, what: &str);
    /// A command's output, or why an attempt failed.
    fn detail(&self, text: &str);
    fn warn(&self, text: &str);
    /// Whether commands' output is shown as it comes.
    fn is_live(&self) -> bool;
}

/// One task, and what is needed to work on its runs.
pub struct Flow<'a> {
    pub project: &'a Project,
    pub task: &'a Stored<Task>,
    pub runs: &'a RunStore,
    /// Whether commands take this task when none is named.
    pub is_default: bool,
    pub language: Language,
    pub observer: &'a dyn Observer,
    /// For each command or worker.
    pub timeout: Option<Duration>,
}

impl Flow<'_> {
    /// A draft may hold commands imported from a document that nobody has read.
    fn refuse_draft(&self) -> Result<()> {
        if self.task.state == TaskState::Draft {
            let id = &self.task.id;
            bail!(Problem::new(format!("{id} is a draft, and a draft's commands are never run"))
                .hint(format!("read them with `handoff show {id}`, then: handoff update {id} --state active")));
        }
        Ok(())
    }

    /// A `step` command to suggest.
    pub fn step_command(&self, verb: &str, step: &Id) -> String {
        let task =
            if self.is_default { String::new() } else { format!(" --task {}", self.task.id) };
        format!("handoff step {verb} {step}{task}")
    }

    fn local_file(&self, name: &str) -> Result<PathBuf> {
        Ok(store::local_dir(&self.project.repo.root, self.task.id.as_str())?.join(name))
    }

    fn in_language(&self, english: &'static str, chinese: &'static str) -> &'static str {
        if self.language == Language::Chinese { chinese } else { english }
    }
}
