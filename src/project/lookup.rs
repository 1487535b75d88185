//! Finds what a record or a person names among the files of a state.

use std::collections::BTreeSet;

use anyhow::{Result, bail};

use super::{Project, State};
use crate::code;
use crate::contract::text::{listing, nearest};
use crate::contract::{Asset, List, Pattern, Problem, RepoPath, STATE_DIR};

/// "Matches no file", with the name that was probably meant.
pub fn nearest_path(project: &Project, path: &RepoPath, now: &State) -> Result<Problem> {
    let files = project.repo.files_under(&now.snapshot, &RepoPath::default())?;
    let known: BTreeSet<&str> =
        files.keys().flat_map(RepoPath::ancestors).filter(|known| !known.is_empty()).collect();
    let name = |known: &'_ str| known.rsplit('/').next().unwrap_or_default().to_owned();
    let similar_length =
        known.iter().copied().filter(|known| known.len().abs_diff(path.as_str().len()) <= 5);
    let by_name = || {
        let meant =
            nearest(path.name(), known.iter().map(|known| name(known)).collect::<BTreeSet<_>>())?;
        known.iter().copied().find(|known| name(known) == meant)
    };
    let meant = nearest(path.as_str(), similar_length)
        .or_else(by_name)
        .and_then(|meant| meant.parse::<RepoPath>().ok());
    let hint = meant.map_or("paths are read from the current directory".to_owned(), |meant| {
        format!("did you mean {}?", meant.seen_from(&project.repo.cwd))
    });
    Ok(Problem::new(format!("{path} matches no file")).hint(hint))
}

impl Project {
    /// The full name and the text of the one definition or test that `name` means.
    pub fn definition(
        &self,
        file: &RepoPath,
        name: &str,
        now: &State,
    ) -> Result<(String, Vec<(usize, String)>)> {
        let cannot = |why: String| {
            Problem::new(format!("{file} cannot be searched for `{name}`: {why}"))
                .hint("name the whole file instead")
        };
        let bytes = self
            .repo
            .file_bytes(self.repo.entry(&now.snapshot, file)?)?
            .ok_or_else(|| cannot("it is not a source file".to_owned()))?;
        let outline =
            code::outline(file.as_str(), &bytes).map_err(|why| cannot(why.to_string()))?;
        let found = outline.find(name);
        let names: BTreeSet<&str> =
            found.iter().map(|definition| definition.name.as_str()).collect();
        match Vec::from_iter(names).as_slice() {
            [only] => Ok((
                (*only).to_owned(),
                found
                    .iter()
                    .map(|definition| (definition.line, outline.text(definition).to_owned()))
                    .collect(),
            )),
            [] => {
                let all = outline.definitions.iter().map(|definition| definition.name.as_str());
                let meant = nearest(name, all.clone())
                    .map(|meant| format!("did you mean `{meant}`? "))
                    .unwrap_or_default();
                let unparsed =
                    if outline.has_errors { " (part of the file could not be parsed)" } else { "" };
                let known = if outline.definitions.is_empty() {
                    "nothing".to_owned()
                } else {
                    listing(all, 20)
                };
                bail!(
                    Problem::new(format!("{file} has no definition or test `{name}`{unparsed}"))
                        .hint(format!("{meant}it has: {known}"))
                )
            }
            several => bail!(
                Problem::new(format!("`{name}` is ambiguous in {file}"))
                    .hint(format!("name one: {}", listing(several, 20)))
            ),
        }
    }
}
impl Project {
    /// Files under a pinned folder or glob that have no pin, and that the owner has not released.
    pub fn left_out_of(&self, list: &List, area: &Asset, state: &State) -> Result<Vec<RepoPath>> {
        let is_area = matches!(area, Asset::Path(area) if !list.pins.contains_key(area.path()));
        if !is_area || list.pins_of(area).next().is_none() {
            return Ok(Vec::new());
        }
        let released = list.released();
        let is_left_out = |file: &RepoPath| {
            !list.pins.contains_key(file)
                && !released.covers_file(file)
                && !file.is_under(STATE_DIR)
        };
        Ok(self.files_of(area, &state.snapshot)?.into_keys().filter(is_left_out).collect())
    }

    /// Whether a source names something on disk, or something that a sparse checkout leaves out.
    pub fn has(&self, source: &Pattern, state: &State) -> Result<bool> {
        if source.is_glob() {
            return Ok(!self.files_of(&Asset::Path(source.clone()), &state.snapshot)?.is_empty());
        }
        Ok(self.repo.absolute(source.path()).symlink_metadata().is_ok()
            || self.repo.exists(&state.snapshot, source.path())?)
    }
}
