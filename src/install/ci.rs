//! The CI jobs.

use anyhow::{Result, bail, ensure};
use serde_json::Value;

use super::blocks::valid_yaml;
use super::{Advice, Outcome, files};
use crate::contract::setup::{COMMENTS, GITHUB_WORKFLOW, GITLAB_CI, is_signed};
use crate::contract::{Message, Problem};
use crate::git::Repo;
use crate::store;

const WORKFLOW: &str = include_str!("../../templates/ci/github.yml");
const JOB: &str = include_str!("../../templates/ci/gitlab.yml");

fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

/// The URL as a YAML string. Both CI systems expand `$` in it, so that is refused.
fn source_url(source: Option<&str>, existing: &str) -> Result<String> {
    let earlier = existing.lines().find_map(|line| line.trim().strip_prefix("HANDOFF_SOURCE: "));
    match (source, earlier) {
        (Some(url), _) if url.is_empty() || url.contains(['$', '\n', '\r']) => {
            bail!(Problem::NotAUrl(url.to_owned()))
        }
        (Some(url), _) => Ok(quoted(url)),
        (None, Some(earlier)) => Ok(earlier.to_owned()),
        (None, None) => bail!(Problem::NeedsASource),
    }
}

pub(super) fn install_github(
    repo: &Repo,
    source: Option<&str>,
    outcome: &mut Outcome,
) -> Result<()> {
    let branch =
        quoted(repo.default_branch()?.or(repo.branch.clone()).as_deref().unwrap_or("main"));
    files::install(repo, GITHUB_WORKFLOW, outcome, |text| {
        ensure!(text.is_empty() || is_signed(text), Problem::NotOurs);
        Ok(WORKFLOW.replace("@BRANCH@", &branch).replace("@SOURCE@", &source_url(source, text)?))
    })?;
    outcome.notes.push(Advice::RequireTheJob.phrase());
    Ok(())
}

pub(super) fn uninstall_github(repo: &Repo, outcome: &mut Outcome) -> Result<()> {
    files::uninstall(repo, GITHUB_WORKFLOW, outcome, |text| {
        Ok(if is_signed(text) { "" } else { text }.to_owned())
    })
}

pub(super) fn install_gitlab(
    repo: &Repo,
    source: Option<&str>,
    outcome: &mut Outcome,
) -> Result<()> {
    #[derive(Default, serde::Deserialize)]
    struct Pipeline {
        stages: Option<Vec<String>>,
    }
    files::install(repo, GITLAB_CI, outcome, |text| {
        let stages =
            store::parse_yaml::<Pipeline>(text).unwrap_or_default().stages.unwrap_or_default();
        let first = stages.iter().find(|stage| !stage.starts_with('.'));
        let stage = stages.iter().find(|stage| *stage == "test").or(first);
        let job = JOB.replace("@STAGE@", &quoted(stage.map_or("test", String::as_str)));
        valid_yaml(COMMENTS.set(text, &job.replace("@SOURCE@", &source_url(source, text)?))?)
    })
}

pub(super) fn uninstall_gitlab(repo: &Repo, outcome: &mut Outcome) -> Result<()> {
    files::uninstall(repo, GITLAB_CI, outcome, |text| COMMENTS.remove(text))
}
