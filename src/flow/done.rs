//! Whether a task may be called done.

use anyhow::Result;

use super::Flow;
use super::step_check::OUT_OF_SCOPE;
use crate::check::{Element, Options, Standing, TaskChoice, judge};
use crate::contract::text::{count, listing};
use crate::contract::{Finding, Freshness, Pattern, Severity, TaskState, Verdict, Verdicts};
use crate::project::{Sides, State, Writer};

impl Flow<'_> {
    /// Each condition of being done, and the errors behind those that fail.
    pub fn conditions(&self, sides: &Sides) -> Result<(Vec<Element>, Vec<Finding>)> {
        self.refuse_draft()?;
        let (project, task, id) = (self.project, self.task, &self.task.id);
        let condition = |name, failure: Option<String>, success: String| match failure {
            Some(detail) => Element { name, standing: Standing::Lacking, detail },
            None => Element { name, standing: Standing::Present, detail: success },
        };
        let verdicts = project.verdicts(id, &sides.after)?;
        let unproved = task
            .real_evidence()
            .map(|evidence| (evidence, verdicts.log.freshness_of(evidence, verdicts.content)))
            .find(|(_, freshness)| *freshness != Freshness::Passing);
        let unproved = match unproved {
            Some((evidence, freshness)) if evidence.command().is_some() => Some(format!(
                "`{}` is {freshness}: handoff verify {id}",
                evidence.label().unwrap_or_default()
            )),
            Some((evidence, _)) => Some(format!(
                "\"{}\" is not attested for this content: handoff verify {id} --attest TEXT",
                evidence.label().unwrap_or_default()
            )),
            None => task
                .real_evidence()
                .next()
                .is_none()
                .then(|| format!("there is none: handoff update {id} --verify COMMAND")),
        };
        let mut conditions =
            vec![condition("evidence", unproved, "passes on this exact content".to_owned())];

        let plan = self.runs.plan()?;
        let left: Vec<_> = plan.unfinished().map(|planned| &planned.name).collect();
        let unfinished = (!left.is_empty()).then(|| format!("not finished: {}", listing(left, 5)));
        conditions.extend((!plan.steps().is_empty()).then(|| {
            condition(
                "steps",
                unfinished,
                format!("{} finished", count(plan.steps().len(), "step")),
            )
        }));

        let options = Options::with(TaskChoice::Only(id.clone()));
        let judgement = judge(project, sides, &options)?;
        let damaged = judgement.damaged().next().map(|(guard, damage)| {
            format!("{} is {}: handoff restore {}", guard.target, damage.word(), guard.list.id)
        });
        conditions.push(condition("assets", damaged, "nothing protected is damaged".to_owned()));

        let mut errors: Vec<Finding> = judgement.errors().cloned().collect();
        for error in self.committed_errors(sides)? {
            let is_same = |known: &Finding| {
                (known.rule, &known.fault.path) == (error.rule, &error.fault.path)
            };
            if !errors.iter().any(is_same) {
                errors.push(error);
            }
        }
        let neighbours = self.neighbours_scope(&sides.after)?;
        errors.retain(|error| {
            let is_theirs = |path| neighbours.iter().any(|pattern| pattern.covers(path));
            error.rule != OUT_OF_SCOPE || !error.fault.path.as_ref().is_some_and(is_theirs)
        });
        conditions.push(condition(
            "check",
            (!errors.is_empty())
                .then(|| format!("{} in the task's change", count(errors.len(), "error"))),
            "the task's change passes".to_owned(),
        ));
        conditions.extend(task.review.then(|| {
            condition(
                "review",
                self.unapproved(&verdicts),
                format!("approved by {}", verdicts.review.as_ref().map_or("", |review| &review.by)),
            )
        }));
        Ok((conditions, errors))
    }

    fn unapproved(&self, verdicts: &Verdicts) -> Option<String> {
        let why = match &verdicts.review {
            _ if verdicts.is_approved() => return None,
            None => "none yet",
            Some(review) if review.verdict == Verdict::Reject => "the last one rejected the work",
            Some(_) => "files have changed since the approval",
        };
        Some(format!("{why}: handoff review {} --agent NAME", self.task.id))
    }

    /// What the commits since the handoff did wrong, and the working tree has not put right.
    fn committed_errors(&self, sides: &Sides) -> Result<Vec<Finding>> {
        let (project, repo) = (self.project, &self.project.repo);
        let (start, head) = (self.start()?, repo.head_commit()?);
        if start == head {
            return Ok(Vec::new());
        }
        let now = project.exact(&sides.after, false)?;
        let before = self.with_others_work(self.as_handed_over(&now)?, &now)?;
        let mut errors = self.findings_between(before, now)?;
        // Both sides above have today's records, so a list that a commit weakened shows only in the range.
        if repo.merge_base(start, head)?.is_some() {
            let range = project.range_sides(&start.to_string(), None)?;
            let findings =
                judge(project, &range, &Options::with(TaskChoice::NoScope))?.findings.into_iter();
            errors.extend(findings.filter(|finding| finding.rule == "contract-weakened"));
        }
        errors.retain(|finding| finding.severity == Severity::Error);
        Ok(errors)
    }

    /// What other tasks on this branch have been allowed to change since the handoff.
    fn neighbours_scope(&self, now: &State) -> Result<Vec<Pattern>> {
        let then = self.project.at(self.start()?)?.records;
        let neighbours = now.records.tasks.values().filter(|other| {
            let was_done =
                then.tasks.get(&other.id).is_some_and(|old| old.state == TaskState::Done);
            let has_worked =
                other.state == TaskState::Active || (other.state == TaskState::Done && !was_done);
            let is_here =
                other.branch.is_none() || other.branch.as_deref() == self.project.branch();
            other.id != self.task.id && has_worked && is_here
        });
        Ok(neighbours.flat_map(|other| other.scope().iter().cloned()).collect())
    }

    /// Lets git collect the snapshots of a task that is done.
    pub fn tidy_up(&self, writer: &Writer) {
        writer.or_warn("the steps' snapshots could not be removed", self.drop_snapshots());
    }
}
