//! Session start: the brief, and a safety copy of uncommitted work.

use anyhow::Result;

use super::session::Session;
use super::{Host, MOST_BYTES, Told};
use crate::brief;
use crate::check::{Occasion, Options, judge};
use crate::contract::Problem;
use crate::contract::text::one_line;
use crate::project::{Project, WORKER_MARKER};

pub(super) fn start(
    project: &Project,
    session: &str,
    is_new: bool,
    host: &dyn Host,
) -> Result<Option<String>> {
    let sides = project.working()?;
    let mut remarks = Vec::new();
    if is_new || Session::load(&project.repo, session)?.is_none() {
        let begin = Session::begin(project, &sides).and_then(|(mut begun, left_out)| {
            // The person may go on editing before they send the first prompt.
            begun.is_between_turns = is_new;
            begun.save(&project.repo, session).map(|()| left_out)
        });
        match begin {
            Ok(left_out) if left_out.is_empty() => {}
            Ok(left_out) => remarks.push(Told::NotCopied(left_out)),
            Err(error) => remarks.push(Told::NoCopy(Problem::of(error))),
        }
    }
    let records = &sides.after.records;
    let tasks = records.current_tasks(project.branch());
    let judgement = judge(project, &sides, &Options::here(project, Occasion::Tree).lenient())?;
    if !tasks.is_empty() || !judgement.guards.is_empty() {
        remarks.extend(host.dead_guard(project)?.map(|(hooks, fix)| Told::DeadGuard(hooks, fix)));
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
