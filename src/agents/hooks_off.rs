//! Calls that would switch the guard off, and what the agent is told about each.

use std::path::{Path, PathBuf};

use super::{OPENING, root_of, settings};
use crate::contract::Client;
use crate::contract::setup::{
    GIT_HOOKS, GITHUB_WORKFLOW, GITLAB_CI, LEFTHOOK_CONFIGS, PRE_COMMIT_CONFIGS, hook_calls,
};
use crate::contract::text::{one_line, shell_words};
use crate::project::Owner;
use crate::simulate::{Bypass, Content, Effect};
use crate::store;

const WAY_FORWARD: &str = "If a check blocks you, run the fix that it prints. If you think it is wrong, stop and tell the owner.";

pub(super) fn owners_command(args: &[String]) -> String {
    let command = one_line(&format!("handoff {}", shell_words(args))).replace('\u{ffff}', "…");
    let how = match args.first().map(String::as_str) {
        Some("review") => {
            format!("stop and ask the owner to run this in their own terminal: {command}")
        }
        _ => Owner::how_to_ask(&command),
    };
    format!("{OPENING} Blocked: only the owner may run this. If it is needed, {how}")
}

pub(super) fn bypass(how: &Bypass) -> String {
    let what = match how {
        Bypass::Owner { args } => return owners_command(args),
        Bypass::NoVerify => "skips git's hooks, which keep paused work from being lost",
        Bypass::HooksPath => "points git away from the hooks that keep paused work from being lost",
        Bypass::Uninstall => "removes the guard, which only the owner may do",
        Bypass::Hook => "calls a hook directly, which only git and the client may do",
        Bypass::DropCopies => "deletes safety copies of paused work",
    };
    format!("{OPENING} Blocked: this command {what}. {WAY_FORWARD}")
}

/// The refusal, if the effect would remove or disable an installed hook.
pub(super) fn tampering(effect: &Effect) -> Option<String> {
    let harmed = match effect {
        Effect::Write { path, content: Content::Known(new) }
            if path.ends_with(".claude/scheduled_tasks.json") =>
        {
            return settings::scheduled_command(&String::from_utf8_lossy(new))
                .map(|args| owners_command(&args));
        }
        Effect::Write { path, content } => disables(path, content).then(|| path.clone()),
        Effect::Remove { path } => hook_at_or_under(path),
        Effect::Move { from, to } => hook_at_or_under(from).or_else(|| hook_at_or_under(to)),
        Effect::SetExecutable { path, executable: false } => {
            hook_at_or_under(path).filter(|hook| is_script(hook))
        }
        _ => None,
    }?;
    let others = if is_json(&harmed) {
        " Its other settings can be changed with your edit tool."
    } else {
        ""
    };
    Some(format!(
        "{OPENING} Blocked: this would switch off the guard that {} runs.{others} {WAY_FORWARD}",
        one_line(&harmed.display().to_string())
    ))
}

fn is_json(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "json")
}

fn is_script(path: &Path) -> bool {
    path.file_name().is_some_and(|name| GIT_HOOKS.iter().any(|hook| name == *hook))
}

fn settings_files() -> impl Iterator<Item = &'static str> {
    Client::ALL
        .map(Client::hook_file)
        .into_iter()
        .chain(PRE_COMMIT_CONFIGS)
        .chain(LEFTHOOK_CONFIGS)
        .chain([GITHUB_WORKFLOW, GITLAB_CI])
}

fn text_of(path: &Path) -> String {
    store::read_text(path).ok().flatten().unwrap_or_default()
}

fn hook_at_or_under(path: &Path) -> Option<PathBuf> {
    let settings = root_of(path.parent()?)
        .into_iter()
        .flat_map(|root| settings_files().map(move |file| root.join(file)))
        .filter(|file| file.starts_with(path));
    let scripts = GIT_HOOKS
        .into_iter()
        .flat_map(|hook| [path.join(hook), path.join("hooks").join(hook)])
        .chain(is_script(path).then(|| path.to_owned()));
    // Removing a link to a directory leaves what is behind it.
    let mut candidates = settings.chain(scripts).filter(|file| file == path || !path.is_symlink());
    candidates.find(|file| hook_calls(&text_of(file)) > 0)
}

fn disables(path: &Path, content: &Content) -> bool {
    let is_git_config = path.ends_with(".git/config");
    let is_settings =
        settings_files().chain([".claude/settings.local.json"]).any(|file| path.ends_with(file));
    if !is_git_config && !is_settings && !is_script(path) {
        return false;
    }
    let old = text_of(path);
    let Content::Known(new) = content else { return hook_calls(&old) > 0 };
    let new = String::from_utf8_lossy(new);
    if is_json(path) {
        return settings::loses_a_hook(&old, &new);
    }
    let redirections = |text: &str| {
        text.to_lowercase().split_whitespace().collect::<String>().matches("hookspath=").count()
    };
    // Any line added to a script of ours could end it early; a manager's script is shared, and may be added to.
    let is_ours = old.contains("Written by `handoff install git`")
        || old.contains("Written by `handoff install opencode`");
    (is_ours && new != old)
        || hook_calls(&new) < hook_calls(&old)
        || (is_git_config && redirections(&new) > redirections(&old))
}
