//! Contract to prose: the map of the project, the brief for a task, and notes.

mod budget;
mod context;
mod gather;
mod map;
mod model;
mod notes;
mod search;
mod session;
mod slice;
mod state;

use anyhow::Result;
use serde_json::json;

pub use gather::{boundaries, gather, since_written};
pub use map::map;
pub use model::{Boundaries, Brief};
pub use search::search;
pub use session::of_session;

use crate::contract::{Language, Message, Page};

pub const DEFAULT_BUDGET: usize = 8_000;

impl Brief {
    /// No task, list, note or trouble: there is nothing to tell a session.
    pub fn is_empty(&self) -> bool {
        let has_trouble = !self.repository.unreadable.items.is_empty()
            || !self.repository.damaged.items.is_empty();
        self.id.is_none()
            && self.session.is_none()
            && self.boundaries.lists.is_empty()
            && self.notes.items.is_empty()
            && !has_trouble
    }

    fn markdown(&self, language: Language) -> Result<String> {
        let unreadable: Vec<_> = self
            .repository
            .unreadable
            .items
            .iter()
            .map(|problem| problem.words(language))
            .collect();
        let boundaries = self.boundaries.markdown(language)?;
        let session = self.session.as_ref().map(|session| {
            let facts = json!({ "session": session, "ending": session.ending.words(language), "has_task": self.id.is_some() });
            Page::Session.render(language, &facts)
        });
        let session = session.transpose()?.map(|text| text.trim().to_owned());
        let facts = json!({ "brief": self, "boundaries": boundaries, "session": session, "unreadable": unreadable });
        Page::Brief.render(language, &facts)
    }
}

impl Boundaries {
    /// The section that briefs, step briefs and review packets share. Empty if there is nothing to say.
    pub fn markdown(&self, language: Language) -> Result<String> {
        Ok(Page::Boundaries.render(language, self)?.trim().to_owned())
    }
}
