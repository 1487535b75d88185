//! Asks a person at a terminal for what the flags left out.

use anyhow::Result;
use dialoguer::{Input, MultiSelect};

use super::task_flags::{TaskFlags, sources};
use crate::contract::setup::is_installed_file;
use crate::contract::text::{one_line, shell_words};
use crate::contract::{Asset, Problem};
use crate::project::Project;
use crate::tasks::uncommitted_work;

const USUAL_TESTS: [(&str, &str); 6] = [
    ("package.json", "npm test"),
    ("Cargo.toml", "cargo test"),
    ("go.mod", "go test ./..."),
    ("pyproject.toml", "pytest"),
    ("pom.xml", "mvn test"),
    ("Makefile", "make test"),
];

/// Enter takes `default`. The question is put again until `check` accepts the answer.
fn ask(question: &str, default: &str, check: impl Fn(&str) -> Result<()>) -> Result<String> {
    let explain = |error: anyhow::Error| {
        let hint = error.downcast_ref::<Problem>().and_then(|problem| problem.hint.clone());
        one_line(&format!("{error}{}", hint.map(|hint| format!("; {hint}")).unwrap_or_default()))
    };
    let input = Input::<String>::new()
        .with_prompt(question)
        .default(default.to_owned())
        .show_default(!default.is_empty());
    Ok(input
        .validate_with(|answer: &String| check(answer).map_err(explain))
        .interact_text()?
        .trim()
        .to_owned())
}

fn words(answer: &str) -> Vec<String> {
    shlex::split(&answer.replace('\\', "/"))
        .unwrap_or_else(|| answer.split_whitespace().map(str::to_owned).collect())
}

fn unless_empty(answer: String) -> Option<String> {
    Some(answer).filter(|answer| !answer.is_empty())
}

/// Only asks when the task would otherwise be a draft.
pub(super) fn complete_task(project: &Project, flags: &mut TaskFlags) -> Result<()> {
    let has_evidence = !flags.verify.is_empty() || !flags.expect.is_empty();
    if flags.goal.is_some() && !flags.sources.is_empty() && has_evidence {
        return Ok(());
    }
    let (repo, sides, anything) = (&project.repo, project.working()?, |_: &str| Ok(()));
    if flags.goal.is_none() {
        flags.goal = unless_empty(ask("Goal", "", anything)?);
    }
    if flags.sources.is_empty() {
        let edited = uncommitted_work(project, &sides)?
            .into_iter()
            .filter(|(path, delta)| delta.after.is_some() && !is_installed_file(path));
        let default =
            one_line(&shell_words(edited.take(5).map(|(path, _)| path.seen_from(&repo.cwd))));
        flags.sources = words(&ask("Files to read and edit", &default, |answer| {
            sources(project, &words(answer), &sides.after).map(drop)
        })?);
    }
    if flags.write.is_empty() && !flags.read_only {
        flags.write = words(&ask(
            "What may change (files, folders, globs)",
            &shell_words(&flags.sources),
            |answer| super::task_flags::patterns(project, &words(answer)).map(drop),
        )?);
    }
    if !has_evidence {
        let usual = USUAL_TESTS
            .iter()
            .find(|(file, _)| repo.root.join(file).exists())
            .map_or("", |(_, command)| command);
        flags.verify.extend(unless_empty(ask("Command that proves it done", usual, anything)?));
    }
    if flags.next.is_empty() {
        flags.next.extend(unless_empty(ask("Next step (optional)", "", anything)?));
    }
    Ok(())
}

pub(super) fn reason() -> Result<Option<String>> {
    Ok(unless_empty(ask("Why is it paused", "", |_| Ok(()))?))
}

/// Those of `found` that the person leaves ticked.
pub(super) fn untick(found: Vec<Asset>) -> Result<Vec<Asset>> {
    let choice = MultiSelect::new().with_prompt("Space unticks, Enter confirms").report(false);
    let kept = choice
        .items_checked(found.iter().map(|asset| (one_line(&asset.to_string()), true)))
        .interact_opt()?;
    let kept = kept.ok_or_else(|| anyhow::anyhow!("cancelled; nothing was suspended"))?;
    Ok(kept.into_iter().filter_map(|at| found.get(at).cloned()).collect())
}
