//! Which files say something about the schema.

use crate::code::languages::{Language, is_test_in_its_language, is_test_path};
use crate::code::text::{extension, file_name, folder, in_test_folder, parent_name, stem};

pub fn may_hold_schema(path: &str) -> bool {
    let has_schema_format =
        matches!(extension(path), "sql" | "prisma") || is_program(path) || is_liquibase(path);
    has_schema_format && !in_test_folder(path) && !is_undo(path) && !is_example(path)
}

fn is_example(path: &str) -> bool {
    folder(path).split('/').any(|name| matches!(name, "doc" | "docs" | "fixtures"))
}

/// Matches `migrate`, `migrations` and `Migrations`.
pub(super) fn mentions_migration(path: &str) -> bool {
    path.contains("igrat")
}

fn is_liquibase(path: &str) -> bool {
    let is_changelog =
        || ["changelog", "liquibase"].iter().any(|word| path.to_lowercase().contains(word));
    match extension(path) {
        "xml" => is_changelog() || mentions_migration(path),
        "yaml" | "yml" | "json" => is_changelog(),
        _ => false,
    }
}

/// Whether the file is a migration or schema that is written as a program.
fn is_program(path: &str) -> bool {
    let is_alembic = path.split('/').any(|name| name == "alembic")
        || (extension(path) == "py" && parent_name(path) == "versions");
    // Entity Framework writes these beside each migration.
    let is_model_copy = path.ends_with(".Designer.cs") || path.ends_with("ModelSnapshot.cs");
    (mentions_migration(path) || is_alembic || is_snapshot(path))
        && Language::of(path).is_some()
        && !is_model_copy
        && !is_test(path)
}

/// `3_ab_test.rb` is a migration, since it starts with a number. `3_ab_test.go` is still a test.
fn is_test(path: &str) -> bool {
    let stem = stem(path);
    let may_be_migration =
        stem.starts_with(|c: char| c.is_ascii_digit()) && stem.ends_with("_test");
    if may_be_migration { is_test_in_its_language(path) } else { is_test_path(path) }
}

/// Whether the file is the backward half of a migration.
pub(super) fn is_undo(path: &str) -> bool {
    let is_undo_word =
        |word: &str| matches!(word, "down" | "undo" | "rollback" | "revert" | "downgrade");
    let stem = stem(path);
    // As in `U2__add_cabs.sql`.
    let is_flyway_undo = stem
        .strip_prefix('U')
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()) && rest.contains("__"));
    is_flyway_undo
        || is_undo_word(parent_name(path))
        || (extension(path) == "sql" && stem.split('.').any(is_undo_word))
}

/// The forward migrations that this file would undo: `4.sql` and `4_up.sql` for `4_rollback.sql`.
/// If neither exists, the file is a forward migration itself.
pub fn forward_twins(path: &str) -> Vec<String> {
    for ending in ["down.sql", "rollback.sql", "undo.sql"] {
        if let Some(with_separator) = path.strip_suffix(ending)
            && let Some(name) = with_separator.strip_suffix(['_', '-'])
        {
            return vec![format!("{name}.sql"), format!("{with_separator}up.sql")];
        }
    }
    Vec::new()
}

/// Whether the file states the whole schema, so that leaving something out loses it.
pub fn is_snapshot(path: &str) -> bool {
    extension(path) == "prisma"
        || is_drizzle_schema(path)
        || matches!(file_name(path), "schema.sql" | "structure.sql" | "schema.rb")
}

fn is_drizzle_schema(path: &str) -> bool {
    // Every path of a repository may be asked about, and this rules out nearly all.
    if !path.contains("schema") && !path.contains("tables") {
        return false;
    }
    matches!(extension(path), "ts" | "js" | "mts")
        && (matches!(stem(path).rsplit('.').next(), Some("schema" | "tables"))
            || path.contains("db/schema")
            || parent_name(path) == "schema")
}
