//! What a brief says, before it is put into words.

use serde::Serialize;

use crate::contract::json::{Items, Listed, Recalled, Repository, Session, Source};
use crate::contract::{Decision, Evidence, Id, TaskState};

pub fn items(items: impl IntoIterator<Item = impl ToString>) -> Items<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Brief {
    pub id: Option<Id>,
    pub state: Option<TaskState>,
    pub goal: String,
    pub boundaries: Boundaries,
    pub decisions: Items<Decision>,
    pub sources: Items<Source>,
    pub done: Items<String>,
    pub remaining: Items<String>,
    pub blocked: Items<String>,
    pub evidence: Items<Evidence>,
    pub review_required: bool,
    /// The lines of the free text.
    pub context: Items<String>,
    /// The headings of the free text that the budget cut into, or left out.
    pub cut_headings: Vec<String>,
    pub notes: Items<Recalled>,
    pub session: Option<Session>,
    /// The flags that a draft still needs.
    pub lacks: Vec<&'static str>,
    pub repository: Repository,
    /// The budget left something out.
    pub is_cut: bool,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Boundaries {
    pub has_task: bool,
    pub authorized: Items<String>,
    pub forbidden: Items<String>,
    pub write: Option<Items<String>>,
    pub others: Items<String>,
    pub lists: Vec<Listed>,
}
