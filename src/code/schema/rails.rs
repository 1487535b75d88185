//! Reads a Rails migration line by line. Its calls are regular enough to need no grammar.

use super::effect::Operation;
use super::orm::{self, Call, Value};
use super::sql::{self, starts_as_sql};
use crate::code::text::{identifiers, is_identifier_part};

pub fn operations(text: &str) -> Vec<Operation> {
    let mut operations = Vec::new();
    // The table being built, with its variable.
    let mut builder: Option<(String, String)> = None;
    // The indentation of the `def down` or `dir.down do` that is being passed over.
    let mut backward: Option<usize> = None;
    let mut lines = (1..).zip(text.lines());
    while let Some((number, line)) = lines.next() {
        if line.starts_with("=begin") {
            lines.find(|(_, line)| line.starts_with("=end"));
            continue;
        }
        let mut code = without_comment(line).to_owned();
        while code.ends_with([',', '(', '['])
            && let Some((_, next)) = lines.next()
        {
            code.extend([" ", without_comment(next)]);
        }
        let heredoc = heredoc_tag(&code).map(|tag| {
            let body = lines.by_ref().map(|(_, line)| line).take_while(|line| line.trim() != tag);
            body.collect::<Vec<_>>().join("\n")
        });

        let indent = line.len() - line.trim_start().len();
        let opens_method = code.starts_with("def ");
        if let Some(opened_at) = backward {
            let is_closed = code.starts_with("end") || code.starts_with('}');
            backward.take_if(|_| indent <= opened_at && is_closed || opens_method);
            if !opens_method {
                continue;
            }
        }
        let head =
            code.trim_start_matches("def ").split([' ', '{', '(', ';']).next().unwrap_or_default();
        if head == "down" || head.ends_with(".down") || head == "revert" {
            backward = (!code.ends_with('}') && !code.ends_with(" end")).then_some(indent);
            continue;
        }
        operations.extend(heredoc.iter().flat_map(|body| sql::operations(body, number + 1)));
        // One line may hold a block, as in `dir.up { drop_table :a }`.
        for statement in split_at(&code, &['{', '}', ';', '|']) {
            let mut call = call(statement, number);
            if call.name == "down" {
                break;
            }
            let built = builder.as_ref().filter(|(variable, _)| *variable == call.receiver);
            call.table = built.map(|(_, table)| table.clone());
            let runs = |query: &str| call.name.starts_with("exec") && starts_as_sql(query);
            operations.extend(match call.values.first() {
                Some(Value::Text(query)) if runs(query) => sql::operations(query, number),
                _ => orm::operations(&call),
            });
            if let Some((table, variable)) = orm::opened_table(&call).zip(code.split('|').nth(1)) {
                builder = Some((variable.trim().to_owned(), table.to_owned()));
            }
        }
    }
    operations
}

/// The characters outside strings, with their offsets.
fn unquoted(code: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut quote, mut escaped) = (None, false);
    code.char_indices().filter(move |&(_, character)| {
        let was_outside = quote.is_none();
        match quote {
            Some(open) if character == open && !escaped => quote = None,
            None if matches!(character, '"' | '\'') => quote = Some(character),
            _ => {}
        }
        escaped = character == '\\' && !escaped;
        was_outside && quote.is_none()
    })
}

fn split_at<'a>(code: &'a str, separators: &[char]) -> Vec<&'a str> {
    let cuts =
        unquoted(code).filter(|(_, character)| separators.contains(character)).map(|(at, _)| at);
    let mut start = 0;
    cuts.chain([code.len()])
        .map(|end| code[std::mem::replace(&mut start, end + 1)..end].trim())
        .collect()
}

fn without_comment(line: &str) -> &str {
    split_at(line, &['#'])[0]
}

fn heredoc_tag(code: &str) -> Option<&str> {
    let rest = code.split_once("<<")?.1.trim_start_matches(['~', '-', '"', '\'']);
    identifiers(rest).next().filter(|_| rest.starts_with(|c: char| c.is_ascii_uppercase()))
}

fn call(statement: &str, line: usize) -> Call {
    let end = statement.find(|c| !is_identifier_part(c) && c != '.');
    let (callee, rest) = statement.split_at(end.unwrap_or(statement.len()));
    let (receiver, name) = callee.rsplit_once('.').unwrap_or(("", callee));
    let values =
        split_at(rest.trim_start_matches(['(', ' ']), &[',']).into_iter().map(value).collect();
    Call::new(receiver, name, values, line)
}

/// A symbol or a string; options mean nothing here.
fn value(written: &str) -> Value {
    let written = written.trim_start_matches('[');
    let bare = written.strip_prefix(':').unwrap_or(written);
    match bare.chars().next() {
        Some(quote @ ('"' | '\'')) => {
            let end = unquoted(bare).next().map_or(bare.len(), |(at, _)| at);
            Value::Text(bare[1..end.max(1)].trim_end_matches(quote).replace('\\', ""))
        }
        _ if bare.len() < written.len() && !written.contains("=>") => {
            identifiers(bare).next().map_or(Value::Other, |name| Value::Text(name.to_owned()))
        }
        _ => Value::Other,
    }
}
