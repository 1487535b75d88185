//! `handoff release`.

use anyhow::Result;

use super::{Console, Exit, not_blank};
use crate::contract::text::listing;
use crate::contract::{Id, List, ListState};
use crate::preserve::{release, typed_assets};
use crate::project::Writer;

/// End the protection of a list, or of some of its assets (owner only)
#[derive(clap::Args)]
#[command(after_help = "Example:\n  handoff release loyalty --reason 'Dropped for good'")]
pub struct Args {
    /// The list
    id: Id,
    /// What to release; by default, the whole list
    #[arg(value_name = "ASSET")]
    assets: Vec<String>,
    /// Why, for the list's history
    #[arg(long, value_name = "TEXT", value_parser = not_blank)]
    reason: String,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Exit> {
        let (owner, project, id) = (console.owner()?, &console.project()?, &self.id);
        let writer = Writer::begin(project)?;
        let records = project.disk_records()?;
        let list = release(
            &writer,
            &owner,
            records.get::<List>(id)?,
            &typed_assets(project, &self.assets)?,
            &self.reason,
        )?;
        let path = writer.save(&records, id, &list)?;
        console.close(writer);
        let released = list.history.last().into_iter().flat_map(|event| &event.assets);
        console.say(match list.state {
            ListState::Released => format!("{id} is released, and protects nothing. Commit {path}; a later commit may delete it."),
            _ => format!("{id} no longer protects {}. Commit {path} with the change.", listing(released, 10)),
        });
        Ok(Exit::Passed)
    }
}
