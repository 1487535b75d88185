//! `handoff suspend`.

use anyhow::Result;

use super::{Console, Exit, not_blank, questions};
use crate::check::{Options, TaskChoice, judge};
use crate::code::is_test_path;
use crate::contract::text::{add_new, count, listing};
use crate::contract::{Asset, Id, List, Remedy, STATE_DIR};
use crate::preserve::{
    Suspended, Suspension, named_for, relatives, schema_of, select, suspend, typed_assets,
};
use crate::project::{Project, State, Writer};

const MOST_SHOWN: usize = 40;

/// Make a paused feature's assets read-only
///
/// Pins each file as it is now, committed or not. On a list that exists it adds assets, and never
/// re-pins what is read-only. Anyone may suspend; only the owner may undo it.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  handoff suspend loyalty src/loyalty db/007_loyalty.sql --reason 'Waiting for legal'
  handoff suspend loyalty --match loyalty --dry-run")]
pub struct Args {
    /// The list's name: letters, digits, - and _
    id: Id,
    /// A file, folder or glob; PATH::NAME for one definition or test; table:NAME; column:TABLE.NAME
    #[arg(value_name = "ASSET")]
    assets: Vec<String>,
    /// Why it is paused; needed for a new list
    #[arg(long, value_name = "TEXT", value_parser = not_blank)]
    reason: Option<String>,
    /// Also take the files, definitions, tests, tables and columns named for this word
    #[arg(long = "match", value_name = "WORD")]
    words: Vec<String>,
    /// What has to happen before it goes on
    #[arg(long, value_name = "TEXT")]
    until: Option<String>,
    /// How to treat it meanwhile
    #[arg(long, value_name = "TEXT")]
    handling: Option<String>,
    /// Something that is already built
    #[arg(long, value_name = "TEXT")]
    done: Vec<String>,
    /// Something left for whoever resumes it
    #[arg(long, value_name = "TEXT")]
    next: Vec<String>,
    /// The work is cancelled rather than paused; it is protected just the same
    #[arg(long)]
    cancelled: bool,
    /// Show what would be taken, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub fn run(mut self, console: &Console) -> Result<Exit> {
        let (project, id) = (&console.project()?, &self.id);
        let mut assets = typed_assets(project, &self.assets)?;
        // A person is asked before the lock is taken, so that nobody waits on their answer.
        if !self.words.is_empty() || self.dry_run {
            let now = project.working()?.after;
            now.records.all_readable()?;
            assets = assets
                .iter()
                .map(|asset| Ok(select(project, asset, &now)?.0))
                .collect::<Result<_>>()?;
            for word in &self.words {
                let (found, unread) = named_for(project, word, &now)?;
                unread.iter().for_each(|why| console.warn(why));
                add_new(
                    &mut assets,
                    if console.can_ask() && !self.dry_run {
                        questions::untick(found)?
                    } else {
                        found
                    },
                );
            }
        }
        if self.dry_run {
            console.say(format!("Would put on the list {id}:"));
            assets.iter().for_each(|asset| console.say(format!("  {asset}")));
            return Ok(Exit::Passed);
        }
        if self.reason.is_none()
            && !assets.is_empty()
            && console.can_ask()
            && !project.disk_records()?.lists.contains_key(id)
        {
            self.reason = questions::reason()?;
        }

        let writer = Writer::begin(project)?;
        let sides = project.working()?;
        let judgement = judge(project, &sides, &Options::with(TaskChoice::NoScope))?;
        let wish = Suspension {
            assets,
            reason: self.reason,
            until: self.until,
            handling: self.handling,
            done: self.done,
            remaining: self.next,
            cancelled: self.cancelled,
        };
        let suspended = suspend(&writer, &sides, &judgement, id, wish)?;
        let path = writer.save(&sides.after.records, id, &suspended.list)?;
        console.close(writer);

        let Suspended { list, taken, newly_pinned, .. } = &suspended;
        console.say(format!(
            "{id} is {} and read-only: {} pinned in {path}",
            list.state,
            count(list.pins.len(), "file")
        ));
        let most = if self.words.is_empty() { MOST_SHOWN } else { usize::MAX };
        taken
            .iter()
            .take(most)
            .for_each(|asset| console.say(format!("  {asset}{}", size_of(list, asset))));
        if taken.len() > most {
            console.say(format!("  and {} more", taken.len() - most));
        }
        if self.words.is_empty() {
            warn_of_unknown_schema(console, project, taken)?;
        }
        if !newly_pinned.is_empty() {
            advise(console, project, id, &suspended, &sides.after, self.words.is_empty())?;
            let mut uncommitted = Vec::new();
            for file in newly_pinned {
                uncommitted.extend(
                    (project.repo.entry(&sides.before.snapshot, file)?
                        != list.pins.get(file).copied())
                    .then_some(file),
                );
            }
            for file in project.repo.ignored(&uncommitted) {
                console.warn(&format!("git ignores {file}, but the list cannot be committed without it: stage it with `git add -f`"));
            }
            let with = if uncommitted.is_empty() {
                String::new()
            } else {
                format!(" together with {}", listing(uncommitted, 3))
            };
            console
                .say(format!("Next: commit the list{with}, so that it also guards pushes and CI."));
        }
        Ok(Exit::Passed)
    }
}

/// Not refused, since the schema may be kept outside this repository.
fn warn_of_unknown_schema(console: &Console, project: &Project, taken: &[Asset]) -> Result<()> {
    for asset in taken {
        let Asset::Schema(name) = asset else { continue };
        let word = name.column.as_ref().unwrap_or(&name.table);
        if project
            .repo
            .files_mentioning(std::slice::from_ref(word))?
            .iter()
            .all(|file| file.is_under(STATE_DIR))
        {
            console
                .warn(&format!("no file here mentions `{word}`, so check the spelling of {asset}"));
        }
    }
    Ok(())
}

fn size_of(list: &List, asset: &Asset) -> String {
    match asset {
        Asset::Path(pattern) if pattern.is_directory() || pattern.is_glob() => {
            format!(" ({})", count(list.pins_of(asset).count(), "file"))
        }
        _ => String::new(),
    }
}

fn advise(
    console: &Console,
    project: &Project,
    id: &Id,
    suspended: &Suspended,
    now: &State,
    look_for_relatives: bool,
) -> Result<()> {
    let list = &suspended.list;
    let schema = schema_of(project, list)?;
    let implied =
        schema.iter().filter(|name| !list.assets.contains(&Asset::Schema((*name).clone())));
    let implied: Vec<_> = implied
        .filter(|name| {
            name.column.is_none()
                || !schema.iter().any(|table| table.column.is_none() && table.table == name.table)
        })
        .collect();
    if !implied.is_empty() {
        console.say(format!("Its migrations also protect {}.", listing(implied, 8)));
    }
    let wiring: Vec<_> =
        suspended.importers.iter().filter(|path| !is_test_path(path.as_str())).collect();
    if !wiring.is_empty() {
        console.say(format!(
            "It is still imported by {}. That may stay or go; no new import may be added.",
            listing(wiring, 5)
        ));
    }
    let left_off = if look_for_relatives {
        relatives(project, id, list, &suspended.importers, now)?
    } else {
        Vec::new()
    };
    if !left_off.is_empty() {
        console.say("These look like part of it, and are not on the list:");
        left_off
            .iter()
            .take(MOST_SHOWN)
            .for_each(|relative| console.say(format!("  {} ({})", relative.path, relative.why)));
        let assets =
            left_off.iter().take(MOST_SHOWN).map(|relative| Asset::file(&relative.path)).collect();
        console.say(format!(
            "  to add them: {}",
            Remedy::Suspend { list: id.clone(), assets, stage: None }.command(&project.repo.cwd)
        ));
    }
    Ok(())
}
