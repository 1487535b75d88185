//! `handoff validate`.

use anyhow::{Result, bail};
use colored::Colorize;

use super::{Console, Exit, Format};
use crate::check::{
    Judgement, Options, Standing, TaskChoice, inspect_task, judge, unpinned_assets,
};
use crate::contract::{Fault, Finding, Freshness, Id, Remedy, Severity};
use crate::project::Records;
use crate::report::{Report, Style, checklist, findings_json, findings_text, list_standings};

/// Check that a package is fit to hand over
///
/// The six elements are present, the sources exist, the pins are intact and the evidence is fresh.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  handoff validate")]
pub struct Args {
    /// A task or list; by default, the tasks in force and every list
    id: Option<Id>,
    /// Make warnings fail
    #[arg(long)]
    strict: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let project = &console.project()?;
        let sides = project.working()?;
        let (now, records) = (&sides.after, &sides.after.records);
        let judgement = judge(project, &sides, &Options::with(TaskChoice::NoScope))?;
        let (tasks, only_list) = match &self.id {
            Some(id) if records.ids().all(|known| known != id) => {
                bail!(Records::unknown("task or list", id, records.ids()))
            }
            Some(id) => (
                records.tasks.get(id).into_iter().collect(),
                Some(id).filter(|id| !records.tasks.contains_key(id)),
            ),
            None => (records.current_tasks(project.branch()), None),
        };
        let (mut text, mut findings) = (String::new(), Vec::new());
        for task in tasks {
            let (mut elements, found) = inspect_task(project, task, now)?;
            let freshness = project.verdicts(&task.id, now)?.freshness(task);
            if let Some(evidence) =
                elements.last_mut().filter(|evidence| evidence.standing == Standing::Present)
            {
                evidence.detail += &format!(" ({freshness})");
            }
            text += &format!(
                "Task {} ({})\n{}",
                task.id.as_str().bold(),
                task.state,
                checklist(&elements)
            );
            findings.extend(found);
            findings.extend(matches!(freshness, Freshness::Stale | Freshness::Failing).then(
                || Finding {
                    rule: "evidence-stale",
                    severity: Severity::Warning,
                    fault: Fault {
                        remedy: Some(Remedy::Verify { task: task.id.clone() }),
                        ..Fault::at(
                            &task.path,
                            &task.id,
                            format!("the evidence of {} is {freshness}", task.id),
                        )
                    },
                },
            ));
        }
        let is_wanted = |id: Option<&str>| only_list.is_none_or(|only| Some(only.as_str()) == id);
        let lists: String = list_standings(records, &judgement)
            .iter()
            .filter(|list| is_wanted(Some(&list.id)))
            .map(|list| list.text())
            .collect();
        text.extend((!lists.is_empty()).then(|| format!("Lists\n{lists}")));
        let of_lists =
            broken_pins(judgement).into_iter().chain(unpinned_assets(project, records, now)?);
        findings.extend(
            of_lists.filter(|finding| is_wanted(finding.fault.record.as_ref().map(Id::as_str))),
        );

        let report = Report { findings: &findings, cwd: &project.repo.cwd, strict: self.strict };
        // The checklist has already said the rest.
        let further: Vec<Finding> = findings
            .iter()
            .filter(|finding| !["task-incomplete", "scope-open"].contains(&finding.rule))
            .cloned()
            .collect();
        match self.format {
            Format::Json => console.print(&findings_json(&report)?),
            Format::Text if text.is_empty() => {
                console.say("Nothing to validate: no task is in force here, and there is no list.")
            }
            Format::Text if further.is_empty() => console.print(&text),
            Format::Text => console.print(&format!(
                "{text}\n{}",
                findings_text(&Report { findings: &further, ..report }, Style::Terminal)
            )),
        }
        Ok(Exit::unless(report.fails()))
    }
}

/// Damage is an error here whenever it was done: it must not be handed on.
fn broken_pins(judgement: Judgement) -> Vec<Finding> {
    let restorable = judgement
        .findings
        .into_iter()
        .filter(|finding| matches!(finding.fault.remedy, Some(Remedy::Restore { .. })));
    let as_error = |finding: Finding| match finding.fault.at_most {
        Some(_) => Finding {
            severity: Severity::Error,
            fault: Fault { help: None, ..finding.fault },
            ..finding
        },
        None => finding,
    };
    restorable.map(as_error).collect()
}
