//! After a tool and at the stop: tells the agent, once, what its session has damaged.

use anyhow::Result;

use super::Told;
use super::session::Session;
use crate::check::Finding;
use crate::contract::Language;
use crate::project::Project;
use crate::report::{Report, Style, findings_text};

/// A name for a finding, by which it is known again.
fn key_of(finding: &Finding) -> String {
    format!("{} {}", finding.rule, finding.fault.cause)
}

fn text(project: &Project, errors: &[Finding], language: Language) -> String {
    findings_text(&Report::new(errors, &project.repo.cwd, language), Style::Plain)
}

pub(super) fn after_tool(
    project: &Project,
    name: &str,
    language: Language,
) -> Result<Option<Told>> {
    let repo = &project.repo;
    let saved = Session::load(repo, name)?;
    let mut session = saved.clone().unwrap_or_else(|| Session::at_head(repo));
    let mut errors = session.errors(project, false)?;
    let known = std::mem::replace(&mut session.told, errors.iter().map(key_of).collect());
    errors.retain(|error| !known.contains(&key_of(error)));
    session.is_between_turns = false;
    if saved.map_or(!errors.is_empty(), |saved| saved != session) {
        // If this cannot be remembered, the agent is merely told again.
        let _ = session.save(repo, name);
    }
    Ok((!errors.is_empty()).then(|| Told::Damage(text(project, &errors, language))))
}

/// `client_counts` if the client will say next time that this stop was blocked.
pub(super) fn stop(
    project: &Project,
    name: &str,
    client_counts: bool,
    language: Language,
) -> Result<Option<Told>> {
    let repo = &project.repo;
    let mut session = Session::load(repo, name)?.unwrap_or_else(|| Session::at_head(repo));
    let errors = session.errors(project, true)?;
    let known = std::mem::replace(&mut session.stopped_for, errors.iter().map(key_of).collect());
    session.is_between_turns = session.stopped_for.is_subset(&known);
    let cannot_loop = session.save(repo, name).is_ok() || client_counts;
    Ok((!session.is_between_turns && cannot_loop)
        .then(|| Told::DoNotStop(text(project, &errors, language))))
}
