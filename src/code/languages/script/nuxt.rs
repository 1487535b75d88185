//! Nuxt imports components, composables and utilities by itself.

use heck::ToUpperCamelCase;

use crate::code::languages::scope::{Scope, Seen};
use crate::code::syntax::outermost;
use crate::code::text::{folder, folders_above, join, stem};

pub fn scope(seen: &Seen) -> Scope {
    let has_config = |dir: &&str| {
        seen.files
            .first(
                ["ts", "js", "mjs"]
                    .iter()
                    .filter_map(|end| join(dir, &format!("nuxt.config.{end}"))),
            )
            .is_some()
    };
    let Some(root) = folders_above(seen.path).find(has_config) else { return Scope::default() };
    let (namespace, inside) = (format!("{root}/"), seen.path[root.len()..].trim_start_matches('/'));
    let inside = inside.strip_prefix("app/").or(inside.strip_prefix("src/")).unwrap_or(inside);
    let mut scope = Scope { open: vec![namespace.clone()], ..Scope::default() };
    let name = stem(inside).split('.').next().filter(|name| *name != "index").unwrap_or_default();
    if let Some(below) = inside.strip_prefix("components/").filter(|it| it.ends_with(".vue")) {
        // Whether its folders are part of its name is a setting.
        let names = [name.to_owned(), format!("{} {name}", folder(below))]
            .map(|it| it.to_upper_camel_case());
        scope.names = names
            .iter()
            .filter(|it| !it.is_empty())
            .map(|it| format!("{namespace}.{it}"))
            .collect();
    } else if ["composables", "utils", "server/utils"].contains(&folder(inside)) {
        scope.own = Some(namespace);
    }
    for tag in seen
        .syntax
        .markup
        .iter()
        .flat_map(|it| outermost(it.tree.root_node(), |node| node.kind() == "tag_name"))
    {
        let written = seen.syntax.of(tag);
        // A plain word in lower case is HTML's own.
        if written.contains(|c: char| c == '-' || c.is_uppercase()) {
            scope.implied.push((
                written.to_upper_camel_case().trim_start_matches("Lazy").to_owned(),
                tag.start_byte(),
            ));
        }
    }
    scope
}
