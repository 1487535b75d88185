//! A name that a file offers to others.

use std::ops::Range;

#[derive(Clone)]
pub struct Offer {
    /// As a list names it. Empty for the file itself.
    pub name: String,
    pub short: String,
    /// By which it can be used with no import.
    pub full: Option<String>,
    /// It is reached through a type or a value.
    pub is_member: bool,
    pub is_public: bool,
    pub is_test: bool,
    pub signature: String,
    pub range: Range<usize>,
}

impl Offer {
    /// Its name as one identifier, without Ruby's `A::` or `?`.
    pub fn word(&self) -> &str {
        self.short.rsplit("::").next().unwrap_or_default().trim_end_matches(['?', '!'])
    }
}
