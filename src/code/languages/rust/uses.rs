//! Reads `use` trees and `mod` lines.

use tree_sitter::Node;

use crate::code::imports::{Binding, Import, Taken};
use crate::code::syntax::{Match, Syntax, ancestors, field, operands};
use crate::code::text::without_space;

/// No real path is this long, and each leaf copies its prefix.
const MAX_SEGMENTS: usize = 64;

pub fn imports(syntax: &Syntax, matches: &[Match]) -> Vec<Import> {
    let mut imports = Vec::new();
    for found in matches {
        let Some(node) = found.get("import") else { continue };
        let module = modules_around(syntax, node);
        let passes_on = syntax.of(node).starts_with("pub");
        let import = |specifier| Import {
            module: module.clone(),
            passes_on,
            ..Import::new(specifier, node)
        };
        imports.extend(found.get("from").map(|name| import(format!("self::{}", syntax.of(name)))));
        for (path, alias) in leaves(syntax, found.get("use")) {
            let name = path.last().filter(|name| *name != "*");
            let taken = name.map(|name| Taken {
                name: Some(name.clone()),
                local: alias.unwrap_or(name.clone()),
            });
            imports.push(Import {
                is_wildcard: taken.is_none(),
                taken: Vec::from_iter(taken),
                ..import(path.join("::"))
            });
        }
    }
    imports
}

pub fn bindings<'t>(syntax: &Syntax, found: &Match<'t>, node: Node<'t>) -> Vec<Binding<'t>> {
    let Some(tree) = found.get("use") else { return Vec::new() };
    let keywords = syntax.slice(node.start_byte()..tree.start_byte());
    let scope: String = modules_around(syntax, node).into_iter().map(|name| name + ".").collect();
    let bind = |(path, alias): Leaf| {
        let name = scope.clone() + alias.as_ref().or(path.last()).map_or("", |name| name);
        let renaming = alias.map(|alias| format!(" as {alias}")).unwrap_or_default();
        Binding { name, statement: format!("{keywords}{}{renaming};", path.join("::")), node }
    };
    leaves(syntax, Some(tree)).into_iter().map(bind).collect()
}

fn modules_around(syntax: &Syntax, node: Node) -> Vec<String> {
    let modules = ancestors(node).filter(|outer| outer.kind() == "mod_item");
    let mut names: Vec<_> = modules.map(|it| syntax.of_field(it, "name").to_owned()).collect();
    names.reverse();
    names
}

/// A whole path, and its alias.
type Leaf = (Vec<String>, Option<String>);

pub fn leaves(syntax: &Syntax, tree: Option<Node>) -> Vec<Leaf> {
    let mut leaves = Vec::new();
    let mut pending = Vec::from_iter(tree.map(|tree| (Vec::<String>::new(), tree)));
    while let Some((prefix, node)) = pending.pop() {
        let extended = |written: &str| {
            let written = without_space(written);
            let counts = |it: &&str| !it.is_empty() && (*it != "self" || prefix.is_empty());
            let segments = written.split("::").filter(counts).map(str::to_owned);
            prefix.iter().cloned().chain(segments).take(MAX_SEGMENTS).collect::<Vec<_>>()
        };
        let path = || extended(syntax.of_field(node, "path"));
        match node.kind() {
            "use_list" => {
                pending.extend(operands(node).iter().rev().map(|&it| (prefix.clone(), it)))
            }
            "scoped_use_list" => pending.extend(field(node, "list").map(|list| (path(), list))),
            "use_as_clause" => {
                let alias = field(node, "alias").map(|alias| syntax.of(alias).to_owned());
                leaves.push((path(), alias.filter(|alias| Some(alias) != path().last())));
            }
            _ => leaves.push((extended(syntax.of(node)), None)),
        }
    }
    leaves
}
