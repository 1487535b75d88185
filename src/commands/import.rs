//! `handoff new --from`: reads the document, and reports what went where.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::Console;
use crate::check::{Options, TaskChoice, judge};
use crate::contract::text::{count, listing, one_line};
use crate::contract::{Asset, Id, List, Problem, Remedy, RepoPath, Task};
use crate::import::{self, Imported, MAX_DOCUMENT_BYTES, ReadOnly, Surroundings};
use crate::preserve::{Suspension, select, suspend};
use crate::project::{Project, Sides, Writer};
use crate::store;

pub(super) fn read(console: &Console, project: &Project, from: &Path) -> Result<Imported> {
    let is_paste = from == Path::new("-");
    if is_paste && console.can_ask() {
        console.eprint("Paste the handoff, then press Ctrl-D.\n");
    }
    let read = || {
        let bytes = match is_paste {
            true => store::read_limited(std::io::stdin(), MAX_DOCUMENT_BYTES)?,
            false => store::read_limited(File::open(from)?, MAX_DOCUMENT_BYTES)?,
        };
        let text = store::decode(&bytes)?;
        if text.trim().is_empty() {
            bail!("it is empty");
        }
        if let Some(task) = own_format(&text)? {
            return Ok(Imported { task, read_only: lists_in_json(&text), ..Imported::default() });
        }
        let repo = &project.repo;
        let mut files = repo.list_files(&RepoPath::default())?;
        files.retain(|file| {
            repo.absolute(file).symlink_metadata().is_ok()
                || repo.git_dir.join("info/sparse-checkout").exists()
        });
        let document =
            from.canonicalize().ok().filter(|_| !is_paste).and_then(|file| repo.relative(&file));
        Ok(import::read(
            &text,
            &Surroundings {
                files: &files,
                root: &repo.root.to_string_lossy().replace('\\', "/"),
                document: document.as_ref(),
            },
        )?)
    };
    read().with_context(|| {
        format!(
            "{} could not be imported",
            if is_paste { "the paste".into() } else { from.to_string_lossy() }
        )
    })
}

/// A task record, bare or as `show` and `brief` print it in JSON. `None` for prose.
fn own_format(text: &str) -> Result<Option<Task>> {
    let json =
        serde_json::from_str::<serde_json::Value>(text).ok().filter(serde_json::Value::is_object);
    let has_key = |key: &str| text.lines().any(|line| line.starts_with(key));
    // Markdown's front matter has keys too, but a second `---` ends it.
    let is_yaml = has_key("version:")
        && (has_key("goal:") || has_key("sources:"))
        && text.lines().filter(|line| line.trim_end() == "---").count() < 2;
    let record = match json {
        Some(json) => {
            store::to_yaml(json.get("task").filter(|task| task.is_object()).unwrap_or(&json))?
        }
        None if is_yaml => text.to_owned(),
        None => return Ok(None),
    };
    let in_document = |why: store::Unreadable| Problem {
        cause: format!(
            "{}{}",
            why.line.filter(|_| is_yaml).map(|line| format!("line {line}: ")).unwrap_or_default(),
            why.problem
        ),
        ..why.problem
    };
    Ok(Some(store::parse_record(record.as_bytes()).map_err(in_document)?))
}

/// The read-only lists that `brief --format json` gives beside the task.
fn lists_in_json(text: &str) -> Vec<ReadOnly> {
    let json: serde_json::Value = serde_json::from_str(text).unwrap_or_default();
    let read_only = |list: &serde_json::Value| {
        let field = |key: &str| Some(list.get(key)?.as_str()?.to_owned());
        let assets = list.pointer("/assets/items")?.as_array()?;
        let state = field("state").filter(|state| state != "resumed")?;
        Some(ReadOnly {
            id: Some(field("id")?.parse().ok()?),
            reason: field("reason"),
            until: field("until"),
            handling: field("handling"),
            cancelled: state == "cancelled",
            assets: assets.iter().filter_map(|asset| asset.as_str()?.parse().ok()).collect(),
        })
    };
    let lists = json.get("lists").and_then(serde_json::Value::as_array);
    lists.into_iter().flatten().filter_map(read_only).collect()
}

/// The read-only lists that the document calls for. One that exists already is left as it is.
pub(super) fn lists(
    console: &Console,
    writer: &Writer,
    sides: &Sides,
    task: &Id,
    imported: &Imported,
) -> Result<Vec<(Id, List)>> {
    let (project, now, mut lists) = (writer.project, &sides.after, Vec::new());
    let judgement = judge(project, sides, &Options::with(TaskChoice::NoScope))?;
    for wanted in &imported.read_only {
        let id = wanted.id.clone().map_or_else(|| format!("{task}-read-only").parse(), Ok)?;
        let skip = |asset: &Asset, why: anyhow::Error| {
            console.warn(&format!("{asset} was not put on the read-only list: {why}"))
        };
        let assets: Vec<Asset> = wanted
            .assets
            .iter()
            .filter(|asset| select(project, asset, now).map_err(|why| skip(asset, why)).is_ok())
            .cloned()
            .collect();
        if assets.is_empty() || (wanted.id.is_some() && now.records.lists.contains_key(&id)) {
            continue;
        }
        let reason = Some(
            wanted.reason.clone().unwrap_or(format!("Marked read-only in the handoff of {task}")),
        );
        let wish = Suspension {
            assets,
            reason,
            until: wanted.until.clone(),
            handling: wanted.handling.clone(),
            cancelled: wanted.cancelled,
            ..Suspension::default()
        };
        lists.push((id.clone(), suspend(writer, sides, &judgement, &id, wish)?.list));
    }
    Ok(lists)
}

pub(super) fn report(
    console: &Console,
    project: &Project,
    task: &Id,
    imported: &Imported,
    lists: &[(Id, List)],
) {
    let width = imported.placed.iter().map(|placement| placement.key.len()).max().unwrap_or(0);
    if !imported.placed.is_empty() {
        console.say("What went where:");
    }
    for placement in &imported.placed {
        console.say(format!(
            "  {:width$}  <- {} ({})",
            placement.key,
            one_line(&placement.heading),
            count(placement.items, "item")
        ));
    }
    if imported.was_cut {
        console.warn("this brief was cut to fit its budget, so the draft and its lists may lack items; `handoff brief --format json` holds them all");
    }
    if !imported.unresolved.is_empty() {
        console.say(format!(
            "Not taken as paths, since they match no one file here: {}",
            listing(&imported.unresolved, 20)
        ));
    }
    for (id, list) in lists {
        console
            .say(format!("Read-only from now on, as the list {id}: {}", listing(&list.assets, 20)));
    }
    if let Some(list) =
        format!("{task}-read-only").parse().ok().filter(|_| !imported.warned.is_empty())
    {
        let offer = Remedy::Suspend {
            list,
            assets: imported.warned.iter().cloned().map(Asset::Path).collect(),
            stage: None,
        };
        console.say("The document warns about these files. To make them read-only:");
        console.say(format!(
            "  {} --reason 'The handoff warns against changing them'",
            offer.command(&project.repo.cwd)
        ));
    }
}
