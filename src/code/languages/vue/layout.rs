//! The fingerprint of everything in a Vue file but its scripts.

use tree_sitter::{Node, Tree};

use super::css;
use super::markup::{attributes, lang, map_interpolations};
use crate::code::languages::script::TYPESCRIPT;
use crate::code::layout::digest;
use crate::code::syntax::outermost;
use crate::code::text::{among, one_line};

/// These take no end tag, so `<br>` is `<br />`.
const VOID_ELEMENTS: &str = "area base br col embed hr img input link meta source track wbr";

pub fn fingerprint(markup: &Tree, text: &str) -> u64 {
    let slice = |range| text.get(range).unwrap_or_default();
    let is_piece =
        |node: Node| node.kind().ends_with("_tag") || matches!(node.kind(), "comment" | "raw_text");
    let mut pieces = Vec::new();
    // The last tag opened, and whether blank space counts inside it.
    let (mut inside, mut verbatim) = ("", None);
    let mut at = 0;
    let nodes = outermost(markup.root_node(), is_piece);
    for node in nodes.into_iter().filter(|node| !node.byte_range().is_empty()) {
        let between = slice(at..node.start_byte());
        pieces.push(if verbatim.is_some_and(|tag| !matches!(tag, "pre" | "textarea")) {
            outdented(between)
        } else {
            prose(between, verbatim.is_some())
        });
        at = node.end_byte();
        let name = node.named_child(0).map_or("", |name| slice(name.byte_range()));
        pieces.push(match node.kind() {
            "raw_text" if inside == "script" => continue,
            "raw_text" if verbatim.is_some() => outdented(slice(node.byte_range())),
            "raw_text" => css::tokens(slice(node.byte_range())).join(" "),
            "comment" => one_line(slice(node.byte_range())),
            "end_tag" | "erroneous_end_tag" => {
                verbatim.take_if(|opened| *opened == name);
                format!("</{name}")
            }
            kind => {
                inside = name;
                let is_indented = among("pug sass stylus yaml", &lang(node, text));
                if kind == "start_tag" && (is_indented || matches!(name, "pre" | "textarea")) {
                    verbatim.get_or_insert(name);
                }
                let attributes = attributes(node, text).into_iter().map(attribute);
                let is_open = kind == "start_tag" && !among(VOID_ELEMENTS, name);
                format!("<{name} {is_open} {:?}", attributes.collect::<Vec<_>>())
            }
        });
    }
    pieces.push(prose(slice(at..text.len()), false));
    pieces.retain(|piece| !piece.is_empty());
    digest((pieces, markup.root_node().has_error()))
}

/// A block in a language where indentation counts, without the margin that all its lines share.
fn outdented(block: &str) -> String {
    let lines = block.lines().map(str::trim_end).filter(|line| !line.is_empty());
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let margin = lines.clone().map(indent).min().unwrap_or(0);
    lines.map(|line| &line[margin..]).collect::<Vec<_>>().join("\n")
}

fn attribute((name, value): (&str, String)) -> String {
    let value = value.replace("&quot;", "\"").replace("&apos;", "'").replace("\r\n", "\n");
    let value = match name {
        "class" => one_line(&value),
        "style" | "srcset" | "sizes" => css::tokens(&value).join(" "),
        "v-for" => expression(&value.replacen(" of ", " in ", 1)),
        "generic" => expression(&format!("function <{value}>() {{}}")),
        _ if [":", "@", "#", "v-", "on"].iter().any(|it| name.starts_with(it)) => {
            expression(&value)
        }
        _ => value,
    };
    format!("{name}={value}")
}

/// Text between tags, with each `{{ … }}` reduced as code.
fn prose(text: &str, verbatim: bool) -> String {
    let reduced = map_interpolations(text.trim_start_matches('\u{feff}'), expression);
    if verbatim && !reduced.trim().is_empty() {
        reduced.replace("\r\n", "\n").trim_matches('\n').to_owned()
    } else {
        one_line(&reduced)
    }
}

fn expression(code: &str) -> String {
    let readings = [format!("({code}\n)"), code.to_owned(), format!("({code}) => 0")];
    let mut parsed = readings.iter().filter_map(|reading| (TYPESCRIPT.parse)(reading).ok());
    let clean = parsed.find(|syntax| !syntax.has_errors());
    clean.map_or_else(|| one_line(code), |syntax| TYPESCRIPT.layout.of_code(&syntax).to_string())
}
