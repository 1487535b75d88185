//! What a session has done wrong, found in the repository itself so that scripts are caught too.

use std::collections::BTreeSet;

use anyhow::Result;

use super::Session;
use crate::check::{Options, TaskChoice, judge};
use crate::contract::text::{listing, one_line};
use crate::contract::{Asset, Finding, List, Remedy, RepoPath, STATE_DIR, Task};
use crate::project::{Project, Sides, State, copies};
use crate::report::{Report, Style, findings_text};

/// With more wiped files than this, the fix restores the whole copy instead of naming each.
const MOST_NAMED: usize = 40;

pub struct Harm {
    errors: Vec<Finding>,
    wiped: Vec<RepoPath>,
    unreadable: Vec<String>,
}

fn key_of(finding: &Finding) -> String {
    format!("{} {}", finding.rule, finding.fault.message)
}

impl Harm {
    pub fn find(project: &Project, session: &mut Session, is_stop: bool) -> Result<Self> {
        let repo = &project.repo;
        let before = session.baseline(project)?;
        // Only a scope needs every change, and so `git status`. Lists name their files.
        let has_scope = session.saw_start
            && [project.head()?.records, project.disk_records()?]
                .iter()
                .any(|records| !records.in_force(project.branch()).is_empty());
        let now = present(project, session, &before, is_stop || has_scope)?;
        // The agent's own commands may have run where the git directory is read-only.
        let _ = copies::catch_up::<List>(project, &now.records)
            .and_then(|()| copies::catch_up::<Task>(project, &now.records));

        let mut wiped = session.wiped(repo, &now)?;
        if wiped.iter().any(|path| !session.told.contains(&path.to_string())) {
            session.forget_safe(repo, &mut wiped)?;
        }
        let unreadable = now.records.unreadable.iter();
        let unreadable = unreadable
            .filter(|(path, why)| before.records.unreadable.get(*path) != Some(why))
            .map(|(path, why)| why.in_file(path).to_string())
            .collect();

        let mut sides = project.sides_between(before, now);
        sides.incoming =
            repo.merging().into_iter().map(|side| project.at(side)).collect::<Result<_>>()?;
        let tasks =
            if has_scope { TaskChoice::OnBranch(repo.branch.clone()) } else { TaskChoice::NoScope };
        let judgement = judge(project, &sides, &Options { lenient: true, ..Options::with(tasks) })?;
        let is_excused = |finding: &Finding| {
            finding.rule == "out-of-scope"
                && finding.fault.path.as_ref().is_some_and(|path| {
                    wiped.contains(path) || predates_task(project, &sides, path)
                })
        };
        let errors: Vec<Finding> =
            judgement.errors().filter(|error| !is_excused(error)).cloned().collect();
        wiped.retain(|path| {
            errors.iter().all(|error| error.fault.path.as_ref() != Some(path))
                && !(path.is_under(STATE_DIR) && repo.absolute(path).exists())
        });
        Ok(Self { errors, wiped, unreadable })
    }

    /// A name for each piece of harm, by which it is known again.
    pub fn keys(&self) -> BTreeSet<String> {
        let wiped = self.wiped.iter().map(ToString::to_string);
        self.errors.iter().map(key_of).chain(wiped).chain(self.unreadable.iter().cloned()).collect()
    }

    pub fn leave_out(&mut self, keys: &BTreeSet<String>) {
        self.errors.retain(|finding| !keys.contains(&key_of(finding)));
        self.wiped.retain(|path| !keys.contains(&path.to_string()));
        self.unreadable.retain(|problem| !keys.contains(problem));
    }

    pub fn text(&self, project: &Project, session: &mut Session) -> String {
        let cwd = &project.repo.cwd;
        let mut text =
            findings_text(&Report { findings: &self.errors, cwd, strict: false }, Style::Plain);
        if !self.wiped.is_empty() {
            text += &format!(
                "Uncommitted work that you found here is wiped: {}\n",
                one_line(&listing(&self.wiped, 10))
            );
            // If the copy cannot be renewed, the earlier one is still the best to name.
            let _ = session.keep_copy(&project.repo);
            let named = self.wiped.iter().filter(|_| self.wiped.len() <= MOST_NAMED);
            let assets = named.map(Asset::file).collect();
            text.extend(session.copy.clone().map(|record| {
                let fix = Remedy::Restore { record, assets, from: Vec::new() }.command(cwd);
                format!(
                    "  fix: {}\n  help: leave it only if the owner asked for it to go\n",
                    one_line(&fix)
                )
            }));
        }
        text.extend(self.unreadable.iter().map(|problem| {
            format!("A record can no longer be read, so mend it: {}\n", one_line(problem))
        }));
        text
    }
}

/// The working tree: all of it, or only the files that the records and the session name.
fn present(project: &Project, session: &Session, before: &State, whole: bool) -> Result<State> {
    let mut now = if whole { project.working()?.after } else { project.named_since(before)? };
    let touched = session.align(&project.repo, &mut now)?;
    let likely = touched.into_iter().map(|path| (path, session.work.get(path).copied()));
    project.repo.look(&mut now.snapshot, likely)?;
    Ok(now)
}

/// Whether the file was already committed as it is when the session opened a task.
fn predates_task(project: &Project, sides: &Sides, path: &RepoPath) -> bool {
    let repo = &project.repo;
    let is_unchanged_since = |base| {
        anyhow::Ok(
            repo.entry(&repo.snapshot(base)?, path)? == repo.entry(&sides.after.snapshot, path)?,
        )
    };
    let tasks = sides.after.records.tasks.values();
    let opened = tasks.filter(|task| !sides.before.records.tasks.contains_key(&task.id));
    opened.filter_map(|task| task.base).any(|base| is_unchanged_since(base).unwrap_or(false))
}
