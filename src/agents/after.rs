//! After a tool and at the stop: tells the agent, once, what its session has damaged.

use std::collections::{BTreeMap, BTreeSet};

use std::path::PathBuf;

use anyhow::Result;

use super::session::{OpenCall, Unmended, is_file_tool, key_of};
use super::watch::Watch;
use super::{Hook, MOST_STORED_BYTES, Told, blame, clipped};
use crate::check::{Finding, Occasion, Options, TaskChoice, judge};
use crate::clients::{Tool, ToolCall};
use crate::contract::{Delta, Id, List, RepoPath, STATE_DIR, Task};
use crate::git::{Changes, StatusQuery};
use crate::journal::{Event, Outcome, SafetyCopy};
use crate::project::{Fate, Fates, Means, Project, Sides, State, copies};
use crate::report::{Report, Style, findings_text};
use crate::simulate::only_reads;

/// A name for a finding, by which it is known again.
fn name_of(finding: &Finding) -> String {
    format!("{} {} {:?}", finding.rule, finding.fault.cause, finding.fault.remedy)
}

/// What a session has left, as the engine sees it.
#[derive(Default)]
struct Left {
    errors: Vec<Finding>,
    mentions: Vec<Finding>,
    /// Where someone else's work is in a stash of the session's making.
    stashed: Vec<RepoPath>,
}

pub(super) fn after_tool(hook: &Hook, tool: &Tool, failure: Option<&str>) -> Result<Vec<Told>> {
    if matches!(&tool.call, ToolCall::Shell(command) if only_reads(command)) {
        return Ok(Vec::new());
    }
    let query = (!is_file_tool(&tool.call)).then(|| StatusQuery::start(&hook.cwd)).transpose()?;
    let (mut told, elsewhere) = end_call(hook, &hook.project()?, tool, failure, query)?;
    // A worktree that the call has removed has nothing more to say.
    for project in elsewhere
        .iter()
        .filter_map(|root| Project::open(root).ok().filter(|it| it.repo.root == *root))
    {
        let news = end_call(hook, &project, tool, failure, None)?.0;
        told.extend(
            news.into_iter().map(|news| Told::Elsewhere(project.repo.root.clone(), news.into())),
        );
    }
    Ok(told)
}

/// Also returns the other working trees that the call reached.
fn end_call(
    hook: &Hook,
    project: &Project,
    tool: &Tool,
    failure: Option<&str>,
    query: Option<StatusQuery>,
) -> Result<(Vec<Told>, Vec<PathBuf>)> {
    let mut watch = Watch::open(project, &hook.author);
    // A client or another hook may have changed the call since it was announced.
    let is_like =
        |it: &OpenCall| it.by == hook.author && it.is_file_tool == is_file_tool(&tool.call);
    let same = watch.calls.iter().rposition(|it| is_like(it) && it.key == key_of(&tool.call));
    let at = same.or_else(|| {
        watch.calls.iter().rposition(is_like).filter(|_| tool.call != ToolCall::Unknown)
    });
    let elsewhere =
        at.and_then(|at| watch.calls.get(at)).map(|it| it.elsewhere.clone()).unwrap_or_default();
    let left = match at {
        Some(at) => end_announced(&mut watch, at, tool, failure, query)?,
        None => end_unannounced(hook, &mut watch, Some(tool), query)?,
    };
    (watch.session.is_between_turns, watch.session.has_tool_hooks) = (false, true);
    let known =
        std::mem::replace(&mut watch.session.told, left.errors.iter().map(name_of).collect());
    let errors: Vec<_> =
        left.errors.into_iter().filter(|it| !known.contains(&name_of(it))).collect();
    let mut mentions = left.mentions;
    mentions.retain(|it| watch.session.mentioned.insert(key_of(name_of(it)).to_string()));
    let damage = (!errors.is_empty()).then(|| Told::Damage(text(hook, project, &errors)));
    let doubt = (!mentions.is_empty()).then(|| Told::Doubt(text(hook, project, &mentions)));
    let left_out = watch.left_out();
    Ok(([damage, doubt, left_out, watch.close()].into_iter().flatten().collect(), elsewhere))
}

fn end_announced(
    watch: &mut Watch,
    at: usize,
    tool: &Tool,
    failure: Option<&str>,
    query: Option<StatusQuery>,
) -> Result<Left> {
    let is_spotless = watch.session.unmended.files.is_empty() && watch.session.taken.is_empty();
    let named = watch.calls.get(at).filter(|call| call.is_file_tool);
    let named = named.map(|call| Vec::from_iter(call.foreseen.files.iter().cloned()));
    named.iter().try_for_each(|files| watch.look_at(files, false))?;
    let mut sides = (named.is_none() || !is_spotless).then(|| watch.look(query)).transpose()?;
    let mut call = watch.calls.remove(at);
    let moves = watch.project.repo.moves_since(call.head)?;
    let changes = blame::settle(watch, &mut call, &moves)?;
    if !call.foreseen.consented.is_empty() {
        watch.session.held.clear();
    }
    let writes_whole = !matches!(tool.call, ToolCall::Edit { .. } | ToolCall::Patch(_));
    let overwritten =
        changes.keys().filter(|it| writes_whole && !call.foreseen.checked_out.contains(*it));
    let overwritten: BTreeMap<_, _> =
        overwritten.map(|path| (path.clone(), call.copy.clone())).collect();
    let mut left = judged(watch, sides.as_ref(), overwritten.clone())?;
    // A file tool's few files were not put through git's filters, so a fault among them is not yet certain.
    if sides.is_none() && !left.errors.is_empty() {
        sides = Some(watch.look(None)?);
        left = judged(watch, sides.as_ref(), overwritten)?;
    }
    let end = |mut error: String| {
        error.split_off(error.ceil_char_boundary(error.len().saturating_sub(MOST_STORED_BYTES)))
    };
    let failure = failure.map(|error| watch.words(error).map(end).unwrap_or_default());
    watch.write(|journal| {
        journal.end_call(call.id, Outcome { changes: blame::logged(&changes), failure })
    });
    Ok(left)
}

/// No before-tool hook ran, so the tree as it was last seen stands in. With no `tool`, it is not even known
/// that a call was made. Then, as for a session never seen before, only the lists are asked.
fn end_unannounced(
    hook: &Hook,
    watch: &mut Watch,
    tool: Option<&Tool>,
    query: Option<StatusQuery>,
) -> Result<Left> {
    let (repo, tool) = (&watch.project.repo, tool.filter(|_| watch.session.has_looked));
    let head = watch.worktree.head;
    watch.calls.push(OpenCall { head, ..OpenCall::new(repo, watch.author, &ToolCall::Unknown) });
    let sides = watch.look(query)?;
    let Some(mut call) = watch.calls.pop() else { return Ok(Left::default()) };
    let moves = repo.moves_since(head)?;
    let Some(tool) = tool else {
        blame::suspect(watch, &call, &moves)?;
        return judged(watch, Some(&sides), BTreeMap::new());
    };
    let files =
        call.changed.iter().filter_map(|(path, before)| Some((path.clone(), before.raw.0?)));
    let files = files.filter(|(_, entry)| repo.is_kept(*entry)).collect();
    let copy = watch.write(|_| SafetyCopy::of(repo, head, files));
    call.copy = copy.as_ref().map(|copy| copy.name.clone());
    let changes = blame::settle(watch, &mut call, &moves)?;
    if !changes.is_empty() {
        let event = hook.call_event(watch, &call, tool);
        watch.log(event, copy);
        watch.write(|it| {
            it.end_call(call.id, Outcome { changes: blame::logged(&changes), failure: None })
        });
    }
    let overwritten = changes.into_keys().map(|path| (path, call.copy.clone())).collect();
    judged(watch, Some(&sides), overwritten)
}

/// `sides` is the whole working tree, where that has been looked at.
fn judged(
    watch: &mut Watch,
    sides: Option<&Sides>,
    mut overwritten: BTreeMap<RepoPath, Option<Id>>,
) -> Result<Left> {
    let (project, repo) = (watch.project, &watch.project.repo);
    let (fates, head, mut left) = (Fates::new(repo), repo.head_snapshot()?, Left::default());
    let mut wiped = BTreeMap::new();
    for (path, taken) in &watch.session.taken {
        if fates.has_left(
            path,
            &taken.work,
            watch.worktree.held(repo, path)?.entry(),
            Means::Checkout,
        )? {
            match fates.of(path, &taken.work, taken.before.entry())? {
                Fate::Wiped => drop(wiped.insert(path.clone(), taken.copy.clone())),
                Fate::Stashed => left.stashed.push(path.clone()),
                Fate::Elsewhere => {}
            }
        }
    }
    let unmended = &watch.session.unmended;
    if unmended.files.is_empty() && wiped.is_empty() {
        return Ok(left);
    }
    let mut now = match sides {
        Some(sides) => sides.after.snapshot.clone(),
        None => project.with_disk_records(head.clone())?.snapshot,
    };
    let mut changes = Changes::new();
    for (path, (first, _)) in &unmended.files {
        let after = watch.worktree.held(repo, path)?.entry();
        now.set(path.clone(), after);
        changes.insert(path.clone(), Delta { before: first.0, after });
        if repo.entry(&head, path)? == after {
            overwritten.remove(path);
        }
    }
    let mut before = now.clone();
    changes.iter().for_each(|(path, delta)| before.set(path.clone(), delta.before));
    let (before, now) = (project.state(None, before)?, project.state(None, now)?);
    let start = repo.snapshot_at(unmended.start).unwrap_or(head);
    let sides = Sides { incoming: project.incoming()?, ..project.sides_since(start, before, now) };
    let (occasion, is_own) = (Occasion::Stop { wiped, overwritten }, !unmended.is_beyond_scope);
    let options = match is_own {
        true => Options::here(project, occasion),
        false => Options::new(occasion, TaskChoice::NoScope),
    };
    let judgement = judge(project, &sides, &options)?;
    left.errors = judgement.errors().cloned().collect();
    left.mentions = judgement.mentions().filter(|_| is_own).cloned().collect();
    watch.records = Some(sides.after.records.clone());
    keep_records(
        watch,
        &changes,
        if left.errors.is_empty() { vec![&sides.after] } else { vec![&sides.after, &sides.before] },
    );
    if left.errors.is_empty() {
        watch.session.unmended = Unmended::default();
    }
    Ok(left)
}

/// An agent's own commands may have run where the git directory is read-only. After damage, it is the
/// records from before that `restore` needs, so the later of `states` wins.
fn keep_records(watch: &mut Watch, changes: &Changes, states: Vec<&State>) {
    let project = watch.project;
    if changes.keys().any(|path| path.is_under(STATE_DIR)) {
        watch.write(|journal| {
            states.iter().try_for_each(|state| {
                copies::catch_up::<List>(project, journal, &state.records, |path| {
                    changes.contains_key(path)
                })?;
                copies::catch_up::<Task>(project, journal, &state.records, |path| {
                    changes.contains_key(path)
                })
            })
        });
    }
}

fn text(hook: &Hook, project: &Project, findings: &[Finding]) -> String {
    findings_text(&Report::new(findings, &project.repo.cwd, hook.language), Style::Plain)
}

/// `was_blocked` is `None` where the client will not say next time that this stop was blocked.
/// `tool` stands for calls that a client without tool hooks has made since it was last heard from.
pub(super) fn stop(
    hook: &Hook,
    was_blocked: Option<bool>,
    last_message: Option<&str>,
    tool: Option<&Tool>,
) -> Result<Vec<Told>> {
    let project = &hook.project()?;
    let mut watch = Watch::open(project, &hook.author);
    watch.calls.retain(|call| call.by != hook.author);
    let session = &watch.session;
    let left = if was_blocked == Some(true) {
        Left::default()
    } else if tool.is_some() || !session.has_tool_hooks {
        end_unannounced(hook, &mut watch, tool, None)?
    } else if session.unmended.files.is_empty() && session.taken.is_empty() {
        Left::default()
    } else {
        let (sides, nothing) =
            (watch.look(None)?, OpenCall::new(&project.repo, &hook.author, &ToolCall::Unknown));
        blame::answer_for(&mut watch, &nothing, &Changes::new(), &BTreeSet::new())?;
        judged(&mut watch, Some(&sides), BTreeMap::new())?
    };
    let names = left.errors.iter().map(name_of).chain(left.stashed.iter().map(ToString::to_string));
    let names: BTreeSet<_> = names.collect();
    let may_stop = names.is_subset(&watch.session.stopped_for);
    watch.session.stopped_for.extend(names);
    watch.session.is_between_turns = may_stop;
    if may_stop {
        let message = last_message
            .and_then(|message| watch.words(message))
            .map(|words| clipped(words, MOST_STORED_BYTES));
        watch.log(Event::TurnEnd(message), None);
    }
    let could_loop = watch.close().is_some() && was_blocked.is_none();
    let damage =
        (!left.errors.is_empty()).then(|| Told::DoNotStop(text(hook, project, &left.errors)));
    let stashed = (!left.stashed.is_empty()).then_some(Told::StillStashed(left.stashed));
    Ok(damage.into_iter().chain(stashed).filter(|_| !may_stop && !could_loop).collect())
}
