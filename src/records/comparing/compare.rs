//! Gathers the sides for each way of running a check.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Result, bail};

use super::sides::{Comparison, Intermediate, Sides};
use crate::model::text::shell_words;
use crate::model::{Entry, ObjectId, Problem, RepoPath, TaskState};
use crate::records::{Project, Records, State};
use crate::repo::git::{HistoryQuery, Snapshot, Status};

pub struct Compare<'p> {
    pub(in crate::records) project: &'p Project,
}

impl Compare<'_> {
    /// HEAD against the working tree.
    pub fn working_tree(&self) -> Result<Sides> {
        self.working_tree_from(self.project.repo.worktree().status()?)
    }

    /// Like [`Self::working_tree`], for a caller that has run `git status` already.
    pub fn working_tree_from(&self, status: Status) -> Result<Sides> {
        let project = self.project;
        let before = project.head()?;
        let incoming = self.incoming()?;
        let index = project.state(None, status.index)?;
        let mut after = project.reader().with_disk_records(status.worktree)?;
        let mut parents = vec![before.clone()];
        parents.extend(incoming.iter().cloned());

        // Ignore rules and index flags can hide a file from `git status`, so each that a record names is read.
        let all_records = parents.iter().chain([&index, &after]).map(|state| &*state.records);
        let named = self.files_named_by(all_records, &before.snapshot)?;
        let with_likely_content = named.iter().map(|(path, likely)| (path, *likely));
        project.repo.worktree().refresh(&mut after.snapshot, with_likely_content)?;

        let intermediates = vec![Intermediate { state: index, parents }];
        Ok(Sides { before, after, kind: Comparison::Working, incoming, intermediates })
    }

    /// The files that live lists and active tasks name, each with what it probably holds.
    fn files_named_by<'r>(
        &self,
        all_records: impl Iterator<Item = &'r Records>,
        head: &Snapshot,
    ) -> Result<BTreeMap<RepoPath, Option<Entry>>> {
        let mut files = BTreeMap::new();
        let mut visited_lists = HashSet::new();
        for records in all_records {
            for list in records.live_lists() {
                if !visited_lists.insert(list.entry) {
                    continue;
                }
                for asset in list.unpinned() {
                    for (path, entry) in self.project.lookup().files_of(asset, head)? {
                        files.insert(path, Some(entry));
                    }
                }
                for (path, pin) in &list.pins {
                    files.insert(path.clone(), Some(*pin));
                }
            }
            for task in records.tasks.values().filter(|task| task.state == TaskState::Active) {
                for (path, inherited) in &task.inherited {
                    files.insert(path.clone(), inherited.0);
                }
            }
        }
        Ok(files)
    }

    /// HEAD against the index.
    pub fn staged(&self) -> Result<Sides> {
        let project = self.project;
        let after = project.state(None, project.repo.index().staged()?)?;
        let before = project.head()?;
        let incoming = self.incoming()?;
        let disk = project.reader().with_disk_records(before.snapshot.clone())?;
        Ok(Sides { incoming, ..Sides::new(before, after, Comparison::Staged { disk }) })
    }

    /// The working tree as it is against how it would be.
    pub fn tool_call(&self, now: State, edited: Snapshot) -> Result<Sides> {
        let kind = Comparison::ToolCall { head: self.project.head()? };
        Ok(Sides::new(now, self.project.state(None, edited)?, kind))
    }

    /// The merge base of `base` and `head` against `head`.
    pub fn range(&self, base: &str, head: Option<&str>) -> Result<Sides> {
        let project = self.project;
        let history = project.repo.history();
        let head = match head {
            Some(rev) => history.require_commit(rev)?,
            None => project.repo.head_commit()?,
        };
        let tip = history.require_commit(base)?;
        let commits = history.range(head, &[tip])?;
        let Some(fork) = history.merge_base(tip, head)? else {
            if history.is_shallow() {
                bail!(Problem::TooShallow(Some(base.to_owned())));
            }
            bail!(Problem::Unrelated(base.to_owned()));
        };
        let before = project.at(fork)?;
        let after = project.at(head)?;
        let kind = Comparison::Range { tip: project.at(tip)? };
        Ok(Sides { intermediates: self.read_commits(commits)?, ..Sides::new(before, after, kind) })
    }

    /// What a remote branch holds, `old`, against what is pushed over it, `new`. `tip` is the default branch.
    /// `None` if there is nothing to compare with.
    pub fn push(
        &self,
        remote: &str,
        old: Option<ObjectId>,
        new: ObjectId,
        tip: Option<ObjectId>,
    ) -> Result<Option<Sides>> {
        let project = self.project;
        let history = project.repo.history();
        if let Some(old) = old
            && !project.repo.objects().has(old)
        {
            bail!(Problem::RemoteIsAhead(shell_words(["git", "fetch", remote, &old.to_string()])));
        }
        let fork = match tip {
            Some(tip) => history.merge_base(tip, old.unwrap_or(new))?,
            None => None,
        };
        // A new branch is compared with the commit where it left the default one.
        let Some(start) = old.or(fork) else {
            if tip.is_some() && history.is_shallow() {
                bail!(Problem::TooShallow(None));
            }
            return Ok(None);
        };
        let bases: Vec<ObjectId> = [start].into_iter().chain(tip).collect();
        let commits = history.range(new, &bases)?;
        let state_at =
            |commit: Option<ObjectId>| commit.map(|commit| project.at(commit)).transpose();
        let kind = Comparison::Push { tip: state_at(tip)?, fork: state_at(fork)? };
        let sides = Sides::new(project.at(start)?, project.at(new)?, kind);
        Ok(Some(Sides { intermediates: self.read_commits(commits)?, ..sides }))
    }

    /// The other sides of a merge that is about to be committed.
    pub fn incoming(&self) -> Result<Vec<State>> {
        let merge_heads = self.project.repo.history().merge_heads();
        merge_heads.into_iter().map(|commit| self.project.at(commit)).collect()
    }

    fn read_commits(&self, query: HistoryQuery) -> Result<Vec<Intermediate>> {
        let shallow_boundary = self.project.repo.history().shallow_boundary();
        let mut states: HashMap<ObjectId, State> = HashMap::new();
        let mut commits = Vec::new();
        for commit in query.commits()? {
            if shallow_boundary.contains(&commit.id) {
                bail!(Problem::TooShallow(None));
            }
            let mut parents = Vec::new();
            for parent in commit.parents {
                parents.push(match states.get(&parent) {
                    Some(known) => known.clone(),
                    None => self.project.at(parent)?,
                });
            }
            let state = self.project.state(Some(commit.id), commit.snapshot)?;
            states.insert(commit.id, state.clone());
            commits.push(Intermediate { state, parents });
        }
        Ok(commits)
    }
}
