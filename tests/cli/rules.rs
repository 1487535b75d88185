//! Every file-level rule in every mode: a case that fires, its remedy, and a near miss.

use crate::harness::*;

/// `(flags, how the change gets there)`.
const MODES: [(&str, &str); 3] = [
    ("", "true"),
    ("--staged", "git add -A"),
    ("--base main", "git add -A && git commit -qm Change --allow-empty"),
];

fn on_a_branch(setup: &dyn Fn(&Repo)) -> Repo {
    let repo = Repo::new();
    setup(&repo);
    repo.sh("git switch -qc work");
    repo
}

/// The change gives exactly this finding, and after its remedy it does not.
#[track_caller]
fn fires(setup: &dyn Fn(&Repo), change: &str, severity: &str, rule: &str, path: &str) {
    for (flags, record) in MODES {
        let repo = on_a_branch(setup);
        repo.sh(&format!("{change} && {record}"));
        let finding = repo.finds(flags, severity, rule, path);
        assert_eq!(
            repo.findings(flags).iter().filter(|other| other.path == finding.path).count(),
            1,
            "{flags}: one finding per fault"
        );
        if finding.remedy.is_none() {
            continue;
        }
        let remedy = repo
            .findings(flags)
            .into_iter()
            .filter_map(|finding| finding.remedy)
            .collect::<Vec<_>>()
            .join(" && ");
        repo.sh(&format!("export {AS_AGENT} && {remedy}"));
        if flags.starts_with("--base") {
            repo.commit();
        }
        let left = repo.findings(flags);
        assert!(
            left.iter().all(|left| left.severity != "error" && left.rule != rule),
            "{flags}: after `{remedy}`: {left:#?}"
        );
    }
}

#[track_caller]
fn silent(setup: &dyn Fn(&Repo), change: &str) {
    let repo = on_a_branch(setup);
    repo.sh(change);
    for (flags, record) in MODES {
        repo.sh(record);
        repo.passes(flags);
    }
}

fn paused(repo: &Repo) {
    repo.pause();
}

fn resumed(repo: &Repo) {
    repo.write(
        "src/loyalty/terms.txt",
        (1..=20).map(|line| format!("term {line}\n")).collect::<String>(),
    );
    repo.pause();
    repo.sh("handoff resume loyalty --no-task");
    repo.commit();
}

fn working(repo: &Repo) {
    repo.start("--any-branch");
}

fn by_hand(repo: &Repo) {
    repo.write(LIST, "version: 1\nassets:\n  - src/loyalty/\n");
    repo.commit();
}

#[test]
fn no_change_is_no_finding() {
    for setup in [paused, resumed, working, by_hand] {
        silent(&setup, "true");
    }
}

#[test]
fn preserved_deleted() {
    fires(&paused, &format!("rm {MIGRATION}"), "error", "preserved-deleted", MIGRATION);
    fires(&paused, "mv src/loyalty src/old", "error", "preserved-deleted", BADGE);
    fires(&resumed, &format!("rm {POINTS}"), "error", "preserved-deleted", POINTS);
    fires(&by_hand, &format!("rm {BADGE}"), "error", "preserved-deleted", BADGE);
    silent(&paused, &format!("rm docs/guide.md && cp {MIGRATION} docs/copy.txt"));
}

#[test]
#[cfg_attr(windows, ignore = "needs file modes")]
fn preserved_modified() {
    fires(
        &paused,
        &format!("echo '-- more' >> {MIGRATION}"),
        "error",
        "preserved-modified",
        MIGRATION,
    );
    fires(&paused, &format!("chmod +x {MIGRATION}"), "error", "preserved-modified", MIGRATION);
    fires(
        &paused,
        &format!("ln -sf ../README.md {MIGRATION}"),
        "error",
        "preserved-modified",
        MIGRATION,
    );
    fires(&by_hand, &format!("echo '// more' >> {POINTS}"), "error", "preserved-modified", POINTS);
    silent(&paused, &format!("touch {MIGRATION} && echo '-- more' >> db/001_members.sql"));
}

#[test]
fn preserved_extended() {
    fires(
        &paused,
        "echo x > src/loyalty/new.txt",
        "warning",
        "preserved-extended",
        "src/loyalty/new.txt",
    );
    silent(&paused, "echo x > src/loyalty-notes.txt");
    silent(&resumed, "echo x > src/loyalty/new.txt");
}

#[test]
fn resumed_rewritten() {
    let terms = "src/loyalty/terms.txt";
    fires(&resumed, &format!("seq -f 'term %g' 9 > {terms}"), "error", "resumed-rewritten", terms);
    silent(
        &resumed,
        &format!(
            "seq -f '  term  %g' 10 > {terms} && seq 100 >> {terms} && echo '-- all new' >> {MIGRATION}"
        ),
    );
}

#[test]
fn contract_weakened() {
    let without =
        |pattern: &str| format!("grep -v '{pattern}' {LIST} > ../list && mv ../list {LIST}");
    let swap = |from: &str, to: &str| {
        format!("sed 's|{from}|{to}|' {LIST} > ../list && mv ../list {LIST}")
    };
    for tamper in [
        format!("rm {LIST}"),
        swap("state: suspended", "state: resumed"),
        swap("state: suspended", "state: released"),
        without(MIGRATION),
        without("Badge.vue"),
        swap("007_loyalty.sql: ....", "007_loyalty.sql: ffff"),
        swap("by: Owner", "by: Other"),
    ] {
        fires(&paused, &tamper, "error", "contract-weakened", LIST);
    }
    silent(
        &paused,
        &format!("echo '# A comment' >> {LIST} && {}", swap("^reason: .*", "reason: Reworded")),
    );
    silent(&paused, &swap("state: suspended", "state: cancelled"));
    silent(&paused, "handoff suspend loyalty docs/");
}

#[test]
fn contract_lowered() {
    fires(&paused, "handoff release loyalty --reason Gone", "notice", "contract-lowered", LIST);
    fires(&paused, "handoff resume loyalty --no-task", "notice", "contract-lowered", LIST);
    fires(
        &paused,
        &format!("echo '-- c' >> {MIGRATION} && handoff accept loyalty --reason Note"),
        "notice",
        "contract-lowered",
        LIST,
    );
    silent(&paused, &format!("handoff release loyalty {BADGE} --reason Gone && rm {BADGE}"));
}

#[test]
fn a_lowering_excuses_only_what_it_names() {
    fires(
        &paused,
        &format!("handoff release loyalty {BADGE} --reason Gone && rm {BADGE} {POINTS}"),
        "error",
        "preserved-deleted",
        POINTS,
    );
}

#[test]
fn out_of_scope() {
    fires(&working, &format!("echo '// x' >> {MAIN}"), "error", "out-of-scope", MAIN);
    fires(&working, "rm docs/guide.md", "error", "out-of-scope", "docs/guide.md");
    fires(&working, "mv docs/guide.md docs/moved.md", "error", "out-of-scope", "docs/guide.md");
    fires(&working, &format!("rm {TASK} README.md"), "error", "out-of-scope", "README.md");
    silent(
        &working,
        &format!("echo '// x' >> {CART} && echo x > yarn.lock && handoff init --no-hooks"),
    );
}

#[test]
fn without_write_leaving_the_sources_only_warns() {
    let loose = |repo: &Repo| {
        repo.sh(&format!(
            "handoff new checkout --goal Ship --source {CART} --verify true --any-branch"
        ));
        repo.commit();
    };
    fires(&loose, "rm docs/guide.md", "warning", "out-of-scope", "docs/guide.md");
}

#[test]
fn new_outside_scope() {
    fires(&working, "echo x > docs/new.md", "warning", "new-outside-scope", "docs/new.md");
    silent(&working, "echo x > tests/new.txt");
}

#[test]
fn contract_changed() {
    for edit in
        ["--goal Other", "--write docs/", "--verify false", "--state paused", "--state cancelled"]
    {
        fires(
            &working,
            &format!("handoff update checkout {edit}"),
            "warning",
            "contract-changed",
            TASK,
        );
    }
    let second =
        format!("handoff new other --goal Other --source {MAIN} --verify true --any-branch");
    fires(&working, &second, "warning", "contract-changed", ".handoff/tasks/other.yaml");
    let loosen = "mkdir -p .handoff && printf 'version = 1\\n[rules]\\ncode-elided = \"off\"\\n' > .handoff/config.toml";
    fires(&paused, loosen, "warning", "contract-changed", ".handoff/config.toml");
    silent(&working, "handoff update --done Form --next Payment --decision 'No guest checkout'");
}

#[test]
fn asset_unmatched() {
    let list = |asset: &str| {
        format!(
            "mkdir -p .handoff/suspended && printf 'version: 1\\nassets: [{asset}]\\n' > {LIST}"
        )
    };
    fires(&|_| {}, &list("src/Loyalty"), "warning", "asset-unmatched", LIST);
    silent(&|_| {}, &list("src/loyalty"));
}

#[test]
fn record_unreadable() {
    let broken = |repo: &Repo| {
        repo.write(LIST, "version: 1\nassets: [\n");
        repo.commit();
    };
    fires(
        &broken,
        &format!("printf 'version: 1\\nassets: [docs]\\n' > {LIST}"),
        "warning",
        "record-unreadable",
        LIST,
    );
}

#[test]
fn config_ignored() {
    let config = |rule: &str| {
        format!(
            "mkdir -p .handoff && printf '[rules]\\n{rule} = \"error\"\\n' > .handoff/config.toml"
        )
    };
    fires(&|_| {}, &config("out-of-scop"), "warning", "config-ignored", ".handoff/config.toml");
    fires(
        &|_| {},
        &config("preserved-deleted"),
        "warning",
        "config-ignored",
        ".handoff/config.toml",
    );
    silent(&|_| {}, &config("Test_Weakened"));
}

#[test]
fn task_elsewhere() {
    let repo = Repo::new();
    repo.start("");
    assert!(repo.findings("").is_empty());
    repo.sh(&format!("git switch -qc other && echo '// x' >> {MAIN}"));
    for (flags, record) in MODES {
        repo.sh(record);
        assert_eq!(
            repo.findings(flags).iter().map(|finding| &*finding.rule).collect::<Vec<_>>(),
            ["task-elsewhere"]
        );
    }
}

#[test]
fn the_config_adjusts_a_rule_only_once_it_is_committed() {
    let repo = Repo::new();
    repo.start("");
    repo.write(
        ".handoff/config.toml",
        "version = 1\n[rules]\nout-of-scope = \"warning\"\nnew-outside-scope = \"error\"\n",
    );
    repo.edit(MAIN);
    repo.blocks("", "out-of-scope", MAIN);
    repo.sh("git add .handoff && git commit -qm Config");
    repo.finds("", "warning", "out-of-scope", MAIN);
    repo.exits(1, "handoff check --strict");
    repo.write("new.txt", "x");
    repo.blocks("", "new-outside-scope", "new.txt");
}

#[test]
fn old_damage_only_warns_until_it_is_touched_again() {
    let repo = Repo::paused();
    repo.append(MIGRATION, "-- one\n");
    repo.commit();
    for flags in ["", "--staged", "--base main"] {
        repo.finds(flags, "warning", "preserved-modified", MIGRATION);
    }
    repo.append(MIGRATION, "-- two\n");
    repo.blocks("", "preserved-modified", MIGRATION);
}
