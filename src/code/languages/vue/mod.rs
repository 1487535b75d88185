//! Vue's single-file components: TypeScript in markup.

mod css;
mod layout;
mod markup;

use tree_sitter::Node;

use super::language::Language;
use super::script::{TS_GRAMMAR, TSX_GRAMMAR, TYPESCRIPT};
use crate::code::syntax::{Grammar, Markup, Syntax, Unreadable, children, outermost};

pub const VUE: Language = Language { name: "Vue", extensions: &["vue"], parse, ..TYPESCRIPT };

fn parse(text: &str) -> Result<Syntax<'_>, Unreadable> {
    let html = markup::parse(text)?;
    let scripts = outermost(html.root_node(), |node| node.kind() == "script_element");
    let parts = || scripts.iter().copied().flat_map(children);
    let code: Vec<_> = parts().filter(|it| it.kind() == "raw_text").map(|it| it.range()).collect();
    let read = |grammar: &Grammar| grammar.parse(if code.is_empty() { "" } else { text }, &code);
    // TypeScript reads plain scripts too. JSX is often there without a `lang` to announce it.
    let (mut grammar, mut tree) = (&TS_GRAMMAR, read(&TS_GRAMMAR)?);
    if tree.root_node().has_error() && !parts().any(|tag| markup::lang(tag, text) == "ts") {
        (grammar, tree) = (&TSX_GRAMMAR, read(&TSX_GRAMMAR)?);
    }
    let place = |it: &Node| Some((it.child(0)?.byte_range(), children(*it).last()?.start_byte()));
    let last_script = scripts.iter().rev().find_map(place);
    let markup = Some(Markup { tree: html, fingerprint: layout::fingerprint, last_script });
    Ok(Syntax { text, grammar, tree, markup })
}
