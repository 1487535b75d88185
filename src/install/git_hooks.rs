//! Plain git hooks. Someone else's hook is moved aside, still run, and put back on uninstall.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::{Advice, Outcome};
use crate::contract::setup::{GIT_HOOKS, KEPT_HOOK_SUFFIX, is_signed};
use crate::contract::{Message, Problem};
use crate::git::Repo;
use crate::store::{Folder, outside};

const SCRIPT: &str = include_str!("../../templates/hooks/git-hook.sh");
/// Where the hooks find the binary when it is not on their PATH.
pub(super) const BINARY_KEY: &str = "handoff.binary";

pub(super) fn is_ours(hook: &Path) -> bool {
    is_signed(&outside::text(hook))
}

/// A hooks folder in the working tree came with the clone, and so is reached only from the root.
fn open(repo: &Repo, dir: &Path) -> Result<Folder> {
    let Some(inside) = repo.relative(dir) else {
        return outside::create_dir(dir).and_then(|()| Folder::open(dir));
    };
    repo.disk.made(&repo.disk.followed(&inside.to_path())?)
}

pub(super) fn kept(dir: &Path, hook: &str) -> PathBuf {
    dir.join(format!("{hook}{KEPT_HOOK_SUFFIX}"))
}

pub(super) fn shown(repo: &Repo, path: &Path) -> String {
    path.strip_prefix(&repo.root).unwrap_or(path).display().to_string()
}

/// Why hooks cannot go where `core.hooksPath` points.
pub(super) fn unusable(repo: &Repo, dir: &Path) -> Result<Option<Problem>> {
    let Some(setting) = repo.config("core.hooksPath")? else { return Ok(None) };
    Ok(
        if setting.is_empty()
            || (outside::canonicalize(dir).is_ok() && outside::read_dir(dir).is_err())
        {
            Some(Problem::HooksPathOff(setting))
        } else if dir.ends_with(".husky/_") {
            Some(Problem::HooksPathIsHuskys)
        } else if !dir.starts_with(&repo.root)
            && !dir.starts_with(&repo.common_dir)
            && matches!(repo.config_scope("core.hooksPath")?.as_deref(), Some("global" | "system"))
        {
            Some(Problem::HooksPathShared(setting))
        } else {
            None
        },
    )
}

pub(super) fn install(repo: &Repo, hooks: &[&str], outcome: &mut Outcome) -> Result<()> {
    let dir = repo.hooks_dir()?;
    if let Some(problem) = unusable(repo, &dir)? {
        bail!(problem);
    }
    let folder = open(repo, &dir)?;
    let is_foreign = |hook: &str| folder.has(hook) && !is_ours(&dir.join(hook));
    // A manager that rewrote its own hook over ours leaves the same script in both places.
    let collides = |hook: &&str| {
        is_foreign(hook)
            && folder.has(kept(Path::new(""), hook))
            && outside::text(&kept(&dir, hook)) != outside::text(&dir.join(hook))
    };
    if let Some(hook) = hooks.iter().copied().find(collides) {
        bail!(Problem::HookCollision(shown(repo, &dir.join(hook)), shown(repo, &kept(&dir, hook))));
    }
    repo.set_config(BINARY_KEY, Some(&std::env::current_exe()?))?;
    for hook in hooks.iter().copied() {
        let (path, script) = (dir.join(hook), SCRIPT.replace("@HOOK@", hook));
        if is_foreign(hook) {
            folder.rename(Path::new(hook), &kept(Path::new(""), hook))?;
            outcome
                .notes
                .push(Advice::HookKept(hook.to_owned(), shown(repo, &kept(&dir, hook))).phrase());
        }
        if outside::text(&path) != script || !outside::is_executable(&path) {
            folder.write(Path::new(hook), script.as_bytes())?;
            folder.make_executable(Path::new(hook))?;
            outcome.changed.push(shown(repo, &path));
        }
    }
    if dir.starts_with(&repo.root)
        && !dir.starts_with(&repo.common_dir)
        && !outcome.changed.is_empty()
    {
        outcome.notes.push(Advice::CommitHooks(shown(repo, &dir)).phrase());
    }
    Ok(())
}

pub(super) fn uninstall(repo: &Repo, outcome: &mut Outcome) -> Result<()> {
    // core.hooksPath may have moved since the install.
    for dir in [repo.hooks_dir()?, repo.common_dir.join("hooks")] {
        // pre-commit and prek move a hook that they find to `.legacy`.
        for (hook, name) in GIT_HOOKS
            .into_iter()
            .flat_map(|hook| [(hook, hook.to_owned()), (hook, format!("{hook}.legacy"))])
        {
            if is_ours(&dir.join(&name)) {
                let (folder, previous) = (open(repo, &dir)?, kept(Path::new(""), hook));
                if folder.has(&previous) {
                    folder.rename(&previous, name.as_ref())?
                } else {
                    folder.remove(name.as_ref())?
                }
                outcome.changed.push(shown(repo, &dir.join(name)));
            }
        }
    }
    repo.set_config(BINARY_KEY, None)
}
