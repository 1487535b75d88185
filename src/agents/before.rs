//! Before a tool: turns the call into edits, asks the engine, and words the refusal.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::preview::Preview;
use super::refusal::worded;
use super::{Told, hooks_off};
use crate::check::{Finding, Occasion, Options, judge};
use crate::clients::ToolCall;
use crate::contract::{Language, RepoPath, STATE_DIR};
use crate::project::Project;
use crate::simulate::{Effect, GitAction, effects};
use crate::store::outside;

/// Why the call must not run, if it must not.
pub(super) fn refusal(
    tool: &ToolCall,
    cwd: &Path,
    may_search: bool,
    language: Language,
) -> Result<Option<Told>> {
    let found = if may_search { searched_for(tool, cwd)? } else { None };
    let effects = effects(found.as_ref().unwrap_or(tool), cwd, std::env::home_dir().as_deref());
    if let Some(refusal) = effects.iter().find_map(hooks_off::tampering) {
        return Ok(Some(refusal));
    }
    // Each effect answers to the repository that holds its file, which need not be the session's.
    let mut by_root: BTreeMap<PathBuf, Vec<&Effect>> = BTreeMap::new();
    for effect in &effects {
        let holder = |path: &Path| outside::root_of(path.parent()?);
        let mut roots = match effect {
            Effect::Write { path, .. } | Effect::SetExecutable { path, .. } => vec![holder(path)],
            Effect::Remove { path } => {
                vec![holder(path), outside::root_of(cwd).filter(|root| root.starts_with(path))]
            }
            Effect::Move { from, to } => vec![holder(from), holder(to)],
            Effect::Git { dir, .. } | Effect::Bypass { dir, .. } => vec![outside::root_of(dir)],
        };
        roots.dedup();
        roots.into_iter().flatten().for_each(|root| by_root.entry(root).or_default().push(effect));
    }
    by_root
        .iter()
        .find_map(|(root, effects)| refusal_in(root, effects, cwd, language).transpose())
        .transpose()
}

/// Some edit tools look for a path that does not exist among the files that end with it.
fn searched_for(tool: &ToolCall, cwd: &Path) -> Result<Option<ToolCall>> {
    let ToolCall::Edit { path, edits } = tool else { return Ok(None) };
    if outside::canonicalize(cwd.join(path)).is_ok() || edits.iter().any(|edit| edit.old.is_empty())
    {
        return Ok(None);
    }
    let repo = Project::open(cwd)?.repo;
    let mut files = repo.list_files(&RepoPath::default())?;
    files.retain(|file| Path::new(file.as_str()).ends_with(path));
    Ok(match files.as_slice() {
        [only] => Some(ToolCall::Edit {
            path: repo.absolute(only).to_string_lossy().into_owned(),
            edits: edits.clone(),
        }),
        _ => None,
    })
}

fn refusal_in(
    root: &Path,
    effects: &[&Effect],
    cwd: &Path,
    language: Language,
) -> Result<Option<Told>> {
    let project = &Project::open(root)?;
    let head = project.head()?;
    let discards = effects.iter().any(|effect| matches!(effect, Effect::Git { action, .. } if !matches!(action, GitAction::Remove { .. })));
    let (now, index) = match discards.then(|| project.working()).transpose()? {
        Some(sides) => (sides.after.clone(), sides.index().unwrap_or(&head).snapshot.clone()),
        None => (project.with_disk_records(head.snapshot.clone())?, head.snapshot.clone()),
    };
    if !project.repo.disk.has(STATE_DIR)
        && now.records.ids().chain(head.records.ids()).next().is_none()
    {
        return Ok(None);
    }
    for effect in effects {
        if let Effect::Bypass { how, .. } = effect {
            return Ok(Some(hooks_off::bypass(how)));
        }
    }
    let mut preview = Preview::new(project, now)?;
    effects.iter().try_for_each(|effect| preview.play(effect, &index))?;
    let mut edited = preview.now.snapshot.clone();
    preview.edits.iter().for_each(|(path, entry)| edited.set(path.clone(), *entry));
    if project.repo.diff(&preview.now.snapshot, &edited)?.is_empty() {
        return Ok(None);
    }
    let unknown = preview.edits.keys().filter(|path| preview.is_unknown(path)).cloned().collect();
    let options =
        Options::here(project, Occasion::ToolCall { undone: preview.discarded.clone(), unknown });
    let sides = project.tool_call_sides(preview.now.clone(), edited)?;
    let errors: Vec<Finding> = judge(project, &sides, &options)?.errors().cloned().collect();
    let cwd = project.repo.relative(cwd).unwrap_or_default();
    Ok((!errors.is_empty()).then(|| worded(&preview, errors, &cwd, language)))
}
