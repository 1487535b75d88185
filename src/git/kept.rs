//! Moves content between the working tree, git and the journal, which holds it as raw bytes.

use std::collections::BTreeMap;

use anyhow::Result;
use git2::ObjectType;

use super::Repo;
use super::seen::Form;
use crate::contract::{ContentId, Entry, Mode, ObjectId, Problem, RepoPath};
use crate::store::{Folder, Stat};

impl Repo {
    pub fn is_kept(&self, entry: Entry) -> bool {
        entry.blob().is_ok_and(|id| self.contents.find(id).is_some())
    }

    pub fn keep_bytes(&self, bytes: &[u8]) -> Result<ObjectId> {
        let id = self.objects.hash(ObjectType::Blob, bytes)?;
        self.contents.put(id, bytes).map(|()| id)
    }

    /// What the journal holds for `id`, unless it has been damaged.
    pub fn kept_bytes(&self, id: ObjectId) -> Option<Vec<u8>> {
        let (raw, _) = self.contents.find(id)?;
        let is_whole =
            |bytes: &Vec<u8>| self.objects.hash(ObjectType::Blob, bytes).ok() == Some(raw);
        self.contents.read(raw).filter(is_whole)
    }

    /// The file's raw entry, if the journal is known to hold it as it is now.
    pub fn already_kept(
        &self,
        path: &RepoPath,
        stat: &Stat,
        as_added: Option<Entry>,
    ) -> Option<Entry> {
        let raw = self.recall(Form::Raw, path, stat).filter(|raw| self.is_kept(*raw))?;
        as_added.is_none_or(|entry| entry == raw || self.is_kept(entry)).then_some(raw)
    }

    /// Copies a file of the working tree, and returns its raw entry. `as_added` is its entry in git, if known.
    pub fn keep_file(&self, path: &RepoPath, as_added: Option<Entry>) -> Result<Option<Entry>> {
        let stamp = self.stat(path)?.and_then(|stat| stat.stamp);
        let raw = self.keep_from(&self.disk, path, as_added)?;
        Ok(raw.inspect(|raw| self.learn(Form::Raw, path, stamp, *raw)))
    }

    fn keep_from(
        &self,
        folder: &Folder,
        path: &RepoPath,
        as_added: Option<Entry>,
    ) -> Result<Option<Entry>> {
        let Some((stat, bytes)) = folder.look(&path.to_path(), u64::MAX)? else { return Ok(None) };
        let target =
            || Some(folder.link_target(&path.to_path())?.into_os_string().into_encoded_bytes());
        let Some((mode, bytes)) = stat.mode.zip(bytes.or_else(target)) else { return Ok(None) };
        let raw = self.keep_bytes(&bytes)?;
        if let Some(Ok(id)) = as_added.map(Entry::blob) {
            self.contents.alias(id, raw)?;
        }
        self.objects.keep_for_the_next_rule(ContentId::Blob(raw), &bytes.into());
        Ok(Some(Entry::new(mode, raw)))
    }

    /// Copies each entry, from the file that holds it or else from git. One that neither has is passed over.
    pub fn keep_all<'p>(
        &self,
        files: impl IntoIterator<Item = (&'p RepoPath, Entry)>,
    ) -> Result<()> {
        let is_wanted = |entry: Entry| entry.mode != Mode::Submodule && !self.is_kept(entry);
        let wanted: Vec<_> = files.into_iter().filter(|(_, entry)| is_wanted(*entry)).collect();
        let (mut disk, mut in_git) = (self.head_snapshot()?, BTreeMap::new());
        self.look(&mut disk, wanted.iter().map(|(path, entry)| (*path, Some(*entry))))?;
        for (path, entry) in wanted {
            if self.entry(&disk, path)? == Some(entry) && self.is_on_disk(path) {
                self.keep_file(path, Some(entry))?;
            } else if self.is_in_git(entry) {
                in_git.insert(path.clone(), entry);
            }
        }
        if !in_git.is_empty() {
            let aside = self.check_out_aside(&in_git)?;
            let folder = Folder::open(aside.path())?;
            for (path, entry) in &in_git {
                self.keep_from(&folder, path, Some(*entry))?;
            }
        }
        Ok(())
    }

    /// Whether the content can be written to the working tree whole.
    pub fn can_check_out(&self, entry: Entry) -> Result<bool> {
        let Ok(id) = entry.blob() else { return Ok(false) };
        Ok(entry.mode == Mode::Submodule
            || self.has_object(id)
            || self.kept_bytes(id).is_some()
            || self.object("blob", id)?.is_some())
    }

    /// Writes files to the working tree: the journal's byte for byte, and git's through its filters.
    pub fn check_out(&self, files: &BTreeMap<RepoPath, Entry>) -> Result<()> {
        let mut from_git = BTreeMap::new();
        for (path, entry) in files {
            match self.kept_bytes(entry.blob()?) {
                Some(bytes) => self.disk.place(&path.to_path(), entry.mode, &bytes)?,
                None => drop(from_git.insert(path.clone(), *entry)),
            }
        }
        self.check_out_from_git(&from_git)
    }

    /// Gives git the content that only the journal has, so that it can be staged.
    pub(super) fn hand_to_git(&self, files: &BTreeMap<RepoPath, Entry>) -> Result<()> {
        let is_lacking =
            |(_, entry): &(&RepoPath, &Entry)| !self.is_in_git(**entry) && self.is_kept(**entry);
        // Most have just been put back on disk, where one command takes them all.
        let on_disk = files.iter().filter(is_lacking).filter(|(path, _)| self.is_on_disk(path));
        self.as_added(
            &on_disk.map(|(path, _)| path).collect::<Vec<_>>(),
            &self.head_snapshot()?,
            true,
        )?;
        for (path, entry) in files.iter().filter(is_lacking) {
            let bytes = self.kept_bytes(entry.blob()?).ok_or(Problem::Corrupt(entry.blob()?))?;
            let is_raw = self.objects.hash(ObjectType::Blob, &bytes)? == entry.blob()?;
            let filters = if is_raw { "--no-filters".to_owned() } else { format!("--path={path}") };
            self.git(&["hash-object", "-w", "--stdin", &filters]).feed(&bytes)?;
        }
        Ok(())
    }
}
