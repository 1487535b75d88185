//! Puts back what a list's code needs from outside.

use anyhow::Result;

use super::Overwrite;
use crate::code::{self, End, Resolver};
use crate::contract::{Asset, AssetSet, Entry, List, Mode, Problem, RepoPath};
use crate::project::{Files, Needed, Project, Sides, State, Writer};

pub(super) fn plan_needs(
    writer: &Writer,
    sides: &Sides,
    from: Option<&State>,
    list: &List,
    assets: &[Asset],
    overwrite: &mut Overwrite,
    unmatched: &mut Vec<&Asset>,
) -> Result<()> {
    let (project, repo, then) =
        (writer.project, &writer.project.repo, from.unwrap_or(&sides.before));
    let is_asked = |it: &Needed| {
        it.is_gone && (assets.is_empty() || AssetSet::new(assets).covers(&it.asset().to_target()))
    };
    // The index may have lost what the disk still has, or the other way round.
    for (state, is_index) in
        [(&sides.after, false)].into_iter().chain(sides.index().map(|index| (index, true)))
    {
        let files = Files::new(repo, &state.snapshot);
        for needed in project.needs_of(list, then, state)?.into_iter().filter(is_asked) {
            let (path, Some(old)) = (&needed.file, repo.entry(&then.snapshot, &needed.file)?)
            else {
                continue;
            };
            unmatched.retain(|asset| !asset.touches(path));
            let Some(name) = &needed.name else {
                if is_index { &mut overwrite.staged } else { &mut overwrite.checked_out }
                    .insert(path.clone(), old);
                continue;
            };
            let present = match is_index {
                true => repo
                    .file_bytes(
                        overwrite.staged.get(path).copied().or(repo.entry(&state.snapshot, path)?),
                    )?
                    .unwrap_or_default()
                    .to_vec(),
                false => {
                    overwrite.written.get(path).cloned().map_or_else(|| repo.read_file(path), Ok)?
                }
            };
            let earlier = repo.file_bytes(Some(old))?.unwrap_or_default();
            let mended = code::restore_needed(path.as_str(), name, &earlier, &present, |text| {
                has(project, state, &files, path, name, text)
            });
            let Some(mended) = mended else {
                overwrite.failed.extend(
                    (!is_index)
                        .then(|| {
                            old.blob()
                                .map(|blob| Problem::NotPutBack(needed.asset().to_target(), blob))
                        })
                        .transpose()?,
                );
                continue;
            };
            if !is_index {
                overwrite.written.insert(path.clone(), mended);
            } else if let Some(stored) =
                writer.or_warn(Problem::IndexNotUpdated, repo.store_bytes(&mended))
            {
                overwrite.staged.insert(path.clone(), Entry { mode: old.mode, ..stored });
            }
        }
    }
    Ok(())
}

/// Whether the file would offer the name again if it held `text`.
fn has(
    project: &Project,
    state: &State,
    files: &Files,
    path: &RepoPath,
    name: &str,
    text: &[u8],
) -> bool {
    if code::is_manifest(path.as_str()) {
        return code::declared_packages(path.as_str(), text)
            .is_some_and(|all| all.contains_key(name));
    }
    let (facts, mut snapshot) =
        (Resolver::new(files).facts_of(path.as_str(), text), state.snapshot.clone());
    snapshot.set(
        path.clone(),
        project.repo.hold_in_memory(text).ok().map(|blob| Entry::new(Mode::File, blob)),
    );
    let is_passed_on = || {
        Resolver::new(&Files::new(&project.repo, &snapshot)).origin(path.as_str(), name).1
            != End::Missing
    };
    !facts.has_errors && (facts.offer(name).is_some() || is_passed_on())
}
