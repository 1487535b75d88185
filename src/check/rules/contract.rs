//! Rules on the records themselves.

use anyhow::Result;

use super::RULES;
use crate::check::case::Case;
use crate::check::ledger::Origin;
use crate::check::scope::Change;
use crate::contract::text::{count, listing};
use crate::contract::{Action, Config, Fault, RecordKind, Remedy, Target, Task, TaskState};
use crate::project::Records;

pub(super) fn weakened(case: &Case) -> Result<Vec<Fault>> {
    let mut faults = Vec::new();
    for (ledger, weakening) in &case.ledgers {
        let after = ledger.version(Origin::After);
        let (Some(weakening), Some(version)) = (weakening, after.or(ledger.versions.first()))
        else {
            continue;
        };
        let id = &ledger.id;
        let part = |what: &str, targets: &[Target]| {
            (!targets.is_empty()).then(|| format!("{what} {}", listing(targets, 3)))
        };
        let parts = [
            part("no longer protects", &weakening.dropped),
            part("lowers the protection of", &weakening.lowered),
            part("changes the pin of", &weakening.repinned),
            (weakening.lost_entries > 0)
                .then(|| format!("loses {} of its history", count(weakening.lost_entries, "item"))),
        ];
        let what = if after.is_some() {
            parts.into_iter().flatten().collect::<Vec<_>>().join("; it ")
        } else {
            "is removed".to_owned()
        };
        faults.push(Fault {
            help: Some("only the owner lowers protection, with `handoff resume`, `accept` or `release`; a released list can be deleted in a later commit".to_owned()),
            remedy: Some(Remedy::Restore { record: id.clone(), assets: Vec::new(), from: weakening.sources.clone() }),
            ..Fault::at(&version.list.path, id, format!("the list {id} {what}, and no entry in its history allows that"))
        });
    }
    Ok(faults)
}

pub(super) fn lowered(case: &Case) -> Result<Vec<Fault>> {
    let mut faults = Vec::new();
    for (ledger, _) in &case.ledgers {
        let Some(version) = ledger.versions.last() else { continue };
        for event in ledger.lowerings() {
            let what = match event.action {
                Action::Accept => format!("accepted changes to {}", listing(event.pins.keys(), 5)),
                Action::Resume => format!("resumed {}", listing(&event.assets, 5)),
                _ => format!("released {}", listing(&event.assets, 5)),
            };
            let why = if event.why.is_empty() { "no reason given" } else { &event.why };
            faults.push(Fault::at(
                &version.list.path,
                &ledger.id,
                format!("{}: {} {what} at {}: {why}", ledger.id, event.by, event.at),
            ));
        }
    }
    Ok(faults)
}

pub(super) fn changed(case: &Case, change: &Change) -> Result<Vec<Fault>> {
    let stands = |path| change.files.contains_key(path);
    let help = Some("keep this only if the owner asked for it".to_owned());
    let (before, after) =
        (case.options.tasks.among(&change.before), case.options.tasks.among(&change.after));
    let mut faults = Vec::new();
    for was in before.iter().filter(|was| stands(&was.path)) {
        let outcome = |records: &Records| {
            records.tasks.get(&was.id).map_or(Some("is removed".to_owned()), |now| edits(was, now))
        };
        // What is reported is what the head has not undone.
        let what = outcome(&change.after).and_then(|_| outcome(&case.sides.after.records));
        if let Some(what) =
            what.filter(|_| change.after.broken(RecordKind::Task, &was.id).is_none())
        {
            faults.push(Fault {
                help: help.clone(),
                ..Fault::at(&was.path, &was.id, format!("the task in force, {}, {what}", was.id))
            });
        }
    }
    let staying = before.iter().find(|was| {
        change.after.tasks.get(&was.id).is_some_and(|now| now.state == TaskState::Active)
    });
    for now in
        after.iter().filter(|now| stands(&now.path) && before.iter().all(|was| was.id != now.id))
    {
        if let Some(first) = staying {
            let message = format!(
                "{} joins {} as a second task in force, and their scopes add up",
                now.id, first.id
            );
            let help = Some(format!(
                "if {} is set aside, say so: handoff update {} --state paused",
                first.id, first.id
            ));
            faults.push(Fault { help, ..Fault::at(&now.path, &now.id, message) });
        }
    }
    let config_path = Config::path();
    if let Some(what) = loosening(&change.before.config, &change.after.config)
        .filter(|_| change.files.contains_key(&config_path))
        && loosening(&change.before.config, &case.sides.after.records.config).is_some()
    {
        faults.push(Fault {
            path: Some(Config::path()),
            message: format!("the config is loosened: {what}"),
            help,
            ..Fault::default()
        });
    }
    Ok(faults)
}

fn edits(was: &Task, now: &Task) -> Option<String> {
    if was.state != now.state && !matches!(now.state, TaskState::Active | TaskState::Done) {
        return Some(format!("is now {}", now.state));
    }
    let parts = [
        ("goal", was.goal != now.goal),
        (
            "scope",
            was.scope() != now.scope()
                || was.boundaries.write.is_some() != now.boundaries.write.is_some(),
        ),
        ("branch", was.branch != now.branch),
        ("inherited work", was.inherited != now.inherited),
        ("evidence", was.evidence != now.evidence || (was.review && !now.review)),
    ];
    let edited: Vec<_> =
        parts.into_iter().filter_map(|(part, differs)| differs.then_some(part)).collect();
    (!edited.is_empty()).then(|| format!("has its {} edited", edited.join(" and ")))
}

fn loosening(was: &Config, now: &Config) -> Option<String> {
    let lowered = RULES.iter().filter(|rule| rule.level_under(now) < rule.level_under(was));
    let lowered = lowered.map(|rule| {
        format!("{} is now {}", rule.id, rule.level_under(now).map_or("off", |_| "a warning"))
    });
    let widened = now.always_writable.iter().filter(|glob| !was.always_writable.contains(glob));
    let all: Vec<_> =
        lowered.chain(widened.map(|glob| format!("{glob} is always writable"))).collect();
    (!all.is_empty()).then(|| listing(all, 5))
}
