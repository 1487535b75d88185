//! Session start: a safety copy of uncommitted work, and as much of the brief as this beginning calls for.

use anyhow::Result;

use super::binding::offer;
use super::watch::Watch;
use super::{Hook, MOST_BYTES, Told};
use crate::brief::{self, of_session};
use crate::check::{Judgement, Occasion, Options, judge};
use crate::clients::wire::Beginning;
use crate::contract::json::Ending;
use crate::contract::text::one_line;
use crate::contract::{Id, Problem};
use crate::journal::Event;
use crate::project::{Project, SWITCH_MARKER, Sides, WORKER_MARKER};
use crate::sessions::{Account, Logged};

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

pub(super) fn start(hook: &Hook, beginning: Beginning) -> Result<Option<String>> {
    let (project, mut remarks) = (&hook.project()?, Vec::new());
    let logged = Logged::read(&project.repo).unwrap_or_default();
    let begins =
        beginning == Beginning::New || !Watch::session_of(project, &hook.author).has_looked;
    // Trouble with the copy is no reason to lose the brief.
    let begun = begins.then(|| begin(hook, project, &mut remarks)).transpose();
    let begun = begun.map_err(|error| remarks.push(Told::NoCopy(Problem::of(error))));
    let sides = begun.unwrap_or_default().map_or_else(|| project.working(), Ok)?;
    let (records, judgement) = (&sides.after.records, judged(project, &sides)?);
    let has_task = !records.current_tasks(project.place()).is_empty();
    if has_task || !judgement.guards.is_empty() {
        remarks
            .extend(hook.host.dead_guard(project)?.map(|(hooks, fix)| Told::DeadGuard(hooks, fix)));
    }
    // A worker's step brief is its whole input, and the first session after `switch` has the brief as its prompt.
    let switched = std::env::var(SWITCH_MARKER).ok().and_then(|moment| moment.parse().ok());
    let has_its_brief = std::env::var_os(WORKER_MARKER).is_some()
        || (beginning != Beginning::Compacted
            && switched.is_some_and(|moment| !logged.has_start_since(moment)));
    let own_task = Watch::session_of(project, &hook.author).task;
    if beginning != Beginning::Joined && std::env::var_os(WORKER_MARKER).is_none() {
        remarks.extend(offer(project, records, own_task.as_ref())?);
    }
    if beginning == Beginning::New && !has_task && !has_its_brief {
        remarks.extend(left_unfinished(hook, project, &sides, &logged)?);
    }
    let remarks: String =
        remarks.iter().map(|remark| one_line(&remark.opened(hook.language)) + "\n").collect();

    let is_own = |account: &Account| account.session == hook.author.session;
    let own = (beginning == Beginning::Compacted).then(|| logged.last(is_own)).flatten();
    let room = MOST_BYTES.saturating_sub(remarks.len());
    let text = if has_its_brief {
        String::new()
    } else {
        briefs(project, &sides, &judgement, &logged, own, own_task.as_ref(), room)?
    };
    Ok(Some(text + &remarks).filter(|text| !text.is_empty()))
}

/// The whole brief, for a new session that is told to go on. With a task, it has had that at its start.
pub(super) fn to_go_on(hook: &Hook, project: &Project) -> Result<Option<String>> {
    let (logged, sides) = (Logged::read(&project.repo)?, project.working()?);
    let has_task = !sides.after.records.current_tasks(project.place()).is_empty();
    let Some(last) = logged.last(|it| it.session != hook.author.session).filter(|_| !has_task)
    else {
        return Ok(None);
    };
    // Some room is left for the line that introduces it.
    briefs(project, &sides, &judged(project, &sides)?, &logged, Some(last), None, MOST_BYTES - 300)
        .map(Some)
}

fn judged(project: &Project, sides: &Sides) -> Result<Judgement> {
    judge(project, sides, &Options::here(project, Occasion::Tree).lenient())
}

/// One for each current task, or one with none. Without an `account`, a task has what was said since it was written.
fn briefs(
    project: &Project,
    sides: &Sides,
    judgement: &Judgement,
    logged: &Logged,
    account: Option<Account>,
    own_task: Option<&Id>,
    room: usize,
) -> Result<String> {
    let (records, mut text) = (&sides.after.records, String::new());
    let mut tasks = records.current_tasks(project.place());
    if let Some(own) = tasks.iter().find(|task| Some(&task.id) == own_task) {
        tasks = vec![own];
    }
    for task in tasks.iter().map(|task| Some(&***task)).chain(tasks.is_empty().then_some(None)) {
        let since = task
            .filter(|_| account.is_none())
            .and_then(|task| brief::since_written(project, logged, task));
        let brief =
            brief::gather(project, sides, judgement, task, account.as_ref().or(since.as_ref()))?;
        if !brief.is_empty() {
            text += &brief.fitted(records.config.language, room / tasks.len().max(1))?;
        }
    }
    Ok(text)
}

/// Two lines, so that an unrelated job is not given someone else's goal.
fn left_unfinished(
    hook: &Hook,
    project: &Project,
    sides: &Sides,
    logged: &Logged,
) -> Result<Vec<Told>> {
    let Some(last) = logged.last(|_| true).filter(|it| it.session != hook.author.session) else {
        return Ok(Vec::new());
    };
    let session = of_session(project, sides, &last)?;
    let uncommitted = session.files.items.iter().filter(|file| file.change.is_some()).count();
    let was_cut_off =
        last.ending != Ending::Finished && (last.has_worked() || last.ending == Ending::Limit);
    let lines =
        [Told::Unfinished(session.client, last.ending, uncommitted), Told::SeeTheBrief(session.id)];
    Ok(lines.into_iter().filter(|_| was_cut_off || uncommitted > 0).collect())
}
