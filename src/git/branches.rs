//! The clone's branches, and which of them is the default one.

use std::collections::BTreeMap;

use anyhow::Result;

use super::Repo;
use crate::contract::ObjectId;

/// Taken for the default branch, in this order, where `origin` names none.
const USUAL: [&str; 4] = ["main", "master", "trunk", "develop"];

#[derive(Default)]
pub struct Branches {
    /// By name, with the local tip before those of remotes.
    tips: BTreeMap<String, Vec<ObjectId>>,
    pub default: Option<String>,
}

impl Branches {
    pub fn tips(&self, name: &str) -> &[ObjectId] {
        self.tips.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn has(&self, name: &str) -> bool {
        self.tips.contains_key(name)
    }

    pub fn default_tips(&self) -> &[ObjectId] {
        self.default.as_deref().map_or(&[], |name| self.tips(name))
    }
}

fn short_name(full: &str) -> Option<&str> {
    full.strip_prefix("refs/heads/")
        .or_else(|| Some(full.strip_prefix("refs/remotes/")?.split_once('/')?.1))
}

impl Repo {
    pub fn branches(&self) -> Result<&Branches> {
        if let Some(known) = self.branches.get() {
            return Ok(known);
        }
        let list = [
            "for-each-ref",
            "--format=%(objectname) %(refname) %(symref)",
            "refs/heads",
            "refs/remotes",
        ];
        let mut branches = Branches::default();
        for line in String::from_utf8_lossy(&self.git(&list).run()?).lines() {
            match Vec::from_iter(line.split_whitespace())[..] {
                [_, "refs/remotes/origin/HEAD", target] => {
                    branches.default = short_name(target).map(str::to_owned)
                }
                [tip, name] => branches
                    .tips
                    .entry(short_name(name).unwrap_or(name).to_owned())
                    .or_default()
                    .push(tip.parse()?),
                _ => {}
            }
        }
        let usual = USUAL.into_iter().find(|name| branches.has(name));
        branches.default = branches.default.or(usual.map(str::to_owned));
        Ok(self.branches.get_or_init(|| branches))
    }

    /// Without starting git. A branch that it does not find may still exist.
    pub fn has_loose_branch(&self, name: &str) -> bool {
        self.common_dir.join("refs/heads").join(name).is_file()
    }
}
