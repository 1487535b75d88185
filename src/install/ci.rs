//! The CI jobs.

use anyhow::{Result, ensure};
use serde_json::Value;

use super::blocks::valid_yaml;
use super::{Advice, Outcome, files};
use crate::contract::setup::{COMMENTS, GITHUB_WORKFLOW, GITLAB_CI, is_signed};
use crate::contract::{Message, Problem};
use crate::git::Repo;
use crate::store;

const WORKFLOW: &str = include_str!("../../templates/ci/github.yml");
const JOB: &str = include_str!("../../templates/ci/gitlab.yml");

const GITLAB_RULES: &str = r#"  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS == null
"#;

fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

/// Where a job gets `handoff` from. What is not given stays as the job has it.
#[derive(Default)]
pub struct Source {
    pub url: Option<String>,
    pub revision: Option<String>,
}

impl Source {
    fn fill_in(&self, template: &str, existing: &str, outcome: &mut Outcome) -> Result<String> {
        // Both CI systems expand `$` in a variable, so that is refused.
        let value = |given: &Option<String>, key: &str| match given {
            Some(text) if text.is_empty() || text.contains(['$', '\n', '\r']) => {
                Err(Problem::NotAUrl(text.clone()))
            }
            Some(text) => Ok(Some(quoted(text))),
            None => Ok(existing
                .lines()
                .find_map(|line| line.trim().strip_prefix(key))
                .map(str::to_owned)),
        };
        let url = value(&self.url, "HANDOFF_SOURCE: ")?.ok_or(Problem::NeedsASource)?;
        let revision = value(&self.revision, "HANDOFF_REVISION: ")?
            .unwrap_or(quoted(concat!("v", env!("CARGO_PKG_VERSION"))));
        outcome.notes.push(Advice::Pinned(revision.trim_matches('"').to_owned()).phrase());
        Ok(template
            .replace("@RUST@", env!("CARGO_PKG_RUST_VERSION"))
            .replace("@REVISION@", &revision)
            .replace("@SOURCE@", &url))
    }
}

pub(super) fn install_github(repo: &Repo, source: &Source, outcome: &mut Outcome) -> Result<()> {
    let branch =
        quoted(repo.branches()?.default.as_deref().or(repo.branch.as_deref()).unwrap_or("main"));
    let existing = files::read(repo, GITHUB_WORKFLOW)?.unwrap_or_default();
    let workflow = source.fill_in(&WORKFLOW.replace("@BRANCH@", &branch), &existing, outcome);
    files::install(repo, GITHUB_WORKFLOW, outcome, |text| {
        ensure!(text.is_empty() || is_signed(text), Problem::NotOurs);
        workflow
    })?;
    outcome.notes.push(Advice::RequireTheJob.phrase());
    Ok(())
}

pub(super) fn uninstall_github(repo: &Repo, outcome: &mut Outcome) -> Result<()> {
    files::uninstall(repo, GITHUB_WORKFLOW, outcome, |text| {
        Ok(if is_signed(text) { "" } else { text }.to_owned())
    })
}

pub(super) fn install_gitlab(repo: &Repo, source: &Source, outcome: &mut Outcome) -> Result<()> {
    #[derive(Default, serde::Deserialize)]
    struct Pipeline {
        stages: Option<Vec<String>>,
    }
    let job = source.fill_in(JOB, &files::read(repo, GITLAB_CI)?.unwrap_or_default(), outcome);
    files::install(repo, GITLAB_CI, outcome, |text| {
        let stages =
            store::parse_yaml::<Pipeline>(text).unwrap_or_default().stages.unwrap_or_default();
        let first = stages.iter().find(|stage| !stage.starts_with('.'));
        let stage = stages.iter().find(|stage| *stage == "test").or(first);
        // A job without rules joins the pipelines that the project's own jobs do. Rules of ours would start
        // merge request pipelines with no other job in them, and those alone decide a merge.
        let theirs = COMMENTS.remove(text)?;
        let has = |wanted: fn(&str) -> bool| {
            theirs.lines().filter(|line| !line.trim_start().starts_with('#')).any(wanted)
        };
        let needs_rules =
            has(|line| line.contains("merge_request") || line.contains("CI_MERGE_REQUEST"))
                && !has(|line| line.starts_with("workflow:"));
        let job = job?.replacen("@RULES@\n", if needs_rules { GITLAB_RULES } else { "" }, 1);
        valid_yaml(COMMENTS.set(
            text,
            &job.replacen("@STAGE@", &quoted(stage.map_or("test", String::as_str)), 1),
        )?)
    })
}

pub(super) fn uninstall_gitlab(repo: &Repo, outcome: &mut Outcome) -> Result<()> {
    files::uninstall(repo, GITLAB_CI, outcome, |text| COMMENTS.remove(text))
}
