//! The journal's folder, and in it the raw bytes of files, each under the id that git would give those bytes.

use std::cell::{Cell, OnceCell};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Folder, Stat};
use crate::contract::ObjectId;

/// In git's common folder.
pub const JOURNAL_DIR: &str = "handoff/journal";
const CONTENT: &str = "content";
/// Where a filter or line endings give a file another id in git, this leads from that id to the raw one.
const ALIASES: &str = "aliases";

pub struct Contents {
    common_dir: PathBuf,
    folder: OnceCell<Folder>,
    /// Kept open, since each uncommitted file is looked up in it.
    content: OnceCell<Folder>,
    /// How many bytes this process has added.
    pub added: Cell<u64>,
}

fn place(dir: &str, id: ObjectId) -> PathBuf {
    Path::new(dir).join(id.to_string())
}

impl Contents {
    pub fn in_git_folder(common_dir: &Path) -> Self {
        let (folder, content, added) = Default::default();
        Self { common_dir: common_dir.to_owned(), folder, content, added }
    }

    /// `None` if nothing was ever written, or if it is another user's.
    pub fn folder(&self) -> Option<&Folder> {
        self.folder.get().or_else(|| {
            let found = Folder::open(&self.common_dir).ok()?.below(JOURNAL_DIR.as_ref()).ok()??;
            Some(self.folder.get_or_init(|| found.private()))
        })
    }

    /// Whether anything stands in the folder's place.
    pub fn is_there(&self) -> bool {
        Folder::open(&self.common_dir).is_ok_and(|git| git.has(JOURNAL_DIR))
    }

    pub fn made(&self) -> Result<&Folder> {
        if let Some(folder) = self.folder() {
            return Ok(folder);
        }
        let made = Folder::open(&self.common_dir)?.private().made(JOURNAL_DIR.as_ref())?;
        Ok(self.folder.get_or_init(|| made))
    }

    fn content(&self) -> Option<&Folder> {
        self.content.get().or_else(|| {
            let found = self.folder()?.below(CONTENT.as_ref()).ok()??;
            Some(self.content.get_or_init(|| found))
        })
    }

    /// The raw id and the size of what is held for `id`.
    pub fn find(&self, id: ObjectId) -> Option<(ObjectId, u64)> {
        let content = self.content()?;
        let sized = |id| Some((id, content.stat(&place("", id)).ok()??.len));
        let alias = || ObjectId::from_hex(&self.folder()?.read(&place(ALIASES, id), 64).ok()??);
        sized(id).or_else(|| sized(alias()?))
    }

    pub fn read(&self, raw: ObjectId) -> Option<Vec<u8>> {
        self.content()?.look(&place("", raw), u64::MAX).ok()??.1
    }

    pub fn put(&self, raw: ObjectId, bytes: &[u8]) -> Result<()> {
        // A power cut can leave a file short.
        if self.find(raw) != Some((raw, bytes.len() as u64)) {
            self.made()?.write_quickly(&place(CONTENT, raw), bytes)?;
            self.added.update(|added| added + bytes.len() as u64);
        }
        Ok(())
    }

    pub fn alias(&self, id: ObjectId, raw: ObjectId) -> Result<()> {
        if self.find(id).is_some() {
            return Ok(());
        }
        self.made()?.write_quickly(&place(ALIASES, id), raw.to_string().as_bytes())
    }

    /// Erases all that `stays` does not ask for, and what a killed write has left.
    pub fn retain(&self, stays: impl Fn(ObjectId, &Stat) -> bool) -> Result<()> {
        let Some(folder) = self.folder() else { return Ok(()) };
        for dir in [CONTENT, ALIASES] {
            for (file, stat) in folder.walk(dir.as_ref(), usize::MAX, |_| true)? {
                let id = file.file_name().and_then(|name| name.to_str()?.parse().ok());
                let is_wanted =
                    |id| if dir == CONTENT { stays(id, &stat) } else { self.find(id).is_some() };
                if !id.is_some_and(is_wanted) {
                    folder.remove(&file)?;
                }
            }
        }
        Ok(())
    }

    /// The bytes of all that is in the journal's folder.
    pub fn size(&self) -> Result<u64> {
        let files = self.folder().map(|folder| folder.walk("".as_ref(), usize::MAX, |_| false));
        Ok(files.transpose()?.iter().flatten().map(|(_, stat)| stat.len).sum())
    }
}
