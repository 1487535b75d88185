//! An independent audit: the goal, the boundaries, the diff and the evidence, and none of the worker's account.

use std::path::Path;

use anyhow::{Result, bail};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Flow, Worker};
use crate::brief;
use crate::contract::{ObjectId, Problem, Review, STATE_DIR, Verdict, template};
use crate::project::{Owner, State, Writer};

const MOST_DIFF_BYTES: usize = 400_000;

#[derive(Deserialize)]
struct Answer {
    verdict: Verdict,
    #[serde(default)]
    findings: Vec<String>,
}

impl Flow<'_> {
    /// What the auditor is given. `output` is where it is to write its verdict.
    pub fn review_packet(&self, now: &State, output: Option<&Path>) -> Result<String> {
        let (project, repo, task) = (self.project, &self.project.repo, self.task);
        let since = self.start()?;
        let diff =
            repo.patch(&repo.snapshot(since)?, &project.exact(now, true)?.snapshot, STATE_DIR)?;
        let verdicts = project.verdicts(&task.id, now)?;
        let evidence = task.real_evidence().map(|evidence| {
            json!({
                "label": evidence.label(),
                "expect": evidence.command().and(evidence.expect.as_ref()),
                "freshness": verdicts.log.freshness_of(evidence, verdicts.content),
                "outcome": verdicts.log.proof_of(evidence).map(|proof| &proof.outcome),
            })
        });
        let mut boundaries = brief::boundaries(Some(task), &now.records);
        boundaries
            .write
            .get_or_insert_with(|| task.sources.iter().map(ToString::to_string).collect());
        let values = json!({
            "task": task.id,
            "goal": task.goal.objective,
            "boundaries": boundaries.markdown(self.language)?,
            "evidence": evidence.collect::<Value>(),
            "base_is_gone": self.base().is_none(),
            "since": since.short(),
            "diff": diff.get(..diff.floor_char_boundary(MOST_DIFF_BYTES)),
            "is_cut": diff.len() > MOST_DIFF_BYTES,
            "output": output.map(Path::to_string_lossy),
        });
        template::render(
            self.in_language(
                include_str!("../../templates/en/review.md"),
                include_str!("../../templates/zh/review.md"),
            ),
            &values,
        )
    }

    pub fn audit(&self, auditor: &Worker) -> Result<Review> {
        let now = self.project.working()?.after;
        let (content, output) =
            (self.project.content_id(&now)?, self.fresh_output("review.audit")?);
        let packet = self.review_packet(&now, Some(&output))?;
        self.observer.started(&format!("review by {auditor}"));
        let expected = r#"it has to write {"verdict": "approve" | "reject", "findings": ["…"]} to the file named by $HANDOFF_OUTPUT"#;
        let answer = match self.run_worker(auditor, "review.audit", &packet, &output, &[])? {
            Ok(Some(answer)) => Answer::deserialize(answer).map_err(|error| {
                Problem::new(format!("the auditor's answer was not understood: {error}"))
                    .hint(expected)
            })?,
            Ok(None) => bail!(Problem::new("the auditor gave no verdict").hint(expected)),
            Err(failure) => bail!("the auditor gave no verdict: {}", failure.trim_end()),
        };
        if self.project.content_id(&self.project.working()?.after)? != content {
            self.observer.warn(
                "files changed during the review, so its verdict is not about the present content",
            );
        }
        self.record_review(answer, content, Some(auditor.to_string()))
    }

    pub fn approve(&self, _: &Owner) -> Result<Review> {
        let content = self.project.content_id(&self.project.working()?.after)?;
        self.record_review(
            Answer { verdict: Verdict::Approve, findings: Vec::new() },
            content,
            None,
        )
    }

    fn record_review(
        &self,
        answer: Answer,
        content: ObjectId,
        auditor: Option<String>,
    ) -> Result<Review> {
        let writer = Writer::begin(self.project)?;
        let signature = writer.signature()?;
        let review = Review {
            verdict: answer.verdict,
            findings: answer.findings,
            content,
            by: auditor.unwrap_or(signature.by),
            at: signature.at,
        };
        self.runs.save_review(&review)?;
        Ok(review)
    }
}
