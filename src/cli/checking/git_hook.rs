//! `handoff hook git`: the checks before a commit and a push.

use std::ffi::OsString;

use anyhow::{Result, bail};

use super::hook::MAX_PAYLOAD_BYTES;
use super::variable;
use crate::cli::said::Said;
use crate::cli::{Console, Exit};
use crate::guard::check::{Judgement, Occasion, Options, TaskChoice, judge};
use crate::model::setup::{NO_SCOPE_SETTING, PROBE};
use crate::model::{ObjectId, Problem, yaml};
use crate::records::Project;
use crate::repo::disk;
use crate::report::Report;

/// `arguments` are those that git gave the hook.
pub(super) fn run(console: &Console, hook: Option<&str>, arguments: &[OsString]) -> Result<Exit> {
    if variable(PROBE).is_some() {
        // `doctor`'s probe fails, so that it is no way round the check, and so that nothing runs after it.
        console.print_line(PROBE);
        return Ok(Exit::Trouble);
    }
    match hook {
        Some("pre-commit" | "pre-merge-commit") => pre_commit(console),
        Some("pre-push") => pre_push(console, arguments),
        _ => bail!(Problem::NotAGitHook),
    }
}

fn pre_commit(console: &Console) -> Result<Exit> {
    let project = &console.project()?.without_finished();
    let is_by_a_person = console.owner().is_ok();
    let options = if is_by_a_person && is_scope_off() {
        Options::new(Occasion::Commit, TaskChoice::NoScope)
    } else {
        Options { is_by_a_person, ..Options::here(project, Occasion::Commit) }
    };
    let sides = project.compare().staged()?;
    let judgement = judge(project, &sides, &options)?;
    Ok(report(console, project, &judgement))
}

/// Only `git -c` counts, so that no setting outlasts one commit.
fn is_scope_off() -> bool {
    let Some(settings) = variable("GIT_CONFIG_PARAMETERS") else { return false };
    settings
        .replace('\'', "")
        .split(' ')
        .any(|setting| setting.eq_ignore_ascii_case(NO_SCOPE_SETTING))
}

/// One ref that is being pushed.
struct RefUpdate {
    remote_ref: String,
    /// Zero for a new branch.
    old: ObjectId,
    /// Zero for a deletion.
    new: ObjectId,
}

fn pre_push(console: &Console, arguments: &[OsString]) -> Result<Exit> {
    let project = &console.project()?.without_finished();
    let remote = match arguments.first() {
        Some(remote) => remote.to_string_lossy().into_owned(),
        None => variable("PRE_COMMIT_REMOTE_NAME").unwrap_or("origin".to_owned()),
    };
    let mut exit = Exit::Passed;
    for update in ref_updates()? {
        if update.new.is_zero() || !update.remote_ref.starts_with("refs/heads/") {
            continue;
        }
        let old = if update.old.is_zero() { None } else { Some(update.old) };
        let default_tip = project.repo.refs().default_tip_of(&remote)?;
        let Some(sides) = project.compare().push(&remote, old, update.new, default_tip)? else {
            continue;
        };
        let judgement =
            judge(project, &sides, &Options::new(Occasion::Commit, TaskChoice::NoScope))?;
        if !judgement.findings.is_empty() && report(console, project, &judgement) == Exit::Findings
        {
            console.tell(Said::NotPushed(update.remote_ref));
            exit = Exit::Findings;
        }
    }
    Ok(exit)
}

fn ref_updates() -> Result<Vec<RefUpdate>> {
    let mut updates = Vec::new();
    // pre-commit and prek keep git's input to themselves, and pass one ref on in the environment.
    if let Some(remote_ref) = variable("PRE_COMMIT_REMOTE_BRANCH") {
        if let Some(new) = variable("PRE_COMMIT_TO_REF")
            && let Some(old) = variable("PRE_COMMIT_FROM_REF")
        {
            updates.push(RefUpdate { remote_ref, new: new.parse()?, old: old.parse()? });
        }
        return Ok(updates);
    }
    let input = disk::read_limited(std::io::stdin(), MAX_PAYLOAD_BYTES)?;
    for line in yaml::decode(&input)?.lines() {
        // The line starts with the local ref as it was typed, which may hold spaces.
        let words: Vec<&str> = line.split_whitespace().collect();
        if let [.., new, remote_ref, old] = words[..] {
            updates.push(RefUpdate {
                remote_ref: remote_ref.to_owned(),
                new: new.parse()?,
                old: old.parse()?,
            });
        }
    }
    Ok(updates)
}

fn report(console: &Console, project: &Project, judgement: &Judgement) -> Exit {
    let report = Report::new(&judgement.findings, &project.repo.cwd, console.language());
    console.print(&report.hook_text(judgement));
    Exit::failed_if(report.fails())
}
