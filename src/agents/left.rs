//! Asks the engine what a session has left behind.

use std::collections::BTreeMap;

use anyhow::Result;

use super::session::Unmended;
use super::watch::Watch;
use crate::check::{Finding, Occasion, Options, TaskChoice, judge};
use crate::code::Means;
use crate::contract::{Id, Language, List, RepoPath, STATE_DIR, Task};
use crate::project::{Fate, Fates, Project, Sides, State, copies};
use crate::report::{Report, Style, findings_text};

/// Files, each with the copy that has it as it was.
pub(super) type Copied = BTreeMap<RepoPath, Option<Id>>;

#[derive(Default)]
pub(super) struct Left {
    pub errors: Vec<Finding>,
    pub mentions: Vec<Finding>,
    /// Where someone else's work is in a stash of the session's making.
    pub stashed: Vec<RepoPath>,
}

/// A name for a finding, by which it is known again.
pub(super) fn name_of(finding: &Finding) -> String {
    format!("{} {} {:?}", finding.rule, finding.fault.cause, finding.fault.remedy)
}

/// `None` if there are no findings.
pub(super) fn worded(
    project: &Project,
    findings: &[Finding],
    language: Language,
) -> Option<String> {
    let report = Report::new(findings, &project.repo.cwd, language);
    (!findings.is_empty()).then(|| findings_text(&report, Style::Plain))
}

impl Watch<'_> {
    /// `tree` is the whole working tree, where that has been looked at. `overwritten` is what the last call wrote whole.
    pub fn left(&mut self, tree: Option<&Sides>, mut overwritten: Copied) -> Result<Left> {
        let (project, repo) = (self.project, &self.project.repo);
        let (wiped, stashed) = self.fates_of_taken()?;
        let (unmended, head) = (&self.session.unmended, repo.head_snapshot()?);
        if unmended.files.is_empty() && wiped.is_empty() {
            return Ok(Left { stashed, ..Left::default() });
        }
        let mut now = match tree {
            Some(tree) => tree.after.snapshot.clone(),
            None => project.with_disk_records(head.clone())?.snapshot,
        };
        let mut before = now.clone();
        for (path, (first, _)) in &unmended.files {
            let held = self.worktree.held(repo, path)?.entry();
            before.set(path.clone(), first.0);
            now.set(path.clone(), held);
            if repo.entry(&head, path)? == held {
                overwritten.remove(path);
            }
        }
        let (before, now) = (project.state(None, before)?, project.state(None, now)?);
        let start = repo.snapshot_at(unmended.start).unwrap_or(head);
        let sides =
            Sides { incoming: project.incoming()?, ..project.sides_since(start, before, now) };
        let (occasion, has_scope) =
            (Occasion::Stop { wiped, overwritten }, !unmended.is_beyond_scope);
        let options = match has_scope {
            true => Options::here(project, occasion).of_session(self.session.task.clone()),
            false => Options::new(occasion, TaskChoice::NoScope),
        };
        let judgement = judge(project, &sides, &options)?;
        let errors: Vec<_> = judgement.errors().cloned().collect();

        // The agent's own commands may have run where the git directory is read-only.
        self.keep_changed_records(&sides.after);
        if errors.is_empty() {
            self.session.unmended = Unmended::default();
        } else {
            // These are the ones that `restore` needs.
            self.keep_changed_records(&sides.before);
        }
        self.records = Some(sides.after.records);
        Ok(Left {
            errors,
            mentions: judgement.mentions().filter(|_| has_scope).cloned().collect(),
            stashed,
        })
    }

    /// What is wiped, and what is stashed.
    fn fates_of_taken(&self) -> Result<(Copied, Vec<RepoPath>)> {
        let repo = &self.project.repo;
        let (fates, mut wiped, mut stashed) = (Fates::new(repo, []), Copied::new(), Vec::new());
        for (path, taken) in &self.session.taken {
            let now = self.worktree.held(repo, path)?.entry();
            if fates.has_left(path, &taken.work, now, Means::Checkout)? {
                match fates.of(path, &taken.work, taken.before.entry())? {
                    Fate::Wiped => drop(wiped.insert(path.clone(), taken.copy.clone())),
                    Fate::Stashed => stashed.push(path.clone()),
                    Fate::Committed | Fate::Moved => {}
                }
            }
        }
        Ok((wiped, stashed))
    }

    fn keep_changed_records(&mut self, state: &State) {
        let (project, changed) = (self.project, self.session.unmended.files.keys());
        let changed: Vec<_> = changed.filter(|path| path.is_under(STATE_DIR)).cloned().collect();
        self.write(|journal| {
            copies::catch_up::<List>(project, journal, &state.records, &changed)?;
            copies::catch_up::<Task>(project, journal, &state.records, &changed)
        });
    }
}
