//! `handoff check`.

use std::collections::HashSet;
use std::io::Write;

use anyhow::{Context, Result};
use clap::ValueEnum;

use super::ci_event::{self, variable};
use super::{Console, Exit};
use crate::check::{Judgement, Options, TaskChoice, judge};
use crate::contract::Id;
use crate::contract::text::{count, listing, one_line};
use crate::git::{StagedQuery, StatusQuery};
use crate::project::Project;
use crate::report::{self, Report, Style};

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

impl Args {
    pub fn run(mut self, console: &Console) -> Result<Exit> {
        let staged = self.staged.then(|| StagedQuery::start(&console.dir)).transpose()?;
        let status = (!self.staged && self.base.is_none())
            .then(|| StatusQuery::start(&console.dir))
            .transpose()?;
        let project: &Project = &console.project()?;
        let sides = match (staged, status, self.base.as_deref()) {
            (Some(query), ..) => project.staged_sides(query)?,
            (_, Some(query), _) => project.working_sides(project.repo.status_from(query)?)?,
            (.., Some("auto")) => {
                let event = ci_event::read(project, self.head.as_deref())?;
                self.no_scope |= event.is_on_default_branch && self.task.is_none();
                self.branch = self.branch.or(event.branch);
                event.sides
            }
            (.., base) => project.range_sides(base.unwrap_or_default(), self.head.as_deref())?,
        };
        let branch = || {
            self.branch
                .or(project.repo.branch.clone())
                .or_else(|| variable("GITHUB_HEAD_REF"))
                .or_else(|| variable("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME"))
        };
        let tasks = match self.task {
            Some(id) => TaskChoice::Only(id),
            None if self.no_scope => TaskChoice::NoScope,
            None => TaskChoice::OnBranch(branch()),
        };
        let judgement = judge(
            project,
            &sides,
            &Options { trust_base: self.trust.is_some(), ..Options::with(tasks) },
        )?;
        let report =
            Report { findings: &judgement.findings, cwd: &project.repo.cwd, strict: self.strict };
        match self.format {
            Format::Text => console.print(&text(&report, &judgement)),
            Format::Json => console.print(&report::findings_json(&report)?),
            Format::Gitlab => console.json(&report::code_quality(&report))?,
            Format::Sarif => console.json(&report::sarif(&report))?,
            Format::Github => {
                console.print(&(report::annotations(&report) + &verdict(&report, &judgement)));
                if let Some(file) = variable("GITHUB_STEP_SUMMARY") {
                    let summary = std::fs::OpenOptions::new().create(true).append(true).open(&file);
                    let written = summary.and_then(|mut summary| {
                        summary.write_all(report::step_summary(&report).as_bytes())
                    });
                    written.with_context(|| format!("the step summary, which shows every lowering, could not be written to {file}"))?;
                }
            }
        }
        Ok(Exit::unless(report.fails()))
    }
}

pub(super) fn text(report: &Report, judgement: &Judgement) -> String {
    let findings = report::findings_text(report, Style::Terminal);
    format!(
        "{findings}{}{}",
        if findings.is_empty() { "" } else { "\n" },
        verdict(report, judgement)
    )
}

/// The last line.
pub(super) fn verdict(report: &Report, judgement: &Judgement) -> String {
    let files: HashSet<_> =
        judgement.guards.iter().filter_map(|guard| guard.target.file()).collect();
    let guarded = (!judgement.guards.is_empty()).then(|| {
        if files.is_empty() {
            "protected assets untouched".to_owned()
        } else {
            format!("{} unharmed", count(files.len(), "protected file"))
        }
    });
    let scope = (!judgement.tasks_in_force.is_empty())
        .then(|| format!("within the scope of {}", listing(&judgement.tasks_in_force, 3)));
    let checked =
        guarded.into_iter().chain(scope).reduce(|first, second| format!("{first}, {second}"));
    let line = match report::summary_line(report) {
        Some(tally) if report.fails() => format!("failed: {tally}"),
        Some(tally) => format!("passed with {tally}"),
        None => format!(
            "passed: {}",
            checked.unwrap_or("nothing is protected, and no task is in force".to_owned())
        ),
    };
    format!("handoff: {}\n", one_line(&line))
}
