//! Whether a package is fit to be handed over.

use anyhow::Result;

use crate::contract::text::{count, listing, one_line, shell_words};
use crate::contract::{Asset, Fault, Finding, Level, List, Pattern, Remedy, Severity, Task};
use crate::project::{Project, Records, State, Stored};

/// One of the six elements, with what it holds or lacks.
pub struct Element {
    pub name: &'static str,
    pub standing: Standing,
    pub detail: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Present,
    /// Empty, which a task may be active with.
    Open,
    Lacking,
}

pub fn inspect_task(
    project: &Project,
    task: &Stored<Task>,
    state: &State,
) -> Result<(Vec<Element>, Vec<Finding>)> {
    let update = |flag: &str| format!("handoff update {} {flag}", task.id);
    let mut findings = Vec::new();
    let mut find = |rule, severity, message: String, help: String| {
        findings.push(Finding {
            rule,
            severity,
            fault: Fault { help: Some(help), ..Fault::at(&task.path, &task.id, message) },
        });
    };
    for (what, flag) in task.missing() {
        find("task-incomplete", Severity::Error, format!("{} lacks {what}", task.id), update(flag));
    }
    let mut gone: Vec<&Pattern> = Vec::new();
    for source in &task.sources {
        if !project.has(source, state)? {
            let help = format!(
                "name where it is now, or drop it: {}",
                update(&format!("--remove {}", shell_words([source.to_string()])))
            );
            find(
                "source-missing",
                Severity::Error,
                format!("the source {source} does not exist"),
                help,
            );
            gone.push(source);
        }
    }
    if task.boundaries.write.is_none() {
        find(
            "scope-open",
            Severity::Notice,
            format!(
                "{} has no `write`: its sources are the scope, and leaving it only warns",
                task.id
            ),
            update("--write GLOB"),
        );
    }
    for list in
        state.records.live_lists().filter(|list| list.state.level() == Some(Level::ReadOnly))
    {
        let unpinned = list.unpinned().filter_map(|asset| {
            if let Asset::Path(pattern) = asset { Some(pattern.path()) } else { None }
        });
        let inside: Vec<_> = list
            .pins
            .keys()
            .chain(unpinned)
            .filter(|path| task.scope().iter().any(|pattern| pattern.covers(path)))
            .collect();
        if !inside.is_empty() {
            let message = format!(
                "the scope of {} takes in {}, which {} keeps read-only",
                task.id,
                listing(inside, 3),
                list.id
            );
            find(
                "scope-overlaps",
                Severity::Notice,
                message,
                "the list wins; nothing needs doing".to_owned(),
            );
        }
    }

    let element = |name, held: Option<String>, otherwise, lack: String| match held {
        Some(detail) => Element { name, standing: Standing::Present, detail },
        None => Element { name, standing: otherwise, detail: lack },
    };
    let progress = &task.progress;
    let counts = [
        (progress.done.len(), "done"),
        (progress.remaining.len(), "remaining"),
        (progress.blocked.len(), "blocked"),
    ];
    let counts: Vec<_> = counts
        .into_iter()
        .filter(|(number, _)| *number > 0)
        .map(|(number, what)| format!("{number} {what}"))
        .collect();
    let evidence: Vec<_> =
        task.evidence.iter().filter_map(|evidence| evidence.label()).map(one_line).collect();
    let write = task.boundaries.write.as_ref().map(|write| {
        if write.is_empty() {
            "read-only task".to_owned()
        } else {
            format!("write {}", listing(write, 4))
        }
    });
    let no_sources = if gone.is_empty() {
        format!("none: {}", update("--source PATH"))
    } else {
        format!("not found: {}", listing(&gone, 5))
    };
    let elements = vec![
        element(
            "goal",
            Some(one_line(&task.goal.objective)).filter(|goal| !goal.is_empty()),
            Standing::Lacking,
            format!("none: {}", update("--goal TEXT")),
        ),
        element(
            "decisions",
            (!task.decisions.is_empty()).then(|| count(task.decisions.len(), "decision")),
            Standing::Open,
            "none recorded (--decision)".to_owned(),
        ),
        element(
            "sources",
            (!task.sources.is_empty() && gone.is_empty()).then(|| listing(&task.sources, 4)),
            Standing::Lacking,
            no_sources,
        ),
        element(
            "progress",
            (!counts.is_empty()).then(|| counts.join(", ")),
            Standing::Open,
            "none recorded (--done, --next, --blocked)".to_owned(),
        ),
        element(
            "boundaries",
            write,
            Standing::Open,
            "no `write`: the sources are the scope, and leaving it only warns (--write)".to_owned(),
        ),
        element(
            "evidence",
            (!evidence.is_empty()).then(|| listing(&evidence, 3)),
            Standing::Lacking,
            format!("none: {}", update("--verify COMMAND")),
        ),
    ];
    Ok((elements, findings))
}

/// Assets written by hand: those that can be pinned, and those that match nothing.
pub fn unpinned_assets(
    project: &Project,
    records: &Records,
    state: &State,
) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for list in records.live_lists() {
        findings.extend(left_out(project, list, state)?);
        for asset in list.unpinned() {
            let fault = |what: &str| {
                Fault::at(&list.path, &list.id, format!("{} lists {asset}, which {what}", list.id))
            };
            findings.push(if project.files_of(asset, &state.snapshot)?.is_empty() {
                let help = Some(
                    "write it as a path from the repository's root, in the file's own letter case"
                        .to_owned(),
                );
                Finding {
                    rule: "asset-unmatched",
                    severity: Severity::Error,
                    fault: Fault { help, ..fault("matches no file") },
                }
            } else {
                let pin =
                    Remedy::Suspend { list: list.id.clone(), assets: Vec::new(), stage: None };
                let remedy = (list.state.level() == Some(Level::ReadOnly)).then_some(pin);
                Finding {
                    rule: "asset-unpinned",
                    severity: Severity::Notice,
                    fault: Fault {
                        remedy,
                        ..fault("has no pin, so damage is seen only in the change that does it")
                    },
                }
            });
        }
    }
    Ok(findings)
}

fn left_out(project: &Project, list: &Stored<List>, state: &State) -> Result<Option<Finding>> {
    let mut files = Vec::new();
    for area in list.assets.iter().filter(|_| list.state.level() == Some(Level::ReadOnly)) {
        files.extend(project.left_out_of(list, area, state)?);
    }
    let message =
        format!("{} has no pin for {}, and so does not protect that", list.id, listing(&files, 5));
    let remedy = Some(Remedy::Suspend {
        list: list.id.clone(),
        assets: files.iter().map(Asset::file).collect(),
        stage: None,
    });
    Ok((!files.is_empty()).then(|| Finding {
        rule: "asset-unpinned",
        severity: Severity::Notice,
        fault: Fault { remedy, ..Fault::at(&list.path, &list.id, message) },
    }))
}
