//! Reads a Liquibase changelog. XML, YAML and JSON spell the same names in the same order, so one reader serves.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::effect::Operation;
use super::sql;

/// A comment, a closing tag, an opening tag, or a key with its value.
static ITEM: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r#"(?s)<!--.*?-->|#[^\n]*|</(?<end>[A-Za-z]+)>|<(?<tag>[A-Za-z]+)|(?<key>[A-Za-z]+)"?[ ]*[:=][ ]*(?:"(?<a>[^"]*)"|'(?<b>[^']*)'|(?<word>[A-Za-z_][A-Za-z0-9_]*) *[,}]|(?<c>[A-Za-z_][^\n]*))?"#).ok()
});

#[derive(Default)]
struct Change<'t> {
    kind: &'t str,
    line: usize,
    values: HashMap<&'t str, &'t str>,
    columns: Vec<&'t str>,
}

impl Change<'_> {
    fn operations(&self) -> Option<Vec<Operation>> {
        let (value, line) = (|key: &str| self.values.get(key).copied(), self.line);
        let table = value("tableName").or(value("oldTableName"))?;
        let columns = self.columns.iter().copied().chain(value("columnName")).map(Some);
        Some(match self.kind {
            "createTable" => [None]
                .into_iter()
                .chain(columns)
                .map(|it| Operation::create(table, it, line))
                .collect(),
            "addColumn" => columns.map(|it| Operation::create(table, it, line)).collect(),
            "dropColumn" => columns.map(|it| Operation::drop(table, it, line)).collect(),
            "dropTable" => vec![Operation::drop(table, None, line)],
            "renameTable" => vec![Operation::rename_table(table, value("newTableName")?, line)],
            "renameColumn" => vec![Operation::rename_column(
                table,
                value("oldColumnName")?,
                value("newColumnName")?,
                line,
            )],
            _ => return None,
        })
    }
}

pub fn operations(text: &str) -> Vec<Operation> {
    let (mut changes, mut operations, mut is_rollback) = (Vec::<Change>::new(), Vec::new(), false);
    let (mut line, mut counted) = (1, 0);
    for item in ITEM.iter().flat_map(|regex| regex.captures_iter(text)) {
        let part = |names: &[&str]| {
            names.iter().find_map(|name| item.name(name)).map(|it| it.as_str().trim())
        };
        line += text[counted..item.get_match().start()].matches('\n').count();
        counted = item.get_match().start();
        let after = &text[item.get_match().end()..];
        match (part(&["tag", "key"]), part(&["a", "b", "word", "c"])) {
            (None, _) => is_rollback &= part(&["end"]) != Some("rollback"),
            (Some("changeSet"), _) => is_rollback = false,
            (Some("rollback"), _) => is_rollback = !after.trim_start().starts_with("/>"),
            _ if is_rollback => {}
            (Some("sql"), value) => {
                let inside =
                    || after.split_once('>')?.1.split_once("</sql>").map(|(inside, _)| inside);
                operations
                    .extend(value.or_else(inside).iter().flat_map(|it| sql::operations(it, line)));
            }
            (Some("column" | "columns" | "constraints"), None) => {}
            (Some(kind), None) => changes.push(Change { kind, line, ..Change::default() }),
            (Some("name"), Some(column)) => {
                changes.last_mut().into_iter().for_each(|it| it.columns.push(column))
            }
            (Some(key), Some(value)) => {
                changes.last_mut().into_iter().for_each(|it| _ = it.values.insert(key, value))
            }
        }
    }
    operations.extend(changes.iter().filter_map(Change::operations).flatten());
    operations.sort_by_key(|operation| operation.line);
    operations
}
