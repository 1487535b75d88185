//! Lists and moves refs.

use anyhow::Result;

use super::Repo;
use crate::contract::ObjectId;

impl Repo {
    /// The refs at or below any of `prefixes`, sorted by name.
    pub fn refs(&self, prefixes: &[impl AsRef<str>]) -> Result<Vec<(String, ObjectId)>> {
        let list = self.git(&["for-each-ref", "--format=%(objectname) %(refname)", "--"]);
        let output = list.args(prefixes.iter().map(AsRef::as_ref)).run()?;
        let named = |line: &str| {
            line.split_once(' ').and_then(|(id, name)| Some((name.to_owned(), id.parse().ok()?)))
        };
        Ok(String::from_utf8_lossy(&output).lines().filter_map(named).collect())
    }

    pub fn branch_tips(&self) -> Result<Vec<ObjectId>> {
        Ok(self.refs(&["refs/heads"])?.into_iter().map(|(_, tip)| tip).collect())
    }

    /// Sets each ref, or deletes it for `None`, all or nothing.
    pub fn update_refs(&self, updates: &[(String, Option<ObjectId>)]) -> Result<()> {
        let line = |(name, id): &(String, Option<ObjectId>)| match id {
            Some(id) => format!("update {name} {id}\n"),
            None => format!("delete {name}\n"),
        };
        if !updates.is_empty() {
            let input: String = updates.iter().map(line).collect();
            self.git(&["-c", "core.hooksPath=/dev/null", "update-ref", "--stdin"])
                .feed(input.as_bytes())?;
        }
        Ok(())
    }

    /// The name of the branch that `origin` calls its default, if the clone knows it.
    pub fn default_branch(&self) -> Result<Option<String>> {
        let head = self.git(&["symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"]).ask()?;
        let usual = || {
            anyhow::Ok(
                self.refs(&["refs/heads/main", "refs/heads/master"])?
                    .into_iter()
                    .next()
                    .map(|(name, _)| name),
            )
        };
        let name = head.map_or_else(usual, |name| Ok(Some(name)))?;
        Ok(name.map(|name| {
            name.trim_start_matches("refs/remotes/origin/")
                .trim_start_matches("refs/heads/")
                .to_owned()
        }))
    }

    /// Whether a local branch, or a remote's, has this name.
    pub fn has_branch(&self, name: &str) -> Result<bool> {
        Ok(!self
            .refs(&[format!("refs/heads/{name}"), format!("refs/remotes/*/{name}")])?
            .is_empty())
    }
}
