//! Reads the HTML of a component.

use tree_sitter::{Node, Tree};

use crate::code::syntax::{Grammar, Unreadable, children};
use crate::code::text::literals::unquote;

static HTML: Grammar = Grammar::new(|| tree_sitter_html::LANGUAGE.into(), &[]);

pub fn parse(text: &str) -> Result<Tree, Unreadable> {
    // HTML would read the `<` of `{{ a < b }}` as the start of a tag.
    let mask = |code: &str| match code.contains("</script") {
        true => code.to_owned(),
        false => code.replace(['<', '>', '&'], " "),
    };
    HTML.parse(&map_interpolations(text, mask), &[])
}

/// Replaces what is inside each `{{ … }}`.
pub fn map_interpolations(text: &str, replace: impl Fn(&str) -> String) -> String {
    let mut pieces = text.split("{{");
    let mut mapped = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once("}}") {
            Some((code, rest)) => mapped.extend(["{{", &replace(code), "}}", rest]),
            None => mapped.extend(["{{", piece]),
        }
    }
    mapped
}

/// The names and unquoted values of a tag's attributes.
pub fn attributes<'a>(tag: Node, text: &'a str) -> Vec<(&'a str, String)> {
    let written = children(tag).into_iter().filter(|child| child.kind() == "attribute");
    let split = written.filter_map(|attribute| text.get(attribute.byte_range())).map(|attribute| {
        let (name, value) = attribute.split_once('=').unwrap_or((attribute, ""));
        (name.trim(), unquote(value.trim()))
    });
    split.collect()
}

pub fn lang(tag: Node, text: &str) -> String {
    attributes(tag, text).into_iter().find(|(name, _)| *name == "lang").unwrap_or_default().1
}
