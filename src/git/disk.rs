//! Looks at named files on disk, whatever ignore rules or index flags hide from `git status`.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::io::ErrorKind;

use anyhow::{Context, Result};
use git2::ObjectType;

use super::objects::Unstored;
use super::{Repo, Snapshot};
use crate::contract::{Entry, Mode, RepoPath};

/// Larger files are left to git, which streams them.
const MAX_HASHED_BYTES: u64 = 8 << 20;

fn mode_of(meta: &Metadata) -> Option<Mode> {
    #[cfg(unix)]
    if meta.is_file() && std::os::unix::fs::PermissionsExt::mode(&meta.permissions()) & 0o100 != 0 {
        return Some(Mode::Executable);
    }
    meta.is_file().then_some(Mode::File).or(meta.is_symlink().then_some(Mode::Symlink))
}

impl Repo {
    fn metadata(&self, path: &RepoPath) -> Result<Option<Metadata>> {
        match fs::symlink_metadata(self.absolute(path)) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Ok(None)
            }
            other => other.map(Some).with_context(|| format!("looking at {path}")),
        }
    }

    /// Git does not follow a link to a directory, so a file behind one is not at this path.
    fn is_real_dir(&self, dir: RepoPath, seen: &mut HashMap<RepoPath, bool>) -> Result<bool> {
        if let Some(known) = seen.get(&dir).copied().or(dir.is_root().then_some(true)) {
            return Ok(known);
        }
        let real = self.metadata(&dir)?.is_some_and(|meta| meta.is_dir())
            && self.is_real_dir(dir.parent(), seen)?;
        seen.insert(dir, real);
        Ok(real)
    }

    /// An id for a file that has not been read.
    pub fn stand_in(&self, path: &RepoPath) -> Result<Option<Entry>> {
        let Some((mode, meta)) =
            self.metadata(path)?.and_then(|meta| Some((mode_of(&meta)?, meta)))
        else {
            return Ok(None);
        };
        let facts = format!("\0{} {} {:?}", path.as_str(), meta.len(), meta.modified().ok());
        let blob = self.objects.hash(ObjectType::Blob, facts.as_bytes())?;
        self.objects.remember(blob, Unstored::File(self.absolute(path)));
        Ok(Some(Entry { mode, blob }))
    }

    /// A file byte for byte as it is on disk, with no filter applied and no git started.
    pub fn read_raw(&self, path: &RepoPath) -> Result<Option<Entry>> {
        let Some(meta) =
            self.metadata(path)?.filter(|meta| meta.is_file() && meta.len() <= MAX_HASHED_BYTES)
        else {
            return self.stand_in(path);
        };
        match fs::read(self.absolute(path)) {
            // Another writer's temporary file can go at any moment.
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            bytes => {
                let blob =
                    self.hold_in_memory(&bytes.with_context(|| format!("reading {path}"))?)?;
                Ok(mode_of(&meta).map(|mode| Entry { mode, blob }))
            }
        }
    }

    /// Sets each path in `snapshot` to what `git add` would record.
    pub fn identify(
        &self,
        snapshot: &mut Snapshot,
        paths: &[&RepoPath],
        known: &Snapshot,
        store: bool,
    ) -> Result<()> {
        let added = self.as_added(paths, known, store)?;
        for path in paths {
            let entry = added.get(*path).copied();
            if let Some(entry) = entry.filter(|entry| !self.has_object(entry.blob)) {
                self.objects.remember(entry.blob, Unstored::File(self.absolute(path)));
            }
            snapshot.set((*path).clone(), entry);
        }
        Ok(())
    }

    /// Makes `worktree` exact for these paths. Each comes with what it probably holds, which spares starting git.
    pub fn look<'p>(
        &self,
        worktree: &mut Snapshot,
        wanted: impl IntoIterator<Item = (&'p RepoPath, Option<Entry>)>,
    ) -> Result<()> {
        let (mut unsure, mut absent, mut dirs) = (Vec::new(), Vec::new(), HashMap::new());
        for (path, likely) in wanted {
            let listed = self.entry(worktree, path)?;
            let meta = if self.is_real_dir(path.parent(), &mut dirs)? {
                self.metadata(path)?
            } else {
                None
            };
            let Some((mode, meta)) = meta.as_ref().and_then(|meta| Some((mode_of(meta)?, meta)))
            else {
                let is_submodule =
                    meta.is_some() && listed.is_some_and(|entry| entry.mode == Mode::Submodule);
                absent.extend((listed.is_some() && !is_submodule).then_some(path));
                continue;
            };
            // Where the file system ignores case, the old name of a renamed file still opens it.
            let renamed = |(other, entry): (&RepoPath, Option<Entry>)| {
                entry.is_some() && other.as_str().eq_ignore_ascii_case(path.as_str())
            };
            if listed.is_none() && worktree.overlay().any(renamed) {
                continue;
            }
            let mut raw = None;
            if mode.is_regular() && meta.len() <= MAX_HASHED_BYTES {
                let bytes =
                    fs::read(self.absolute(path)).with_context(|| format!("reading {path}"))?;
                raw = Some(Entry { mode, blob: self.objects.hash(ObjectType::Blob, &bytes)? });
            }
            match raw {
                Some(_) if raw == listed => {}
                Some(entry) if raw == likely => {
                    self.objects.remember(entry.blob, Unstored::File(self.absolute(path)));
                    worktree.set(path.clone(), raw);
                }
                _ => unsure.push(path),
            }
        }
        let left_out = self.left_out(&absent)?;
        absent.into_iter().for_each(|path| worktree.set(path.clone(), left_out.get(path).copied()));
        let known = worktree.clone();
        self.identify(worktree, &unsure, &known, false)
    }

    /// Makes `worktree` hold the files directly in `dir` byte for byte as they are on disk.
    pub fn look_in(&self, worktree: &mut Snapshot, dir: &RepoPath) -> Result<()> {
        let mut listed = self.files_in(worktree, dir)?;
        let found = match fs::read_dir(self.absolute(dir)) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Vec::new()
            }
            other => other.and_then(Iterator::collect).with_context(|| format!("reading {dir}"))?,
        };
        for item in found {
            let path = dir.join(RepoPath::from_git(item.file_name().as_encoded_bytes()).as_str());
            let was = listed.remove(&path);
            let entry = self.read_raw(&path)?;
            if entry.map(|entry| entry.blob) != was.map(|entry| entry.blob) {
                worktree.set(path, entry);
            }
        }
        self.look(worktree, listed.keys().map(|path| (path, None)))
    }
}
