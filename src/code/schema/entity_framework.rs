//! What the operations of Entity Framework's migrations do to a schema. They name the column before the table.

use super::effect::Operation;
use super::orm::{Call, Value};

pub fn operations(call: &Call) -> Option<Vec<Operation>> {
    let (name, table, line) = (call.text(0, "name")?, call.text(1, "table"), call.line);
    Some(vec![match &*call.name {
        "droptable" => Operation::drop(name, None, line),
        "dropcolumn" => Operation::drop(table?, Some(name), line),
        "addcolumn" => Operation::create(table?, Some(name), line),
        "renametable" => {
            Operation::rename_table(name, call.text(2, "newName").filter(|new| *new != name)?, line)
        }
        "renamecolumn" => Operation::rename_column(table?, name, call.text(2, "newName")?, line),
        "createtable" => {
            let columns =
                call.argument(1, "columns")?.items().iter().filter_map(|column| match column {
                    Value::Named(property, column) => {
                        Some(column.get("name").and_then(Value::name).unwrap_or(property))
                    }
                    _ => None,
                });
            return Some(
                [None]
                    .into_iter()
                    .chain(columns.map(Some))
                    .map(|column| Operation::create(name, column, line))
                    .collect(),
            );
        }
        _ => return None,
    }])
}
