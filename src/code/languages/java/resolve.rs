//! Java classes and packages, under the file's own source root or that of another Maven or Gradle module.

use crate::code::imports::{Files, Import};
use crate::code::text::{folders_above, join};

pub fn resolve(files: &Files, from: &str, import: &Import) -> Vec<String> {
    let segments: Vec<_> = import.specifier.split('.').collect();
    let place = |root: &str, length: usize| join(root, &segments[..length].join("/"));
    // Nested classes and static members follow the class that has the file.
    let class = |root: &String| {
        files.first((2..=segments.len()).rev().filter_map(|n| Some(place(root, n)? + ".java")))
    };
    let roots = source_roots(files, from);
    if segments.last() != Some(&"*") {
        return Vec::from_iter(roots.iter().find_map(class));
    }
    // One package may be spread over several roots.
    let package = |root: &str| files.ending_in(place(root, segments.len() - 1), ".java");
    roots.iter().flat_map(|root| class(root).map_or_else(|| package(root), |it| vec![it])).collect()
}

fn source_roots(files: &Files, from: &str) -> Vec<String> {
    let mut roots = Vec::new();
    for dir in folders_above(from) {
        let [pom, groovy, kotlin] = ["pom.xml", "settings.gradle", "settings.gradle.kts"]
            .map(|name| files.manifest(dir, name).unwrap_or_default());
        let maven = pom.split("<module>").skip(1).filter_map(|rest| rest.split_once('<'));
        let maven = maven.map(|(module, _)| module.trim().to_owned());
        let quoted = [&groovy, &kotlin].map(|text| text.split(['"', '\'']).skip(1).step_by(2));
        let gradle = quoted.into_iter().flatten().map(|project| project.replace(':', "/"));
        let modules = [String::new()].into_iter().chain(maven).chain(gradle);
        roots.push(dir.to_owned());
        roots.extend(modules.filter_map(|module| join(dir, &format!("{module}/src/main/java"))));
    }
    roots
}
