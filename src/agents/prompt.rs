//! The person's prompt: a reminder when work is paused or resumed, and the owner's own commands.

use std::path::Path;

use anyhow::Result;

use super::intent::{self, Intent};
use super::session::Session;
use super::{Host, OPENING, Told};
use crate::contract::text::{one_line, shell_words};
use crate::preserve::feature_words;
use crate::project::{Owner, Project};
use crate::simulate::owner_command;

pub(super) fn prompt(
    project: &Project,
    cwd: &Path,
    session: &str,
    text: &str,
    is_typed: bool,
    host: &dyn Host,
) -> Result<Vec<Told>> {
    // Clients pass notifications, and the reason for a blocked stop, through the same hook.
    if [OPENING, "<task-notification", "<system_notification"]
        .iter()
        .any(|start| text.trim_start().starts_with(start))
    {
        return Ok(Vec::new());
    }
    let reply = match owner_command(text) {
        Some(args) => vec![run(cwd, &args, is_typed, host)],
        None => reminder(project, text)?,
    };
    // Trouble here is no reason to lose the reply.
    let _ = Session::begin_turn(project, session, is_typed);
    Ok(reply)
}

fn run(cwd: &Path, args: &[String], is_typed: bool, host: &dyn Host) -> Told {
    let command = one_line(&format!("handoff {}", shell_words(args)));
    match Owner::of_the_prompt()
        .filter(|_| is_typed)
        .map(|owner| host.run_as_owner(owner, cwd, args))
    {
        Some((true, said)) => Told::CommandRan(command, said),
        Some((false, said)) => Told::CommandFailed(command, said),
        None => Told::CommandNotRun(command),
    }
}

fn reminder(project: &Project, text: &str) -> Result<Vec<Told>> {
    let intents = intent::read(text);
    if intents.is_empty() {
        return Ok(Vec::new());
    }
    let records = project.disk_records()?;
    let mut lines = Vec::new();
    for list in records.live_lists().filter(|list| list.is_read_only()) {
        let names: Vec<String> =
            feature_words(&list.id, list).into_iter().chain([list.id.to_string()]).collect();
        if intents
            .iter()
            .any(|intent| intent.resumes(&names, list.reason.as_deref().unwrap_or_default()))
        {
            lines.push(Told::StillThere(
                list.id.clone(),
                list.assets.iter().map(|asset| one_line(&asset.to_string())).collect(),
            ));
        }
    }
    lines.extend(
        intents.iter().any(|intent| matches!(intent, Intent::Pause)).then_some(Told::PausingKeeps),
    );
    Ok(lines)
}
