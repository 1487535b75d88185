//! Checks the package against the repository, so that the brief does not just recite it.

use anyhow::Result;

use super::model::{Damaged, Items, LostSource, Repository, texts};
use crate::check::{Judgement, wiped_work};
use crate::contract::setup::is_installed_file;
use crate::contract::{Inherited, RepoPath, STATE_DIR, Task, Verdict};
use crate::project::{Project, Sides, Stored, find_moves};
use crate::store::RunStore;

const MOST_COMMITS: usize = 5;
const MOST_FILES: usize = 20;

pub(super) fn of_repository(
    project: &Project,
    sides: &Sides,
    judgement: &Judgement,
    task: Option<&Stored<Task>>,
) -> Result<Repository> {
    let (repo, now) = (&project.repo, &sides.after);
    let damaged = judgement.damaged().map(|(guard, damage)| Damaged {
        list: guard.list.id.clone(),
        asset: guard.target.to_string(),
        condition: damage.word(),
    });
    let weakened =
        judgement.findings.iter().filter(|finding| finding.rule == "contract-weakened").filter_map(
            |finding| {
                Some(Damaged {
                    list: finding.fault.record.clone()?,
                    asset: finding.fault.path.as_ref()?.to_string(),
                    condition: "weakened",
                })
            },
        );
    let mut state = Repository {
        unreadable: texts(now.records.unreadable.iter().map(|(path, why)| why.in_file(path))),
        damaged: damaged.chain(weakened).collect(),
        ..Repository::default()
    };
    let Some(task) = task else { return Ok(state) };

    let base = task.base.filter(|base| repo.has_object(*base));
    state.base_is_gone = task.base.is_some() && base.is_none();
    if let Some(base) = base.filter(|base| Some(*base) != repo.head) {
        let (newest, all) = repo.log_since(base, MOST_COMMITS)?;
        state.commits = Items { more: all - newest.len(), items: newest };
    }
    let then = base.map_or(Ok(sides.before.snapshot.clone()), |base| repo.snapshot(base))?;
    let changes = repo.diff(&then, &now.snapshot)?;
    let is_news = |path: &RepoPath, after| {
        !path.is_under(STATE_DIR)
            && !is_installed_file(path)
            && task.inherited.get(path) != Some(&Inherited(after))
    };
    state.changed = texts(
        changes.iter().filter(|(path, delta)| is_news(path, delta.after)).map(|(path, _)| path),
    )
    .at_most(MOST_FILES);

    for source in &task.sources {
        if !project.has(source, now)? {
            let was = task
                .inherited
                .get(source.path())
                .and_then(|inherited| inherited.0)
                .or(repo.entry(&then, source.path())?);
            let moves = find_moves(
                repo,
                &Vec::from_iter(was.map(|entry| (source.path(), entry))),
                &changes,
            )?;
            state.lost_sources.items.push(LostSource {
                path: source.to_string(),
                moved_to: moves.get(source.path()).map(ToString::to_string),
            });
        }
    }

    let wiped = wiped_work(project, task, now)?;
    for path in task.inherited.keys().filter(|path| !wiped.contains_key(*path)) {
        if repo.entry(&now.snapshot, path)? != repo.entry(&sides.before.snapshot, path)? {
            state.inherited.items.push(path.to_string());
        }
    }
    state.inherited.keep(MOST_FILES);
    state.wiped = texts(wiped.keys()).at_most(MOST_FILES);

    // A session still needs its brief when a result or a step cannot be read.
    let plan = match RunStore::new(&repo.root, &task.id).inspect()? {
        Ok(plan) => plan,
        Err(problem) => {
            state.unreadable.items.push(problem);
            return Ok(state);
        }
    };
    let verdicts = project.verdicts(&task.id, now)?;
    state.evidence = task.real_evidence().next().map(|_| verdicts.freshness(task));
    if let Some(review) = verdicts.review.filter(|review| review.verdict == Verdict::Reject) {
        (state.is_rejected, state.review_findings) = (true, texts(review.findings));
    }
    state.steps_left = texts(plan.unfinished().map(|planned| &planned.name)).at_most(MOST_FILES);
    Ok(state)
}
