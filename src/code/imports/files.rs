//! Looks up files and manifests without walking the tree, and reads each only once.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use crate::code::text::{folders_above, join};

/// The files of one version of the repository.
pub trait Project {
    /// Whether there is a file at this path.
    fn exists(&self, path: &str) -> bool;
    fn read(&self, path: &str) -> Option<Vec<u8>>;
    /// The full paths of the files directly in a folder; the root is "".
    fn files_in(&self, dir: &str) -> Vec<String>;
    fn folders_in(&self, dir: &str) -> Vec<String>;
}

/// A kind of fact, and the path that it is about.
type Key = (TypeId, String);

pub struct Files<'a> {
    pub project: &'a dyn Project,
    known: RefCell<HashMap<Key, Box<dyn Any>>>,
}

impl<'a> Files<'a> {
    pub fn new(project: &'a dyn Project) -> Self {
        Self { project, known: RefCell::default() }
    }

    pub fn first(&self, paths: impl IntoIterator<Item = String>) -> Option<String> {
        paths.into_iter().find(|path| self.project.exists(path))
    }

    /// The files directly in a folder whose names end so.
    pub fn ending_in(&self, dir: Option<String>, end: &str) -> Vec<String> {
        let all = dir.into_iter().flat_map(|dir| self.project.files_in(&dir));
        all.filter(|file| file.ends_with(end)).collect()
    }

    /// Works out a fact of this type about a path, unless that was done before.
    pub fn remembered<T: Any + Clone>(&self, path: &str, work_out: impl FnOnce() -> T) -> T {
        let key = (TypeId::of::<T>(), path.to_owned());
        let known = self.known.borrow().get(&key).and_then(|it| it.downcast_ref().cloned());
        known.unwrap_or_else(|| {
            let fact = work_out();
            self.known.borrow_mut().insert(key, Box::new(fact.clone()));
            fact
        })
    }

    pub fn manifest(&self, dir: &str, name: &str) -> Option<Rc<str>> {
        let path = join(dir, name)?;
        self.remembered(&path, || {
            let bytes = self.project.read(&path)?;
            Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').into())
        })
    }

    /// The folder and text of each manifest of this name above a file, the closest first.
    pub fn manifests<'p>(
        &self,
        from: &'p str,
        name: &str,
    ) -> impl Iterator<Item = (&'p str, Rc<str>)> {
        folders_above(from).filter_map(move |dir| Some((dir, self.manifest(dir, name)?)))
    }
}
