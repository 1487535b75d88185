//! Reads import statements from the captures of a query.

use std::collections::BTreeMap;

use tree_sitter::Node;

use crate::code::syntax::{Match, Syntax, field, line_of};
use crate::code::text::identifiers;
use crate::code::text::literals::unquote;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Import {
    /// The module as written. A Rust `use` gives one import per path, and `mod a;` gives `self::a`.
    pub specifier: String,
    pub line: usize,
    /// It names a package, and so does not say which of its files are used.
    pub is_package: bool,
    pub(in crate::code) taken: Vec<Taken>,
    /// It takes every name of the module.
    pub(in crate::code) is_wildcard: bool,
    /// Other files can take its names from this one in turn.
    pub(in crate::code) passes_on: bool,
    /// The byte at which its statement starts.
    pub(in crate::code) at: usize,
    /// The inline modules around it, outermost first.
    pub(in crate::code) module: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Taken {
    /// As the other file has it. `None` for the module itself.
    pub name: Option<String>,
    /// As this file has it.
    pub local: String,
}

impl Import {
    pub(in crate::code) fn new(specifier: String, statement: Node) -> Self {
        Self { specifier, line: line_of(statement), at: statement.start_byte(), ..Self::default() }
    }

    /// The named things that it takes, under the names they have in the other file.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.taken.iter().filter_map(|taken| taken.name.as_ref())
    }

    /// The same import, of one thing only.
    pub(in crate::code) fn of(&self, taken: Taken) -> Self {
        Self {
            taken: vec![taken],
            specifier: self.specifier.clone(),
            module: self.module.clone(),
            ..*self
        }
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
        import.is_wildcard |= found.get("wildcard").or(found.get("all")).is_some();
        import.passes_on |= found.get("passed").is_some();
        let item = found.get("item");
        if let Some(bound) = item.or(found.get("binding")) {
            let name = item.map(|item| unquote(syntax.of(field(item, "name key").unwrap_or(item))));
            let name = found.get("default").map(|_| "default".to_owned()).or(name);
            import.taken.push(Taken { name, local: local_name(syntax, bound).to_owned() });
            import.taken.sort();
        }
    }
    gathered.into_values().collect()
}

/// The last word, or the first where an alias leads, as in Go, or a dotted name binds its head, as in Python.
fn local_name<'a>(syntax: &Syntax<'a>, bound: Node) -> &'a str {
    let mut words = identifiers(syntax.of(bound));
    let binds_first = bound.kind() == "dotted_name"
        || (bound.kind() == "import_spec" && bound.named_child_count() > 1);
    if binds_first { words.next() } else { words.next_back() }.unwrap_or_default()
}

/// A name that an import brings into scope.
pub struct Binding<'t> {
    /// Qualified, if the import is in an inline module.
    pub name: String,
    /// A statement that imports this name and no other.
    pub statement: String,
    pub node: Node<'t>,
}

pub fn captured_binding<'t>(
    syntax: &Syntax,
    found: &Match<'t>,
    node: Node<'t>,
) -> Vec<Binding<'t>> {
    let item = found.get("item").or(found.get("binding"));
    let (Some(form), Some(from), Some(item)) = (found.alone, found.get("from"), item) else {
        return Vec::new();
    };
    let filled = form.split_inclusive([' ', '(']).map(|word| match word {
        _ if word.contains("ITEM") => word.replace("ITEM", syntax.of(item)),
        _ if word.contains("FROM") => word.replace("FROM", syntax.of(from)),
        _ => word.replace("STATEMENT", syntax.of(node)),
    });
    vec![Binding { name: local_name(syntax, item).to_owned(), statement: filled.collect(), node }]
}
