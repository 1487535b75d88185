//! Gathers a case from the repository and runs the rules on it. Every front end goes through [`judge`].

mod case;
mod damage;
mod guard;
mod inherited;
mod ledger;
mod origins;
pub mod rules;
mod scope;
mod unparsed;
mod validate;
mod weakening;

use anyhow::Result;

pub use case::Options;
pub use damage::{Damage, assess};
pub use guard::{Blame, Guard};
pub use inherited::wiped_work;
pub use scope::TaskChoice;
pub use validate::{Element, Standing, inspect_task, unpinned_assets};

use crate::contract::{Finding, Id, Severity};
use crate::project::{Project, Sides};

pub struct Judgement {
    pub findings: Vec<Finding>,
    pub guards: Vec<Guard>,
    pub tasks_in_force: Vec<Id>,
}

impl Judgement {
    pub fn errors(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.severity == Severity::Error)
    }

    pub fn damaged(&self) -> impl Iterator<Item = (&Guard, &Damage)> {
        self.guards.iter().filter_map(|guard| {
            Some((guard, guard.damage.as_ref().filter(|damage| damage.is_certain())?))
        })
    }
}

pub fn judge(project: &Project, sides: &Sides, options: &Options) -> Result<Judgement> {
    let case = case::Case::gather(project, sides, options)?;
    let findings = rules::run(&case)?;
    Ok(Judgement { findings, tasks_in_force: case.tasks_in_force(), guards: case.guards })
}

/// Judges the working tree against HEAD, with the scope of the tasks in force.
pub fn judge_working_tree(project: &Project) -> Result<(Sides, Judgement)> {
    let sides = project.working()?;
    let judgement = judge(project, &sides, &Options::here(project))?;
    Ok((sides, judgement))
}
