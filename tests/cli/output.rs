//! What findings look like, and that users' text in them stays text.

use crate::harness::*;

#[test]
fn findings_of_one_list_share_one_fix() {
    let repo = Repo::paused();
    repo.start("");
    repo.replace(POINTS, "RATE = 3", "RATE = 4");
    repo.edit(MAIN);
    repo.sh(&format!("rm {BADGE} && mv {MIGRATION} db/old.sql"));
    insta::assert_snapshot!(repo.exits(1, "handoff check"));
}

#[test]
fn json_has_exactly_the_documented_keys() {
    let repo = Repo::paused();
    repo.sh(&format!("rm {BADGE}"));
    insta::assert_snapshot!(repo.exits(1, "handoff check --format json"));
    assert_eq!(repo.blocks("", "preserved-deleted", BADGE).record.as_deref(), Some("loyalty"));
}

#[test]
fn a_passing_hook_prints_at_most_one_line() {
    let repo = Repo::new();
    repo.sh("handoff install git");
    let commit = || repo.exits(0, "git add -A && git commit -q --allow-empty -m x").lines().count();
    assert_eq!(commit(), 0);
    repo.pause();
    assert_eq!(commit(), 1);
    repo.sh(&format!(
        "handoff release loyalty {BADGE} --reason a && handoff release loyalty --reason b"
    ));
    assert_eq!(commit(), 1);
}

#[test]
fn colour_follows_the_terminal_and_no_color() {
    let repo = Repo::paused();
    repo.edit(POINTS);
    let at_a_terminal = |env: &str| {
        repo.exits(
            1,
            &format!(
                "python3 '{}' '{env} handoff check'",
                project_file("tests/cli/typist.py").display()
            ),
        )
    };
    assert!(at_a_terminal("").contains('\x1b'));
    assert!(
        !at_a_terminal("NO_COLOR=1").contains('\x1b')
            && !repo.exits(1, "handoff check").contains('\x1b')
    );
}

#[test]
fn users_text_stays_text_in_every_format() {
    let repo = Repo::new();
    let name = "src/a,b: $(touch pwned) 100%'.txt";
    repo.write(name, "one\n");
    repo.write("../reason", "one\n::error::forged \x1b[2J <img src=x> `code`");
    repo.sh("handoff suspend loyalty src/a,b* --reason \"$(cat ../reason)\"");
    repo.commit();
    repo.write(name, "\x1b[2J\n");
    for (code, command) in [
        (1, "check"),
        (1, "check --format github"),
        (0, "status"),
        (0, "show loyalty"),
        (0, "brief"),
    ] {
        let said = repo.exits(code, &format!("handoff {command}"));
        assert!(!said.contains('\x1b') && !said.contains("\n::error::forged"), "{command}: {said}");
    }
    assert_has(
        &repo.exits(1, "handoff check --format github"),
        &["::error file=src/a%2Cb%3A $(touch pwned) 100%25'.txt,line=1,title=preserved-modified::"],
    );
    repo.sh(&repo.blocks("", "preserved-modified", name).remedy.unwrap());
    assert_eq!((repo.read(name).as_str(), repo.exists("pwned")), ("one\n", false));
}

#[test]
fn gitlab_and_sarif_locate_every_finding() {
    let repo = Repo::paused();
    repo.sh(&format!("rm {BADGE} && echo '-- x' >> {MIGRATION}"));
    let report = |format: &str| {
        serde_json::from_str::<serde_json::Value>(
            &repo.exits(1, &format!("handoff check --format {format}")),
        )
        .unwrap()
    };
    let quality = report("gitlab");
    assert_eq!(
        quality[1]["location"],
        serde_json::json!({ "path": MIGRATION, "lines": { "begin": 3 } })
    );
    assert_ne!(quality[0]["fingerprint"], quality[1]["fingerprint"]);
    assert_eq!(quality, report("gitlab"));
    let run = &report("sarif")["runs"][0];
    assert_eq!(
        run["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        BADGE
    );
    assert!(
        run["tool"]["driver"]["rules"]
            .as_array()
            .unwrap()
            .iter()
            .any(|rule| rule["id"] == run["results"][0]["ruleId"])
    );
}

#[test]
fn completions_know_the_commands() {
    let repo = Repo::new();
    let offered = repo.sh("source <(handoff completions bash); COMP_WORDS=(handoff res); COMP_CWORD=1; _handoff handoff res handoff; echo ${COMPREPLY[@]}");
    assert_eq!(offered.trim(), "restore resume");
}

#[test]
fn very_many_findings_are_cut_short_under_one_fix() {
    let repo = Repo::new();
    repo.sh("mkdir many && for n in $(seq 30); do echo $n > many/$n.txt; done");
    repo.suspend("many");
    let said = repo.exits(1, "rm -r many && handoff check");
    assert_has(
        &said,
        &[
            "and 18 more",
            "fix: handoff restore loyalty\n",
            "handoff release loyalty ASSET… --reason WHY",
        ],
    );
    repo.sh("handoff restore loyalty && handoff check");
}
