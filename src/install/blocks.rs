//! Puts a marked block under the keys of someone else's YAML file.

use anyhow::{Result, bail};

use crate::contract::Problem;
use crate::contract::setup::{COMMENTS, with_final_newline};
use crate::store;

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// Adds `body` in a block as the last thing under the nested `keys` of a YAML file, creating those that are missing.
pub(super) fn add_under(text: &str, keys: &[&str], body: &str) -> Result<String> {
    let text = with_final_newline(text);
    let mut lines: Vec<String> = text.split_inclusive('\n').map(str::to_owned).collect();
    let is_content = |line: &str| {
        !line.trim().is_empty()
            && line.trim() != "---"
            && (!line.trim().starts_with('#') || line.trim() == COMMENTS.end)
    };
    let (mut within, mut indent, mut found) = (0..lines.len(), 0, 0);
    for key in keys {
        let rest_of = |line: &str| {
            Some(
                line.trim()
                    .strip_prefix(key)?
                    .strip_prefix(':')?
                    .split('#')
                    .next()?
                    .trim()
                    .to_owned(),
            )
        };
        let mut own_level = within
            .clone()
            .filter_map(|at| Some((at, lines.get(at)?)))
            .filter(|(_, line)| indent_of(line) == indent);
        let Some((at, rest)) = own_level.find_map(|(at, line)| Some((at, rest_of(line)?))) else {
            break;
        };
        match (rest.as_str(), lines.get_mut(at)) {
            ("", _) => {}
            ("[]" | "{}", Some(line)) => *line = format!("{:indent$}{key}:\n", ""),
            _ => bail!(Problem::OnOneLine((*key).to_owned())),
        }
        let below = lines
            .iter()
            .enumerate()
            .take(within.end)
            .skip(at + 1)
            .filter(|(_, line)| is_content(line));
        let children: Vec<_> = below
            .take_while(|(_, line)| indent_of(line) > indent || line.trim_start().starts_with("- "))
            .collect();
        within = at + 1..children.last().map_or(at, |(last, _)| *last) + 1;
        indent = children.first().map_or(indent + 2, |(_, line)| indent_of(line));
        found += 1;
    }
    let nest = |body: String, key: &&str| {
        body.lines().fold(format!("{key}:\n"), |text, line| format!("{text}  {line}\n"))
    };
    lines.insert(
        within.end,
        COMMENTS.wrap(&keys.iter().skip(found).rev().fold(body.to_owned(), nest), indent),
    );
    valid_yaml(lines.concat())
}

pub(super) fn valid_yaml(text: String) -> Result<String> {
    store::check_yaml(&text).map_err(|why| Problem::WouldNotBeYaml(why.problem.into()))?;
    Ok(text)
}
