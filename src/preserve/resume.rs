//! Takes a paused feature up again, on the code that exists.

use anyhow::{Result, bail};

use crate::check::Judgement;
use crate::contract::text::add_new;
use crate::contract::{Action, Asset, Id, List, ListState, Problem, Task};
use crate::project::{Owner, Stored, Writer};

pub fn resume_task_id(list: &Id) -> Result<Id, Problem> {
    format!("resume-{list}").parse()
}

/// The list made incremental, and `task` filled in from it.
pub fn resume(
    writer: &Writer,
    _: &Owner,
    judgement: &Judgement,
    old: &Stored<List>,
    why: &str,
    task: &mut Task,
) -> Result<List> {
    let id = &old.id;
    if old.state == ListState::Released {
        bail!(
            Problem::new(format!("{id} is released, so there is nothing to resume"))
                .hint("write a task with `handoff new`")
        );
    }
    if let Some((guard, damage)) = judgement.damaged().find(|(guard, _)| guard.list.id == *id) {
        let problem = Problem::new(format!(
            "{} is {}, so {id} would not resume from what was paused",
            guard.target,
            damage.word()
        ));
        bail!(problem.hint(format!("put it back with `handoff restore {id}`, or keep it as it is with `handoff accept {id} --reason WHY`")));
    }
    let mut list = old.record.clone();
    if list.state != ListState::Resumed {
        let mut event = list.next_event(Action::Resume, &writer.signature()?, why);
        event.assets.clone_from(&list.assets);
        list.history.push(event);
        list.state = ListState::Resumed;
    }

    if task.goal.objective.is_empty() {
        task.goal.objective = format!("Resume {id}, building on the code that exists");
    }
    let files = list.assets.iter().filter_map(|asset| match asset {
        Asset::Path(pattern) => Some(pattern.clone()),
        Asset::Definition { file, .. } => Some(file.clone().into()),
        Asset::Schema(_) => None,
    });
    add_new(&mut task.sources, files);
    if let Some(write) = &mut task.boundaries.write {
        add_new(write, task.sources.clone());
    }
    add_new(&mut task.progress.done, list.done.clone());
    add_new(
        &mut task.progress.remaining,
        list.remaining.iter().filter(|item| !task.progress.done.contains(item)).cloned(),
    );
    Ok(list)
}
