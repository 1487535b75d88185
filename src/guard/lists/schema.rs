//! Whether a table or column that is to be paused can be found in the repository.

use anyhow::Result;

use crate::code::{self, SchemaItem};
use crate::guard::feature::Files;
use crate::model::{RepoPath, STATE_DIR, SchemaName};
use crate::records::{Project, State};

/// Why the removal of a table or column may go unseen.
pub enum SchemaGap {
    /// No file has this word of its name, which may be misspelt.
    NeverMentioned(String),
    /// No migration or schema file that can be read creates it.
    NeverCreated,
}

pub fn schema_gap(project: &Project, name: &SchemaName, now: &State) -> Result<Option<SchemaGap>> {
    let search = project.repo.search();
    let word = name.column.as_ref().unwrap_or(&name.table);
    let mut candidates = search.files_mentioning(&now.snapshot, std::slice::from_ref(word))?;
    if candidates.iter().all(|file| file.is_under(STATE_DIR)) {
        return Ok(Some(SchemaGap::NeverMentioned(word.clone())));
    }
    // Django's migration for the table `shop_coupon` names only the model, `Coupon`.
    let model = name.table.rsplit('_').next().unwrap_or_default();
    candidates.extend(search.files_mentioning(&now.snapshot, &[model.to_owned()])?);
    let files = Files::new(&project.repo, &now.snapshot);
    let is_created = candidates.iter().any(|file| creates(&files, file, name));
    Ok(if is_created { None } else { Some(SchemaGap::NeverCreated) })
}

fn creates(files: &Files, file: &RepoPath, name: &SchemaName) -> bool {
    if !code::may_hold_schema(file.as_str()) {
        return false;
    }
    let wanted = SchemaItem { table: name.table.clone(), column: name.column.clone() };
    let created = code::schema_created(file.as_str(), files.text(file).as_bytes());
    created.iter().any(|item| item.same(&wanted))
}
