//! Rust modules: the deepest file along a path, in this crate or one that it depends on by path.

use crate::code::imports::{Files, Import};
use crate::code::text::{folder, folders_above, join, parent_name, stem};

pub fn resolve(files: &Files, from: &str, import: &Import) -> Vec<String> {
    file_for(files, from, import).into_iter().collect()
}

/// A module is known here by the folder that holds, or would hold, its submodules.
fn file_for(files: &Files, from: &str, import: &Import) -> Option<String> {
    let is_target = matches!(parent_name(from), "tests" | "examples" | "benches" | "bin")
        && module_file(files, folder(from)).is_none();
    let owns_folder = is_target || matches!(stem(from), "mod" | "lib" | "main" | "build");
    let own = if owns_folder { folder(from) } else { from.strip_suffix(".rs")? };
    let inner = join(own, &import.module.join("/"))?;

    let mut segments = import.specifier.split("::").peekable();
    let mut module = match segments.next()? {
        "crate" if is_target => own.to_owned(),
        "crate" => folders_above(from).find(|dir| root_file(files, dir).is_some())?.to_owned(),
        "self" => inner,
        "super" => folder(&inner).to_owned(),
        first => join(&inner, first)
            .filter(|child| module_file(files, child).is_some())
            .or_else(|| crate_named(files, from, first))?,
    };
    while segments.next_if_eq(&"super").is_some() {
        module = folder(&module).to_owned();
    }
    // The path may end in names inside the last module that has a file.
    let mut file = module_file(files, &module).or_else(|| root_file(files, &module));
    for segment in segments {
        module = join(&module, segment.trim_start_matches("r#"))?;
        file = module_file(files, &module).or(file);
    }
    file
}

fn module_file(files: &Files, module: &str) -> Option<String> {
    files.first([format!("{module}.rs"), join(module, "mod.rs")?])
}

fn root_file(files: &Files, dir: &str) -> Option<String> {
    files.first([join(dir, "lib.rs")?, join(dir, "main.rs")?])
}

/// The source folder of the file's own library, or of a dependency with a `path`.
fn crate_named(files: &Files, from: &str, name: &str) -> Option<String> {
    files
        .remembered(&format!("{}::{name}", folder(from)), || {
            CrateFolder(find_crate(files, from, name))
        })
        .0
}

#[derive(Clone)]
struct CrateFolder(Option<String>);

fn find_crate(files: &Files, from: &str, name: &str) -> Option<String> {
    files.manifests(from, "Cargo.toml").find_map(|(dir, manifest)| {
        let is_named = |written: &str| written.trim().replace('-', "_") == name;
        let mut section = "";
        manifest.lines().map(str::trim).find_map(|line| {
            if let Some(heading) = line.strip_prefix('[') {
                section = heading.trim_end_matches(']');
            }
            let (key, value) = line.split_once('=')?;
            let names_crate = matches!(section, "package" | "lib") && key.trim() == "name";
            if names_crate && is_named(quoted(value)?) {
                return join(dir, "src");
            }
            let is_about_it = section.ends_with("dependencies") && is_named(key)
                || section.rsplit_once("dependencies.").is_some_and(|(_, it)| is_named(it));
            let mut after_keys =
                line.match_indices("path").map(|(at, key)| &line[at + key.len()..]);
            let path = after_keys.find_map(|rest| rest.trim_start().strip_prefix('='));
            join(&join(dir, quoted(path.filter(|_| is_about_it)?)?)?, "src")
        })
    })
}

fn quoted(text: &str) -> Option<&str> {
    text.split(['"', '\'']).nth(1)
}
