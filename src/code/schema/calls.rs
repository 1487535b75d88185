//! Reads the calls and SQL strings in the forward half of a migration that is a program.

use std::collections::HashMap;

use tree_sitter::Node;

use super::effect::Operation;
use super::orm::{self, Call, Value};
use super::{django, sql};
use crate::code::names::identifiers;
use crate::code::source::{Source, line_of, operands, outermost, unquote, walk};

/// Arguments nest no deeper than this in any migration style.
const VALUE_DEPTH: usize = 8;

/// A block in which a variable stands for one table.
struct Builder<'a> {
    end: usize,
    variable: &'a str,
    table: String,
}

struct Reader<'a> {
    source: &'a Source<'a>,
    /// Names that only ever have one value, as in `const TABLE = "merchants"`.
    constants: HashMap<&'a str, Option<Node<'a>>>,
}

pub fn operations(source: &Source) -> Vec<Operation> {
    let mut reader = Reader { source, constants: HashMap::new() };
    walk(source.root(), |node| {
        let field = |names: [&str; 2]| names.iter().find_map(|name| node.child_by_field_name(name));
        if matches!(node.kind(), "variable_declarator" | "assignment" | "public_field_definition")
            && let (Some(name), Some(value)) = (field(["name", "left"]), field(["value", "right"]))
        {
            let known = reader.constants.entry(source.of(name)).or_insert(Some(value));
            known.take_if(|known| source.of(*known) != source.of(value));
        }
        true
    });

    let mut operations = Vec::new();
    let mut builders: Vec<Builder> = Vec::new();
    // Arguments that undo the migration, or change no database.
    let mut ignored = Vec::new();
    walk(source.root(), |node| {
        while builders.pop_if(|builder| builder.end <= node.start_byte()).is_some() {}
        if ignored.contains(&node.id()) || reader.is_backward(node) || is_docstring(node) {
            return false;
        }
        if is_string(node) {
            let text = reader.string(node);
            if sql::starts_as_sql(&text) {
                operations.extend(sql::operations(&text, line_of(node)));
            }
            return false;
        }
        let Some(mut call) = reader.call(node, 0) else { return true };
        if matches!(call.receiver.as_str(), "console" | "logger" | "log" | "logging")
            || call.name == "print"
        {
            return false;
        }
        if call.name == "runsql" {
            ignored.extend(
                arguments(node)
                    .into_iter()
                    .skip(1)
                    .filter(|value| !source.of(*value).starts_with("sql"))
                    .map(|value| value.id()),
            );
        }
        let variable = call.receiver.split(['.', '(']).next().unwrap_or_default().trim();
        call.table = builders
            .iter()
            .rev()
            .find(|builder| builder.variable == variable)
            .map(|builder| builder.table.clone());
        operations.extend(
            django::operations(source.path, &call).unwrap_or_else(|| orm::operations(&call)),
        );
        builders.extend(orm::opened_table(&call).and_then(|table| reader.builder(node, table)));
        true
    });
    // In a chain the last call is met first.
    operations.sort_by_key(|operation| operation.line);
    operations
}

impl<'a> Reader<'a> {
    fn is_backward(&self, node: Node) -> bool {
        let named_by = match node.kind() {
            "pair" => "key",
            "assignment_expression" | "assignment" => "left",
            "variable_declarator" | "keyword_argument" | "public_field_definition" => "name",
            kind if kind.starts_with("function_") || kind.starts_with("method_de") => "name",
            _ => return false,
        };
        let name = node.child_by_field_name(named_by).map_or("", |name| self.source.of(name));
        let words = heck::AsSnakeCase(name.rsplit('.').next().unwrap_or(name)).to_string();
        let is_backward_word = |word| {
            matches!(
                word,
                "down"
                    | "downgrade"
                    | "downgrades"
                    | "reverse"
                    | "backward"
                    | "backwards"
                    | "rollback"
                    | "revert"
                    | "undo"
            )
        };
        words == "state_operations"
            || words.split('_').next().is_some_and(is_backward_word)
            || words.rsplit('_').next().is_some_and(is_backward_word)
    }

    fn call(&self, node: Node<'a>, depth: usize) -> Option<Call> {
        let callee = match node.kind() {
            "call" | "call_expression" | "new_expression" => node.named_child(0)?,
            _ => return None,
        };
        let name = callee
            .child_by_field_name("property")
            .or(callee.child_by_field_name("attribute"))
            .unwrap_or(callee);
        let receiver =
            callee.child_by_field_name("object").map_or("", |object| self.source.of(object));
        let values =
            arguments(node).into_iter().map(|value| self.value(value, depth + 1)).collect();
        let mut call = Call::new(
            receiver.get(..64).unwrap_or(receiver),
            self.source.of(name),
            values,
            line_of(name),
        );
        let chained = self.source.text.get(node.end_byte()..).unwrap_or_default();
        call.alters = chained
            .chars()
            .take(200)
            .take_while(|&c| c != ';' && c != '\n')
            .collect::<String>()
            .contains(".alter(");
        Some(call)
    }

    fn value(&self, node: Node<'a>, depth: usize) -> Value {
        let child = |name| node.child_by_field_name(name);
        match node.kind() {
            _ if depth > VALUE_DEPTH => Value::Other,
            _ if is_string(node) => Value::Text(self.string(node)),
            "identifier" | "member_expression" | "shorthand_property_identifier" => {
                let known = self
                    .constants
                    .get(self.source.of(node).trim_start_matches("this."))
                    .copied()
                    .flatten();
                // Constants that list other constants could multiply without bound.
                let known = known.filter(|&value| depth <= 1 || is_string(value));
                let value = known.map_or(Value::Other, |value| self.value(value, depth + 1));
                if node.kind().starts_with("shorthand") {
                    Value::Named(self.source.of(node).to_owned(), Box::new(value))
                } else {
                    value
                }
            }
            "array" | "list" | "tuple" | "object" | "dictionary" => Value::List(
                operands(node).into_iter().map(|item| self.value(item, depth + 1)).collect(),
            ),
            "pair" | "keyword_argument" => match (child("key").or(child("name")), child("value")) {
                (Some(key), Some(value)) => Value::Named(
                    unquote(self.source.of(key)),
                    Box::new(self.value(value, depth + 1)),
                ),
                _ => Value::Other,
            },
            _ => self.call(node, depth).map_or(Value::Other, |call| Value::Call(Box::new(call))),
        }
    }

    /// The value of a string, or of several joined, with known constants filled in and its lines kept.
    fn string(&self, node: Node<'a>) -> String {
        let is_piece = |part: Node| {
            part.kind().ends_with("fragment")
                || part.kind().ends_with("content")
                || matches!(
                    part.kind(),
                    "escape_sequence" | "template_substitution" | "interpolation" | "identifier"
                )
        };
        let (mut text, mut row) = (String::new(), node.start_position().row);
        for piece in outermost(node, is_piece) {
            text.push_str(&"\n".repeat(piece.start_position().row.saturating_sub(row)));
            row = piece.end_position().row;
            let written = self.source.of(piece);
            if matches!(piece.kind(), "template_substitution" | "interpolation" | "identifier") {
                let known = self
                    .constants
                    .get(written.trim_matches(['$', '{', '}', ' ']).trim_start_matches("this."))
                    .copied()
                    .flatten();
                let known = known
                    .filter(|value| value.kind() == "string")
                    .map(|value| self.source.of(value).trim_matches(['"', '\'']));
                text.push_str(known.unwrap_or("?"));
            } else {
                text.push_str(
                    &written
                        .replace("\\n", " ")
                        .replace("\\t", " ")
                        .replace("\\\n", "\n")
                        .replace('\\', ""),
                );
            }
        }
        text
    }

    /// The callback of `schema.table("a", t => …)`, or the body of `with op.batch_alter_table("a") as t:`.
    fn builder(&self, call: Node<'a>, table: &str) -> Option<Builder<'a>> {
        let (variable, scope) = match call.parent().filter(|parent| parent.kind() == "as_pattern") {
            Some(pattern) => {
                let statement = std::iter::successors(Some(pattern), Node::parent)
                    .find(|outer| outer.kind() == "with_statement");
                (pattern.child_by_field_name("alias")?, statement?)
            }
            None => {
                let callback = arguments(call).pop()?;
                (
                    callback
                        .child_by_field_name("parameter")
                        .or(callback.child_by_field_name("parameters"))?,
                    callback,
                )
            }
        };
        let variable = identifiers(self.source.of(variable)).next().unwrap_or("this");
        Some(Builder { end: scope.end_byte(), variable, table: table.to_owned() })
    }
}

fn arguments(call: Node<'_>) -> Vec<Node<'_>> {
    call.child_by_field_name("arguments")
        .filter(|list| !is_string(*list))
        .map(operands)
        .unwrap_or_default()
}

fn is_string(node: Node) -> bool {
    let is_literal = |node: Node| {
        node.is_named()
            && (node.kind().ends_with("string") || node.kind().ends_with("string_literal"))
    };
    let is_sum = |node: &Node| {
        node.kind().starts_with("binary_")
            && node.child_by_field_name("operator").is_some_and(|operator| operator.kind() == "+")
    };
    let leftmost = std::iter::successors(Some(node), |node| {
        Some(*node).filter(is_sum)?.child_by_field_name("left")
    })
    .take(64)
    .last();
    leftmost.is_some_and(is_literal)
}

fn is_docstring(node: Node) -> bool {
    node.kind() == "expression_statement"
        && node.child(0).is_some_and(|first| first.kind() == "string")
}
