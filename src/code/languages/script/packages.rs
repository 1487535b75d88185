//! What package.json says: workspaces, `exports`, `imports` and dependencies.

use std::collections::HashMap;
use std::rc::Rc;

use serde_json::Value;

use super::configs::{fitting, read, strings};
use crate::code::imports::Files;
use crate::code::imports::packages::Declared;
use crate::code::text::{folders_above, join};

/// How far below its start a `**` looks for packages.
const DEPTH: usize = 3;

pub fn declared(text: &str) -> Option<Declared> {
    let manifest: Value = serde_json::from_str(text).ok()?;
    let sections = manifest
        .as_object()?
        .iter()
        .filter(|(key, _)| key.to_lowercase().ends_with("dependencies"));
    Some(
        sections
            .filter_map(|(_, it)| it.as_object())
            .flatten()
            .map(|(name, version)| (name.clone(), version.to_string()))
            .collect(),
    )
}

fn manifest(files: &Files, dir: &str) -> Option<Rc<Value>> {
    Some(read(files, &join(dir, "package.json")?)?.1)
}

/// The folder of each package, by name, of the workspace whose root this is. The root's own package is one.
fn workspace(files: &Files, root: &str) -> Rc<HashMap<String, String>> {
    files.remembered(root, || {
        let (own, pnpm) = (
            manifest(files, root).unwrap_or_default(),
            files.manifest(root, "pnpm-workspace.yaml").unwrap_or_default(),
        );
        let listed = pnpm.lines().filter_map(|line| {
            Some(line.trim().strip_prefix("- ")?.trim().trim_matches(['"', '\'']))
        });
        let mut dirs = vec![root.to_owned()];
        for glob in
            strings(&own["workspaces"]).chain(strings(&own["workspaces"]["packages"])).chain(listed)
        {
            let below = |dirs: &[String]| {
                Vec::from_iter(dirs.iter().flat_map(|dir| files.project.folders_in(dir)))
            };
            dirs.extend(glob.split('/').fold(vec![root.to_owned()], |dirs, part| {
                match part {
                    "**" => std::iter::successors(Some(dirs), |dirs| Some(below(dirs)))
                        .take(DEPTH)
                        .flatten()
                        .collect(),
                    _ if part.contains('*') => below(&dirs),
                    _ => dirs.iter().filter_map(|dir| join(dir, part)).collect(),
                }
            }));
        }
        Rc::new(
            dirs.into_iter()
                .filter_map(|dir| Some((manifest(files, &dir)?["name"].as_str()?.to_owned(), dir)))
                .collect(),
        )
    })
}

/// The paths under all conditions, and the sources that they would be built from.
fn paths(dir: &str, value: &Value, starred: &str) -> Vec<String> {
    match value {
        Value::String(path) => {
            let path = path.replace('*', starred);
            let built = ["dist/", "build/", "lib/"]
                .iter()
                .find_map(|out| path.trim_start_matches("./").strip_prefix(out));
            let source = built.map(|rest| {
                format!(
                    "src/{}",
                    rest.trim_end_matches(".d.ts")
                        .trim_end_matches(".mjs")
                        .trim_end_matches(".cjs")
                )
            });
            [path.clone()].iter().chain(&source).filter_map(|path| join(dir, path)).collect()
        }
        Value::Array(all) => all.iter().flat_map(|it| paths(dir, it, starred)).collect(),
        Value::Object(all) => all.values().flat_map(|it| paths(dir, it, starred)).collect(),
        _ => Vec::new(),
    }
}

/// Where `./rest` of the package in `dir` may lie, the likeliest first.
pub fn inside(files: &Files, dir: &str, rest: &str) -> Vec<String> {
    let Some(package) = manifest(files, dir) else { return Vec::new() };
    let (exports, key) =
        (&package["exports"], if rest.is_empty() { ".".to_owned() } else { format!("./{rest}") });
    let has_keys =
        exports.as_object().is_some_and(|all| all.keys().any(|key| key.starts_with('.')));
    let exported =
        fitting(exports, &key).or((rest.is_empty() && !has_keys).then_some(("", exports)));
    let entries = ["source", "module", "main", "types"]
        .into_iter()
        .filter(|_| rest.is_empty())
        .map(|key| ("", &package[key]));
    let named =
        exported.into_iter().chain(entries).flat_map(|(starred, value)| paths(dir, value, starred));
    named.chain(join(dir, rest)).chain(join(dir, &format!("src/{rest}"))).collect()
}

/// Where a module of the workspace, or one of the package's own `#` names, may lie.
pub fn targets(files: &Files, from: &str, specifier: &str) -> Vec<String> {
    if specifier.starts_with('#') {
        let own = folders_above(from).find_map(|dir| Some((dir, manifest(files, dir)?)));
        return own
            .and_then(|(dir, it)| {
                fitting(&it["imports"], specifier)
                    .map(|(starred, value)| paths(dir, value, starred))
            })
            .unwrap_or_default();
    }
    let end = specifier
        .match_indices('/')
        .nth(usize::from(specifier.starts_with('@')))
        .map_or(specifier.len(), |(at, _)| at);
    let (name, rest) = specifier.split_at(end);
    let dir = folders_above(from).find_map(|root| workspace(files, root).get(name).cloned());
    dir.map(|dir| inside(files, &dir, rest.trim_start_matches('/'))).unwrap_or_default()
}
