//! The oldest git that is supported, and the refusal of older ones.

use crate::harness::*;

#[test]
#[cfg_attr(windows, ignore = "runs an sh script as a program")]
fn an_older_git_is_refused_in_one_line() {
    let repo = Repo::paused();
    // `check` and the hooks ask for the version only once a command has failed.
    repo.write("../bin/git", "#!/bin/sh\n[ $1 = version ] || exit 129\necho git version 2.30.2\n");
    for command in ["status", "check", "check --base HEAD"] {
        let said = repo.exits(2, &format!("chmod +x ../bin/git && handoff {command}"));
        assert_eq!(said, "error: git 2.30.2 is too old: handoff needs 2.34 or later\n");
    }
}

#[test]
#[cfg_attr(windows, ignore = "runs an sh script as a program")]
fn an_older_git_that_echoes_a_flag_it_lacks_is_refused_too() {
    let repo = Repo::paused();
    let real = repo.sh("command -v git");
    repo.write("../bin/git", format!("#!/bin/sh\ncase $1 in version) echo git version 2.30.2 ;; rev-parse) echo $2 ;; *) exec {} \"$@\" ;; esac\n", real.trim()));
    // From a subfolder, it is git that finds the repository.
    for command in ["status", "check", "hook git pre-commit"] {
        let said = repo.exits(2, &format!("chmod +x ../bin/git && cd src && handoff {command}"));
        assert_eq!(said, "error: git 2.30.2 is too old: handoff needs 2.34 or later\n");
    }
}

#[test]
#[ignore = "needs git 2.34, named by HANDOFF_OLDEST_GIT"]
fn a_month_can_be_lived_on_the_oldest_git() {
    let repo = Repo::new();
    repo.sh(&format!("ln -s '{}' ../bin/git", std::env::var("HANDOFF_OLDEST_GIT").unwrap()));
    assert_has(&repo.sh("git version"), &["2.34."]);
    super::month::live(&repo, 6);
}
