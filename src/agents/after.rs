//! After a tool and at the stop: tells the agent, once, what its session has damaged.

use anyhow::Result;

use super::OPENING;
use super::session::Session;
use super::session::review::Harm;
use crate::project::Project;

pub(super) fn after_tool(project: &Project, name: &str) -> Result<Option<String>> {
    let repo = &project.repo;
    let saved = Session::load(repo, name)?;
    let mut session = saved.clone().map_or_else(|| Session::at_head(repo), Ok)?;
    let mut harm = Harm::find(project, &mut session, false)?;
    let known = std::mem::replace(&mut session.told, harm.keys());
    harm.leave_out(&known);
    session.is_between_turns = false;
    let text = (!harm.keys().is_empty()).then(|| harm.text(project, &mut session));
    if saved.map_or(text.is_some(), |saved| saved != session) {
        // If this cannot be remembered, the agent is merely told again.
        let _ = session.save(repo, name);
    }
    Ok(text.map(|text| {
        format!("{OPENING} The last command did damage. Put it right before you go on. If you did not cause it, leave it and tell the owner.\n{text}")
    }))
}

/// `client_counts` if the client will say next time that this stop was blocked.
pub(super) fn stop(project: &Project, name: &str, client_counts: bool) -> Result<Option<String>> {
    let repo = &project.repo;
    let mut session = Session::load(repo, name)?.map_or_else(|| Session::at_head(repo), Ok)?;
    let harm = Harm::find(project, &mut session, true)?;
    let known = std::mem::replace(&mut session.stopped_for, harm.keys());
    session.is_between_turns = session.stopped_for.is_subset(&known);
    let text = (!session.is_between_turns).then(|| harm.text(project, &mut session));
    let cannot_loop = session.save(repo, name).is_ok() || client_counts;
    Ok(text.filter(|_| cannot_loop).map(|text| {
        format!("{OPENING} Do not stop yet: this session has left damage behind. Put it right, or tell the owner exactly what is left.\n{text}")
    }))
}
