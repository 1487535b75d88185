//! What Django's migration operations do to a schema.

use super::effect::{Action, Operation};
use super::item::SchemaItem;
use super::orm::{Call, Value};
use crate::code::text::{folder, parent_name, plural};

/// `None` if the call is not one of Django's operations.
pub fn operations(path: &str, call: &Call) -> Option<Vec<Operation>> {
    let line = call.line;
    let model = ["model_name", "old_name", "name"].iter().find_map(|key| call.text(0, key));
    let model = model?.to_lowercase();
    let app = parent_name(folder(path));
    let table_of =
        |model: &str| if app.is_empty() { model.to_owned() } else { format!("{app}_{model}") };
    let table = table_of(&model);
    // A `db_table` set in an earlier file is out of sight here, so a loss is given under the usual choices too.
    let lose = |operation: &dyn Fn(&str) -> Operation| {
        Some([&table, &model, &plural(&model)].map(|name| operation(name)).into())
    };
    match &*call.name {
        "createmodel" => {
            let options = call.argument(2, "options");
            if options.is_some_and(|options| options.get("proxy").is_some()) {
                return Some(Vec::new());
            }
            let fields = call.argument(1, "fields").map_or(&[][..], Value::items);
            let columns_of = |field: &Value| Some(columns(field.name()?, field.items().get(1)));
            let columns: Vec<_> = fields.iter().filter_map(columns_of).flatten().collect();
            // Later operations name only the model, so its default table is listed beside a chosen one.
            let chosen = options.and_then(|options| options.get("db_table")?.name());
            let created = chosen.into_iter().chain([&*table]).flat_map(|table| {
                let items = [None].into_iter().chain(columns.iter().map(|name| Some(&**name)));
                items.map(move |column| Operation::create(table, column, line))
            });
            Some(created.collect())
        }
        "addfield" => {
            let column = columns(call.text(1, "name")?, call.argument(2, "field"));
            Some(column.iter().map(|name| Operation::create(&table, Some(name), line)).collect())
        }
        "alterfield" => {
            let (name, Value::Call(field)) = (call.text(1, "name")?, call.argument(2, "field")?)
            else {
                return None;
            };
            let chosen = field.text(usize::MAX, "db_column")?;
            lose(&|table| {
                Operation::new(
                    Action::Respell(SchemaItem::new(table, Some(chosen))),
                    table,
                    Some(name),
                    line,
                )
            })
        }
        "deletemodel" => lose(&|table| Operation::drop(table, None, line)),
        "renamemodel" => {
            let to = table_of(call.text(1, "new_name")?);
            (to.to_lowercase() != table.to_lowercase())
                .then(|| lose(&|table| Operation::rename_table(table, &to, line)))?
        }
        "altermodeltable" => {
            Some(vec![Operation::rename_table(&table, call.text(1, "table")?, line)])
        }
        "removefield" => {
            let field = call.text(1, "name")?;
            lose(&|table| Operation::drop(table, Some(field), line))
        }
        "renamefield" => {
            let (from, to) = (call.text(1, "old_name")?, call.text(2, "new_name")?);
            lose(&|table| Operation::rename_column(table, from, to, line))
        }
        _ => None,
    }
}

/// Later operations name only the field, so its default column is listed beside a chosen one.
fn columns(name: &str, field: Option<&Value>) -> Vec<String> {
    let Some(Value::Call(field)) = field else { return vec![name.to_owned()] };
    let usual = match &*field.name {
        "manytomanyfield" => return Vec::new(),
        "foreignkey" | "onetoonefield" => format!("{name}_id"),
        _ => name.to_owned(),
    };
    field.text(usize::MAX, "db_column").map(str::to_owned).into_iter().chain([usual]).collect()
}
