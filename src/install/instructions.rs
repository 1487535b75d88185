//! The config file, and the block in `AGENTS.md` that tells agents the rules.

use anyhow::Result;
use serde_json::json;

use super::files;
use crate::contract::setup::{INSTRUCTIONS, MARKDOWN};
use crate::contract::{Config, Language, Page, Problem, Within, template};
use crate::git::Repo;
use crate::store::set_language;

/// Returns whether the file changed.
pub fn write_instructions(repo: &Repo, language: Language) -> Result<bool> {
    let block = Page::Instructions.text(language);
    let text = MARKDOWN.set(&files::read(repo, INSTRUCTIONS)?.unwrap_or_default(), block);
    files::write(repo, INSTRUCTIONS, &text.within(|| Problem::LeftAsItIs(INSTRUCTIONS.to_owned()))?)
}

/// Creates the config, or sets the language in the one there is. Returns whether the file changed.
pub fn write_config(repo: &Repo, present: &Config, language: Language) -> Result<bool> {
    let path = Config::path();
    let text = match files::read(repo, path.as_str())? {
        None => template::render(
            include_str!("../../templates/config.toml"),
            &json!({ "language": language }),
        )?,
        Some(_) if present.language == language => return Ok(false),
        Some(text) => set_language(&text, language)?,
    };
    files::write(repo, path.as_str(), &text)
}
