//! Python modules: relative, or under any folder that could be on the module path.

use crate::code::imports::{Files, Import};
use crate::code::text::{folders_above, join};

pub fn resolve(files: &Files, from: &str, import: &Import) -> Vec<String> {
    let module = import.specifier.trim_start_matches('.');
    let roots: Vec<String> = match import.specifier.len() - module.len() {
        0 => {
            // Inside a package, `import json` does not mean the `json.py` next door.
            let is_root =
                |dir: &&str| dir.is_empty() || files.first(join(dir, "__init__.py")).is_none();
            let roots = folders_above(from).filter(is_root);
            roots.flat_map(|dir| [join(dir, ""), join(dir, "src")]).flatten().collect()
        }
        dots => folders_above(from).nth(dots - 1).map(str::to_owned).into_iter().collect(),
    };
    for path in roots.iter().filter_map(|root| join(root, &module.replace('.', "/"))) {
        // `from a import b` takes either the module `a.b` or a name in `a`.
        let submodule = |name: &String| file_for(files, &join(&path, name)?);
        let mut found: Vec<_> = import.names.iter().filter_map(submodule).collect();
        if found.len() < import.names.len().max(1) {
            found.extend(file_for(files, &path));
        }
        if !found.is_empty() {
            return found;
        }
    }
    Vec::new()
}

fn file_for(files: &Files, module: &str) -> Option<String> {
    files.first([join(module, "__init__.py")?, format!("{module}.py"), format!("{module}.pyi")])
}
