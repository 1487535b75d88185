//! Answers "am I really protected here?".

use anyhow::Result;

use super::blocks::MARKDOWN;
use super::clients::{self, Wiring};
use super::{files, on_path, routes};
use crate::check::{Options, Standing, TaskChoice, judge, unpinned_assets};
use crate::contract::setup::{GITHUB_WORKFLOW, GITLAB_CI, INSTRUCTIONS, hook_calls};
use crate::contract::text::shell_words;
use crate::contract::{Client, List, Severity, TaskState};
use crate::git::Repo;
use crate::project::{Project, Sides};

/// One thing that was looked at. `Lacking` means that a guard is dead.
pub struct Diagnosis {
    pub subject: String,
    pub standing: Standing,
    pub detail: String,
    pub fix: Option<String>,
}

pub(super) fn fine(subject: impl ToString, detail: impl ToString) -> Diagnosis {
    Diagnosis {
        subject: subject.to_string(),
        standing: Standing::Present,
        detail: detail.to_string(),
        fix: None,
    }
}

pub(super) fn weak(subject: impl ToString, detail: impl ToString, fix: impl ToString) -> Diagnosis {
    Diagnosis { standing: Standing::Open, fix: Some(fix.to_string()), ..fine(subject, detail) }
}

pub(super) fn dead(subject: impl ToString, detail: impl ToString, fix: impl ToString) -> Diagnosis {
    Diagnosis { standing: Standing::Lacking, ..weak(subject, detail, fix) }
}

pub fn diagnose(project: &Project) -> Result<Vec<Diagnosis>> {
    let repo = &project.repo;
    let mut all = routes::hooks(repo)?;
    all.extend(agents(repo)?);
    let ci = [GITHUB_WORKFLOW, GITLAB_CI].into_iter().find(|file| {
        files::read(repo, file).ok().flatten().is_some_and(|text| hook_calls(&text) > 0)
    });
    let no_ci = || {
        weak(
            "ci",
            "no job was found, so a change made with hooks off is not caught",
            "handoff install github --source URL   (or gitlab)",
        )
    };
    all.push(ci.map_or_else(no_ci, |file| fine("ci", file)));
    all.extend(records(project, &project.working()?)?);
    Ok(all)
}

fn agents(repo: &Repo) -> Result<Vec<Diagnosis>> {
    let mut all = Vec::new();
    for client in Client::ALL {
        let install = format!("handoff install {client}");
        all.extend(match clients::wiring(repo, client)? {
            Wiring::Absent => clients::shows_signs(repo, client)
                .then(|| weak(client, "is in use here, but has no hooks", install)),
            Wiring::Broken(why) => Some(dead(client, why, install)),
            Wiring::Complete if on_path("handoff").is_none() => Some(dead(
                client,
                "its hooks do nothing, because handoff is not on the PATH",
                "put handoff on the PATH",
            )),
            Wiring::Complete if client == Client::Claude && clients::hides_instructions(repo)? => {
                Some(weak(client, "CLAUDE.md hides AGENTS.md from it", install))
            }
            Wiring::Complete => Some(fine(
                client,
                clients::approval(client).map_or(client.hook_file().to_owned(), |note| {
                    format!("{} ({note})", client.hook_file())
                }),
            )),
        });
    }
    if !files::read(repo, INSTRUCTIONS)?.is_some_and(|text| MARKDOWN.is_in(&text)) {
        all.push(weak(INSTRUCTIONS, "does not tell agents the rules", "handoff init"));
    }
    Ok(all)
}

fn records(project: &Project, sides: &Sides) -> Result<Vec<Diagnosis>> {
    let (repo, records) = (&project.repo, &sides.after.records);
    let mut all = Vec::new();
    for (path, why) in &records.unreadable {
        let problem = why.in_file(path);
        all.push(dead("records", &problem.cause, problem.hint.unwrap_or_default()));
    }
    let judgement =
        judge(project, sides, &Options { lenient: true, ..Options::with(TaskChoice::NoScope) })?;
    let unpinned = unpinned_assets(project, records, &sides.after)?;
    for list in records.live_lists() {
        let (subject, found) = (format!("list {}", list.id), all.len());
        if sides
            .before
            .records
            .lists
            .get(&list.id)
            .is_none_or(|committed| committed.record != list.record)
        {
            let force = if repo.ignored(&[&list.path]).is_empty() {
                ""
            } else {
                " (git ignores it: take .handoff out of the ignore rules)"
            };
            all.push(weak(
                &subject,
                format!("is not committed, so it guards neither pushes nor CI{force}"),
                format!("git add {} && git commit", shell_words([list.path.seen_from(&repo.cwd)])),
            ));
        }
        for finding in
            unpinned.iter().filter(|finding| finding.fault.record.as_ref() == Some(&list.id))
        {
            let fix = finding
                .fault
                .remedy
                .as_ref()
                .map(|remedy| remedy.command(&repo.cwd))
                .or(finding.fault.help.clone());
            let standing = if finding.severity == Severity::Error {
                Standing::Lacking
            } else {
                Standing::Open
            };
            all.push(Diagnosis { standing, fix, ..fine(&subject, &finding.fault.message) });
        }
        if let Some((guard, damage)) =
            judgement.damaged().find(|(guard, _)| guard.list.id == list.id)
        {
            all.push(weak(
                &subject,
                format!("{} is {}", guard.target, damage.word()),
                format!("handoff restore {}", list.id),
            ));
        }
        all.extend((all.len() == found).then(|| fine(subject, "committed, pinned and intact")));
    }
    for id in sides
        .before
        .records
        .live_lists()
        .map(|list| &list.id)
        .filter(|id| matches!(records.find::<List>(id), Ok(None)))
    {
        all.push(dead(
            format!("list {id}"),
            "is deleted in the working tree",
            format!("handoff restore {id}"),
        ));
    }
    for task in records.tasks.values().filter(|task| task.state == TaskState::Active) {
        if let Some(branch) = &task.branch
            && !repo.has_branch(branch)?
        {
            let rebind = shell_words([
                "handoff",
                "update",
                task.id.as_str(),
                "--branch",
                project.branch().unwrap_or("NAME"),
            ]);
            all.push(weak(
                format!("task {}", task.id),
                format!("is bound to the branch {branch}, which is gone"),
                format!("{rebind}   (or --state cancelled)"),
            ));
        }
    }
    Ok(all)
}
