//! Gives leave to edit a list's assets, and folds what then landed into the list.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use super::release::as_listed;
use crate::check::Allowances;
use crate::contract::text::clipped;
use crate::contract::{
    Action, Allowance, Asset, Event, Id, List, Pins, Problem, Record, Signature,
};
use crate::project::{Owner, Project, Records, Sides, Stored, Writer};

/// Writes and stages the allowance, since `git commit -a` would leave a new file behind.
pub fn allow(
    writer: &Writer,
    _: &Owner,
    records: &Records,
    list: &Stored<List>,
    assets: &[Asset],
    why: &str,
    always: bool,
) -> Result<(Id, Allowance)> {
    let repo = &writer.project.repo;
    ensure!(list.is_live(), Problem::AlreadyReleased(list.id.clone(), list.path.clone()));
    let assets = assets
        .iter()
        .map(|asset| as_listed(writer, list, list, asset))
        .collect::<Result<Vec<_>>>()?;
    if let Some(Asset::Schema(name)) = assets.iter().find(|asset| matches!(asset, Asset::Schema(_)))
    {
        return Err(Problem::NotAPath(name.clone()).into());
    }
    let (default, Signature { by, at }) = (&repo.branches()?.default, writer.signature()?);
    let branch = repo.branch.clone().filter(|_| default.is_some() && *default != repo.branch);
    let allowance = Allowance {
        version: Allowance::NEWEST_VERSION,
        list: list.id.clone(),
        assets,
        by,
        at,
        why: why.to_owned(),
        branch,
        always,
    };
    // Named by its content, so that two branches never write the same file.
    let digest = repo.hold_in_memory(&serde_json::to_vec(&allowance)?)?.to_string();
    let id: Id = format!("{}-{}", clipped(list.id.to_string(), 100), &digest[..8]).parse()?;
    let path = writer.save(records, &id, &allowance)?;
    let stage = || {
        repo.stage(&BTreeMap::from([(path.clone(), repo.store_bytes(&repo.read_file(&path)?)?)]))
    };
    writer.or_warn(Problem::IndexNotUpdated, stage());
    Ok((id, allowance))
}

/// Whether it has landed, and so covers no further change.
pub fn is_spent(project: &Project, allowance: &Stored<Allowance>) -> Result<bool> {
    let is_committed = project.head()?.records.allowances.contains_key(&allowance.id);
    Ok(!allowance.always
        && is_committed
        && (allowance.branch.is_none() || project.landed_in(&allowance.path)?.is_some()))
}

/// Pins what has landed under a spent allowance, in the name of the owner who gave it.
pub fn fold(
    project: &Project,
    sides: &Sides,
    allowance: &Allowance,
    list: &mut List,
) -> Result<()> {
    let (allowances, mut pins) = (Allowances::of(project, sides, false)?, Pins::new());
    for (target, hold) in list
        .holds(&Pins::new())
        .iter()
        .filter(|(target, _)| allowance.covers(&allowance.list, target))
    {
        let Some((file, pin)) = target.file().zip(hold.pin) else { continue };
        let landed = allowances.leeway(&allowance.list, target, pin, None)?.pin;
        pins.extend((landed != pin).then(|| (file.clone(), landed)));
    }
    if !pins.is_empty() {
        let signature = Signature { by: allowance.by.clone(), at: allowance.at };
        let event = Event {
            pins: pins.clone(),
            ..list.next_event(Action::Accept, &signature, &allowance.why)
        };
        list.pins.extend(pins);
        list.history.push(event);
    }
    Ok(())
}
