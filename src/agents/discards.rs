//! What `git rm`, `reset --hard`, `checkout`, `restore`, `clean`, `stash` and `branch -D` would do.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;

use super::preview::Preview;
use crate::code::Means;
use crate::contract::RepoPath;
use crate::git::Snapshot;
use crate::simulate::{GitAction, Ignored};

impl Preview<'_> {
    pub fn git(&mut self, dir: &Path, action: &GitAction) -> Result<()> {
        let repo = &self.project.repo;
        let everywhere = [":/".to_owned()];
        let matching = |flags: &[&str], pathspecs: &[String]| {
            repo.matching(dir, flags, if pathspecs.is_empty() { &everywhere } else { pathspecs })
        };
        let (paths, source) = match action {
            GitAction::Remove { pathspecs, cached } => {
                let mut paths = repo.matching(dir, &["--cached"], pathspecs)?;
                // An untracked file stays on disk, but the next commit takes it from everyone else.
                let is_listed = |path: &RepoPath| {
                    let mut lists = self.now.records.live_lists();
                    lists.any(|list| {
                        list.path == *path || list.assets.iter().any(|it| it.touches(path))
                    })
                };
                paths.retain(|path| !pathspecs.is_empty() && (!cached || is_listed(path)));
                self.foresight.safe.extend(paths.iter().filter(|_| *cached).cloned());
                return paths.iter().try_for_each(|path| self.remove(path));
            }
            GitAction::Commit => {
                self.foresight.commits = true;
                return Ok(());
            }
            GitAction::Checkout { source, pathspecs } => {
                let Some(source) = source
                    .as_deref()
                    .map_or(Ok(Some(self.index.clone())), |rev| repo.snapshot_named(rev))?
                else {
                    return Ok(());
                };
                // Without paths it moves to another commit, and what is committed is not lost by that.
                let uncommitted: BTreeSet<RepoPath> =
                    repo.diff(&self.head, &self.now.snapshot)?.into_keys().collect();
                let mut paths = matching(&["--cached"], pathspecs)?;
                // With paths, `git checkout` leaves alone a committed file that the revision lacks.
                let is_in_source =
                    |path: &RepoPath| repo.entry(&source, path).is_ok_and(|entry| entry.is_some());
                paths.retain(|path| {
                    uncommitted.contains(path) || (!pathspecs.is_empty() && is_in_source(path))
                });
                (paths, source)
            }
            // Nothing is lost by it, so the rest of the call simply finds the files committed.
            GitAction::Stash { pathspecs, untracked, ignored } => {
                let flags: &[&str] = match (untracked, ignored) {
                    (_, true) => &["--cached", "--others"],
                    (true, _) => &["--cached", "--others", "--exclude-standard"],
                    _ => &["--cached"],
                };
                let uncommitted = repo.diff(&self.head, &self.now.snapshot)?;
                for path in matching(flags, pathspecs)? {
                    if let Some(delta) = uncommitted.get(&path) {
                        self.now.snapshot.set(path.clone(), delta.before);
                    }
                    self.foresight
                        .safe
                        .extend((*ignored || uncommitted.contains_key(&path)).then_some(path));
                }
                self.foresight.stashes = true;
                return Ok(());
            }
            GitAction::Unstash { which, is_applied } => {
                let stashes = repo.stashes()?.into_iter().enumerate();
                let meant = stashes.filter(|(at, _)| which.is_none_or(|which| which == *at));
                self.foresight.unstashed.extend(meant.map(|(_, stash)| (stash, *is_applied)));
                return Ok(());
            }
            GitAction::DeleteBranches(names) => {
                for name in names {
                    let tip = repo.commit(&format!("refs/heads/{name}"))?;
                    self.foresight.deleted_branches.extend(tip.map(|tip| (name.clone(), tip)));
                }
                return Ok(());
            }
            GitAction::Clean { pathspecs, directories, ignored, excludes } => {
                let excludes: Vec<String> =
                    excludes.iter().map(|pattern| format!("--exclude={pattern}")).collect();
                let mut flags = match ignored {
                    Ignored::Keep => vec!["--others", "--exclude-standard"],
                    Ignored::Too => vec!["--others"],
                    Ignored::Only => vec!["--others", "--ignored", "--exclude-standard"],
                };
                // This lists an untracked directory as one name, which is then passed over, as `git clean` does without -d.
                flags.extend((!directories && pathspecs.is_empty()).then_some("--directory"));
                flags.extend(excludes.iter().map(String::as_str));
                (repo.matching(dir, &flags, pathspecs)?, Snapshot::default())
            }
        };
        let differing = if source == Snapshot::default() {
            None
        } else {
            Some(repo.diff(&self.now.snapshot, &source)?)
        };
        for path in paths
            .into_iter()
            .filter(|path| differing.as_ref().is_none_or(|differing| differing.contains_key(path)))
        {
            // What a commit has just taken in cannot be told, so the hook after the call has to say.
            if self.foresight.commits {
                self.foresight.may_take.insert(path);
            } else {
                self.edit(path.clone(), repo.entry(&source, &path)?, Means::Checkout);
            }
        }
        Ok(())
    }
}
