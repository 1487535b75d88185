//! What an agent is told without being stopped for it.

use crate::agents::verbs::{Agent, at_work};
use crate::harness::*;

const LONG: &str = "src/long.ts";

fn functions(numbers: std::ops::Range<usize>) -> String {
    numbers.map(|n| format!("export function part{n}() {{\n  return {n};\n}}\n\n")).collect()
}

fn with_a_long_file() -> Repo {
    let repo = Repo::new();
    repo.write(LONG, functions(0..60));
    repo.commit();
    repo
}

#[test]
fn a_write_that_drops_the_tail_is_told_what_went() {
    let repo = with_a_long_file();
    let chat = repo.chat("one");
    let told = chat.write(LONG, &functions(0..25).replace("return 3;", "return 33;"));
    assert_has(&told, &["warning[tail-dropped]", "lines 101 to 240", "part25, part26"]);
    assert_eq!(chat.stop(false), "");
    chat.obey(&told);
    assert_eq!(repo.read(LONG), functions(0..60));
    assert_has(
        &chat.script(&format!("head -100 {LONG} > ../cut && cp ../cut {LONG}")),
        &["tail-dropped"],
    );
}

#[test]
fn a_short_tail_a_new_end_a_rewrite_or_an_edit_is_not_a_dropped_tail() {
    let repo = with_a_long_file();
    let chat = repo.chat("one");
    for content in [
        functions(0..55),
        functions(0..25) + &functions(100..125),
        functions(200..210),
        functions(35..60),
    ] {
        assert_eq!(chat.write(LONG, &content) + &chat.act("git checkout -q ."), "");
    }
    assert_eq!(chat.edit(LONG, &functions(20..60), ""), "");
}

#[test]
fn a_newly_skipped_test_is_told_once_with_or_without_a_task() {
    for repo in [Repo::new(), at_work()] {
        let chat = repo.chat("one");
        assert_has(
            &chat.edit(CART_TEST, "test(\"adds", "test.skip(\"adds"),
            &["test-weakened", "adds", "newly skipped"],
        );
        assert_eq!(chat.act(&format!("echo // >> {CART_TEST}")) + &chat.stop(false), "");
    }
}

#[test]
fn done_names_a_skipped_test_even_once_it_is_committed() {
    for commits in [false, true] {
        let repo = at_work();
        repo.replace(CART_TEST, "test(\"adds", "test.skip(\"adds");
        if commits {
            repo.commit();
        }
        let said = repo.sh("handoff verify && handoff done");
        assert_eq!(said.matches("is newly skipped").count(), 1, "{said}");
    }
}
