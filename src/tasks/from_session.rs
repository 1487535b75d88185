//! A draft of a task from what a session was asked and did. What the account does not say is left empty.

use crate::clients::transcript::Status;
use crate::contract::json::Writing;
use crate::contract::{Evidence, Language, Message, Pattern, Task, messages};
use crate::project::{Project, looks_secret};
use crate::sessions::Account;

const MOST_SOURCES: usize = 30;

messages! {
    /// The paragraphs of the draft's context.
    Recounted {
        Request(words: String),
        Failure(command: String, error: String),
        Claim(words: String),
        Plan(words: String),
    }
}

pub fn draft_of(project: &Project, account: &Account, language: Language) -> Task {
    let (mut task, mut requests) =
        (Task::default(), account.requests.iter().map(|it| it.trim().to_owned()));
    task.goal.objective = requests.next().unwrap_or_default();
    let files = account
        .files
        .iter()
        .rev()
        .filter(|file| project.repo.is_on_disk(file) && !looks_secret(file));
    task.sources = files.take(MOST_SOURCES).cloned().map(Pattern::from).collect();
    task.sources.sort_by_key(ToString::to_string);
    task.evidence.extend(
        account.check.iter().map(|it| Evidence { run: Some(it.command.clone()), expect: None }),
    );

    let plan = account.writings.get(&Writing::Plan);
    let ticked = |mark: &str| {
        Vec::from_iter(
            plan.iter()
                .flat_map(|it| it.lines())
                .filter_map(|line| line.strip_prefix(mark))
                .map(str::to_owned),
        )
    };
    (task.progress.done, task.progress.remaining) = (ticked("- [x] "), ticked("- [ ] "));
    let is_a_list = !task.progress.done.is_empty() || !task.progress.remaining.is_empty();
    let failure = account.failure.as_ref().and_then(|ran| match &ran.status {
        Status::Failed(error) => {
            Some(Recounted::Failure(ran.command.clone(), error.trim().to_owned()))
        }
        _ => None,
    });
    let plan = plan.filter(|_| !is_a_list).cloned().map(Recounted::Plan);
    let claim = account.writings.get(&Writing::Message).cloned().map(Recounted::Claim);
    let paragraphs = requests.map(Recounted::Request).chain(plan).chain(failure).chain(claim);
    task.context =
        paragraphs.map(|it| it.words(language)).reduce(|text, more| text + "\n\n" + &more);
    task
}
