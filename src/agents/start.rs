//! Session start: the brief, and a safety copy of uncommitted work.

use anyhow::Result;

use super::watch::Watch;
use super::{Hook, MOST_BYTES, Told};
use crate::brief;
use crate::check::{Occasion, Options, judge};
use crate::contract::Problem;
use crate::contract::text::one_line;
use crate::journal::Event;
use crate::project::{Project, Sides, WORKER_MARKER};

/// Takes the working tree as it is to be where the agent starts from.
fn begin(hook: &Hook, project: &Project, remarks: &mut Vec<Told>) -> Result<Sides> {
    let mut watch = Watch::open(project, &hook.author);
    // The person may go on editing before they send the first prompt.
    watch.session.is_between_turns = true;
    let sides = watch.look(None)?;
    let copy = watch.copy_if_any();
    watch.log(Event::Start, copy.map(|copy| copy.dated("session")).transpose()?);
    remarks.extend(watch.left_out().into_iter().chain(watch.close()));
    Ok(sides)
}

pub(super) fn start(hook: &Hook, is_new: bool) -> Result<Option<String>> {
    let (project, mut remarks) = (&hook.project()?, Vec::new());
    let begins = is_new || !Watch::session_of(project, &hook.author).has_looked;
    // Trouble with the copy is no reason to lose the brief.
    let begun = begins.then(|| begin(hook, project, &mut remarks)).transpose();
    let begun = begun.map_err(|error| remarks.push(Told::NoCopy(Problem::of(error))));
    let sides = begun.unwrap_or_default().map_or_else(|| project.working(), Ok)?;
    let records = &sides.after.records;
    let tasks = records.current_tasks(project.branch());
    let judgement = judge(project, &sides, &Options::here(project, Occasion::Tree).lenient())?;
    if !tasks.is_empty() || !judgement.guards.is_empty() {
        remarks
            .extend(hook.host.dead_guard(project)?.map(|(hooks, fix)| Told::DeadGuard(hooks, fix)));
    }
    let remarks: String = remarks
        .iter()
        .map(|remark| one_line(&remark.opened(records.config.language)) + "\n")
        .collect();

    let mut text = String::new();
    // A worker's step brief is its whole input.
    if std::env::var_os(WORKER_MARKER).is_none() {
        let budget = MOST_BYTES.saturating_sub(remarks.len()) / tasks.len().max(1);
        for task in tasks.iter().map(|task| Some(&***task)).chain(tasks.is_empty().then_some(None))
        {
            let brief = brief::gather(project, &sides, &judgement, task)?;
            if !brief.is_empty() {
                text += &brief.fitted(records.config.language, budget)?;
            }
        }
    }
    Ok(Some(text + &remarks).filter(|text| !text.is_empty()))
}
