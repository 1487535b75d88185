//! Go packages, by the module path and local replacements in go.mod.

use crate::code::imports::packages::Declared;
use crate::code::imports::{Files, Import};
use crate::code::text::join;

pub fn required(manifest: &str) -> Option<Declared> {
    let module = |line: &str| match Vec::from_iter(
        line.trim().trim_start_matches("require ").split_whitespace(),
    )[..]
    {
        [module, version, ..]
            if module.contains('.') && version.starts_with('v') && !line.contains("=>") =>
        {
            Some((module.to_owned(), version.to_owned()))
        }
        _ => None,
    };
    Some(manifest.lines().filter_map(module).collect())
}

pub fn resolve(files: &Files, from: &str, import: &Import) -> Vec<String> {
    let mut found = files.ending_in(folder_of(files, from, import), ".go");
    found.retain(|file| !file.ends_with("_test.go"));
    found
}

pub fn folder_of(files: &Files, from: &str, import: &Import) -> Option<String> {
    let (dir, manifest) = files.manifests(from, "go.mod").next()?;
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
    packages.min().map(|(_, package)| package)
}
