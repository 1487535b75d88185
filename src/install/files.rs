//! Edits people's files so that uninstalling can give them back byte for byte.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Outcome;
use crate::contract::{Problem, Within};
use crate::git::Repo;
use crate::store::{Folder, MAX_RECORD_BYTES};

const BOM: &str = "\u{feff}";

/// Where the file as it was before the install, and as it was after, are remembered.
fn memory(file: &str, moment: &str) -> PathBuf {
    Path::new("handoff/installed").join(format!("{}.{moment}", file.replace(['/', '.'], "_")))
}

/// People link these files to one another, so a link is followed as long as it stays in the tree.
fn place(repo: &Repo, file: &str) -> Result<PathBuf> {
    repo.disk.followed(Path::new(file))
}

fn bytes(folder: &Folder, path: &Path) -> Result<Option<Vec<u8>>> {
    folder.read(path, MAX_RECORD_BYTES)
}

/// The file's text with `\n` line endings. Behind a link that leads out there is none of ours.
pub(super) fn read(repo: &Repo, file: &str) -> Result<Option<String>> {
    let Ok(path) = place(repo, file) else { return Ok(None) };
    Ok(repo.disk.text(&path)?.map(|text| text.replace("\r\n", "\n")))
}

/// Writes `text` with the line endings and byte order mark that the file has. Returns whether anything changed.
pub(super) fn write(repo: &Repo, file: &str, text: &str) -> Result<bool> {
    if read(repo, file)?.as_deref() == Some(text) {
        return Ok(false);
    }
    let path = place(repo, file)?;
    let is_crlf = repo.disk.text(&path)?.is_some_and(|old| old.contains("\r\n"));
    let has_bom = bytes(&repo.disk, &path)?.is_some_and(|old| old.starts_with(BOM.as_bytes()));
    let bom = if has_bom { BOM } else { "" };
    let text = if is_crlf { text.replace('\n', "\r\n") } else { text.to_owned() };
    repo.disk.write(&path, format!("{bom}{text}").as_bytes())?;
    Ok(true)
}

/// `edit` gets the present text, empty for a new file.
pub(super) fn install(
    repo: &Repo,
    file: &str,
    outcome: &mut Outcome,
    edit: impl FnOnce(&str) -> Result<String>,
) -> Result<()> {
    let (path, text) = (place(repo, file)?, read(repo, file)?);
    let is_installed = text.as_ref().is_some_and(|text| text.contains("handoff"));
    let original = bytes(&repo.disk, &path)?.filter(|_| !is_installed);
    let edited = edit(text.as_deref().unwrap_or_default())
        .within(|| Problem::LeftAsItIs(file.to_owned()))?;
    if !write(repo, file, &edited)? {
        return Ok(());
    }
    outcome.changed.push(file.to_owned());
    // Without this memory, as in another clone, uninstalling still takes out what was added.
    let _ = repo.private().and_then(|private| {
        private.remove(&memory(file, "after"))?;
        let Some(original) = original else { return Ok(()) };
        private.write(&memory(file, "before"), &original)?;
        private.write(&memory(file, "after"), &bytes(&repo.disk, &path)?.unwrap_or_default())
    });
    Ok(())
}

/// `strip` takes out what was added; a file that this leaves blank is removed.
pub(super) fn uninstall(
    repo: &Repo,
    file: &str,
    outcome: &mut Outcome,
    strip: impl FnOnce(&str) -> Result<String>,
) -> Result<()> {
    let Some(text) = read(repo, file)? else { return Ok(()) };
    let (path, private) = (place(repo, file)?, repo.private()?);
    let is_untouched_since = bytes(&private, &memory(file, "after"))? == bytes(&repo.disk, &path)?;
    match bytes(&private, &memory(file, "before"))?.filter(|_| is_untouched_since) {
        Some(original) => repo.disk.write(&path, &original)?,
        None => match strip(&text).within(|| Problem::LeftAsItIs(file.to_owned()))? {
            stripped if stripped == text => return Ok(()),
            stripped if stripped.trim().is_empty() && path == Path::new(file) => {
                repo.disk.remove_and_prune(&path)?
            }
            stripped => write(repo, file, &stripped).map(drop)?,
        },
    }
    ["before", "after"].into_iter().for_each(|moment| drop(private.remove(&memory(file, moment))));
    outcome.changed.push(file.to_owned());
    Ok(())
}
