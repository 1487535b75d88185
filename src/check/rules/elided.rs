//! The rule against replacing code with a comment that says it is still there.

use anyhow::Result;

use crate::check::case::Case;
use crate::check::{Cause, Fault};
use crate::code;

pub(super) fn elided(case: &Case) -> Result<Vec<Fault>> {
    let mut faults = Vec::new();
    for (path, delta) in case
        .files
        .iter()
        .filter(|(path, delta)| delta.before.is_some() && code::is_code(path.as_str()))
    {
        let Some(after) = case.source(delta.after)? else { continue };
        let elisions = |before: Option<&[u8]>| {
            Ok(before
                .map(|before| code::elisions(path.as_str(), before, &after))
                .unwrap_or_default())
        };
        faults.extend(
            case.against_every_parent(path, elisions, |elision| elision.line)?.into_iter().map(
                |elision| Fault {
                    line: Some(elision.line),
                    ..Fault::in_file(
                        path,
                        Cause::Elided(
                            path.clone(),
                            elision.lines_lost,
                            elision.comment.trim().to_owned(),
                        ),
                    )
                },
            ),
        );
    }
    Ok(faults)
}
