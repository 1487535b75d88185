//! How tasks and lists stand, at a glance.

use colored::{ColoredString, Colorize};
use serde::Serialize;

use crate::check::{Element, Judgement, Standing};
use crate::contract::text::{count, one_line};
use crate::contract::{Asset, AssetSet, Level, List, ListState};
use crate::project::{Records, Stored};

pub fn mark(standing: Standing) -> ColoredString {
    match standing {
        Standing::Present => "✓".green(),
        Standing::Open => "-".yellow(),
        Standing::Lacking => "✗".red(),
    }
}

/// One aligned line for each item.
pub fn checklist(elements: &[Element]) -> String {
    let width = elements.iter().map(|element| element.name.len()).max().unwrap_or(0);
    elements
        .iter()
        .map(|element| {
            format!(
                "  {} {:width$}  {}\n",
                mark(element.standing),
                element.name,
                one_line(&element.detail)
            )
        })
        .collect()
}

#[derive(Serialize)]
pub struct ListStanding {
    pub id: String,
    pub state: ListState,
    pub reason: Option<String>,
    pub until: Option<String>,
    pub intact: bool,
    pub files: usize,
    pub assets: Vec<Condition>,
    pub damaged: Vec<Condition>,
}

#[derive(Serialize)]
pub struct Condition {
    pub asset: String,
    pub condition: &'static str,
}

pub fn list_standings(records: &Records, judgement: &Judgement) -> Vec<ListStanding> {
    let standing = |list: &Stored<List>| {
        let faults: Vec<_> = judgement
            .guards
            .iter()
            .filter(|guard| guard.list.id == list.id)
            .filter_map(|guard| Some((&guard.target, guard.damage.as_ref()?)))
            .collect();
        let condition = |asset: &Asset| {
            let named = AssetSet::new([asset]);
            let fault = faults
                .iter()
                .find(|(target, _)| named.covers(target))
                .map(|(_, damage)| damage.word());
            match asset {
                _ if list.state == ListState::Released => "released",
                Asset::Schema(_) => "guarded",
                _ => fault.unwrap_or(if list.pins_of(asset).next().is_some() {
                    "intact"
                } else {
                    "not pinned"
                }),
            }
        };
        let is_weakened = judgement.findings.iter().any(|finding| {
            finding.rule == "contract-weakened" && finding.fault.record.as_ref() == Some(&list.id)
        });
        let mut damaged: Vec<_> = faults
            .iter()
            .filter(|(_, damage)| damage.is_certain())
            .map(|(target, damage)| Condition {
                asset: target.to_string(),
                condition: damage.word(),
            })
            .collect();
        damaged.extend(
            is_weakened.then(|| Condition { asset: list.path.to_string(), condition: "weakened" }),
        );
        ListStanding {
            id: list.id.to_string(),
            state: list.state,
            reason: list.reason.clone(),
            until: list.until.clone(),
            intact: damaged.is_empty(),
            files: list.pins.len(),
            assets: list
                .assets
                .iter()
                .map(|asset| Condition { asset: asset.to_string(), condition: condition(asset) })
                .collect(),
            damaged,
        }
    };
    // A list that was deleted from the working tree still guards, and is still shown.
    let mut lists = records.lists.clone();
    for guard in &judgement.guards {
        lists.entry(guard.list.id.clone()).or_insert_with(|| guard.list.clone());
    }
    lists.values().map(|list| standing(list)).collect()
}

impl ListStanding {
    pub fn text(&self) -> String {
        let (standing, condition) = match self.state {
            _ if !self.intact => (Standing::Lacking, "DAMAGED".to_owned()),
            ListState::Released => (Standing::Open, "no longer protected".to_owned()),
            _ if self.files == 0 => {
                (Standing::Present, format!("{}, no pins", count(self.assets.len(), "asset")))
            }
            _ => (Standing::Present, format!("{} intact", count(self.files, "file"))),
        };
        let mut text =
            format!("  {} {} ({}): {condition}\n", mark(standing), self.id.bold(), self.state);
        let why = [("reason", &self.reason), ("until", &self.until)]
            .into_iter()
            .filter(|_| self.state.level() == Some(Level::ReadOnly));
        text.extend(why.filter_map(|(label, value)| {
            Some(format!("      {label}: {}\n", one_line(value.as_ref()?)))
        }));
        text.extend(
            self.damaged.iter().take(8).map(|fault| {
                format!("      {}: {}\n", fault.condition.red(), one_line(&fault.asset))
            }),
        );
        text.extend(
            (self.damaged.len() > 8)
                .then(|| format!("      and {} more\n", self.damaged.len() - 8)),
        );
        text.extend((!self.intact).then(|| format!("      fix: handoff restore {}\n", self.id)));
        text
    }
}
