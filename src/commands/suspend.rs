//! `handoff suspend`.

use anyhow::Result;

use super::said::Said;
use super::{Console, Exit, not_blank, questions};
use crate::check::judge_protection;
use crate::code::is_test_path;
use crate::contract::text::{add_new, texts};
use crate::contract::{Asset, Id, Message, Remedy, STATE_DIR};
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
                unread.into_iter().for_each(|why| console.warn(why));
                add_new(
                    &mut assets,
                    if console.can_ask() && !self.dry_run {
                        questions::untick(console, found)?
                    } else {
                        found
                    },
                );
            }
        }
        if self.dry_run {
            console.tell(Said::WouldList(id.clone()));
            assets.iter().for_each(|asset| console.say(format!("  {asset}")));
            return Ok(Exit::Passed);
        }
        if self.reason.is_none()
            && !assets.is_empty()
            && console.can_ask()
            && !project.disk_records()?.lists.contains_key(id)
        {
            self.reason = questions::reason(console)?;
        }

        let writer = Writer::begin(project)?;
        let (sides, judgement) = judge_protection(project)?;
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
        console.tell(Said::Suspended(id.clone(), list.state, list.pins.len(), path));
        let most = if self.words.is_empty() { MOST_SHOWN } else { usize::MAX };
        for asset in taken.iter().take(most) {
            let is_many = matches!(asset, Asset::Path(pattern) if pattern.is_directory() || pattern.is_glob());
            console.say(format!(
                "  {}",
                console.words(Said::Asset(
                    asset.clone(),
                    is_many.then(|| list.pins_of(asset).count())
                ))
            ));
        }
        if taken.len() > most {
            console.say(format!("  {}", console.words(Said::More(taken.len() - most))));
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
                console.warn(Said::PinnedButIgnored(file));
            }
            console.tell(Said::AfterSuspend(uncommitted.into_iter().cloned().collect()));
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
            console.warn(Said::NeverMentioned(word.clone(), asset.clone()));
        }
    }
    Ok(())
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
        console.tell(Said::AlsoProtected(texts(implied)));
    }
    let wiring: Vec<_> =
        suspended.importers.iter().filter(|path| !is_test_path(path.as_str())).collect();
    if !wiring.is_empty() {
        console.tell(Said::StillImported(texts(wiring)));
    }
    let left_off = if look_for_relatives {
        relatives(project, id, list, &suspended.importers, now)?
    } else {
        Vec::new()
    };
    if !left_off.is_empty() {
        console.tell(Said::LeftOff);
        left_off.iter().take(MOST_SHOWN).for_each(|relative| {
            console.say(format!("  {} ({})", relative.path, relative.why.words(console.language())))
        });
        let assets =
            left_off.iter().take(MOST_SHOWN).map(|relative| Asset::file(&relative.path)).collect();
        let command =
            Remedy::Suspend { list: id.clone(), assets, stage: None }.command(&project.repo.cwd);
        console.say(format!("  {}", console.words(Said::ToAddThem(command))));
    }
    Ok(())
}
