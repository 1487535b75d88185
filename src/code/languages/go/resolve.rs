//! Go packages, by the module path and local replacements in go.mod.

use crate::code::imports::{Files, Import};
use crate::code::text::join;

pub fn resolve(files: &Files, from: &str, import: &Import) -> Vec<String> {
    let Some((dir, manifest)) = files.manifests(from, "go.mod").next() else { return Vec::new() };
    let packages = manifest.lines().filter_map(|line| {
        let words: Vec<_> =
            line.split_whitespace().take_while(|word| !word.starts_with("//")).collect();
        let (module, place) = match words[..] {
            ["module", module] => (module, "."),
            ["replace", module, .., "=>", place] | [module, .., "=>", place]
                if place.starts_with('.') =>
            {
                (module, place)
            }
            _ => return None,
        };
        let rest = import.specifier.strip_prefix(module.trim_matches('"'))?;
        let is_inside = rest.is_empty() || rest.starts_with('/');
        is_inside.then_some((rest.len(), join(&join(dir, place)?, rest)?))
    });
    let mut found = files.ending_in(packages.min().map(|(_, package)| package), ".go");
    found.retain(|file| !file.ends_with("_test.go"));
    found
}
