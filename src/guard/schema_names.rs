//! Converts between a table or column as a list names it, and as the parsers find it.

use crate::code::SchemaItem;
use crate::model::SchemaName;

pub fn item_named(name: &SchemaName) -> SchemaItem {
    SchemaItem { table: name.table.clone(), column: name.column.clone() }
}

pub fn name_of(item: &SchemaItem) -> SchemaName {
    SchemaName { table: item.table.clone(), column: item.column.clone() }
}
