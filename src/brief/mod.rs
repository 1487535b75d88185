//! Contract to prose: the map of the project, the brief for a task, and notes.

mod budget;
mod gather;
mod map;
mod model;
mod notes;
mod search;
mod slice;
mod state;

use anyhow::Result;

pub use gather::{boundaries, gather};
pub use map::map;
pub use model::{Boundaries, Brief};
pub use search::search;

use crate::contract::{Language, Message, Page};

pub const DEFAULT_BUDGET: usize = 8_000;

impl Brief {
    /// No task, list, note or trouble: there is nothing to tell a session.
    pub fn is_empty(&self) -> bool {
        let has_trouble = !self.repository.unreadable.items.is_empty()
            || !self.repository.damaged.items.is_empty();
        self.id.is_none()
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
        Page::Brief.render(language, &serde_json::json!({ "brief": self, "boundaries": boundaries, "unreadable": unreadable }))
    }
}

impl Boundaries {
    /// The section that briefs, step briefs and review packets share. Empty if there is nothing to say.
    pub fn markdown(&self, language: Language) -> Result<String> {
        Ok(Page::Boundaries.render(language, self)?.trim().to_owned())
    }
}
