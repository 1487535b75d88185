//! A text with its syntax tree.

use std::ops::Range;

use tree_sitter::{Node, Tree};

use super::grammar::Grammar;
use super::nodes::{is_comment, outermost};
use super::query::Match;
use super::unreadable::Unreadable;

pub struct Syntax<'a> {
    pub text: &'a str,
    pub grammar: &'static Grammar,
    pub tree: Tree,
    pub markup: Option<Markup>,
}

/// The HTML around the code, in a file whose code is in `<script>` elements.
pub struct Markup {
    pub tree: Tree,
    /// Of all but the scripts, and the same in any layout.
    pub fingerprint: fn(&Tree, &str) -> u64,
    /// The start tag of the last script, and where its code ends.
    pub last_script: Option<(Range<usize>, usize)>,
}

impl<'a> Syntax<'a> {
    pub fn parse(grammar: &'static Grammar, text: &'a str) -> Result<Self, Unreadable> {
        Ok(Self { text, grammar, tree: grammar.parse(text, &[])?, markup: None })
    }

    pub fn root(&self) -> Node<'_> {
        self.tree.root_node()
    }

    pub fn has_errors(&self) -> bool {
        self.root().has_error()
    }

    pub fn of(&self, node: Node) -> &'a str {
        self.slice(node.byte_range())
    }

    /// The text of the node's child in a field; empty if there is none.
    pub fn of_field(&self, node: Node, name: &str) -> &'a str {
        node.child_by_field_name(name).map_or("", |child| self.of(child))
    }

    pub fn slice(&self, range: Range<usize>) -> &'a str {
        self.text.get(range).unwrap_or_default()
    }

    pub fn matches(&self) -> Vec<Match<'_>> {
        self.grammar.matches(self.root(), self.text)
    }

    pub fn comments(&self) -> Vec<Node<'_>> {
        let roots = [Some(self.root()), self.markup.as_ref().map(|it| it.tree.root_node())];
        roots.into_iter().flatten().flat_map(|root| outermost(root, is_comment)).collect()
    }

    /// The text without its comments, for the checks that stand in when the tree has errors.
    pub fn uncommented(&self) -> String {
        let mut code = String::new();
        let mut at = 0;
        for comment in outermost(self.root(), is_comment) {
            code.push_str(self.slice(at..comment.start_byte()));
            at = comment.end_byte();
        }
        code + self.slice(at..self.text.len())
    }
}
