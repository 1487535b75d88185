//! `handoff done`.

use anyhow::{Result, bail};

use super::flow_options::{Timeout, with_flow};
use super::progress::Progress;
use super::{Console, Exit};
use crate::check::Standing;
use crate::contract::text::shell_words;
use crate::contract::{Id, ListState, Problem, Task, TaskState};
use crate::preserve::release;
use crate::project::{Owner, Writer};
use crate::report::{Report, Style, checklist, findings_text};

/// Close a task, if it can be shown to be done
///
/// Exits 1 unless the evidence is fresh and passing, every step is finished, no protected asset is
/// damaged, the task's change passes the check, and any required review approves this content.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  handoff verify && handoff done")]
pub struct Args {
    /// The task; by default, the one in force
    id: Option<Id>,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Exit> {
        with_flow(
            console,
            self.id.as_ref(),
            &Timeout::default(),
            &Progress::new(console, false),
            |flow| {
                let (project, id) = (flow.project, &flow.task.id);
                if flow.task.state == TaskState::Cancelled {
                    bail!(
                        Problem::new(format!("{id} is cancelled"))
                            .hint(format!("reopen it first: handoff update {id} --state active"))
                    );
                }
                let writer = Writer::begin(project)?;
                let sides = project.working()?;
                let records = &sides.after.records;
                let (conditions, errors) = flow.conditions(&sides)?;
                console.print(&checklist(&conditions));
                if conditions.iter().any(|condition| condition.standing == Standing::Lacking) {
                    let findings = findings_text(
                        &Report { findings: &errors, cwd: &project.repo.cwd, strict: false },
                        Style::Terminal,
                    );
                    console.print(&format!(
                        "{}{findings}{id} is not done.\n",
                        if findings.is_empty() { "" } else { "\n" }
                    ));
                    return Ok(Exit::Findings);
                }
                writer.save(
                    records,
                    id,
                    &Task { state: TaskState::Done, ..records.get::<Task>(id)?.record.clone() },
                )?;
                console.say(format!("{id} is done."));
                let is_its_list =
                    |list: &Id| id.as_str().strip_prefix("resume-") == Some(list.as_str());
                if let Some(list) = records
                    .lists
                    .values()
                    .find(|list| is_its_list(&list.id) && list.state == ListState::Resumed)
                {
                    let why = format!("{id} is done");
                    match console.owner() {
                        Ok(owner) => {
                            writer.save(
                                records,
                                &list.id,
                                &release(&writer, &owner, list, &[], &why)?,
                            )?;
                            console.say(format!("The list {} is released.", list.id));
                        }
                        Err(_) => console.say(format!(
                            "The list {} still protects its assets. To end that, {}",
                            list.id,
                            Owner::how_to_ask(&shell_words([
                                "handoff",
                                "release",
                                list.id.as_str(),
                                "--reason",
                                &why
                            ]))
                        )),
                    }
                }
                flow.tidy_up(&writer);
                console.close(writer);
                Ok(Exit::Passed)
            },
        )
    }
}
