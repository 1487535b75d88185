//! Finds and reads the files in which clients record their sessions. Nothing is ever written there.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Account;
use crate::clients::transcript::{Row, Transcripts};
use crate::clients::{CLIENTS, Client};
use crate::contract::Dialect;
use crate::contract::{Moment, STATE_DIR};
use crate::git::Repo;
use crate::simulate::only_reads;
use crate::store::outside;

/// A longer row is passed over, which bounds the memory that reading takes.
const MOST_ROW_BYTES: u64 = 8 << 20;
/// A session's folder is named within so many rows.
const OPENING_ROWS: usize = 200;
const LAST_BYTES: u64 = 512 << 10;
const MOST_OPEN_CALLS: usize = 64;

pub(super) struct Transcript {
    client: &'static str,
    format: &'static Transcripts,
    pub path: PathBuf,
    pub modified: Moment,
}

/// Those of every client and folder.
pub(super) fn files() -> Vec<Transcript> {
    let mut all = Vec::new();
    for (client, format) in
        CLIENTS.iter().filter_map(|it| Some((it.name, it.transcripts.as_ref()?)))
    {
        let chosen =
            Some(format.home_variable).filter(|name| !name.is_empty()).and_then(std::env::var_os);
        let home = chosen
            .map(PathBuf::from)
            .or_else(|| Some(std::env::home_dir()?.join(format.usual_home)));
        let inside = |dirs: Vec<PathBuf>, _| {
            dirs.iter()
                .flat_map(outside::read_dir)
                .flatten()
                .flatten()
                .map(|item| item.path())
                .collect()
        };
        for path in
            (0..=format.depth).fold(Vec::from_iter(home.map(|home| home.join(format.dir))), inside)
        {
            let meta = outside::symlink_metadata(&path).ok().filter(|meta| meta.is_file());
            let modified = meta.and_then(|meta| meta.modified().ok()).map(Moment::of);
            let modified =
                modified.filter(|_| path.extension().is_some_and(|ending| ending == "jsonl"));
            all.extend(modified.map(|modified| Transcript { client, format, path, modified }));
        }
    }
    all
}

/// Each line that is JSON. One that is torn or too long is passed over.
fn lines(source: impl Read) -> impl Iterator<Item = Value> {
    let (mut reader, mut line) = (BufReader::with_capacity(1 << 16, source), Vec::new());
    let next = move || {
        line.clear();
        let length = reader.by_ref().take(MOST_ROW_BYTES).read_until(b'\n', &mut line).ok()?;
        if length as u64 == MOST_ROW_BYTES && !line.ends_with(b"\n") {
            return reader.skip_until(b'\n').ok().map(|_| None);
        }
        (length > 0).then(|| {
            serde_json::from_slice(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line)).ok()
        })
    };
    std::iter::from_fn(next).flatten()
}

/// The end of a transcript, for what a client's hook leaves out.
pub fn last_rows(client: &Client, path: &Path) -> Vec<Row> {
    let read = || {
        let (format, mut file) = (
            client.transcripts.as_ref()?,
            outside::open(Some(path).filter(|it| it.is_file())?).ok()?,
        );
        file.seek(SeekFrom::Start(file.metadata().ok()?.len().saturating_sub(LAST_BYTES))).ok()?;
        Some(lines(file).flat_map(|line| (format.rows)(&line)).collect())
    };
    read().unwrap_or_default()
}

impl Transcript {
    fn lines(&self) -> impl Iterator<Item = Value> + use<> {
        outside::open(&self.path).into_iter().flat_map(lines)
    }

    /// The session's id, if a person held it in this working tree.
    pub fn session_in(&self, repo: &Repo) -> Option<String> {
        let opened =
            self.lines().take(OPENING_ROWS).flat_map(|line| (self.format.rows)(&line)).find_map(
                |row| match row {
                    Row::Opened { session, folder, is_subagent } => {
                        Some((session, folder, is_subagent))
                    }
                    _ => None,
                },
            );
        let (session, folder, _) = opened.filter(|(.., is_subagent)| !is_subagent)?;
        let beside = || {
            Some(
                outside::text(&self.path.parent()?.join(self.format.folder_file?))
                    .trim()
                    .to_owned(),
            )
        };
        let root = outside::root_of(&outside::canonicalize(folder.or_else(beside)?).ok()?)?;
        let named = || self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        (root == outside::canonicalize(&repo.root).ok()?)
            .then(|| if session.is_empty() { named() } else { session })
    }

    pub fn read(&self, repo: &Repo, session: String) -> Account {
        let mut account = Account::new(self.client, session, self.modified);
        let (mut folder, mut open) = (repo.root.clone(), VecDeque::new());
        for line in self.lines() {
            let at = line
                .get("timestamp")
                .and_then(|time| time.as_str()?.parse().ok())
                .unwrap_or(self.modified);
            for row in (self.format.rows)(&line) {
                match row {
                    Row::Opened { folder: Some(named), .. } => folder = named.into(),
                    Row::Opened { .. } => {}
                    Row::Prompt(words) => account.asked(&words),
                    Row::Wrote(kind, words) => account.wrote(kind, &words),
                    Row::End(ending) => account.ended(ending),
                    Row::Call { id, command, files } => {
                        let files =
                            files.iter().filter_map(|file| repo.relative(&folder.join(file)));
                        account.changed(files.filter(|file| !file.is_under(STATE_DIR)).collect());
                        open.truncate(MOST_OPEN_CALLS);
                        command
                            .into_iter()
                            .filter(|it| !only_reads(Dialect::Posix, it))
                            .for_each(|it| open.push_front((id.clone(), it)));
                    }
                    Row::Result { id, status } => {
                        let ended = open
                            .iter()
                            .position(|(own, _)| *own == id)
                            .and_then(|at| open.remove(at));
                        ended
                            .iter()
                            .for_each(|(_, command)| account.ran(command, status.clone(), at));
                    }
                }
            }
        }
        account
    }
}
