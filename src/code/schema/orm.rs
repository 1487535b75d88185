//! What the calls of Alembic, Rails, Laravel, Knex, Kysely, Drizzle, Sequelize and TypeORM do to a schema.

use super::effect::{Action, Operation};
use crate::code::text::among;

/// The methods of a table builder that add the column they are given.
const COLUMN_TYPES: &str = "string text integer bigint biginteger smallint tinyint mediumint float \
    double decimal numeric boolean date datetime time timestamp timestamptz binary blob json jsonb \
    uuid enu enum increments bigincrements specifictype column primarykey citext inet hstore money \
    interval geometry point id char longtext mediumtext tinytext tinyinteger smallinteger mediuminteger year ulid foreignid \
    foreignuuid datetimetz ipaddress";

pub enum Value {
    Text(String),
    /// A list, or an object whose items are all `Named`.
    List(Vec<Value>),
    Named(String, Box<Value>),
    Call(Box<Call>),
    Other,
}

pub struct Call {
    pub receiver: String,
    /// In lower case without underscores, so that `drop_table` is `dropTable`.
    pub name: String,
    pub values: Vec<Value>,
    pub line: usize,
    /// The table that the receiver stands for, inside a builder's block.
    pub table: Option<String>,
    /// Knex's `.alter()` or Laravel's `->change()` follows, so the column is not new.
    pub alters: bool,
}

impl Value {
    pub fn items(&self) -> &[Value] {
        match self {
            Self::List(items) => items,
            // `new Table({…})` is its options, and `Column("a", …)` its arguments.
            Self::Call(call) => match &call.values[..] {
                [Self::List(options)] => options,
                values => values,
            },
            _ => &[],
        }
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        named(self.items(), key)
    }

    /// The table or column that it names, directly or as a description with a name.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::List(_) | Self::Call(_) => {
                match self.get("name").or(self.get("tableName")).or(self.items().first())? {
                    Self::Text(text) => Some(text),
                    _ => None,
                }
            }
            _ => None,
        }
    }
}

fn is_laravels(receiver: &str) -> bool {
    receiver.trim_start_matches('\\').split("::").next() == Some("Schema")
}

fn named<'a>(values: &'a [Value], key: &str) -> Option<&'a Value> {
    values.iter().find_map(|value| match value {
        Value::Named(name, value) if name == key => Some(&**value),
        _ => None,
    })
}

impl Call {
    pub fn new(receiver: &str, name: &str, values: Vec<Value>, line: usize) -> Self {
        let name = name.chars().take(64).filter(|&c| c != '_').collect::<String>().to_lowercase();
        // Laravel's facade says in its own name that these are about tables.
        let name = match &*name {
            "create" | "drop" | "rename" if is_laravels(receiver) => name + "table",
            "dropifexists" if is_laravels(receiver) => "droptable".to_owned(),
            _ => name,
        };
        Self { receiver: receiver.to_owned(), name, values, line, table: None, alters: false }
    }

    /// An argument, given by position or by keyword.
    pub fn argument(&self, position: usize, keyword: &str) -> Option<&Value> {
        named(&self.values, keyword)
            .or(self.values.get(position).filter(|value| !matches!(value, Value::Named(..))))
    }

    pub fn text(&self, position: usize, keyword: &str) -> Option<&str> {
        self.argument(position, keyword)?.name()
    }

    /// The names from a position on, whether given one by one or as a list.
    fn names_from(&self, position: usize) -> impl Iterator<Item = &str> {
        let listed = self.values.iter().skip(position).flat_map(|value| match value {
            Value::List(items) => items.as_slice(),
            single => std::slice::from_ref(single),
        });
        listed.filter_map(Value::name)
    }
}

/// The table that the call's block or callback builds.
pub fn opened_table(call: &Call) -> Option<&str> {
    let openers = "createtable createtableifnotexists altertable table changetable batchaltertable";
    call.text(0, "table_name").filter(|_| among(openers, &call.name))
}

pub fn operations(call: &Call) -> Vec<Operation> {
    table_operations(call).or_else(|| column_operations(call)).unwrap_or_default()
}

fn table_operations(call: &Call) -> Option<Vec<Operation>> {
    let line = call.line;
    let table = call.text(0, "table_name").or(call.text(0, "old_table_name"))?;
    Some(match &*call.name {
        "droptable" | "droptableifexists" => vec![Operation::drop(table, None, line)],
        "renametable" => {
            vec![Operation::rename_table(table, call.text(1, "new_table_name")?, line)]
        }
        "pgtable" | "mysqltable" | "sqlitetable" | "createtable" | "createtableifnotexists" => {
            let described = call.values.first().and_then(|table| table.get("columns"));
            let mut columns: Vec<_> =
                described.into_iter().flat_map(Value::items).filter_map(Value::name).collect();
            for (position, value) in call.values.iter().enumerate().skip(1) {
                match value {
                    Value::Call(column) if column.name == "column" => columns.extend(value.name()),
                    Value::List(attributes) if position == 1 => {
                        columns.extend(attributes.iter().filter_map(|attribute| match attribute {
                            Value::Named(key, options) => {
                                // Drizzle's column is a call, whose first argument may be its name.
                                let own = if let Value::Call(column) = &**options {
                                    column.values.first()
                                } else {
                                    None
                                };
                                Some(
                                    options
                                        .get("field")
                                        .or(own.filter(|it| {
                                            call.name.ends_with("table")
                                                && call.receiver.is_empty()
                                                && matches!(it, Value::Text(_))
                                        }))
                                        .and_then(Value::name)
                                        .unwrap_or(key),
                                )
                            }
                            _ => None,
                        }))
                    }
                    _ => {}
                }
            }
            let items = [None].into_iter().chain(columns.into_iter().map(Some));
            items.map(|column| Operation::create(table, column, line)).collect()
        }
        _ => return None,
    })
}

fn column_operations(call: &Call) -> Option<Vec<Operation>> {
    // Outside a builder the table comes first.
    let (table, first) = match &call.table {
        Some(table) => (table.as_str(), 0),
        None => (call.text(0, "table_name")?, 1),
    };
    let column = call.text(first, "column_name").or(call.text(first, "column"));
    let key = column.map(|name| format!("{name}_id"));
    let (one, all) = (Vec::from_iter(column), Vec::from_iter(call.names_from(first)));
    let (key, timestamps) = (Vec::from_iter(key.as_deref()), vec!["created_at", "updated_at"]);
    let rename =
        |to: Option<&str>| Some(vec![Operation::rename_column(table, column?, to?, call.line)]);
    let is_builder_itself = call.table.is_some() && !call.receiver.contains('(');
    let (action, columns) = match &*call.name {
        "dropcolumn" if call.table.is_some() && call.values.len() > 1 => (Action::Drop, all),
        "dropcolumn" if matches!(call.values.get(first), Some(Value::List(_))) => {
            (Action::Drop, all)
        }
        "dropcolumn" | "removecolumn" => (Action::Drop, one),
        "dropcolumns" | "removecolumns" => (Action::Drop, all),
        "dropconstrainedforeignid" => (Action::Drop, one),
        "renameto" if call.table.is_some() => {
            return Some(vec![Operation::rename_table(table, column?, call.line)]);
        }
        "removereference" | "removereferences" | "removebelongsto" => (Action::Drop, key),
        "removetimestamps" | "droptimestamps" => (Action::Drop, timestamps),
        "renamecolumn" => return rename(call.text(first + 1, "new_column_name")),
        "altercolumn" => return rename(call.text(usize::MAX, "new_column_name")),
        // TypeORM renames by describing the column anew.
        "changecolumn" if matches!(call.values.get(2), Some(Value::Call(new)) if new.name == "tablecolumn") =>
        {
            return rename(call.text(2, ""));
        }
        "addcolumn" => (Action::Create, one),
        "addcolumns" => (Action::Create, all),
        "addreference" | "addbelongsto" => (Action::Create, key),
        _ if !is_builder_itself => return None,
        "remove" => (Action::Drop, all),
        "rename" => return rename(call.text(1, "")),
        "references" | "belongsto" => (Action::Create, key),
        "timestamps" => (Action::Create, timestamps),
        name if !call.alters && among(COLUMN_TYPES, name.trim_start_matches("unsigned")) => {
            (Action::Create, one)
        }
        _ => return None,
    };
    let operation = |column| Operation::new(action.clone(), table, Some(column), call.line);
    Some(columns.into_iter().map(operation).collect())
}
