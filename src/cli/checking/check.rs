//! `handoff check`.

use anyhow::Result;
use clap::ValueEnum;

use super::{ci_event, variable};
use crate::cli::{Console, Exit};
use crate::guard::check::{Judgement, Occasion, Options, TaskChoice, judge};
use crate::model::{BranchContext, Id, Problem, Within};
use crate::records::{Project, Sides};
use crate::repo::disk::outside;
use crate::repo::git::StatusQuery;
use crate::report::{self, Report};

/// Judge a change against the read-only lists and the task's scope
///
/// By default the change is the working tree against HEAD, untracked files included.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  handoff check --staged\n  handoff check --base main --format json"
)]
pub struct Args {
    /// Judge the index against HEAD
    #[arg(long, conflicts_with = "base")]
    staged: bool,
    /// Judge the commits since the merge base with REV; `auto` reads it from the CI environment
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// The end of the range [default: HEAD]
    #[arg(long, value_name = "REV", requires = "base")]
    head: Option<String>,
    /// Put this task alone in force, whatever its branch
    #[arg(long, value_name = "ID", conflicts_with = "no_scope")]
    task: Option<Id>,
    /// The branch whose tasks are in force [default: the one checked out]
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,
    /// Check protection only, not scope
    #[arg(long)]
    no_scope: bool,
    /// Accept a lowering only once it is on the base
    #[arg(long, value_enum, value_name = "WHAT", requires = "base")]
    trust: Option<Trust>,
    /// Make warnings fail
    #[arg(long)]
    strict: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Trust {
    Base,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Github,
    Gitlab,
    Sarif,
}

/// The change to judge.
enum Change {
    Staged,
    /// Git starts on it before the project is opened, so that the two overlap.
    WorkingTree(StatusQuery),
    Range {
        base: String,
    },
    FromCi,
}

impl Args {
    pub fn run(mut self, console: &Console) -> Result<Exit> {
        let change = match self.base.as_deref() {
            Some("auto") => Change::FromCi,
            Some(base) => Change::Range { base: base.to_owned() },
            None if self.staged => Change::Staged,
            None => Change::WorkingTree(StatusQuery::start(&console.dir)?),
        };
        let mut project = console.project()?;
        // Only a range or a named task can involve a task that is finished.
        if self.base.is_none() && self.task.is_none() {
            project = project.without_finished();
        }
        let sides = self.sides_of(change, &project)?;
        let occasion = if sides.index().is_some() { Occasion::Tree } else { Occasion::Commit };
        let mut options = Options::new(occasion, self.task_choice(&project));
        options.trust_base = self.trust.is_some();
        let judgement = judge(&project, &sides, &options)?;

        let mut report = Report::new(&judgement.findings, &project.repo.cwd, console.language());
        report.strict = self.strict;
        self.print(console, &report, &judgement)?;
        Ok(Exit::failed_if(report.fails()))
    }

    /// In CI, the event also fills in `--branch` and `--no-scope`.
    fn sides_of(&mut self, change: Change, project: &Project) -> Result<Sides> {
        match change {
            Change::Staged => project.compare().staged(),
            Change::WorkingTree(query) => {
                project.compare().working_tree_from(project.repo.worktree().status_from(query)?)
            }
            Change::Range { base } => project.compare().range(&base, self.head.as_deref()),
            Change::FromCi => {
                let event = ci_event::read(project, self.head.as_deref())?;
                self.no_scope |= event.is_on_default_branch;
                self.branch = self.branch.take().or(event.branch);
                Ok(event.sides)
            }
        }
    }

    fn task_choice(&self, project: &Project) -> TaskChoice {
        if let Some(id) = &self.task {
            return TaskChoice::Only(id.clone());
        }
        if self.no_scope {
            return TaskChoice::NoScope;
        }
        if self.branch.is_none() && self.base.is_none() && project.branch().is_some() {
            return TaskChoice::At(project.branch_context().clone());
        }
        // CI checks a commit out with no branch, and names the branch in the environment.
        let branch = self
            .branch
            .clone()
            .or_else(|| project.repo.branch.clone())
            .or_else(|| variable("GITHUB_HEAD_REF"))
            .or_else(|| variable("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME"));
        TaskChoice::At(BranchContext::on(branch))
    }

    fn print(&self, console: &Console, report: &Report, judgement: &Judgement) -> Result<()> {
        match self.format {
            Format::Text => console.print(&report.text(judgement)),
            Format::Json => console.print_document(report::findings_json(report))?,
            Format::Gitlab => console.print_json(&report::code_quality(report))?,
            Format::Sarif => console.print_json(&report::sarif(report))?,
            Format::Github => {
                console.print(&(report::annotations(report) + &report.verdict(judgement)));
                if let Some(file) = variable("GITHUB_STEP_SUMMARY") {
                    outside::append(file.as_ref(), &report::step_summary(report))
                        .within(|| Problem::NoStepSummary(file))?;
                }
            }
        }
        Ok(())
    }
}
