//! Reads the table and column changes in SQL.
//!
//! It works on tokens, not on a grammar: migrations are full of syntax that no one
//! dialect parses, and an unknown clause must not hide a `DROP` beside it.

use super::effect::{Action, Operation};
use super::sql_tokens::{Cursor, Located, Token, is, is_any, tokenize};
use crate::code::text::among;

/// How deep SQL is followed into the strings of other SQL.
const MAX_NESTING: usize = 4;

/// A message that merely mentions a statement does not start with one.
pub fn starts_as_sql(text: &str) -> bool {
    const OPENERS: &str = "alter drop create rename insert update delete do begin set pragma if lock \
        truncate with select start";
    let text = text.trim_start();
    let first = text.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    text.starts_with("--") || text.starts_with("/*") || among(OPENERS, &first.to_ascii_lowercase())
}

/// Blanks out the statements that only list rows, which can be megabytes, keeping the line count.
pub fn without_rows(text: &str) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while !rest.is_empty() {
        let line = rest.split_inclusive('\n').next().unwrap_or(rest);
        let head = line.get(..line.floor_char_boundary(400)).unwrap_or(line);
        let is_rows = (head.starts_with("INSERT INTO ") && head.contains("VALUES"))
            || (head.starts_with("insert into ") && head.contains("values"));
        let mut is_quoted = false;
        let mut is_end = |byte: u8| {
            is_quoted ^= byte == b'\'';
            byte == b';' && !is_quoted
        };
        // Where a backslash may escape a quote, or a semicolon is missing, the statement's end is not certain.
        let reach = || match line.trim_end().ends_with(';') {
            true => line,
            false => rest
                .split(if line.starts_with('I') { "\nINSERT " } else { "\ninsert " })
                .next()
                .unwrap_or(rest),
        };
        let statement = is_rows
            .then(|| reach().bytes().position(&mut is_end))
            .flatten()
            .map(|end| &rest[..=end]);
        let statement = statement.filter(|it| {
            !it.contains("\\'")
                && !it.contains("--")
                && it.trim_end_matches([';', ' ']).ends_with(')')
        });
        let is_one = |it: &&str| it.lines().skip(1).all(|line| !starts_as_sql(line));
        match statement.filter(is_one) {
            Some(rows) => {
                kept.extend(rows.matches('\n'));
                rest = &rest[rows.len()..];
            }
            None => {
                kept.push_str(line);
                rest = &rest[line.len()..];
            }
        }
    }
    kept
}

/// Blanks out what follows a "down" marker, and MySQL's `#` comments, keeping the line count.
pub fn forward_half(text: &str) -> String {
    let mut forward = true;
    let lines = text.lines().map(|line| {
        let comment = line.trim_start().strip_prefix("--").or(line.trim_start().strip_prefix('#'));
        if let Some(comment) = comment {
            let comment = comment.to_ascii_lowercase();
            let words =
                comment.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
            let words: Vec<_> =
                words.filter(|word| !matches!(*word, "goose" | "migrate" | "migration")).collect();
            forward = match words[..] {
                ["down" | "downs" | "undo"] | ["create", "above", "drop", "below"] => false,
                ["down", "notransaction"] | ["down", "transaction", _] => false,
                ["up" | "ups"] | ["up", "notransaction"] | ["up", "transaction", _] => true,
                _ => forward,
            };
        }
        if forward && !line.trim_start().starts_with('#') { line } else { "" }
    });
    lines.collect::<Vec<_>>().join("\n")
}

pub fn operations(text: &str, first_line: usize) -> Vec<Operation> {
    let mut operations = Vec::new();
    let mut pending = vec![(text.to_owned(), first_line, 0)];
    while let Some((text, first_line, depth)) = pending.pop() {
        if !text.as_bytes().windows(5).any(|word| word.eq_ignore_ascii_case(b"table"))
            && !text.contains("INSERT")
            && !text.contains("sp_rename")
        {
            continue;
        }
        for statement in tokenize(&text, first_line).split(|(token, _)| *token == Token::Mark(';'))
        {
            read_statement(statement, &mut operations);
            let is_routine = statement.iter().take(4).any(|it| is_any(it, "FUNCTION PROCEDURE"));
            for pair in statement.windows(2).filter(|_| depth < MAX_NESTING && !is_routine) {
                let runs = is_any(&pair[0], "DO EXECUTE IMMEDIATE EXEC PLPGSQL");
                let body = match &pair[1].0 {
                    Token::DollarQuoted(body) if runs || is_any(&pair[0], "DELIMITER END") => *body,
                    Token::Text(body) if runs => body,
                    _ => continue,
                };
                pending.push((body.to_owned(), pair[1].1, depth + 1));
            }
        }
    }
    operations.sort_by_key(|operation| operation.line);
    operations
}

fn read_statement(statement: &[Located], operations: &mut Vec<Operation>) {
    // These name tables after `DROP TABLE` without dropping them.
    let mere_mentions = ["ALTER PUBLICATION", "ALTER EXTENSION", "GRANT", "REVOKE", "DENY"];
    if mere_mentions.iter().any(|start| Cursor(statement).eat(start)) {
        return;
    }
    for at in (0..statement.len()).filter(|at| is(&statement[*at], "sp_rename")) {
        operations.extend(renamed_by_procedure(&statement[at..]));
    }
    // A statement may start anywhere: after `IF … THEN`, or where a semicolon was left out.
    const STARTS: &[&str] = &[
        "DROP TABLE",
        "ALTER TABLE",
        "CREATE TABLE",
        "RENAME TABLE",
        "CREATE UNLOGGED TABLE",
        "ALTER IGNORE TABLE",
        "INSERT INTO",
    ];
    let start_at = |at| STARTS.iter().copied().find(|start| Cursor(&statement[at..]).eat(start));
    let starts: Vec<_> = (0..statement.len()).filter_map(|at| Some((at, start_at(at)?))).collect();
    for (index, &(at, start)) in starts.iter().enumerate() {
        let mut rest =
            Cursor(&statement[at..starts.get(index + 1).map_or(statement.len(), |next| next.0)]);
        let line = rest.line();
        rest.eat(start);
        let _ = rest.eat("IF EXISTS") || rest.eat("IF NOT EXISTS");
        rest.eat("ONLY");
        if start == "DROP TABLE" {
            let tables = rest.items().into_iter().filter_map(|mut item| item.name());
            operations.extend(tables.map(|table| Operation::drop(table, None, line)));
        } else if start == "RENAME TABLE" {
            operations.extend(rest.items().iter_mut().filter_map(|item| {
                let from = item.name().filter(|_| item.eat("TO"))?;
                Some(Operation::rename_table(from, item.name()?, line))
            }));
        } else if let Some(table) = rest.name() {
            if start.starts_with("ALTER") {
                let actions = rest.items().into_iter();
                operations.extend(actions.filter_map(|it| alteration(table, it)).flatten());
            } else if start.starts_with("CREATE") {
                operations.push(Operation::create(table, None, line));
                operations.extend(columns(table, rest.list().unwrap_or_default(), Action::Create));
            } else if rest.0.iter().any(|token| is(token, "SELECT")) {
                operations.extend(columns(table, rest.list().unwrap_or_default(), Action::Copy));
            }
        }
    }
}

/// SQL Server's `sp_rename 'dbo.table.column', 'new', 'COLUMN'`.
fn renamed_by_procedure(call: &[Located]) -> Option<Operation> {
    let is_an_argument = |(token, _): &&Located| !matches!(token, Token::Word(word) if !among("objname newname objtype", word));
    let mut texts = call
        .iter()
        .skip(1)
        .take_while(is_an_argument)
        .filter_map(|(token, _)| if let Token::Text(text) = token { Some(text) } else { None });
    let (old, new, kind, line) =
        (texts.next()?, texts.next()?, texts.next().map(|it| it.to_lowercase()), call.first()?.1);
    match (kind.as_deref(), old.rsplit_once('.')) {
        (Some("column"), Some((table, column))) => {
            Some(Operation::rename_column(table, column, new, line))
        }
        (None, Some((table, column))) if table.contains('.') => {
            Some(Operation::rename_column(table, column, new, line))
        }
        (None | Some("object"), _) => Some(Operation::rename_table(old, new, line)),
        _ => None,
    }
}

fn columns(table: &str, items: Vec<Cursor>, action: Action) -> Vec<Operation> {
    let operation = |mut item: Cursor| {
        let line = item.line();
        Some(Operation::new(action.clone(), table, Some(item.column()?), line))
    };
    items.into_iter().filter_map(operation).collect()
}

fn alteration(table: &str, mut action: Cursor) -> Option<Vec<Operation>> {
    let line = action.line();
    let operation = if action.eat("ADD") {
        let mut bare = action;
        bare.eat("COLUMN");
        return Some(columns(table, bare.list().unwrap_or(vec![action]), Action::Create));
    } else if action.eat("DROP") {
        Operation::drop(table, Some(action.column()?), line)
    } else if action.eat("RENAME TO") || action.eat("RENAME AS") {
        Operation::rename_table(table, action.name()?, line)
    } else if action.eat("RENAME") {
        let from = action.column()?;
        if action.eat("TO") {
            Operation::rename_column(table, from, action.name()?, line)
        } else {
            Operation::rename_table(table, from, line)
        }
    } else if action.eat("CHANGE") {
        Operation::rename_column(table, action.column()?, action.name()?, line)
    } else {
        return None;
    };
    Some(vec![operation])
}
