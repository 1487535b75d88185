//! What rustfmt changes in Rust.

use super::uses::leaves;
use crate::code::layout::{Form, Part, Site, plain, without};
use crate::code::syntax::field;
use crate::code::text::among;

pub fn reduce<'t>(site: &Site<'_, 't>, mut parts: Vec<Part<'t>>) -> Form<'t> {
    let parent = site.parent_kind();
    match site.kind {
        "string_literal" if parent == "extern_modifier" && site.text() == "\"C\"" => Form::Nothing,
        "string_literal" => Form::Word(joined_lines(site.text())),
        // Statements lie flat in their block with their semicolons, for the last one's decides the block's value.
        "expression_statement" | "empty_statement" => Form::Splice(parts),
        "block" => block(site, statements(parts)),
        "source_file" | "declaration_list" => Form::Group(site.kind, statements(parts)),
        "use_declaration" => {
            let mut paths = leaves(site.syntax, field(site.node, "argument"));
            paths.sort();
            parts.retain(|part| part.kind == "visibility_modifier");
            parts.push(Part::new("paths", site.node, paths));
            Form::Group(site.kind, parts)
        }
        "or_pattern" => {
            parts.retain(|part| part.kind != "|");
            let is_flat = parts.len() == 1 || parent == site.kind;
            if is_flat { Form::Splice(parts) } else { Form::Group(site.kind, parts) }
        }
        "tuple_pattern" | "tuple_type" if parts.len() == 3 => Form::Splice(vec![parts[1]]),
        // `(a.f)()` calls a field, and `a.f()` a method.
        "parenthesized_expression"
            if site.field == "function"
                && parts.iter().any(|part| part.kind == "field_expression") =>
        {
            Form::Group(site.kind, parts)
        }
        // `[a; 2]` is not `[a, 2]`.
        "array_expression" => Form::Group(site.kind, without(parts, &[","])),
        "attribute_item" if site.text().starts_with("#[derive(") => {
            let inside = site.text().trim_start_matches("#[derive(").trim_end_matches([']', ')']);
            let names = inside.split(',').map(str::trim).filter(|name| !name.is_empty());
            Form::Splice(names.map(|it| Part::new(site.kind, site.node, ("derive", it))).collect())
        }
        "token_tree" => tokens(site, parts),
        "token_tree_pattern" | "token_repetition" | "token_repetition_pattern" => {
            Form::Group(site.kind, parts)
        }
        _ => plain(site, parts),
    }
}

/// A backslash at the end of a line swallows the next line's indentation.
fn joined_lines(literal: &str) -> String {
    let mut joined = String::new();
    let mut continued = false;
    for line in literal.lines() {
        let line = if continued { line.trim_start() } else { line };
        continued = (line.len() - line.trim_end_matches('\\').len()) % 2 == 1;
        joined.extend(if continued { [&line[..line.len() - 1], ""] } else { [line, "\n"] });
    }
    joined
}

/// Drops the semicolons that mean nothing, and sorts each run of imports.
fn statements<'t>(parts: Vec<Part<'t>>) -> Vec<Part<'t>> {
    let mut kept: Vec<Part> = Vec::new();
    for part in parts {
        let needs_none = |before: &Part| {
            let expression = before.kind.strip_suffix("_expression");
            among("; { let_declaration use_declaration", before.kind)
                || before.kind.ends_with("_item")
                || expression.is_some_and(|it| among("return break continue while for loop", it))
        };
        if part.kind == ";" && kept.last().is_none_or(needs_none) {
            continue;
        }
        let is_import = matches!(part.kind, "use_declaration" | "extern_crate_declaration")
            || part.kind == "mod_item" && field(part.node, "body").is_none();
        kept.push(part);
        if is_import {
            let attributes = kept.iter().rev().skip(1).take_while(|it| it.kind == "attribute_item");
            let import = kept.split_off(kept.len() - 1 - attributes.count());
            kept.push(Part::group("import", part.node, &import));
        }
    }
    for run in kept.chunk_by_mut(|a, b| a.kind == "import" && b.kind == "import") {
        run.sort_by_key(|part| part.hash);
    }
    kept
}

/// The braces around the one expression of a closure or a match arm come and go with its length.
fn block<'t>(site: &Site<'_, 't>, parts: Vec<Part<'t>>) -> Form<'t> {
    let holder = site.holder("block expression_statement").map(|holder| holder.kind());
    match (holder, &parts[..]) {
        (Some("closure_expression" | "match_arm"), &[_, only, _])
            if only.kind != "let_declaration" =>
        {
            Form::Splice(vec![only])
        }
        _ => Form::Group(site.kind, parts),
    }
}

/// The arguments of a macro are only tokens to the grammar, yet rustfmt formats them as code.
fn tokens<'t>(site: &Site<'_, 't>, parts: Vec<Part<'t>>) -> Form<'t> {
    let [open, ref inside @ .., _] = parts[..] else { return Form::Group(site.kind, parts) };
    let before = site.earlier_kind(0);
    let mut inside = inside.to_vec();
    // A comma is optional before another, and at the end of generic arguments.
    inside.dedup_by(|next, comma| {
        let is_optional = comma.kind == "," && matches!(next.kind, "," | ">" | ">>");
        if is_optional {
            *comma = *next;
        }
        is_optional
    });
    let is_call = site.parent_kind() != "token_tree"
        || matches!(before, "identifier" | "!" | ">" | ">>" | "(…)" | "metavariable");
    let is_single =
        open.kind == "(" && !is_call && inside.iter().filter(|part| part.kind == ",").count() == 1;
    inside.pop_if(|last| last.kind == "," && !is_single);

    let statement = inside.rsplit(|part| part.kind == ";").nth(1).and_then(<[_]>::first);
    if statement.is_some_and(|first| among("return break continue", site.syntax.of(first.node))) {
        inside.pop_if(|last| last.kind == ";");
    }
    if open.kind == "{" && site.parent_kind() == "token_tree" && matches!(before, "|" | "||" | "=>")
    {
        let has_statements = inside.is_empty() || inside.iter().any(|part| part.kind == ";");
        if has_statements {
            inside = vec![Part::group("{…}", site.node, &inside)];
        }
        inside.extend((before == "=>").then(|| Part::new(",", site.node, ",")));
        return Form::Splice(inside);
    }
    let kind = match open.kind {
        _ if before == "!" && site.earlier_kind(1).ends_with("identifier") => "(…)",
        "(" => "(…)",
        "[" => "[…]",
        _ => "{…}",
    };
    Form::Group(kind, inside)
}
