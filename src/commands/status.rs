//! `handoff status`.

use anyhow::Result;
use colored::Colorize;
use serde_json::json;

use super::{Console, Exit, Format};
use crate::check::{Options, TaskChoice, judge};
use crate::contract::text::{listing, one_line};
use crate::contract::{List, Task, TaskState};
use crate::project::copies;
use crate::report::list_standings;
use crate::store::RunStore;

/// Show the task in force, and whether each paused feature is intact
#[derive(clap::Args)]
#[command(after_help = "Example:\n  handoff status")]
pub struct Args {
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

fn is_open(task: &Task) -> bool {
    !matches!(task.state, TaskState::Done | TaskState::Cancelled)
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let project = &console.project()?;
        let sides = project.working()?;
        let records = &sides.after.records;
        let lists =
            list_standings(records, &judge(project, &sides, &Options::with(TaskChoice::NoScope))?);
        let in_force = records.in_force(project.branch());
        let mut only_kept = copies::only_kept::<List>(project, records, copies::is_live_list)?;
        only_kept.retain(|id| lists.iter().all(|list| list.id != id.as_str()));
        only_kept.extend(copies::only_kept::<Task>(project, records, is_open)?);
        let saved: Vec<_> = copies::saved(&project.repo)?.into_iter().map(|(id, _)| id).collect();

        let (mut text, mut tasks, mut others) = (String::new(), Vec::new(), Vec::new());
        for task in records.tasks.values() {
            let is_in_force = in_force.iter().any(|other| other.id == task.id);
            let evidence = is_in_force
                .then(|| project.verdicts(&task.id, &sides.after))
                .transpose()?
                .map(|verdicts| verdicts.freshness(task));
            tasks.push(json!({ "id": task.id, "state": task.state, "branch": task.branch, "in_force": is_in_force, "goal": task.goal.objective, "evidence": evidence }));
            let Some(evidence) = evidence else {
                let place = task
                    .branch
                    .as_ref()
                    .filter(|branch| Some(branch.as_str()) != project.branch())
                    .map(|branch| format!(", on {branch}"));
                others.extend(
                    is_open(task).then(|| {
                        format!("{} ({}{})", task.id, task.state, place.unwrap_or_default())
                    }),
                );
                continue;
            };
            let plan = RunStore::new(&project.repo.root, &task.id).plan()?;
            let steps = if plan.steps().is_empty() {
                String::new()
            } else {
                format!("; {} of {} steps left", plan.unfinished().count(), plan.steps().len())
            };
            let (progress, scope) = (
                &task.progress,
                if task.scope().is_empty() {
                    "nothing".to_owned()
                } else {
                    listing(task.scope(), 5)
                },
            );
            text += &format!(
                "Task in force: {}\n  {}\n  may change: {}\n",
                task.id.as_str().bold(),
                one_line(&task.goal.objective),
                one_line(&scope)
            );
            text += &format!(
                "  {} done, {} remaining, {} blocked{steps}; evidence {evidence}\n",
                progress.done.len(),
                progress.remaining.len(),
                progress.blocked.len()
            );
        }
        if self.format == Format::Json {
            console.json(&json!({ "version": 1, "branch": project.branch(), "tasks": tasks, "lists": lists, "only_kept": only_kept, "saved": saved }))?;
            return Ok(Exit::Passed);
        }
        console.print(if text.is_empty() { "No task is in force here.\n" } else { &text });
        if !others.is_empty() {
            console.say(format!("Other tasks: {}", listing(others, 10)));
        }
        console.print(if lists.is_empty() {
            "\nNothing is paused.\n"
        } else {
            "\nPaused features:\n"
        });
        lists.iter().for_each(|list| console.print(&list.text()));
        for id in only_kept {
            console.say(format!("\n{id} is gone from the working tree, and kept only under refs/handoff/.\n  fix: handoff restore {id}"));
        }
        let newest = |kind: &str| saved.iter().rfind(|id| id.as_str().starts_with(kind));
        let newest: Vec<_> = ["session-", "replaced-"].into_iter().filter_map(newest).collect();
        if !newest.is_empty() {
            console.say(format!(
                "\nLatest safety copies, for `handoff show` and `restore`: {}",
                listing(newest, 2)
            ));
        }
        Ok(Exit::Passed)
    }
}
