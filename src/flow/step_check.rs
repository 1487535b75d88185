//! Judges the change since a step began, by the task's rules and the step's own scope.

use std::rc::Rc;

use anyhow::Result;

use super::Flow;
use crate::check::{Options, TaskChoice, judge};
use crate::contract::text::{listing, shell_words};
use crate::contract::{Finding, Id, Pattern, PlannedStep, RepoPath, Severity};
use crate::project::{Records, State, Stored};
use crate::report::{Report, Style, findings_text};

pub(super) const OUT_OF_SCOPE: &str = "out-of-scope";

fn is_error(finding: &Finding) -> bool {
    finding.severity == Severity::Error
}

impl Flow<'_> {
    /// The errors, laid out with their fixes.
    pub(super) fn breaches(
        &self,
        planned: &PlannedStep,
        before: &State,
        now: &State,
    ) -> Result<Option<String>> {
        if let Err(problem) = now.records.all_readable() {
            return Ok(Some(format!("a record can no longer be read: {problem}")));
        }
        let mut findings = self.step_findings(planned, before, now)?;
        // Reading history costs more than judging, so it waits until something has to be explained.
        let has_history = self.base().is_some() || !self.project.repo.is_shallow();
        if has_history && findings.iter().any(is_error) {
            let before = self.with_others_work(before.clone(), now)?;
            findings = self.step_findings(planned, &before, now)?;
        }
        for warning in findings.iter().filter(|finding| finding.severity == Severity::Warning) {
            self.observer.warn(&warning.fault.message);
        }
        findings.retain(is_error);
        let report = Report { findings: &findings, cwd: &RepoPath::default(), strict: false };
        Ok((!findings.is_empty()).then(|| findings_text(&report, Style::Plain)))
    }

    pub(super) fn findings_between(&self, before: State, now: State) -> Result<Vec<Finding>> {
        let options = Options::with(TaskChoice::Only(self.task.id.clone()));
        Ok(judge(self.project, &self.project.sides_between(before, now), &options)?.findings)
    }

    fn step_findings(
        &self,
        planned: &PlannedStep,
        before: &State,
        now: &State,
    ) -> Result<Vec<Finding>> {
        let mut findings = self.findings_between(before.clone(), now.clone())?;
        for finding in findings.iter_mut().filter(|finding| finding.rule == OUT_OF_SCOPE) {
            if let Some(path) = &finding.fault.path
                && self.is_still_new(path, now)?
            {
                finding.severity = Severity::Warning;
            }
        }
        let Some(write) = &planned.step.write else { return Ok(findings) };
        let narrowed =
            self.findings_between(self.narrowed(before, write), self.narrowed(now, write))?;
        for finding in narrowed.into_iter().filter(|finding| finding.rule == OUT_OF_SCOPE) {
            let is_settled = |known: &Finding| {
                known.fault.path == finding.fault.path
                    && (is_error(known) || self.task.boundaries.write.is_some())
                    && (is_error(known) || known.rule == OUT_OF_SCOPE)
            };
            if !findings.iter().any(is_settled) {
                findings.push(self.outside_step(finding, &planned.name, write));
            }
        }
        Ok(findings)
    }

    /// To `check`, a file that was never committed is a new file however often it is edited.
    fn is_still_new(&self, path: &RepoPath, now: &State) -> Result<bool> {
        let repo = &self.project.repo;
        Ok(repo.entry(&now.snapshot, path)?.is_some()
            && repo.entry(&repo.head_snapshot()?, path)?.is_none()
            && !self.task.inherited.contains_key(path))
    }

    fn outside_step(&self, mut finding: Finding, name: &Id, write: &[Pattern]) -> Finding {
        let fault = &mut finding.fault;
        let path = fault.path.as_ref().map(ToString::to_string).unwrap_or_default();
        let allowed = if write.is_empty() { "no file".to_owned() } else { listing(write, 8) };
        fault.message = format!("{path} is changed, outside the scope of step {name}");
        fault.reason = Some(format!("this step may change {allowed}"));
        fault.remedy = None;
        fault.help = Some(format!(
            "take your edit out again; or, only if the step needs this file: {} {}",
            self.step_command("edit", name),
            shell_words(["--write", &path])
        ));
        finding
    }

    /// `state`, as if the task could write only `write`.
    fn narrowed(&self, state: &State, write: &[Pattern]) -> State {
        let mut record = self.task.record.clone();
        record.boundaries.write = Some(write.to_vec());
        let task = Rc::new(Stored {
            id: self.task.id.clone(),
            path: self.task.path.clone(),
            entry: self.task.entry,
            record,
        });
        let records = Records {
            tasks: [(task.id.clone(), task)].into(),
            lists: state.records.lists.clone(),
            config: state.records.config.clone(),
            ..Records::default()
        };
        State { records: Rc::new(records), ..state.clone() }
    }
}
