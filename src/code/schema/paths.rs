//! Which files say something about the schema.

use crate::code::languages::{Language, is_test_in_its_language, is_test_path};
use crate::code::text::{among, extension, file_name, folder, in_test_folder, parent_name, stem};

pub fn may_hold_schema(path: &str) -> bool {
    (among("sql prisma", extension(path)) || is_program(path) || is_changelog(path))
        && !in_test_folder(path)
        && !is_undo(path)
        && !folder(path).split('/').any(|name| among("doc docs fixtures", name))
}

/// Liquibase's.
fn is_changelog(path: &str) -> bool {
    let is_named_so =
        || ["changelog", "liquibase"].iter().any(|word| path.to_lowercase().contains(word));
    match extension(path) {
        "xml" => is_named_so() || path.contains("igrat"),
        "yaml" | "yml" | "json" => is_named_so(),
        _ => false,
    }
}

/// Whether the file is a migration or schema that is written as a program.
fn is_program(path: &str) -> bool {
    let is_alembic = extension(path) == "py" && parent_name(path) == "versions";
    let is_named_so = path.split('/').any(|name| name.contains("igrat") || name == "alembic");
    // A migration's name starts with its number, whatever else it says.
    let is_numbered =
        stem(path).starts_with(|c: char| c.is_ascii_digit()) && stem(path).ends_with("_test");
    (is_named_so || is_alembic || is_snapshot(path))
        && Language::of(path).is_some()
        && !path.ends_with(".Designer.cs")
        && !path.ends_with("ModelSnapshot.cs")
        && (!is_test_path(path) || is_numbered && !is_test_in_its_language(path))
}

/// Whether the file is the backward half of a migration.
pub fn is_undo(path: &str) -> bool {
    let is_undo_word = |word: &str| among("down undo rollback revert downgrade", word);
    let stem = stem(path);
    let is_flyway_undo = stem
        .strip_prefix('U')
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()) && rest.contains("__"));
    is_flyway_undo
        || is_undo_word(parent_name(path))
        || extension(path) == "sql" && stem.split('.').any(is_undo_word)
}

/// A name such as `4_rollback.sql` may be a forward migration's too. It is the backward half only beside one of these.
pub fn forward_twins(path: &str) -> Vec<String> {
    let bare = path.strip_suffix(".sql").and_then(|name| {
        ["down", "rollback", "undo"].iter().find_map(|end| name.strip_suffix(end))
    });
    let Some((start, bare)) = bare.and_then(|start| Some((start, start.strip_suffix(['_', '-'])?)))
    else {
        return Vec::new();
    };
    vec![format!("{bare}.sql"), format!("{start}up.sql")]
}

/// Whether the file states the whole schema, so that leaving something out loses it.
pub fn is_snapshot(path: &str) -> bool {
    let is_drizzles = among("ts js mts", extension(path))
        && (among("schema tables", stem(path).rsplit('.').next().unwrap_or_default())
            || path.contains("db/schema")
            || parent_name(path) == "schema");
    extension(path) == "prisma"
        || is_drizzles
        || matches!(file_name(path), "schema.sql" | "structure.sql" | "schema.rb")
}
