//! Whether a table or column that is to be paused can be found in the repository.

use anyhow::Result;

use super::listed::created_by;
use crate::code;
use crate::guard::schema_names::item_named;
use crate::model::{STATE_DIR, SchemaName};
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
    let wanted = item_named(name);
    for file in candidates.iter().filter(|file| code::may_hold_schema(file.as_str())) {
        let version = project.repo.snapshots().entry(&now.snapshot, file)?;
        let created = created_by(project, file, version)?;
        if created.iter().any(|other| item_named(other).same(&wanted)) {
            return Ok(None);
        }
    }
    Ok(Some(SchemaGap::NeverCreated))
}
