//! The tables and columns that the lists protect.

use std::rc::Rc;

use anyhow::Result;

use super::may_hold_schema;
use crate::code::{self, SchemaItem};
use crate::guard::check::CheckedTarget;
use crate::guard::check::case::Case;
use crate::guard::schema_names::item_named;
use crate::guard::unpinned::implied_pins;
use crate::model::{Action, Asset, Entry, List, RepoPath, Target};

/// One table or column.
pub(super) struct ProtectedItem<'a> {
    pub item: SchemaItem,
    /// The target that names or creates it.
    pub checked: &'a CheckedTarget,
    /// Its list arrives with this change.
    pub has_a_new_list: bool,
    /// What the owner has released from that list. Releasing one column of a table leaves the others protected.
    released: Rc<[SchemaItem]>,
}

impl ProtectedItem<'_> {
    /// A table takes its columns with it, and a protected table protects them all.
    pub fn is_harmed_by(&self, lost: &SchemaItem) -> bool {
        let overlaps = self.item.includes(lost) || lost.includes(&self.item);
        overlaps && !self.released.iter().any(|item| item.column.is_some() && item.same(lost))
    }
}

pub(super) fn may_protect_schema(checked: &CheckedTarget) -> bool {
    match &checked.target {
        Target::Schema(_) => true,
        Target::File(path) => may_hold_schema(path),
        // The files of a folder that has pins are targets themselves.
        Target::Area(_) => checked.list.pins_of(&checked.target.to_asset()).next().is_none(),
        Target::Definition { .. } => false,
    }
}

/// What the lists name, and what their migrations create.
pub(super) fn protected_items<'a>(case: &'a Case) -> Result<Vec<ProtectedItem<'a>>> {
    let mut all = Vec::new();
    for checked in case.targets.iter().filter(|checked| may_protect_schema(checked)) {
        let items = items_of(case, checked)?;
        let mut released = released_items(&checked.list);
        // A column that is listed by name was put back after its table was released.
        if matches!(checked.target, Target::Schema(_)) {
            released.retain(|released| !items.iter().any(|item| released.includes(item)));
        }
        let released: Rc<[SchemaItem]> = released.into();
        let has_a_new_list = !case.sides.before.records.lists.contains_key(&checked.list.id);
        for item in items {
            if !released.iter().any(|released| released.includes(&item)) {
                all.push(ProtectedItem {
                    item,
                    checked,
                    has_a_new_list,
                    released: released.clone(),
                });
            }
        }
    }
    Ok(all)
}

fn items_of(case: &Case, checked: &CheckedTarget) -> Result<Vec<SchemaItem>> {
    match &checked.target {
        Target::Schema(name) => Ok(vec![item_named(name)]),
        Target::File(path) if checked.pin_is_missing => {
            created_by(case, path, checked.content.before.or(checked.content.after))
        }
        Target::File(path) => created_by(case, path, checked.protection.pin),
        Target::Area(_) => created_under(case, &checked.target.to_asset()),
        Target::Definition { .. } => Ok(Vec::new()),
    }
}

/// A folder or glob without pins protects what its migrations created before the change.
fn created_under(case: &Case, asset: &Asset) -> Result<Vec<SchemaItem>> {
    let mut items = Vec::new();
    for state in case.sides.parents().chain(case.sides.tip()) {
        for (path, content) in implied_pins(case.project, [asset], &state.snapshot)? {
            if may_hold_schema(&path) {
                items.extend(created_by(case, &path, Some(content))?);
            }
        }
    }
    Ok(items)
}

fn created_by(case: &Case, path: &RepoPath, content: Option<Entry>) -> Result<Vec<SchemaItem>> {
    let Some(bytes) = case.bytes(content)? else { return Ok(Vec::new()) };
    Ok(code::schema_created(path.as_str(), &bytes))
}

/// What the owner has released, and nobody has suspended since.
fn released_items(list: &List) -> Vec<SchemaItem> {
    let mut released = Vec::new();
    for event in &list.history {
        let named = items_among(&event.assets);
        match event.action {
            Action::Release => released.extend(named),
            Action::Suspend => {
                released.retain(|item| !named.iter().any(|suspended| suspended.includes(item)));
            }
            Action::Resume | Action::Accept => {}
        }
    }
    released
}

fn items_among(assets: &[Asset]) -> Vec<SchemaItem> {
    let items = assets.iter().filter_map(|asset| match asset {
        Asset::Schema(name) => Some(item_named(name)),
        _ => None,
    });
    items.collect()
}
