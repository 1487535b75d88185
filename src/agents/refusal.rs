//! Words the refusal of a previewed tool call, with the way forward.

use anyhow::Result;

use super::OPENING;
use super::preview::Preview;
use crate::contract::text::{listing, one_line};
use crate::contract::{Finding, ListState, Remedy, RepoPath};
use crate::project::Owner;
use crate::report::{Report, Style, findings_text, merged};

/// What no rule of the check can see: a list edited by hand, and uncommitted work that would vanish without trace.
pub(super) fn lost_handover(preview: &Preview, changed: &[RepoPath]) -> Result<Option<String>> {
    let (project, records) = (preview.project, &preview.now.records);
    let is_discarded = |path: &RepoPath| preview.discarded.contains(path) && changed.contains(path);
    if let Some(list) =
        records.live_lists().find(|list| changed.contains(&list.path) && !is_discarded(&list.path))
    {
        let id = &list.id;
        let lower = Owner::how_to_ask(&format!("handoff release {id} --reason WHY"));
        return Ok(Some(format!(
            "{OPENING} Blocked: the read-only list {id} is not edited by hand. Add to it, or change its notes, with `handoff suspend {id} …`. To lower it, {lower}"
        )));
    }
    for task in records.in_force(project.branch()) {
        let is_removed_unasked = |path: &RepoPath| {
            preview.edits.get(path) == Some(&None)
                && !task.scope().iter().any(|pattern| pattern.covers(path))
        };
        let mut lost = Vec::new();
        for path in task
            .inherited
            .keys()
            .filter(|path| is_discarded(path) || is_removed_unasked(path))
            .chain(Some(&task.path).filter(|path| is_discarded(path)))
        {
            let committed = project.repo.entry(&preview.head, path)?;
            // Work that has been committed since is safe, and later edits to the file are the agent's own.
            let is_still_uncommitted = task
                .inherited
                .get(path)
                .map_or(committed.is_none(), |inherited| inherited.0 != committed);
            lost.extend(
                (is_still_uncommitted
                    && project.repo.entry(&preview.now.snapshot, path)? != committed)
                    .then_some(path),
            );
        }
        if !lost.is_empty() {
            let (id, files) = (&task.id, one_line(&listing(lost, 8)));
            return Ok(Some(format!(
                "{OPENING} Blocked: this would discard uncommitted work that was handed over with task {id}: {files}. Name only the files that you changed yourself, or undo your edits by editing. If that work should really go, stop and ask the owner."
            )));
        }
    }
    Ok(None)
}

pub(super) fn worded(preview: &Preview, mut findings: Vec<Finding>, cwd: &RepoPath) -> String {
    let mut consents = Vec::new();
    for fault in findings.iter_mut().map(|finding| &mut finding.fault) {
        // Nothing has happened yet, so there is nothing to restore.
        fault.remedy.take_if(|remedy| matches!(remedy, Remedy::Restore { .. }));
        if fault.path.as_ref().is_some_and(|path| preview.is_unknown(path)) {
            (fault.excerpt, fault.line) = (None, None);
        }
        // There is no content to accept before the edit is made. The owner opens the list for it instead.
        consents.extend(fault.consent.take().map(|consent| {
            match consent {
                Remedy::Accept { list, .. }
                    if preview
                        .now
                        .records
                        .lists
                        .get(&list)
                        .is_some_and(|list| list.state != ListState::Resumed) =>
                {
                    Remedy::Resume { list }
                }
                Remedy::Accept { list, assets } => Remedy::Release { list, assets },
                other => other,
            }
        }));
    }
    let text = findings_text(&Report { findings: &findings, cwd, strict: false }, Style::Plain);
    let ask = merged(consents.iter().take(12)).first().map(|consent| {
        format!(
            " If the goal cannot be met without it, {}",
            Owner::how_to_ask(&one_line(&consent.command(cwd)))
        )
    });
    format!(
        "{OPENING} Blocked, and nothing was changed. The call would have left this:\n{text}Do not get round this with another tool or a script; carry on with the rest of the task.{}",
        ask.unwrap_or_default()
    )
}
