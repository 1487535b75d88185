//! The person's prompt: a reminder when work is paused or resumed, and the owner's own commands.

use std::path::Path;

use anyhow::Result;

use super::intent::{self, Intent};
use super::session::Session;
use super::{Host, OPENING};
use crate::contract::text::{listing, one_line, shell_words};
use crate::contract::{Language, Level};
use crate::preserve::feature_words;
use crate::project::{Owner, Project};
use crate::simulate::owner_command;

pub(super) fn prompt(
    project: &Project,
    cwd: &Path,
    session: &str,
    text: &str,
    is_typed: bool,
    host: &dyn Host,
) -> Result<Option<String>> {
    // Clients pass notifications, and the reason for a blocked stop, through the same hook.
    if [OPENING, "<task-notification", "<system_notification"]
        .iter()
        .any(|start| text.trim_start().starts_with(start))
    {
        return Ok(None);
    }
    let reply = match owner_command(text) {
        Some(args) => Some(run(cwd, &args, is_typed, host)),
        None => reminder(project, text)?,
    };
    // Trouble here is no reason to lose the reply.
    let _ = Session::begin_turn(project, session, is_typed);
    Ok(reply)
}

fn run(cwd: &Path, args: &[String], is_typed: bool, host: &dyn Host) -> String {
    let command = one_line(&format!("handoff {}", shell_words(args)));
    match Owner::of_the_prompt()
        .filter(|_| is_typed)
        .map(|owner| host.run_as_owner(owner, cwd, args))
    {
        Some((true, said)) => format!(
            "{OPENING} The owner's command `{command}` has been run; do not run it again. Tell them the result:\n{said}"
        ),
        Some((false, said)) => format!(
            "{OPENING} The owner's command `{command}` failed and changed nothing; do not run it yourself. Tell them why:\n{said}"
        ),
        None => format!(
            "{OPENING} `{command}` was not run, because nothing shows that the owner typed it. Do not run it yourself: they can run it in their own terminal."
        ),
    }
}

fn reminder(project: &Project, text: &str) -> Result<Option<String>> {
    let intents = intent::read(text);
    if intents.is_empty() {
        return Ok(None);
    }
    let records = project.disk_records()?;
    let is_chinese = records.config.language == Language::Chinese;
    let mut lines = Vec::new();
    for list in records.live_lists().filter(|list| list.state.level() == Some(Level::ReadOnly)) {
        let names: Vec<String> =
            feature_words(&list.id, list).into_iter().chain([list.id.to_string()]).collect();
        if intents
            .iter()
            .any(|intent| intent.resumes(&names, list.reason.as_deref().unwrap_or_default()))
        {
            let (id, assets) = (&list.id, one_line(&listing(&list.assets, 6)));
            lines.push(match is_chinese {
                true => format!("{OPENING} {id} 已暂缓，代码都还在：{assets}（见 `handoff show {id}`）。请在它之上继续，不要重写。\n在负责人单独发送 `handoff resume {id}` 之前，它保持只读。"),
                false => format!("{OPENING} {id} is paused and its code exists: {assets} (see `handoff show {id}`). Build on it; do not write it again.\nIt stays read-only until the owner sends, as their whole message: handoff resume {id}"),
            });
        }
    }
    if intents.iter().any(|intent| matches!(intent, Intent::Pause)) {
        lines.push(match is_chinese {
            true => format!("{OPENING} 暂缓或放弃一项功能不等于删除：它的代码、测试和数据库字段都要保留。\n动它之前先运行 `handoff suspend ID --match 关键词 --reason \"原因\"`（也可以直接列出文件）。"),
            false => format!("{OPENING} Pausing or dropping work is not deleting it: its code, tests and database columns stay.\nBefore touching it, run `handoff suspend ID --match WORD --reason \"why\"` (or name its files)."),
        });
    }
    Ok((!lines.is_empty()).then(|| lines.join("\n")))
}
