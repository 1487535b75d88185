//! `handoff show`.

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::{Console, Exit, Format};
use crate::check::{Options, TaskChoice, judge};
use crate::contract::setup::is_installed_file;
use crate::contract::text::{listing, one_line};
use crate::contract::{Asset, Id, Level, List, RepoPath, STATE_DIR, Task};
use crate::git::Snapshot;
use crate::preserve::schema_of;
use crate::project::{Project, Records, Sides, Stored, copies, nearest_path, read_notes};
use crate::report::list_standings;
use crate::store;

/// Show one record, what governs a path, or one definition
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  handoff show src/cart.ts\n  handoff show src/cart.ts::total")]
pub struct Args {
    /// The id of a task, list, note or safety copy; a PATH; or PATH::NAME
    #[arg(value_name = "ID|PATH[::NAME]")]
    what: String,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// The same answer for a person and for a script.
struct Shown(String, Value);

impl Args {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let project = &console.project()?;
        let sides = project.working()?;
        let record =
            self.what.parse().ok().map(|id| record(project, &sides, &id)).transpose()?.flatten();
        let Shown(text, mut json) = match record {
            Some(shown) => shown,
            None => match Asset::parse(&self.what, |path| project.repo.locate(path))? {
                Asset::Definition { file, name }
                    if project.repo.entry(&sides.after.snapshot, &file)?.is_some() =>
                {
                    let (name, parts) = project.definition(&file, &name, &sides.after)?;
                    let text = parts
                        .iter()
                        .map(|(line, text)| format!("{file}:{line}\n{text}\n"))
                        .collect();
                    Shown(
                        text,
                        json!({ "path": file.to_string(), "name": name, "definitions": parts.iter().map(|(line, text)| json!({ "line": line, "text": text })).collect::<Value>() }),
                    )
                }
                Asset::Definition { file, .. } => {
                    bail!(nearest_path(project, &file, &sides.after)?)
                }
                Asset::Path(pattern) => path(project, &sides, pattern.path(), &self.what)?,
                Asset::Schema(name) => bail!(
                    "{name} is not a path; `handoff show` with a list's id gives the tables and columns that it protects"
                ),
            },
        };
        json.as_object_mut().map(|json| json.shift_insert(0, "version".to_owned(), 1.into()));
        if self.format == Format::Json {
            console.json(&json)?
        } else {
            console.say(text.trim_end())
        }
        Ok(Exit::Passed)
    }
}

fn record(project: &Project, sides: &Sides, id: &Id) -> Result<Option<Shown>> {
    let (repo, records) = (&project.repo, &sides.after.records);
    let mut shown =
        records.find::<List>(id)?.map(|found| list(project, sides, found)).transpose()?;
    if let Some(task) = records.find::<Task>(id)? {
        let Shown(text, json) = shown.get_or_insert(Shown(String::new(), json!({ "id": id })));
        text.insert_str(0, &format!("# {}\n{}\n", task.path, store::to_yaml(&task.record)?));
        json.as_object_mut().map(|json| json.insert("task".to_owned(), json!(task.record)));
    }
    if shown.is_none()
        && let Some(note) = read_notes(project)?.0.into_iter().find(|note| note.id == *id)
    {
        return Ok(Some(Shown(
            format!("# {}\n{}", note.file, store::note_text(&note.header, &note.text)?),
            json!({ "note": note }),
        )));
    }
    if shown.is_none()
        && let Some((_, tree)) = copies::saved(repo)?.into_iter().find(|(saved, _)| saved == id)
    {
        let files: Vec<String> = repo
            .files_under(&Snapshot::of_tree(tree), &RepoPath::default())?
            .keys()
            .map(ToString::to_string)
            .collect();
        let text = format!(
            "Safety copy {id}; `git show {}:PATH` prints a file.\n  {}",
            copies::saved_ref(id),
            files.join("\n  ")
        );
        return Ok(Some(Shown(text, json!({ "id": id, "files": files }))));
    }
    Ok(shown)
}

fn list(project: &Project, sides: &Sides, list: &Stored<List>) -> Result<Shown> {
    let judgement =
        judge(project, sides, &Options { lenient: true, ..Options::with(TaskChoice::NoScope) })?;
    let standing = list_standings(&sides.after.records, &judgement)
        .into_iter()
        .find(|standing| standing.id == list.id.as_str());
    let mut text = format!("List {} ({}), {}\n", list.id, list.state, list.path);
    let notes = [("reason", &list.reason), ("until", &list.until), ("handling", &list.handling)]
        .into_iter()
        .filter_map(|(label, text)| Some((label, text.as_ref()?)));
    let notes = notes
        .chain(list.done.iter().map(|item| ("done", item)))
        .chain(list.remaining.iter().map(|item| ("remaining", item)));
    text.extend(notes.map(|(label, note)| format!("  {label}: {}\n", one_line(note))));
    text += "\nAssets\n";
    for (asset, shown) in
        list.assets.iter().zip(standing.iter().flat_map(|standing| &standing.assets))
    {
        text += &format!("  {:10}  {}\n", shown.condition, shown.asset);
        let inside = list
            .pins_of(asset)
            .filter(|(file, _)| matches!(asset, Asset::Path(pattern) if pattern.path() != *file));
        for (file, _) in inside {
            let fault = standing
                .iter()
                .flat_map(|standing| &standing.damaged)
                .find(|fault| fault.asset == file.to_string());
            text += &format!("  {:10}    {file}\n", fault.map_or("", |fault| fault.condition));
        }
    }
    let schema: Vec<String> = schema_of(project, list)?.iter().map(ToString::to_string).collect();
    text.extend(
        (!schema.is_empty()).then(|| format!("\nTables and columns\n  {}\n", schema.join(", "))),
    );
    text.extend((!list.history.is_empty()).then_some("\nHistory\n"));
    for event in crate::contract::in_order([&list.record].into_iter()) {
        let covered: Vec<String> = event
            .assets
            .iter()
            .map(ToString::to_string)
            .chain(event.pins.keys().map(ToString::to_string))
            .collect();
        let covered =
            if covered.is_empty() { String::new() } else { format!(" [{}]", listing(covered, 5)) };
        text += &format!(
            "  {}  {:7}  {}\n",
            event.at,
            event.action,
            one_line(&format!("{}: {}{covered}", event.by, event.why))
        );
    }
    Ok(Shown(
        text,
        json!({ "id": list.id, "list": list.record, "standing": standing, "schema": schema }),
    ))
}

fn path(project: &Project, sides: &Sides, path: &RepoPath, typed: &str) -> Result<Shown> {
    let records = &sides.after.records;
    let (mut text, mut lists, mut tasks) = (String::new(), Vec::new(), Vec::new());
    for list in records.live_lists() {
        let holding = list.assets.iter().filter(|asset| {
            // Under a folder that has pins, only the pinned files are protected.
            let mut pins = list.pins_of(asset).peekable();
            if pins.peek().is_none() {
                asset.touches(path)
            } else {
                pins.any(|(file, _)| file.is_under(path.as_str()))
            }
        });
        let holding: Vec<&Asset> = holding.collect();
        if !holding.is_empty() {
            let level = if list.state.level() == Some(Level::ReadOnly) {
                "read-only"
            } else {
                "may be edited, but not deleted or rewritten"
            };
            text += &format!(
                "  list {} ({}): {level}, as {}\n",
                list.id,
                list.state,
                listing(&holding, 5)
            );
            text.extend(
                list.reason.iter().map(|reason| format!("    reason: {}\n", one_line(reason))),
            );
            lists.push(json!({ "id": list.id, "state": list.state, "reason": list.reason, "assets": holding }));
        }
    }
    if lists.is_empty() && !project.has(&path.clone().into(), &sides.after)? {
        let means_a_record = !typed.contains(['/', '.']);
        match typed.parse().ok().filter(|_| means_a_record) {
            Some(id) => bail!(Records::unknown("record or file", &id, records.ids())),
            None => bail!(nearest_path(project, path, &sides.after)?),
        }
    }
    text.extend(lists.is_empty().then_some("  on no list\n"));
    for task in records.in_force(project.branch()) {
        let by = task
            .scope()
            .iter()
            .chain(&records.config.always_writable)
            .find(|pattern| pattern.covers(path));
        let in_scope = by.is_some() || path.is_under(STATE_DIR) || is_installed_file(path);
        let is_inherited = task.inherited.contains_key(path);
        let verdict = by.map_or(
            if in_scope { "in scope" } else { "outside the scope" }.to_owned(),
            |pattern| format!("in scope, by {pattern}"),
        );
        text += &format!(
            "  task {}: {verdict}{}\n",
            task.id,
            if is_inherited { "; has inherited uncommitted work" } else { "" }
        );
        tasks.push(json!({ "id": task.id, "in_scope": in_scope, "inherited": is_inherited }));
    }
    let mut notes = read_notes(project)?.0;
    notes.retain(|note| {
        note.header
            .paths
            .iter()
            .any(|pattern| pattern.covers(path) || pattern.base().is_under(path.as_str()))
    });
    text.extend(notes.iter().map(|note| format!("  note {}: {}\n", note.id, one_line(&note.text))));
    Ok(Shown(
        format!("{path}\n{text}"),
        json!({ "path": path.to_string(), "lists": lists, "tasks": tasks, "notes": notes }),
    ))
}
