//! Picks the entries that `log` shows, and what each can bring back.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::{Event, LogEntry, entries};
use crate::contract::json::ChangeKind;
use crate::contract::{Entry, RepoPath};
use crate::git::Repo;

pub struct Shown {
    pub entry: LogEntry,
    /// The session's last prompt before it.
    pub request: Option<String>,
    /// The files that it is listed for, of which its copy has an earlier version.
    pub restorable: Vec<RepoPath>,
}

/// Newest first. With a `path`, each version of the files there is listed once: under the call that
/// replaced it, or else under the last entry that copied it.
pub fn history(repo: &Repo, path: Option<&RepoPath>, session: Option<&str>) -> Result<Vec<Shown>> {
    let is_meant = |file: &RepoPath| path.is_none_or(|path| file.is_under(path.as_str()));
    let (mut all, mut requests) = (Vec::new(), HashMap::new());
    for mut entry in entries(repo)? {
        let name = entry.by.as_ref().map(|by| by.session.clone());
        if session.is_some_and(|part| !name.as_ref().is_some_and(|name| name.contains(part))) {
            continue;
        }
        let request = requests.get(&name).cloned().flatten();
        match &mut entry.event {
            Event::Prompt(words) => drop(requests.insert(name, words.clone())),
            Event::Call { outcome: Some(outcome), .. } => {
                outcome.changes.retain(|it| is_meant(&it.0))
            }
            _ => {}
        }
        let replaced = entry.changes().iter().filter(|it| it.1 != ChangeKind::Added);
        let restorable = replaced.map(|it| it.0.clone()).collect();
        all.push(Shown { entry, request, restorable });
    }
    all.reverse();
    let mut listed: HashSet<(RepoPath, Entry)> = HashSet::new();
    for Shown { entry, restorable, .. } in all.iter_mut().filter(|it| !it.restorable.is_empty()) {
        let copy = entry.copy.as_ref().map(|copy| copy.snapshot(repo)).unwrap_or_default();
        let version = |file: &RepoPath| {
            repo.entry(&copy, file).ok().flatten().filter(|it| repo.is_stored(*it))
        };
        restorable.retain(|file| version(file).is_some());
        listed.extend(restorable.iter().filter_map(|file| Some((file.clone(), version(file)?))));
    }
    // What is on disk needs no bringing back.
    let (mut read, mut on_disk) = (HashSet::new(), HashMap::new());
    for Shown { entry, restorable, .. } in &mut all {
        let is_saved = matches!(entry.event, Event::Saved(_));
        let Some(copy) = entry
            .copy
            .as_ref()
            .filter(|it| is_saved || (path.is_some() && read.insert(it.name.clone())))
        else {
            continue;
        };
        let files = copy
            .files(repo)
            .into_iter()
            .filter(|(file, version)| is_meant(file) && repo.is_stored(*version));
        let news = files.filter(|(file, version)| {
            let present =
                *on_disk.entry(file.clone()).or_insert_with(|| repo.read_raw(file).ok().flatten());
            (listed.insert((file.clone(), *version)) && present != Some(*version)) || is_saved
        });
        restorable.extend(news.map(|(file, _)| file));
    }
    all.retain(|it| path.is_none() || !it.restorable.is_empty() || !it.entry.changes().is_empty());
    Ok(all)
}
