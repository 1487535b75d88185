//! Reads import statements from the captures of a query.

use std::collections::BTreeMap;

use tree_sitter::Node;

use crate::code::syntax::{Match, Syntax, field, line_of};
use crate::code::text::identifiers;
use crate::code::text::literals::unquote;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Import {
    /// The module as written. A Rust `use` gives one import per path, and `mod a;` gives `self::a`.
    pub specifier: String,
    pub line: usize,
    /// It names a package, and so does not say which of its files are used.
    pub is_package: bool,
    pub(in crate::code) names: Vec<String>,
    /// The inline modules around it, outermost first.
    pub(in crate::code) module: Vec<String>,
}

impl Import {
    pub(in crate::code) fn new(specifier: String, statement: Node) -> Self {
        let line = line_of(statement);
        Self { specifier, line, is_package: false, names: Vec::new(), module: Vec::new() }
    }

    /// The named things that it takes, under the names they have in the other file, sorted.
    pub fn names(&self) -> &[String] {
        &self.names
    }
}

pub fn captured(syntax: &Syntax, matches: &[Match]) -> Vec<Import> {
    // Several patterns may match one import, so they are gathered by the place of the module's name.
    let mut gathered = BTreeMap::new();
    for found in matches {
        let from = found.get("from").filter(|&from| !syntax.of(from).contains('{'));
        let (Some(statement), Some(from)) = (found.get("import"), from) else { continue };
        let import = gathered.entry(from.start_byte()).or_insert_with(|| {
            let all = found.get("all").map(|all| format!(".{}", syntax.of(all)));
            let specifier = unquote(syntax.of(from)) + all.as_deref().unwrap_or_default();
            Import { is_package: all.is_some(), ..Import::new(specifier, statement) }
        });
        let taken = found.get("item").map(|item| field(item, "name key").unwrap_or(item));
        import.names.extend(taken.map(|name| unquote(syntax.of(name))));
        import.names.sort();
    }
    gathered.into_values().collect()
}

/// A name that an import brings into scope.
pub struct Binding<'t> {
    /// Qualified, if the import is in an inline module.
    pub name: String,
    /// A statement that imports this name and no other.
    pub statement: String,
    pub node: Node<'t>,
}

/// The name is the last word of the item, or the first where `binds_first` says so.
pub fn captured_binding<'t>(
    syntax: &Syntax,
    found: &Match<'t>,
    node: Node<'t>,
    binds_first: fn(Node) -> bool,
) -> Vec<Binding<'t>> {
    let item = found.get("item").or(found.get("binding"));
    let (Some(form), Some(from), Some(item)) = (found.alone, found.get("from"), item) else {
        return Vec::new();
    };
    let mut words = identifiers(syntax.of(item));
    let name = if binds_first(item) { words.next() } else { words.next_back() };
    let filled = form.split_inclusive([' ', '(']).map(|word| match word {
        _ if word.contains("ITEM") => word.replace("ITEM", syntax.of(item)),
        _ if word.contains("FROM") => word.replace("FROM", syntax.of(from)),
        _ => word.replace("STATEMENT", syntax.of(node)),
    });
    vec![Binding { name: name.unwrap_or_default().to_owned(), statement: filled.collect(), node }]
}
