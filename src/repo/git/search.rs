//! Finds files by name or content, leaving the walking to git.

use std::path::Path;

use aho_corasick::AhoCorasick;
use anyhow::{Result, bail};

use super::process::{Git, failed, nul_separated, nul_terminated};
use super::quoting::unquoted;
use super::{MAX_CONTENT_BYTES, Repo, Snapshot};
use crate::model::RepoPath;
use crate::model::text::add_new;

/// How many uncommitted files are taken to match without being searched.
const MAX_UNCOMMITTED: usize = 2_000;

/// The files that held any of some words, when the working tree was as in `snapshot`.
pub(super) struct ReadAhead {
    snapshot: Snapshot,
    words: AhoCorasick,
    files: Vec<RepoPath>,
}

impl ReadAhead {
    /// Whether every file that now holds one of `words` is among those found.
    fn covers(&self, now: &Snapshot, words: &[String]) -> bool {
        self.snapshot == *now && words.iter().all(|word| self.words.is_match(word))
    }
}

pub struct Search<'r> {
    pub(super) repo: &'r Repo,
}

impl Search<'_> {
    /// Tracked files, and untracked ones that are not ignored, at or below `dir`.
    pub fn list_files(&self, dir: &RepoPath) -> Result<Vec<RepoPath>> {
        let mut ls_files =
            self.repo.git(&["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"]);
        if !dir.is_root() {
            ls_files = ls_files.arg(dir.to_path());
        }
        Ok(sorted_files(&ls_files.run()?))
    }

    /// The files that `git ls-files` lists with these flags for pathspecs typed in `dir`.
    pub fn matching(
        &self,
        dir: &Path,
        flags: &[&str],
        pathspecs: &[String],
    ) -> Result<Vec<RepoPath>> {
        let ls_files = self.git_as_typed_in(dir).args(["ls-files", "-z", "--full-name"]);
        Ok(sorted_files(&ls_files.args(flags).arg("--").args(pathspecs).run()?))
    }

    /// The files and folders that `git clean` would remove if it were run with these arguments in `dir`.
    pub fn would_clean(&self, dir: &Path, args: &[String]) -> Result<Vec<RepoPath>> {
        // If git refuses the arguments, it would remove nothing, so a failure is no error.
        let output = self.git_as_typed_in(dir).args(["clean", "--dry-run"]).args(args).output()?;
        let dir = self.repo.relative(dir).unwrap_or_default();
        let mut removed = Vec::new();
        for line in output.stdout.split(|byte| *byte == b'\n') {
            if let Some(name) = line.strip_prefix(b"Would remove ") {
                removed.push(follow(&dir, RepoPath::from_git(&unquoted(name)).as_str()));
            }
        }
        Ok(removed)
    }

    /// Text files on disk, tracked or not, that hold any of `words` in any letter case. `now` is the working tree.
    pub fn files_mentioning(&self, now: &Snapshot, words: &[String]) -> Result<Vec<RepoPath>> {
        if words.is_empty() {
            return Ok(Vec::new());
        }
        let read_ahead = self.repo.read_ahead.borrow();
        let Some(earlier) = read_ahead.as_ref().filter(|earlier| earlier.covers(now, words)) else {
            return self.grep_the_disk(words);
        };
        let wanted = in_any_case(words)?;
        let mut files = earlier.files.clone();
        files.retain(|path| {
            match self.repo.disk.read(&path.to_path(), MAX_CONTENT_BYTES as usize) {
                Ok(bytes) => bytes.is_some_and(|bytes| wanted.is_match(&bytes)),
                // The caller says why such a file cannot be read.
                Err(_) => true,
            }
        });
        Ok(files)
    }

    /// A search reads every file. This makes one search do for all later ones whose words each hold one of these.
    pub fn read_ahead(&self, now: &Snapshot, words: &[String]) -> Result<()> {
        let files = self.grep_the_disk(words)?;
        let found = ReadAhead { snapshot: now.clone(), words: in_any_case(words)?, files };
        self.repo.read_ahead.replace(Some(found));
        Ok(())
    }

    /// The files of `snapshot` that may hold one of these words. Its uncommitted files always may.
    pub fn files_with_words(&self, snapshot: &Snapshot, words: &[&str]) -> Result<Vec<RepoPath>> {
        let mut grep = self.grep(words);
        // For HEAD's tree, it is the working tree that is searched. For another, git starts each name with `TREE:`.
        let mut prefix_length = 0;
        if let Some(tree) = snapshot.tree
            && self.repo.head_snapshot().is_ok_and(|head| head.tree != Some(tree))
        {
            let tree = tree.to_string();
            prefix_length = tree.len() + 1;
            grep = grep.arg(tree);
        }
        let output = run_grep(grep)?;
        let names = nul_separated(&output).filter_map(|name| name.get(prefix_length..));
        let mut files: Vec<RepoPath> = names.map(RepoPath::from_git).collect();
        let uncommitted = snapshot.overlay().map(|(path, _)| path.clone());
        add_new(&mut files, uncommitted.take(MAX_UNCOMMITTED));
        Ok(files)
    }

    /// Those of `candidates` that `git add -A` would skip.
    pub fn ignored(&self, candidates: &[&RepoPath]) -> Vec<RepoPath> {
        if candidates.is_empty() {
            return Vec::new();
        }
        // This command refuses literal pathspecs. `./` keeps a leading colon from being read as magic.
        let input = nul_terminated(candidates.iter().map(|path| [b"./", &*path.to_git()].concat()));
        let check_ignore = self.repo.git(&["check-ignore", "-z", "--stdin"]).with_pathspecs();
        // It fails when none is ignored.
        let output = check_ignore.run_with_input(&input).unwrap_or_default();
        let names = nul_separated(&output).filter_map(|name| name.strip_prefix(b"./"));
        names.map(RepoPath::from_git).collect()
    }

    fn grep_the_disk(&self, words: &[String]) -> Result<Vec<RepoPath>> {
        let grep = self.grep(words).args(["--untracked", "--ignore-case"]);
        Ok(sorted_files(&run_grep(grep)?))
    }

    fn git_as_typed_in(&self, dir: &Path) -> Git {
        self.repo.git(&["-C"]).arg(dir).with_pathspecs()
    }

    /// The command that lists the text files with any of `words`.
    fn grep(&self, words: &[impl AsRef<str>]) -> Git {
        self.repo
            .git(&["-c", "submodule.recurse=false", "grep", "--no-color"])
            .args(["--files-with-matches", "-z", "-I", "--fixed-strings"])
            .args(words.iter().flat_map(|word| ["-e", word.as_ref()]))
    }
}

/// Like git, it ignores the case of ASCII letters alone.
fn in_any_case(words: &[String]) -> Result<AhoCorasick> {
    Ok(AhoCorasick::builder().ascii_case_insensitive(true).build(words)?)
}

fn run_grep(grep: Git) -> Result<Vec<u8>> {
    let output = grep.output()?;
    match output.status.code() {
        // 1 means that nothing matched.
        Some(0 | 1) => Ok(output.stdout),
        _ => bail!(failed(&output)),
    }
}

/// The files in `-z` output, each once. A nested repository's name ends in a slash, and is left out.
fn sorted_files(output: &[u8]) -> Vec<RepoPath> {
    let names = nul_separated(output).filter(|name| !name.ends_with(b"/"));
    let mut files: Vec<RepoPath> = names.map(RepoPath::from_git).collect();
    files.sort();
    files.dedup();
    files
}

/// Where a relative path that git has printed leads from `dir`.
fn follow(dir: &RepoPath, relative: &str) -> RepoPath {
    let mut path = dir.clone();
    for segment in relative.split('/') {
        match segment {
            "." | "" => {}
            ".." => path = path.parent(),
            name => path = path.join(name),
        }
    }
    path
}
