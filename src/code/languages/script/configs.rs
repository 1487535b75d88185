//! Reads the JSON configs of a JavaScript project, each once.

use std::rc::Rc;

use serde_json::Value;

use crate::code::imports::Files;
use crate::code::text::join;

/// A config may be named without its extension, or by its folder.
pub fn read(files: &Files, path: &str) -> Option<(String, Rc<Value>)> {
    let parse = |path: String| {
        let value = files.remembered(&path, || {
            jsonc_parser::parse_to_serde_value::<Value>(
                &files.manifest("", &path)?,
                &Default::default(),
            )
            .ok()
            .map(Rc::new)
        });
        Some((path, value?))
    };
    if path.ends_with(".json") {
        return parse(path.to_owned());
    }
    parse(format!("{path}.json")).or_else(|| parse(join(path, "tsconfig.json")?))
}

pub fn strings(value: &Value) -> impl Iterator<Item = &str> {
    let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    values.iter().filter_map(Value::as_str)
}

/// The value of the most specific key that fits, with what its `*` stands for.
pub fn fitting<'v, 's>(patterns: &'v Value, specifier: &'s str) -> Option<(&'s str, &'v Value)> {
    let fitting = patterns.as_object()?.iter().filter_map(|(pattern, value)| {
        let starred = match pattern.split_once('*') {
            Some((start, end)) => specifier.strip_prefix(start)?.strip_suffix(end)?,
            None => (pattern == specifier).then_some("")?,
        };
        Some((starred, value))
    });
    fitting.min_by_key(|(starred, _)| starred.len())
}
