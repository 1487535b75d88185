//! The one door to the disk. A path cannot leave its folder, and no link is ever followed.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Result, bail};
use cap_std::fs::{Dir, OpenOptions};

use super::{MAX_RECORD_BYTES, decode, read_limited};
use crate::contract::{Mode, Problem, Within};

const TEMPORARY_PREFIX: &str = ".handoff-partial-";

pub struct Folder {
    dir: Dir,
    /// Where it lies, for messages: empty for the working tree.
    shown: PathBuf,
}

/// What stands at a path.
#[derive(Clone, Copy)]
pub struct Stat {
    /// `None` for what git cannot hold, such as a directory or a pipe.
    pub mode: Option<Mode>,
    pub is_dir: bool,
    pub len: u64,
    pub modified: Option<SystemTime>,
}

fn unless_absent<T>(attempt: io::Result<T>) -> io::Result<Option<T>> {
    match attempt {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        other => other.map(Some),
    }
}

impl Folder {
    /// Opens a place that git or the user has named. Links on the way there are theirs to choose.
    pub fn open(path: &Path) -> Result<Self> {
        let dir = Dir::open_ambient_dir(path, cap_std::ambient_authority());
        Ok(Self { dir: dir.within(|| Problem::Reading(path.to_owned()))?, shown: path.to_owned() })
    }

    pub fn working_tree(root: &Path) -> Result<Self> {
        Ok(Self { shown: PathBuf::new(), ..Self::open(root)? })
    }

    /// The outermost link on the way to `path`, or `path` itself if that is one.
    fn first_link<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        let steps: Vec<_> = path.ancestors().filter(|step| !step.as_os_str().is_empty()).collect();
        steps
            .into_iter()
            .rfind(|step| self.dir.symlink_metadata(step).is_ok_and(|meta| meta.is_symlink()))
    }

    fn refuse_links(&self, path: &Path) -> Result<(), Problem> {
        self.first_link(path).map_or(Ok(()), |link| Err(Problem::Link(self.shown.join(link))))
    }

    /// Runs `act` once the folders above `path` are known to be real ones.
    fn change<T>(&self, path: &Path, act: impl FnOnce(&Dir) -> io::Result<T>) -> Result<T> {
        let parent = path.parent().unwrap_or(Path::new(""));
        self.refuse_links(parent)?;
        self.dir
            .create_dir_all(parent)
            .and_then(|()| act(&self.dir))
            .within(|| Problem::Writing(self.shown.join(path)))
    }

    /// The real directory at `dir`. As for git, there is none behind a link.
    pub fn below(&self, dir: &Path) -> Result<Option<Self>> {
        if self.first_link(dir).is_some() {
            return Ok(None);
        }
        let shown = self.shown.join(dir);
        let opened = unless_absent(self.dir.open_dir(Path::new(".").join(dir)));
        Ok(opened.within(|| Problem::Reading(shown.clone()))?.map(|dir| Self { dir, shown }))
    }

    /// Like [`Folder::below`], creating the directory if need be.
    pub fn made(&self, dir: &Path) -> Result<Self> {
        let opened = self.change(&dir.join("_"), |top| top.open_dir(Path::new(".").join(dir)))?;
        Ok(Self { dir: opened, shown: self.shown.join(dir) })
    }

    pub fn stat(&self, path: &Path) -> Result<Option<Stat>> {
        if path.parent().and_then(|parent| self.first_link(parent)).is_some() {
            return Ok(None);
        }
        let meta = unless_absent(self.dir.symlink_metadata(if path.as_os_str().is_empty() {
            Path::new(".")
        } else {
            path
        }));
        Ok(meta.within(|| Problem::Reading(self.shown.join(path)))?.map(|meta| {
            #[cfg(unix)]
            let is_executable = cap_std::fs::MetadataExt::mode(&meta) & 0o100 != 0;
            #[cfg(not(unix))]
            let is_executable = false;
            let regular = if is_executable { Mode::Executable } else { Mode::File };
            Stat {
                mode: meta
                    .is_file()
                    .then_some(regular)
                    .or(meta.is_symlink().then_some(Mode::Symlink)),
                is_dir: meta.is_dir(),
                len: meta.len(),
                modified: meta.modified().ok().map(|time| time.into_std()),
            }
        }))
    }

    pub fn has(&self, path: impl AsRef<Path>) -> bool {
        matches!(self.stat(path.as_ref()), Ok(Some(_)))
    }

    /// The names in a directory; none if it is absent.
    pub fn names(&self, dir: &Path) -> Result<Vec<OsString>> {
        self.refuse_links(dir)?;
        let names = self
            .dir
            .read_dir(Path::new(".").join(dir))
            .and_then(|all| all.map(|item| Ok(item?.file_name())).collect());
        Ok(unless_absent(names)
            .within(|| Problem::Reading(self.shown.join(dir)))?
            .unwrap_or_default())
    }

    pub fn link_target(&self, path: &Path) -> Option<PathBuf> {
        self.refuse_links(path.parent()?).ok().and_then(|()| self.dir.read_link_contents(path).ok())
    }

    /// Where a link leads, for the few files that people do link, such as `AGENTS.md`.
    pub fn followed(&self, path: &Path) -> Result<PathBuf> {
        let Some(link) = self.first_link(path) else { return Ok(path.to_owned()) };
        let target = self
            .dir
            .canonicalize(link)
            .ok()
            .filter(|real| !real.iter().any(|part| part.eq_ignore_ascii_case(".git")));
        let target = target.ok_or_else(|| Problem::LinkLeadsOut(self.shown.join(link)))?;
        self.followed(&target.iter().chain(path.strip_prefix(link)?).collect::<PathBuf>())
    }

    pub fn file(&self, path: &Path) -> Result<Option<File>> {
        self.refuse_links(path)?;
        let file = unless_absent(self.dir.open(path));
        Ok(file
            .within(|| Problem::Reading(self.shown.join(path)))?
            .map(cap_std::fs::File::into_std))
    }

    pub fn read(&self, path: &Path, limit: usize) -> Result<Option<Vec<u8>>> {
        let bytes = self.file(path)?.map(|file| read_limited(file, limit));
        bytes.transpose().within(|| Problem::Reading(self.shown.join(path)))
    }

    /// What stands at `name` in this very folder, with its bytes if it is a regular file of at most `most`.
    pub fn look(&self, name: &Path, most: u64) -> Result<Option<(Stat, Option<Vec<u8>>)>> {
        let Some(stat) = self.stat(name)? else { return Ok(None) };
        if !stat.mode.is_some_and(Mode::is_regular) || stat.len > most {
            return Ok(Some((stat, None)));
        }
        // Another writer's temporary file can go at any moment.
        let bytes = unless_absent(self.dir.read(name))
            .within(|| Problem::Reading(self.shown.join(name)))?;
        Ok(bytes.map(|bytes| (stat, Some(bytes))))
    }

    pub fn text(&self, path: &Path) -> Result<Option<String>> {
        let text = self.read(path, MAX_RECORD_BYTES)?.map(|bytes| decode(&bytes).map(String::from));
        text.transpose().within(|| Problem::Reading(self.shown.join(path)))
    }

    /// A new, empty file in place of whatever had that name.
    pub fn create(&self, path: &Path) -> Result<File> {
        self.change(path, |dir| {
            unless_absent(dir.remove_file(path))?;
            Ok(dir.open_with(path, OpenOptions::new().write(true).create_new(true))?.into_std())
        })
    }

    /// The same file for every process that asks, so that they can lock it.
    pub fn shared_file(&self, path: &Path) -> Result<File> {
        self.refuse_links(path)?;
        self.change(path, |dir| {
            Ok(dir.open_with(path, OpenOptions::new().write(true).create(true))?.into_std())
        })
    }

    /// Afterwards `path` holds all of the old content or all of the new. A file keeps its permissions.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        // A fixed name, so that the next write clears up after one that was killed.
        let mut name = OsString::from(TEMPORARY_PREFIX);
        name.push(path.file_stem().unwrap_or_default());
        let partial = path.with_file_name(name);
        self.change(path, |dir| {
            unless_absent(dir.remove_file(&partial))?;
            let mut file =
                dir.open_with(&partial, OpenOptions::new().write(true).create_new(true))?;
            let old = dir.symlink_metadata(path).ok().filter(|old| old.is_file());
            let written = old
                .map_or(Ok(()), |old| file.set_permissions(old.permissions()))
                .and_then(|()| file.write_all(bytes))
                .and_then(|()| file.sync_all())
                .and_then(|()| dir.rename(&partial, dir, path));
            written.inspect_err(|_| drop(dir.remove_file(&partial)))
        })
    }

    pub fn rename(&self, from: &Path, to: &Path) -> Result<()> {
        self.refuse_links(from.parent().unwrap_or(from))?;
        self.change(to, |dir| dir.rename(from, dir, to))
    }

    pub fn make_executable(&self, path: &Path) -> Result<()> {
        #[cfg(unix)]
        if let Some(file) = self.file(path)? {
            let runnable = std::os::unix::fs::PermissionsExt::from_mode(0o755);
            file.set_permissions(runnable).within(|| Problem::Writing(self.shown.join(path)))?;
        }
        if cfg!(unix) && self.stat(path)?.and_then(|stat| stat.mode) != Some(Mode::Executable) {
            bail!(Problem::NotMadeExecutable(self.shown.join(path)));
        }
        Ok(())
    }

    /// Removes a file or a link, if there is one.
    pub fn remove(&self, path: &Path) -> Result<()> {
        self.refuse_links(path.parent().unwrap_or(path))?;
        unless_absent(self.dir.remove_file(path))
            .map(drop)
            .within(|| Problem::Removing(self.shown.join(path)))
    }

    /// Also removes the folders that this leaves empty, as git does.
    pub fn remove_and_prune(&self, path: &Path) -> Result<()> {
        self.remove(path)?;
        let _ = path.ancestors().skip(1).try_for_each(|dir| self.dir.remove_dir(dir));
        Ok(())
    }
}
