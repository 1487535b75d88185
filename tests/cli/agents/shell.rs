//! The tables of harmful and harmless shell commands.

use std::collections::BTreeSet;

use super::verbs::Agent;
use crate::harness::Repo;

/// The repository that the header of harmful.txt describes.
fn described() -> Repo {
    let repo = Repo::new();
    repo.write(".gitignore", "node_modules/\ndist/\n");
    repo.sh("ln -s src/loyalty shortcut && handoff init && handoff install claude");
    repo.commit();
    for file in ["node_modules/x/index.js", "dist/app.js", "src/loyalty/draft.ts"] {
        repo.write(file, "export const TIERS = [];\n");
    }
    repo.sh("handoff suspend loyalty src/loyalty tests/loyalty.test.ts db/007_loyalty.sql --reason Later");
    repo.sh("git add .handoff && git commit -q --no-verify -m Pause");
    repo
}

fn check(table: &str, is_harmful: bool) {
    let repo = described();
    let commands: Vec<&str> =
        table.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    assert!(commands.len() >= 150);
    assert_eq!(BTreeSet::from_iter(&commands).len(), commands.len(), "a command is repeated");
    let misjudged = commands.into_iter().filter_map(|command| {
        let refusal = repo.before_shell(&command.replace('⏎', "\n"));
        (refusal.is_empty() == is_harmful).then(|| format!("{command}\n{refusal}\n"))
    });
    let misjudged: String = misjudged.collect();
    assert!(misjudged.is_empty(), "{misjudged}");
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn harmful_commands_are_denied() {
    check(include_str!("../../fixtures/shell/harmful.txt"), true);
}

#[test]
fn harmless_commands_pass_in_silence() {
    check(include_str!("../../fixtures/shell/harmless.txt"), false);
}
