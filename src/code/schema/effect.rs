//! The operations of a migration, and what they come to when taken in order.

use std::collections::{BTreeMap, HashSet};

use super::item::{SchemaItem, SchemaLoss, SchemaRebuild};

#[derive(Clone)]
pub enum Action {
    Create,
    Drop,
    Rename(SchemaItem),
    /// States the column's name, which is a rename unless it had that name already.
    Respell(SchemaItem),
    /// Fills the column from another table, as a rebuild does with the columns it keeps.
    Copy,
}

pub struct Operation {
    pub action: Action,
    pub item: SchemaItem,
    pub line: usize,
}

impl Operation {
    pub fn new(action: Action, table: &str, column: Option<&str>, line: usize) -> Self {
        Self { action, item: SchemaItem::new(table, column), line }
    }

    pub fn create(table: &str, column: Option<&str>, line: usize) -> Self {
        Self::new(Action::Create, table, column, line)
    }

    pub fn drop(table: &str, column: Option<&str>, line: usize) -> Self {
        Self::new(Action::Drop, table, column, line)
    }

    pub fn rename_table(from: &str, to: &str, line: usize) -> Self {
        Self::new(Action::Rename(SchemaItem::new(to, None)), from, None, line)
    }

    pub fn rename_column(table: &str, from: &str, to: &str, line: usize) -> Self {
        Self::new(Action::Rename(SchemaItem::new(table, Some(to))), table, Some(from), line)
    }
}

#[derive(Default)]
pub struct Effect {
    /// With the line of each.
    pub created: Vec<(SchemaItem, usize)>,
    pub lost: Vec<SchemaLoss>,
    pub rebuilt: Vec<SchemaRebuild>,
    /// Dropped and then made again from nothing, so that only the data is lost.
    pub emptied: Vec<SchemaLoss>,
}

/// Something that the file has made and that is still there.
#[derive(Clone, Copy)]
struct Made {
    line: usize,
    /// It holds what existed before: it was renamed or copied into.
    inherited: bool,
}

type Schema = BTreeMap<SchemaItem, Made>;

impl Effect {
    pub fn of(operations: Vec<Operation>) -> Self {
        let (mut made, mut lost, mut emptied) = (BTreeMap::new(), Vec::new(), Vec::new());
        let mut dropped = BTreeMap::new();
        for Operation { action, item, line } in operations {
            match action {
                Action::Create => {
                    emptied.extend(dropped.remove(&item));
                    made.insert(item, Made { line, inherited: false });
                }
                Action::Copy => {
                    made.get_mut(&item).into_iter().for_each(|made| made.inherited = true)
                }
                Action::Drop => {
                    let (loss, is_scratch) =
                        (SchemaLoss::dropped(item.clone(), line), is_scratch(&made, &lost, &item));
                    if take(&mut made, &item).is_empty() {
                        dropped.insert(item, loss.clone());
                    }
                    lost.extend((!is_scratch).then_some(loss));
                }
                Action::Respell(to) => {
                    lost.push(SchemaLoss { item, renamed: true, line, unless_already: Some(to) })
                }
                Action::Rename(to) => {
                    let is_scratch = is_scratch(&made, &lost, &item);
                    for (old, state) in take(&mut made, &item) {
                        let column = to.column.clone().or(old.column);
                        made.insert(SchemaItem { table: to.table.clone(), column }, state);
                    }
                    made.entry(to).or_insert(Made { line, inherited: true });
                    lost.extend((!is_scratch).then_some(SchemaLoss {
                        renamed: true,
                        ..SchemaLoss::dropped(item, line)
                    }));
                }
            }
        }
        Self::settled(made, lost, emptied)
    }

    /// Works out which of the losses were made good.
    fn settled(mut made: Schema, mut lost: Vec<SchemaLoss>, mut emptied: Vec<SchemaLoss>) -> Self {
        let mut seen = HashSet::new();
        lost.retain(|loss| seen.insert(loss.item.clone()));
        let (remade, lost): (Vec<_>, Vec<_>) =
            lost.into_iter().partition(|loss| made.contains_key(&loss.item));

        emptied.retain(|loss| {
            made.contains_key(&loss.item) && !within(&made, &loss.item).any(|(_, it)| it.inherited)
        });

        let mut rebuilt = Vec::new();
        for loss in remade.into_iter().filter(|loss| loss.item.is_table()) {
            let (table, line) = (loss.item, loss.line);
            let columns: Vec<_> = within(&made, &table).skip(1).map(|it| it.0.clone()).collect();
            // `DROP TABLE IF EXISTS` before `CREATE TABLE` still creates; a swap of two tables does not.
            let is_swap = lost.iter().any(|loss| {
                loss.item.is_table() && (loss.item.table.contains(&table.table) || loss.renamed)
            });
            if is_swap {
                emptied.retain(|loss| loss.item != table);
                let tells_new_columns = within(&made, &table).any(|(_, made)| made.inherited);
                for item in columns.iter().filter(|_| !tells_new_columns).chain([&table]) {
                    made.remove(item);
                }
            }
            if !columns.is_empty() {
                rebuilt.push(SchemaRebuild { table, columns, line });
            }
        }
        // Filling a table that this file makes from nothing leaves it no less new.
        let is_new = |item: &SchemaItem| made.get(item).is_some_and(|it| !it.inherited);
        let created = made.iter().filter(|(item, _)| is_new(item) || is_new(&item.whole_table()));
        let created = created.map(|(item, made)| (item.clone(), made.line)).collect();
        Self { created, lost, rebuilt, emptied }
    }
}

/// A column that this very file added, to a table that it did not make.
fn is_scratch(made: &Schema, lost: &[SchemaLoss], item: &SchemaItem) -> bool {
    !item.is_table()
        && made.get(item).is_some_and(|it| !it.inherited)
        && !made.contains_key(&item.whole_table())
        && lost.iter().all(|loss| loss.item != *item)
}

/// The item and, if it is a table, its columns.
fn within<'a>(
    made: &'a Schema,
    item: &'a SchemaItem,
) -> impl Iterator<Item = (&'a SchemaItem, &'a Made)> {
    let is_part =
        move |other: &SchemaItem| other == item || item.is_table() && other.table == item.table;
    made.range(item..).take_while(move |(other, _)| is_part(other))
}

fn take(made: &mut Schema, item: &SchemaItem) -> Vec<(SchemaItem, Made)> {
    let keys: Vec<_> = within(made, item).map(|(key, _)| key.clone()).collect();
    keys.iter().filter_map(|key| made.remove_entry(key)).collect()
}
