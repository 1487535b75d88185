//! pre-commit and prek, lefthook, and husky.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::Result;

use super::blocks::{add_under, valid_yaml};
use super::{Advice, Outcome, files, git_hooks, on_path, routes};
use crate::contract::Message;
use crate::contract::setup::{COMMENTS, GIT_HOOKS, LEFTHOOK_CONFIGS, PRE_COMMIT_CONFIGS};
use crate::git::Repo;
use crate::store::outside;

const PRE_COMMIT_REPO: &str = include_str!("../../templates/hooks/pre-commit.yaml");
const HUSKY_PRE_PUSH: &str = include_str!("../../templates/hooks/husky-pre-push.sh");

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Manager {
    PreCommit,
    Lefthook,
    Husky,
}

impl Manager {
    pub const ALL: [Self; 3] = [Self::PreCommit, Self::Lefthook, Self::Husky];

    pub fn name(self) -> &'static str {
        match self {
            Self::PreCommit => "pre-commit",
            Self::Lefthook => "lefthook",
            Self::Husky => "husky",
        }
    }

    /// Husky comes first, since it takes over `core.hooksPath` and so silences the others.
    pub(super) fn in_use(repo: &Repo) -> Option<Self> {
        let is_set_up = |manager: &Self| match manager {
            Self::Husky => repo.disk.has(".husky"),
            _ => repo.disk.has(manager.file(repo, "")),
        };
        [Self::Husky, Self::Lefthook, Self::PreCommit].into_iter().find(is_set_up)
    }

    /// The file that says what to run for `hook`.
    pub(super) fn file(self, repo: &Repo, hook: &str) -> String {
        let names: &[&str] = match self {
            Self::PreCommit => &PRE_COMMIT_CONFIGS,
            Self::Lefthook => &LEFTHOOK_CONFIGS,
            Self::Husky => return format!(".husky/{hook}"),
        };
        let found = names.iter().find(|name| repo.disk.has(name));
        found.or(names.first()).map(ToString::to_string).unwrap_or_default()
    }

    /// The manager whose generated script this is.
    pub(super) fn of_script(script: &str, dir: &Path) -> Option<Self> {
        let is_its = |manager: &Self| match manager {
            Self::Husky => dir.ends_with(".husky/_"),
            Self::Lefthook => script.contains("call_lefthook"),
            Self::PreCommit => script.contains("hook-impl"),
        };
        Self::ALL.into_iter().find(is_its)
    }

    /// Whether the manager's config runs `handoff` for `hook`.
    pub(super) fn runs_handoff(self, repo: &Repo, hook: &str) -> Result<bool> {
        let text = files::read(repo, &self.file(repo, hook))?.unwrap_or_default();
        let call = &format!("handoff hook git {hook}");
        let signs: &[&str] = match (self, hook) {
            (Self::PreCommit, "pre-push") => &["id: handoff-push", call],
            (Self::PreCommit, _) => &["id: handoff\n", "handoff check --staged"],
            _ => &[call],
        };
        let mut lines = text.split_inclusive('\n').filter(|line| !line.trim().starts_with('#'));
        Ok(lines.any(|line| signs.iter().any(|sign| line.contains(sign))))
    }

    fn program(self, repo: &Repo) -> Option<PathBuf> {
        let local = repo.root.join("node_modules/.bin").join(self.name());
        let local = outside::is_executable(&local).then_some(local);
        match self {
            Self::PreCommit => {
                let script = repo.hooks_dir().map(|dir| outside::text(&dir.join("pre-commit")));
                let uses_prek = script.is_ok_and(|script| script.contains("prek"));
                let names = if uses_prek { ["prek", "pre-commit"] } else { ["pre-commit", "prek"] };
                names.into_iter().find_map(on_path)
            }
            Self::Lefthook => on_path("lefthook").or(local),
            Self::Husky => local.or_else(|| on_path("husky")),
        }
    }

    /// Runs the manager's own program, and says whether that worked.
    fn run(self, repo: &Repo, args: &[&str]) -> bool {
        let Some(mut program) = self.program(repo).map(Command::new) else { return false };
        let output = program.args(args).current_dir(&repo.root).stdin(Stdio::null()).output();
        output.is_ok_and(|output| output.status.success())
    }

    pub(super) fn activation_command(self) -> String {
        match self {
            Self::PreCommit => "pre-commit install".to_owned(),
            Self::Lefthook => "lefthook install".to_owned(),
            Self::Husky => "npx husky".to_owned(),
        }
    }

    fn files(self, repo: &Repo) -> Vec<String> {
        let mut files = GIT_HOOKS.map(|hook| self.file(repo, hook)).to_vec();
        files.dedup();
        files
    }

    fn added_to(self, text: &str, file: &str) -> Result<String> {
        let text = COMMENTS.replace(text, "")?;
        match self {
            Self::PreCommit => add_under(&text, &["repos"], PRE_COMMIT_REPO),
            Self::Lefthook => GIT_HOOKS.into_iter().try_fold(text, |text, hook| {
                let mut command = format!("handoff:\n  run: handoff hook git {hook}");
                // Lefthook skips a push that only deletes files, unless the command has files of its own.
                if hook == "pre-push" {
                    command +=
                        &format!(" '{{1}}' {{files}}\n  files: echo {file}\n  use_stdin: true");
                }
                add_under(&text, &[hook, "commands"], &(command + "\n"))
            }),
            Self::Husky => {
                let body = match file.trim_start_matches(".husky/") {
                    "pre-push" => HUSKY_PRE_PUSH.split_once('\n').unwrap_or_default().1.to_owned(),
                    hook => format!("handoff hook git {hook} || exit"),
                };
                // It goes first, because the script may end in `exit` or `exec`, or read all of stdin.
                let opens = |line: &&str| line.starts_with("#!") || line.contains("husky.sh");
                let preamble = text.split_inclusive('\n').take_while(opens).map(str::len).sum();
                let (preamble, rest) = text.split_at(preamble);
                let gap = if preamble.is_empty() || preamble.ends_with('\n') { "" } else { "\n" };
                Ok(format!("{preamble}{gap}{}{rest}", COMMENTS.wrap(&body, 0)))
            }
        }
    }

    pub(super) fn install(self, repo: &Repo, outcome: &mut Outcome) -> Result<()> {
        for file in self.files(repo) {
            files::install(repo, &file, outcome, |text| self.added_to(text, &file))?;
            if self == Self::Husky
                && outcome.changed.contains(&file)
                && files::read(repo, &file)?.is_some_and(|text| {
                    text.starts_with("# handoff") && text.ends_with("# handoff:end\n")
                })
            {
                // Husky before version 9 has git run these files directly.
                repo.disk.make_executable(&repo.disk.followed(file.as_ref())?)?;
            }
        }
        let args: &[&str] = if self == Self::Husky { &[] } else { &["install"] };
        let hooks = if self == Self::PreCommit { &GIT_HOOKS[..1] } else { &GIT_HOOKS };
        if !routes::runs_through(repo, self, hooks)? && !self.run(repo, args) {
            outcome.notes.push(Advice::Activate(self.name(), self.activation_command()).phrase());
        }
        // These two get plain hooks. Turning them on in pre-commit would run the project's other hooks at new
        // times; it passes on only one ref of a push; and prek skips a force-push that adds no commit.
        if self == Self::PreCommit {
            git_hooks::install(repo, &GIT_HOOKS[1..], outcome)?;
        }
        Ok(())
    }

    pub(super) fn uninstall(self, repo: &Repo, outcome: &mut Outcome) -> Result<()> {
        for file in self.files(repo) {
            files::uninstall(repo, &file, outcome, |text| match COMMENTS.replace(text, "")? {
                script if self == Self::Husky => Ok(script),
                config if self == Self::PreCommit && config.trim_end().ends_with("repos:") => {
                    Ok(format!("{} []\n", config.trim_end()))
                }
                config => valid_yaml(config),
            })?;
        }
        if self == Self::PreCommit {
            git_hooks::uninstall(repo, outcome)?;
        }
        // Its hooks would now fail for want of the config that was just removed.
        let lost_config = !outcome.changed.is_empty() && !repo.disk.has(self.file(repo, ""));
        if self != Self::Husky && lost_config && !self.run(repo, &["uninstall"]) {
            outcome.notes.push(Advice::Deactivate(self.name()).phrase());
        }
        Ok(())
    }
}
