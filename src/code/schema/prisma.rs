//! The tables and columns that a Prisma schema declares.

use super::effect::Operation;

const SCALARS: &[&str] =
    &["String", "Boolean", "Int", "BigInt", "Float", "Decimal", "DateTime", "Json", "Bytes"];

#[derive(Clone, Copy, PartialEq)]
pub enum Fields {
    Columns,
    /// Relations as well.
    All,
}

pub fn operations(text: &str, fields: Fields) -> Vec<Operation> {
    let lines: Vec<_> = (1..).zip(text.lines().map(without_comment)).collect();
    let names = |keyword| {
        lines.iter().filter_map(|(_, line)| block_name(line, keyword)).collect::<Vec<_>>()
    };
    let (models, enums) = (names("model"), names("enum"));

    let mut operations = Vec::new();
    for (at, &(line, heading)) in lines.iter().enumerate() {
        let Some(model) = block_name(heading, "model") else { continue };
        let is_inside = |(_, text): &&(usize, &str)| {
            !heading.ends_with('}') && !text.starts_with('}') && block_name(text, "model").is_none()
        };
        let body = lines[at + 1..].iter().take_while(is_inside);
        let table = body.clone().find_map(|(_, text)| mapped(text, "@@map(")).unwrap_or(model);
        operations.push(Operation::create(table, None, line));
        for &(line, text) in body.filter(|(_, text)| !text.starts_with('@')) {
            let mut words = text.split_whitespace();
            let (Some(field), Some(written)) = (words.next(), words.next()) else { continue };
            let kind = written.trim_end_matches(['?', '[', ']']);
            // A list of something declared in another file is taken for a relation too.
            let is_foreign_list =
                written.ends_with("[]") && !SCALARS.contains(&kind) && !enums.contains(&kind);
            let is_relation =
                models.contains(&kind) || text.contains("@relation") || is_foreign_list;
            if fields == Fields::All || !is_relation {
                let column = mapped(text, "@map(").unwrap_or(field);
                operations.push(Operation::create(table, Some(column), line));
            }
        }
    }
    operations
}

fn block_name<'a>(line: &'a str, keyword: &str) -> Option<&'a str> {
    let (heading, _) =
        line.strip_prefix(keyword).filter(|rest| rest.starts_with([' ', '\t']))?.split_once('{')?;
    Some(heading.trim()).filter(|name| !name.contains(' '))
}

fn mapped<'a>(line: &'a str, attribute: &str) -> Option<&'a str> {
    line.split_once(attribute)?.1.split('"').nth(1)
}

fn without_comment(line: &str) -> &str {
    let outside_string = |at: &usize| line[..*at].matches('"').count().is_multiple_of(2);
    let start = line.match_indices("//").map(|(at, _)| at).take(8).find(outside_string);
    line[..start.unwrap_or(line.len())].trim()
}
