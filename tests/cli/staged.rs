//! The index is read in process. In each of its forms, that must find just what git finds.

use std::collections::BTreeSet;

use proptest::prelude::*;

use crate::harness::*;

/// Some are each other's folders, and some sort differently as a file and as a folder.
const PATHS: [&str; 9] = ["a", "a.txt", "a-b/c", "a/b", "a/b/c", "a/b/d/e", "a/b0", "a0", "文/a b"];

/// Each stages something at `$path`, but for the last three, which change what the index remembers.
const STEPS: [&str; 11] = [
    "put 100644 one",
    "put 100644 two",
    "put 100755 one",
    "put 120000 one",
    "put 160000 one",
    "git rm -qrf --cached --ignore-unmatch \"$path\"",
    "git reset -q -- \"$path\"",
    "rm -rf \"${path%%/*}\" && mkdir -p \"$(dirname \"$path\")\" && touch \"$path\" && git add -N --ignore-removal .",
    "git write-tree",
    "git commit -q --allow-empty -m Step",
    "git status",
];

const FORMS: [&str; 6] = [
    "git update-index --index-version 2",
    "git update-index --index-version 4",
    "git config feature.manyFiles true && git update-index --index-version 4",
    "git config core.splitIndex true && git config splitIndex.maxPercentChange 100",
    "git config core.splitIndex true && git update-index --index-version 4",
    "git config index.threads 3 && git config core.untrackedCache true",
];

/// Each path gets content of its own, so that no change is taken for a move.
const PUT: &str = "put() { git update-index --add --replace --cacheinfo \"$1,$(echo \"$2 $path\" | git hash-object -w --stdin),$path\"; }";

/// Every path here is outside the task's scope, so each staged change is a finding.
#[track_caller]
fn assert_sees_what_git_sees(repo: &Repo) {
    let listed = repo.sh("git diff --cached --name-only --no-renames -z");
    let by_git: BTreeSet<String> = listed.split_terminator('\0').map(str::to_owned).collect();
    let findings = repo.findings("--staged").into_iter();
    let strays = findings.filter(|finding| finding.rule.ends_with("-scope"));
    assert_eq!(BTreeSet::from_iter(strays.filter_map(|finding| finding.path)), by_git);
}

proptest! {
    #![proptest_config(seeded(18))]

    #[test]
    fn random_staging_is_seen_as_git_sees_it(
        form in prop::sample::select(&FORMS[..]),
        hash in prop_oneof![5 => Just("sha1"), 1 => Just("sha256")],
        steps in prop::collection::vec((prop::sample::select(&STEPS[..]), prop::sample::select(&PATHS[..])), 8..20),
    ) {
        let repo = Repo::initialised_with(&format!("--object-format={hash}"));
        repo.start("");
        repo.sh(&format!("{form}; {PUT}; for path in a.txt a-b/c a/b/c a/b/d/e a/b0; do put 100644 one; done; git commit -qm Files"));
        for (step, path) in steps {
            repo.sh(&format!("{PUT}; path='{path}'; {step}"));
            assert_sees_what_git_sees(&repo);
        }
    }
}

#[test]
#[cfg_attr(windows, ignore = "git refuses so long a path")]
fn a_path_too_long_for_its_length_to_be_stored_is_read_and_so_are_those_after_it() {
    for length in [4094, 4095, 4096, 4099] {
        let repo = Repo::new();
        repo.start("");
        let path = "d".repeat(length);
        repo.sh(&format!("{PUT}; for path in {path} e; do put 100644 one; done"));
        assert_sees_what_git_sees(&repo);
    }
}

#[test]
fn a_split_index_that_lies_away_from_its_shared_part_is_read() {
    let repo = Repo::paused();
    repo.sh("git config core.splitIndex true && git update-index --split-index");
    let elsewhere = "export GIT_INDEX_FILE=$PWD/../index";
    repo.sh(&format!("cp .git/index .. && {elsewhere} && handoff check --staged"));
    let script = format!("{elsewhere} && git rm -q --cached {POINTS} && handoff check --staged");
    assert_has(&repo.exits(1, &script), &["preserved-deleted"]);
}

#[test]
fn a_damaged_index_is_an_error_and_no_index_is_a_deletion_of_everything() {
    let repo = Repo::paused();
    let whole = std::fs::read(repo.root.join(".git/index")).unwrap();
    for length in [0, 11, 19, 31] {
        repo.write(".git/index", &whole[..length]);
        let said = repo.exits(2, "handoff check --staged");
        assert_has(&said, &["git"]);
        assert_lacks(&said, &["panicked"]);
    }
    // Git reads this one as if it ended in zeros.
    repo.write(".git/index", &whole[..100]);
    assert_ne!(repo.run("handoff check --staged").code, 0);
    repo.sh("rm .git/index");
    repo.blocks("--staged", "preserved-deleted", POINTS);
}

#[test]
#[cfg_attr(windows, ignore = "runs an sh script as a program")]
fn an_ordinary_commit_is_judged_without_starting_git() {
    let repo = Repo::paused();
    repo.start("");
    repo.edit(CART);
    repo.sh("git add -A");
    repo.write("../bin/git", "#!/bin/sh\ntouch ../started\nexit 1\n");
    repo.sh("chmod +x ../bin/git && handoff check --staged && handoff hook git pre-commit");
    assert!(!repo.exists("../started"));
}
