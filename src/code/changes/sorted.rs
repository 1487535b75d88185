//! Whether two versions of a file differ only in how their imports are sorted and merged.

use std::collections::{BTreeSet, HashMap};

use crate::code::imports::Taken;
use crate::code::source::Source;
use crate::code::syntax::{is_decorator, operands};

/// A module, what is taken from it, and whether that is passed on.
type Item = (String, Option<Taken>, bool);

/// Each run of imports, with the number of other statements above it.
type Runs = Vec<(usize, BTreeSet<Item>)>;

/// The text without the imports whose order cannot matter, and those.
fn split(source: &Source) -> Option<(String, Runs)> {
    let rules = &source.language.imports;
    let imports = (rules.read)(source, &source.matches());
    let (mut rest, mut at, mut above, mut is_decorated) = (String::new(), 0, 0, false);
    let (mut runs, mut locals) = (Runs::new(), HashMap::new());
    for statement in operands(source.root()) {
        let own: Vec<_> =
            imports.iter().filter(|it| statement.byte_range().contains(&it.at)).collect();
        let is_an_import = ["import", "use", "using", "namespace_use"]
            .iter()
            .any(|start| statement.kind().starts_with(start))
            || statement.child_by_field_name("source").is_some();
        let can_move =
            !own.is_empty() && (!rules.runs_modules || own.iter().all(|it| !it.taken.is_empty()));
        if !(is_an_import && can_move) || std::mem::replace(&mut is_decorated, false) {
            (above, is_decorated) = (above + 1, is_decorator(statement));
            continue;
        }
        if runs.last().is_none_or(|(last, _)| *last != above) {
            runs.push((above, BTreeSet::new()));
        }
        for import in own {
            // Where two imports bind one name, the last wins.
            let mut named = import.taken.iter().filter(|it| it.name.is_some());
            if named.any(|it| {
                locals
                    .insert(&it.local, &import.specifier)
                    .is_some_and(|other| *other != import.specifier)
            }) {
                return None;
            }
            let taken = import
                .taken
                .iter()
                .cloned()
                .map(Some)
                .chain(import.taken.is_empty().then_some(None));
            runs.last_mut()?
                .1
                .extend(taken.map(|taken| (import.specifier.clone(), taken, import.passes_on)));
        }
        rest.push_str(source.slice(at..statement.start_byte()));
        at = statement.end_byte();
    }
    Some((rest + source.slice(at..source.text.len()), runs))
}

pub fn differ_in_order_of_imports(a: &Source, b: &Source) -> bool {
    let Some(((rest_a, runs_a), (rest_b, runs_b))) =
        split(a).zip(split(b)).filter(|_| !a.has_errors() && !b.has_errors())
    else {
        return false;
    };
    !runs_a.is_empty()
        && runs_a == runs_b
        && Source::pair(a.path, rest_a.as_bytes(), rest_b.as_bytes())
            .is_ok_and(|(a, b)| a.language.layout.same_file(&a, &b))
}
