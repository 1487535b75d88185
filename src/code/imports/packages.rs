//! The packages that a manifest declares.

use std::collections::BTreeMap;

use toml::Value;

/// Each package with what the manifest says of its version.
pub type Declared = BTreeMap<String, String>;

pub struct Packages {
    /// By its file name.
    pub is_manifest: fn(&str) -> bool,
    /// `None` if the text cannot be read.
    pub declared: fn(&str) -> Option<Declared>,
    /// Whether the package is what an import of this module gets.
    pub provides: fn(&str, &str) -> bool,
    /// Whether a manifest further up serves too, and not only the nearest.
    pub is_inherited: bool,
}

pub fn is_or_is_under(module: &str, package: &str, separator: char) -> bool {
    module.strip_prefix(package).is_some_and(|rest| rest.is_empty() || rest.starts_with(separator))
}

/// A line such as `Django[argon2] >= 5`.
pub fn requirement(line: &str) -> Option<(String, String)> {
    let line = line.trim();
    let (name, version) = line.split_at(
        line.find(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c)).unwrap_or(line.len()),
    );
    name.starts_with(char::is_alphanumeric).then(|| (name.to_owned(), version.to_owned()))
}

/// All that stands under a key about dependencies, as table keys or in lists of requirements.
pub fn in_toml(text: &str) -> Option<Declared> {
    let (mut declared, mut pending) = (Declared::new(), vec![text.parse::<toml::Table>().ok()?]);
    while let Some(table) = pending.pop() {
        for (key, value) in table {
            match value {
                Value::Table(inner)
                    if key.ends_with("dependencies") || key == "dependency-groups" =>
                {
                    for (name, value) in inner {
                        match value {
                            Value::Array(lines) if lines.iter().any(Value::is_str) => declared
                                .extend(lines.iter().filter_map(|it| requirement(it.as_str()?))),
                            version => drop(declared.insert(name, version.to_string())),
                        }
                    }
                }
                Value::Array(lines) if key.ends_with("dependencies") => {
                    declared.extend(lines.iter().filter_map(|it| requirement(it.as_str()?)))
                }
                Value::Table(inner) if key != "workspace" => pending.push(inner),
                _ => {}
            }
        }
    }
    Some(declared)
}
