//! The flags that `new` and `update` share, and what they do to a task.

use anyhow::{Result, bail};

use super::not_blank;
use crate::contract::text::add_new;
use crate::contract::{Decision, Evidence, Pattern, Task};
use crate::project::{Project, State, nearest_path};

#[derive(clap::Args, Default)]
pub struct TaskFlags {
    /// What is wanted, in the owner's words
    #[arg(long, value_name = "TEXT", value_parser = not_blank)]
    pub goal: Option<String>,
    /// A file or folder to read and edit
    #[arg(long = "source", value_name = "PATH")]
    pub sources: Vec<String>,
    /// A file, folder or glob that may change
    #[arg(long, value_name = "GLOB")]
    pub write: Vec<String>,
    /// Nothing may change
    #[arg(long, conflicts_with = "write")]
    pub read_only: bool,
    /// A command that must succeed before the task is done
    #[arg(long, value_name = "COMMAND", value_parser = not_blank)]
    pub verify: Vec<String>,
    /// A check that a person has to make
    #[arg(long, value_name = "TEXT", value_parser = not_blank)]
    pub expect: Vec<String>,
    /// Something settled; write 'WHAT :: WHY' to give the reason
    #[arg(long = "decision", value_name = "TEXT", value_parser = not_blank)]
    pub decisions: Vec<String>,
    /// Something finished; it is taken out of what remains
    #[arg(long, value_name = "TEXT", value_parser = not_blank)]
    pub done: Vec<String>,
    /// Something that remains
    #[arg(long, value_name = "TEXT", value_parser = not_blank)]
    pub next: Vec<String>,
    /// Something in the way
    #[arg(long, value_name = "TEXT", value_parser = not_blank)]
    pub blocked: Vec<String>,
    /// Something that is authorized
    #[arg(long, value_name = "TEXT", value_parser = not_blank)]
    pub allow: Vec<String>,
    /// Something that is forbidden
    #[arg(long, value_name = "TEXT", value_parser = not_blank)]
    pub forbid: Vec<String>,
    /// Who else is at work, and on what
    #[arg(long, value_name = "TEXT", value_parser = not_blank)]
    pub others: Vec<String>,
    /// Free text that fits nowhere else
    #[arg(long, value_name = "TEXT", value_parser = not_blank)]
    pub context: Vec<String>,
    /// Require an independent approval before the task is done
    #[arg(long)]
    pub review: bool,
}

pub(super) fn patterns(project: &Project, typed: &[String]) -> Result<Vec<Pattern>> {
    typed.iter().map(|typed| Ok(project.repo.locate(typed)?)).collect()
}

/// Sources have to exist, or to have existed: a task can be the one that deleted them.
pub(super) fn sources(project: &Project, typed: &[String], now: &State) -> Result<Vec<Pattern>> {
    let sources = patterns(project, typed)?;
    for source in &sources {
        if !project.has(source, now)?
            && project
                .repo
                .before_last_change(project.repo.head_commit()?, None, source.path())?
                .is_none()
            && !project.repo.exists(&project.repo.head_snapshot()?, source.path())?
        {
            bail!(nearest_path(project, source.path(), now)?);
        }
    }
    Ok(sources)
}

impl TaskFlags {
    pub fn apply(self, project: &Project, now: &State, task: &mut Task) -> Result<()> {
        task.goal.objective = self.goal.unwrap_or(std::mem::take(&mut task.goal.objective));
        add_new(&mut task.goal.authorized, self.allow);
        add_new(&mut task.goal.forbidden, self.forbid);
        add_new(&mut task.sources, sources(project, &self.sources, now)?);
        if self.read_only {
            task.boundaries.write = Some(Vec::new());
        } else if !self.write.is_empty() {
            add_new(task.boundaries.write.get_or_insert_default(), patterns(project, &self.write)?);
        }
        add_new(&mut task.boundaries.others, self.others);
        let decision = |text: String| match text.split_once(" :: ") {
            Some((what, why)) => Decision { what: what.to_owned(), why: Some(why.to_owned()) },
            None => Decision { what: text, why: None },
        };
        add_new(&mut task.decisions, self.decisions.into_iter().map(decision));

        let progress = &mut task.progress;
        let is_among = |items: &[String], item: &str| {
            items.iter().any(|other| other.trim().eq_ignore_ascii_case(item.trim()))
        };
        progress.remaining.retain(|item| !is_among(&self.done, item));
        progress.blocked.retain(|item| !is_among(&self.done, item));
        progress.done.retain(|item| !is_among(&self.next, item));
        add_new(&mut progress.done, self.done);
        add_new(&mut progress.remaining, self.next);
        add_new(&mut progress.blocked, self.blocked);

        let commands: Vec<_> = self
            .verify
            .into_iter()
            .filter(|run| task.evidence.iter().all(|old| old.command() != Some(run)))
            .collect();
        add_new(
            &mut task.evidence,
            commands.into_iter().map(|run| Evidence { run: Some(run), expect: None }),
        );
        add_new(
            &mut task.evidence,
            self.expect.into_iter().map(|expect| Evidence { run: None, expect: Some(expect) }),
        );
        task.context = task
            .context
            .take()
            .into_iter()
            .chain(self.context)
            .reduce(|text, more| format!("{}\n\n{more}", text.trim_end()));
        task.review |= self.review;
        Ok(())
    }
}
