//! A secret or an ignored file is never pinned or staged unless somebody names it.

use crate::harness::*;

fn staged(repo: &Repo) -> String {
    repo.sh("git diff --cached --name-only")
}

#[test]
fn restore_puts_inherited_work_back_but_stages_nothing_private() {
    let repo = Repo::new();
    for file in [".env", "notes.tmp", "src/draft.ts"] {
        repo.write(file, format!("{file}\n"));
    }
    repo.sh(&format!("handoff new checkout --goal G --source {CART} --verify true"));
    repo.sh("echo '*.tmp' > .gitignore && rm .env notes.tmp src/draft.ts");
    assert_has(
        &repo.exits(0, "handoff restore checkout"),
        &[".env was not staged", "notes.tmp was not staged"],
    );
    assert_eq!(
        (repo.read(".env"), repo.read("notes.tmp")),
        (".env\n".into(), "notes.tmp\n".into())
    );
    assert_eq!(staged(&repo), format!("{TASK}\nsrc/draft.ts\n"));
}

#[test]
fn a_file_that_came_to_be_ignored_is_staged_only_if_it_was_suspended_by_name() {
    let repo = Repo::new();
    repo.write("src/loyalty/cache.tmp", "swept\n");
    repo.write("rates.tmp", "named\n");
    repo.sh("handoff suspend loyalty src/loyalty rates.tmp --reason Later");
    repo.sh("echo '*.tmp' > .gitignore && rm rates.tmp src/loyalty/cache.tmp && handoff restore loyalty");
    assert!(repo.exists("src/loyalty/cache.tmp"));
    assert_eq!(staged(&repo), format!("{LIST}\nrates.tmp\n"));
}

#[test]
fn suspend_sweeps_up_no_untracked_secret() {
    for how in ["src/loyalty", "'src/loyalty/**'", "--match loyalty"] {
        let repo = Repo::new();
        repo.write("src/loyalty/fixture.pem", "committed on purpose\n");
        repo.commit();
        for name in
            [".env.local", "loyalty-credentials.json", "id_rsa", ".env.example", "secrets.ts"]
        {
            repo.write(&format!("src/loyalty/{name}"), format!("// {name}\n"));
        }
        let said = repo.exits(0, &format!("handoff suspend loyalty {how} --reason Later"));
        assert_has(&said, &["src/loyalty/id_rsa looks like a secret"]);
        assert_has(&repo.read(LIST), &["fixture.pem", ".env.example", "secrets.ts"]);
        assert_lacks(&repo.read(LIST), &[".env.local", "credentials", "id_rsa"]);
        repo.passes("");
        assert_lacks(&repo.sh("handoff validate"), &["id_rsa"]);

        repo.sh("git add -A");
        assert_eq!(
            repo.finds("--staged", "warning", "preserved-extended", "src/loyalty/id_rsa").remedy,
            None
        );
        repo.sh("handoff suspend loyalty src/loyalty/id_rsa");
        assert_has(&repo.read(LIST), &["src/loyalty/id_rsa"]);
    }
}
