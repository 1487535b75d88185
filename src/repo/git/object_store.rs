//! Git's object database, read in process, and the content that has an id but is not stored there.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use anyhow::Result;
use git2::{ErrorCode, ObjectFormat, ObjectType, Odb, OdbLookupFlags, Oid};

use crate::model::{ContentId, ObjectId, Problem, RepoPath, Within};
use crate::repo::hashing::BlobHasher;

/// How many bytes of blobs are kept in memory once they have been read.
const BLOB_CACHE_BYTES: usize = 4 << 20;

/// Where content can be read without the object database.
#[derive(Clone)]
pub(super) enum Source {
    File(RepoPath),
    Memory(Rc<[u8]>),
}

pub(super) struct ObjectStore {
    odb: Odb<'static>,
    pub format: ObjectFormat,
    sources: RefCell<HashMap<ContentId, Source>>,
    cache_bytes_left: Cell<usize>,
}

/// Objects are cached here instead, and git itself does not hash what it reads either.
pub(super) fn start_libgit2() {
    git2::opts::enable_caching(false);
    git2::opts::strict_hash_verification(false);
}

pub(super) fn object_id(oid: Oid) -> Result<ObjectId> {
    let id = ObjectId::from_bytes(oid.as_bytes());
    Ok(id.ok_or_else(|| Problem::NotAnObjectId(oid.to_string()))?)
}

impl ObjectStore {
    pub fn open(dir: &str, is_sha256: bool) -> Result<Self> {
        let format = if is_sha256 { ObjectFormat::Sha256 } else { ObjectFormat::Sha1 };
        let odb = Odb::new_ext(format)?;
        odb.add_disk_alternate(dir).within(|| Problem::Reading(dir.into()))?;
        Ok(Self {
            odb,
            format,
            sources: RefCell::default(),
            cache_bytes_left: Cell::new(BLOB_CACHE_BYTES),
        })
    }

    pub fn is_sha256(&self) -> bool {
        self.format == ObjectFormat::Sha256
    }

    pub fn hash_blob(&self, bytes: &[u8]) -> Result<ObjectId> {
        let mut hasher = BlobHasher::new(self.is_sha256(), bytes.len() as u64);
        hasher.update(bytes);
        Ok(hasher.id().ok_or(Problem::OwnBug)?)
    }

    pub fn hash_tree(&self, bytes: &[u8]) -> Result<ObjectId> {
        object_id(Oid::hash_object_ext(ObjectType::Tree, bytes, self.format)?)
    }

    /// Streams the file, so it may have any size.
    pub fn hash_file(&self, file: &Path) -> Result<ObjectId> {
        object_id(Oid::hash_file_ext(ObjectType::Blob, file, self.format)?)
    }

    pub fn source_of(&self, id: ContentId) -> Option<Source> {
        self.sources.borrow().get(&id).cloned()
    }

    pub fn set_source(&self, id: ContentId, source: Source) {
        self.sources.borrow_mut().insert(id, source);
    }

    /// Keeps a blob in memory if there is room, since several rules often read the same one.
    pub fn cache(&self, blob: ObjectId, bytes: &Rc<[u8]>) {
        if let Some(bytes_left) = self.cache_bytes_left.get().checked_sub(bytes.len()) {
            self.cache_bytes_left.set(bytes_left);
            self.set_source(ContentId::Blob(blob), Source::Memory(bytes.clone()));
        }
    }

    pub fn read(&self, id: ObjectId) -> Result<Option<Vec<u8>>> {
        let Some(oid) = self.oid(id) else { return Ok(None) };
        match self.odb.read(oid) {
            Ok(object) => Ok(Some(object.data().to_vec())),
            Err(error) if error.code() == ErrorCode::NotFound => Ok(None),
            Err(error) => Err(error).within(|| Problem::Corrupt(id)),
        }
    }

    /// Does not look for new packs, which would be most of the cost of asking about an uncommitted file.
    pub fn has_without_rescan(&self, id: ObjectId) -> bool {
        self.oid(id).is_some_and(|oid| self.odb.exists_ext(oid, OdbLookupFlags::NO_REFRESH))
    }

    pub fn size(&self, id: ObjectId) -> Option<u64> {
        let (size, _kind) = self.odb.read_header(self.oid(id)?).ok()?;
        Some(size as u64)
    }

    /// `None` for an id made with the other hash function, as a pin copied between repositories can be.
    fn oid(&self, id: ObjectId) -> Option<Oid> {
        Oid::from_bytes(id.as_bytes()).ok().filter(|oid| oid.object_format() == self.format)
    }
}
