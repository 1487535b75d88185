//! Words the refusal of a previewed tool call, with the way forward.

use super::Told;
use super::preview::Preview;
use crate::check::Finding;
use crate::contract::text::one_line;
use crate::contract::{Hint, Language, ListState, Remedy, RepoPath};
use crate::report::{Report, Style, findings_text, merged};

pub(super) fn worded(
    preview: &Preview,
    mut findings: Vec<Finding>,
    cwd: &RepoPath,
    language: Language,
) -> Told {
    let mut consents = Vec::new();
    for fault in findings.iter_mut().map(|finding| &mut finding.fault) {
        // Nothing has happened yet, so there is nothing to restore.
        fault
            .remedy
            .take_if(|remedy| matches!(remedy, Remedy::Restore { .. } | Remedy::Reopen { .. }));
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
    let ask = merged(consents.iter().take(12))
        .first()
        .map(|consent| Hint::AskTheOwner(one_line(&consent.command(cwd))));
    Told::Blocked(findings_text(&Report::new(&findings, cwd, language), Style::Plain), ask)
}
