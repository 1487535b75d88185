//! pre-commit and prek, lefthook, and husky.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::Result;

use super::blocks::{add_under, valid_yaml};
use super::{Advice, Outcome, files, git_hooks, on_path, routes};
use crate::contract::Message;
use crate::contract::setup::{COMMENTS, GIT_HOOKS, LEFTHOOK_CONFIGS, PRE_COMMIT_CONFIGS};
use crate::git::Repo;
use crate::store::outside;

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
        let is_set_up = |manager: &Self| {
            repo.disk.has(if *manager == Self::Husky {
                ".husky".to_owned()
            } else {
                manager.file(repo, "")
            })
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
        names
            .iter()
            .find(|name| repo.disk.has(name))
            .or(names.first())
            .map(ToString::to_string)
            .unwrap_or_default()
    }

    /// The manager whose generated script this is.
    pub(super) fn of_script(script: &str, dir: &std::path::Path) -> Option<Self> {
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
        let signs = match (self, hook) {
            (Self::PreCommit, "pre-push") => {
                vec!["id: handoff-push".to_owned(), "handoff hook git pre-push".to_owned()]
            }
            (Self::PreCommit, _) => {
                vec!["id: handoff\n".to_owned(), "handoff check --staged".to_owned()]
            }
            _ => vec![format!("handoff hook git {hook}")],
        };
        Ok(text.split_inclusive('\n').any(|line| {
            !line.trim_start().starts_with('#') && signs.iter().any(|sign| line.contains(sign))
        }))
    }

    /// The manager's own program, and the arguments that make git call it.
    fn activation(self, repo: &Repo) -> (Option<PathBuf>, Vec<&'static str>) {
        let local = |name: &str| {
            Some(repo.root.join("node_modules/.bin").join(name))
                .filter(|file| outside::is_executable(file))
        };
        match self {
            Self::PreCommit => {
                let uses_prek = repo
                    .hooks_dir()
                    .is_ok_and(|dir| outside::text(&dir.join("pre-commit")).contains("prek"));
                let program = on_path("prek")
                    .filter(|_| uses_prek)
                    .or_else(|| on_path("pre-commit"))
                    .or_else(|| on_path("prek"));
                (program, vec!["install"])
            }
            Self::Lefthook => (on_path("lefthook").or_else(|| local("lefthook")), vec!["install"]),
            Self::Husky => (local("husky").or_else(|| on_path("husky")), Vec::new()),
        }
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
            Self::PreCommit => {
                add_under(&text, &["repos"], include_str!("../../templates/hooks/pre-commit.yaml"))
            }
            Self::Lefthook => GIT_HOOKS.into_iter().try_fold(text, |text, hook| {
                // Lefthook skips a push that only deletes files, unless the command has files of its own.
                let push = if hook == "pre-push" {
                    format!(" '{{1}}' {{files}}\n  files: echo {file}\n  use_stdin: true")
                } else {
                    String::new()
                };
                add_under(
                    &text,
                    &[hook, "commands"],
                    &format!("handoff:\n  run: handoff hook git {hook}{push}\n"),
                )
            }),
            Self::Husky => {
                let body = match file.trim_start_matches(".husky/") {
                    "pre-push" => include_str!("../../templates/hooks/husky-pre-push.sh")
                        .split_once('\n')
                        .unwrap_or_default()
                        .1
                        .to_owned(),
                    hook => format!("handoff hook git {hook} || exit"),
                };
                // It goes first, because the script may end in `exit` or `exec`, or read all of stdin.
                let preamble: usize = text
                    .split_inclusive('\n')
                    .take_while(|line| line.starts_with("#!") || line.contains("husky.sh"))
                    .map(str::len)
                    .sum();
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
        let (program, args) = self.activation(repo);
        let hooks = if self == Self::PreCommit { &GIT_HOOKS[..1] } else { &GIT_HOOKS };
        if !routes::runs_through(repo, self, hooks)?
            && !program.is_some_and(|program| run(repo, program, &args))
        {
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
        if self != Self::Husky && !outcome.changed.is_empty() && !repo.disk.has(self.file(repo, ""))
        {
            let (program, mut args) = self.activation(repo);
            args.splice(..1, ["uninstall"]);
            if !program.is_some_and(|program| run(repo, program, &args)) {
                outcome.notes.push(Advice::Deactivate(self.name()).phrase());
            }
        }
        Ok(())
    }
}

fn run(repo: &Repo, program: PathBuf, args: &[&str]) -> bool {
    let output =
        Command::new(program).args(args).current_dir(&repo.root).stdin(Stdio::null()).output();
    output.is_ok_and(|output| output.status.success())
}
