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
        let mut found: Vec<_> = import.names().filter_map(submodule).collect();
        if found.len() < import.names().count().max(1) {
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

/// A package does not say what it is imported as, but nearly all follow from the name.
pub fn provides(package: &str, module: &str) -> bool {
    const OTHERWISE: [(&str, &str); 6] = [
        ("pillow", "pil"),
        ("beautifulsoup4", "bs4"),
        ("scikit_learn", "sklearn"),
        ("opencv_python", "cv2"),
        ("djangorestframework", "rest_framework"),
        ("attrs", "attr"),
    ];
    let (package, module) =
        (package.to_lowercase().replace(['-', '.'], "_"), module.to_lowercase());
    let top = module.split('.').next().unwrap_or_default();
    let bare = package.trim_end_matches("_binary").trim_end_matches("_python");
    ["", "py", "python_", "django_"].iter().any(|prefix| bare.strip_prefix(prefix) == Some(top))
        || (package.contains('_')
            && format!("{}_", module.replace('.', "_")).starts_with(&format!("{package}_")))
        || OTHERWISE.contains(&(&package, top))
}
