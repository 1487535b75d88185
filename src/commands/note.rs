//! `handoff note`.

use anyhow::{Result, bail};
use serde_json::json;

use super::task_flags::patterns;
use super::{Console, Exit, Format, not_blank};
use crate::brief::search;
use crate::contract::text::{listing, nearest, one_line};
use crate::contract::{Id, NOTES_DIR, Note, NoteHeader, Problem, Recall, RepoPath};
use crate::project::{Project, Writer, read_notes};
use crate::store;

const MOST_HITS: usize = 10;
const MOST_CHARS: usize = 200;

/// Keep what should outlive a task, and find it again
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  handoff note add cents 'Money is integer cents' --recall always"
)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Write a note
    #[command(
        after_help = "Example:\n  handoff note add rounding 'Round half up' --path 'src/cart*'"
    )]
    Add {
        /// The note's name
        id: Id,
        /// What to remember
        #[arg(value_parser = not_blank)]
        text: String,
        /// `always` puts it in every brief; `search` only where --path or a search finds it
        #[arg(long, default_value_t)]
        recall: Recall,
        /// Put it in briefs whose sources or scope touch this
        #[arg(long = "path", value_name = "GLOB")]
        paths: Vec<String>,
    },
    /// List the notes
    #[command(after_help = "Example:\n  handoff note list")]
    List {
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// Search the notes and the decisions of finished tasks, best first
    #[command(after_help = "Example:\n  handoff note search rounding cents")]
    Search {
        /// What to look for, in any language
        #[arg(required = true)]
        words: Vec<String>,
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// Delete a note
    #[command(after_help = "Example:\n  handoff note remove cents")]
    Remove {
        /// The note's name
        id: Id,
    },
}

fn notes(project: &Project) -> Result<Vec<Note>> {
    let (notes, unreadable) = read_notes(project)?;
    unreadable.into_iter().next().map_or(Ok(notes), |problem| Err(problem.into()))
}

fn excerpt(text: &str) -> String {
    let line = one_line(text);
    line.chars().take(MOST_CHARS).chain(line.chars().nth(MOST_CHARS).map(|_| '…')).collect()
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let project = &console.project()?;
        let file_of = |id: &Id| RepoPath::default().join(NOTES_DIR).join(&format!("{id}.md"));
        match self.action {
            Action::Add { id, text, recall, paths } => {
                let _lock = Writer::begin(project)?;
                // A note that cannot be read is no reason to refuse another, but is never overwritten.
                let file = file_of(&id);
                let twin = read_notes(project)?
                    .0
                    .into_iter()
                    .map(|note| note.file)
                    .find(|old| old.as_str().eq_ignore_ascii_case(file.as_str()));
                if let Some(old) = twin.or(project.repo.absolute(&file).exists().then_some(file)) {
                    bail!(
                        Problem::new(format!("the note {id} already exists"))
                            .hint(format!("edit {old}, or choose another id"))
                    );
                }
                let header = NoteHeader {
                    recall,
                    paths: patterns(project, &paths)?,
                    ..NoteHeader::default()
                };
                store::write_atomically(
                    &project.repo.absolute(&file_of(&id)),
                    store::note_text(&header, &text)?.as_bytes(),
                )?;
                console.say(format!("Wrote {}.", file_of(&id)));
            }
            Action::Remove { id } => {
                let (_lock, (notes, _)) = (Writer::begin(project)?, read_notes(project)?);
                let file = notes
                    .iter()
                    .find(|note| note.id == id)
                    .map_or(file_of(&id), |note| note.file.clone());
                if !project.repo.absolute(&file).exists() {
                    let meant = nearest(id.as_str(), notes.iter().map(|note| note.id.as_str()))
                        .map(|meant| format!("did you mean `{meant}`?"));
                    bail!(
                        Problem::new(format!("there is no note `{id}`"))
                            .hint(meant.unwrap_or("`handoff note list` shows them".to_owned()))
                    );
                }
                std::fs::remove_file(project.repo.absolute(&file))?;
                console.say(format!("Removed {file}."));
            }
            Action::List { format: Format::Json } => {
                console.json(&json!({ "version": 1, "notes": notes(project)? }))?
            }
            Action::List { .. } => {
                let recalled = |header: &NoteHeader| {
                    if header.paths.is_empty() || header.recall == Recall::Always {
                        header.recall.to_string()
                    } else {
                        listing(&header.paths, 3)
                    }
                };
                let lines: String = notes(project)?
                    .iter()
                    .map(|note| {
                        format!(
                            "{} ({}): {}\n",
                            note.id,
                            recalled(&note.header),
                            excerpt(&note.text)
                        )
                    })
                    .collect();
                console.say(if lines.is_empty() {
                    "There are no notes."
                } else {
                    lines.trim_end()
                });
            }
            Action::Search { words, format } => {
                let mut hits =
                    search(&words.join(" "), &notes(project)?, &*project.disk_records()?);
                hits.truncate(MOST_HITS);
                match format {
                    Format::Json => console.json(&json!({ "version": 1, "hits": hits }))?,
                    Format::Text if hits.is_empty() => {
                        console.eprint("No note or decision matches.\n")
                    }
                    Format::Text => hits.iter().for_each(|hit| {
                        console.say(format!("{} ({}): {}", hit.id, hit.kind, excerpt(&hit.text)))
                    }),
                }
            }
        }
        Ok(Exit::Passed)
    }
}
