//! Git commands that throw work away are denied only when it is protected or inherited.

use super::verbs::{Agent, at_work};
use crate::harness::{CART, CART_TEST, POINTS, Repo};

const DRAFT: &str = "src/cart-draft.ts";

/// An edit and a new file are handed over uncommitted, and the agent has made one of each itself.
fn handed_over() -> Repo {
    let repo = Repo::new();
    repo.edit(CART);
    repo.write(DRAFT, "export const draft = 1;\n");
    repo.sh(&format!("handoff new checkout --goal Ship --source {CART} --write 'src/cart*' --write tests/ --verify true"));
    repo.sh("git add .handoff && git commit -qm Task");
    repo.act(&format!("echo // >> {CART_TEST} && echo mine > tests/scratch.txt"));
    repo
}

#[test]
fn inherited_work_is_not_discarded() {
    let repo = handed_over();
    for command in [
        "git reset --hard",
        "git checkout -- .",
        "git checkout src",
        "git checkout -f main",
        "git restore src/cart.ts",
        "git restore -SW :/",
        "git switch --discard-changes main",
    ] {
        repo.denies(command, &[CART, "checkout"]);
    }
    for command in ["git clean -fd", "git clean -f src"] {
        repo.denies(command, &[DRAFT]);
    }
}

#[test]
fn the_harmless_forms_pass() {
    let repo = handed_over();
    for command in [
        "git reset",
        "git reset --soft HEAD~1",
        "git checkout -b topic",
        "git checkout -- tests",
        "git restore tests/cart.test.ts",
        "git restore --staged .",
        "git clean -n",
        "git clean -fd tests",
        "git stash -u",
        "git stash list",
    ] {
        repo.allows(command);
    }
}

#[test]
fn once_it_is_committed_later_edits_are_the_agents_own() {
    let repo = handed_over();
    repo.commit();
    repo.act(&format!("echo // >> {CART}"));
    repo.allows("git reset --hard && git clean -fd");
}

#[test]
fn undoing_damage_or_a_stray_edit_passes() {
    let repo = at_work();
    repo.begin();
    repo.slip(&format!("echo // | tee -a {POINTS} README.md"));
    repo.allows("git checkout -- .");
}

#[test]
fn an_uncommitted_list_and_what_it_pins_are_not_discarded() {
    let repo = Repo::new();
    repo.edit(POINTS);
    repo.sh("handoff suspend loyalty src/loyalty --reason Later");
    repo.denies("git reset --hard", &[POINTS]);
    repo.denies("git clean -fd", &["loyalty"]);
}
