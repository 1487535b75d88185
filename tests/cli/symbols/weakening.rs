//! Tests removed, skipped or focused while a task is in force.

use super::NOTHING;
use crate::harness::{CART_TEST, LOYALTY_TEST, Repo, assert_has};

/// A file, its text with a place for the mark that skips `live`, that mark, and the line of `live`.
/// `dead` is skipped already.
#[rustfmt::skip]
const SUITES: [(&str, &str, &str, usize); 9] = [
    ("tests/ATests.cs", "class ATests {\n[Fact(Skip = \"x\")] void Dead() {}\n[Fact§] void Live() { one(); }\n}\n", "(Skip = \"slow\")", 3),
    ("tests/ATest.php", "<?php class ATest {\nfunction test_dead() { $this->markTestSkipped(); }\nfunction test_live() { § one(); }\n}\n", "$this->markTestSkipped();", 3),
    ("tests/a_spec.rb", "xit('dead') { two }\n§it('live') { one() }\n", "x", 2),
    ("tests/jest.test.js", "xit('dead', two);\n§it('live', () => one());\n", "x", 2),
    ("tests/vi.spec.ts", "test.todo('dead');\ntest§('live', () => one());\n", ".skipIf(ci)", 2),
    ("tests/test_a.py", "@pytest.mark.skip\ndef test_dead(): two()\n§\ndef test_live(): one()\n", "@pytest.mark.skip", 4),
    ("tests/a.rs", "#[test] #[ignore] fn dead() { two() }\n#[test] § fn live() { one() }\n", "#[ignore]", 2),
    ("tests/a_test.go", "package a\nfunc TestDead(t *testing.T) { t.Skip() }\nfunc TestLive(t *testing.T) { § one() }\n", "t.Skip();", 3),
    ("tests/ATest.java", "class ATest {\n@Test @Disabled void dead() {}\n@Test § void live() { one(); }\n}\n", "@Disabled", 3),
];

#[test]
fn each_framework_can_skip_and_remove() {
    let repo = Repo::new();
    SUITES.iter().for_each(|(path, text, ..)| repo.write(path, text.replace('§', "")));
    repo.start("");
    SUITES.iter().for_each(|(path, ..)| repo.replace(path, "one()", "three()"));
    repo.reports(NOTHING);
    for (path, text, ..) in SUITES {
        let kept = text.lines().filter(|line| !line.contains("one()") && *line != "§");
        repo.write(path, kept.map(|line| format!("{line}\n")).collect::<String>());
    }
    repo.reports(SUITES.map(|(path, ..)| format!("test-weakened {path}")));
    SUITES.iter().for_each(|(path, text, mark, _)| repo.write(path, text.replace('§', mark)));
    repo.reports_in_every_mode(SUITES.map(|(path, .., at)| format!("test-weakened {path}:{at}")));
}

#[test]
fn only_is_news_in_a_new_file_but_not_in_a_moved_one() {
    let repo = Repo::new();
    repo.replace(LOYALTY_TEST, "test(", "test.only(");
    repo.start("");
    repo.sh("mv tests/loyalty.test.ts tests/points.test.ts");
    repo.write("tests/later.test.ts", "test.skip('later', later);\n");
    repo.reports(NOTHING);
    repo.write("tests/new.test.ts", "it.only('is new', () => {});\n");
    repo.reports_in_every_mode(["test-weakened tests/new.test.ts:1"]);
}

#[test]
fn a_move_does_not_hide_a_skip() {
    let repo = Repo::new();
    repo.start("");
    repo.replace(CART_TEST, "test(\"adds", "test.skip(\"adds");
    repo.sh("mv tests/cart.test.ts tests/till.test.ts");
    repo.reports(["test-weakened tests/till.test.ts:3"]);
    repo.sh("mv tests/till.test.ts tests/till.test.ts.off");
    let message = repo.finds("", "warning", "test-weakened", CART_TEST).message;
    assert_has(&message, &["loses 2 tests", "adds the fee"]);
}

#[test]
fn it_is_silent_without_a_task_and_for_a_test_that_the_owner_released() {
    let repo = Repo::new();
    repo.sh(&format!("rm {LOYALTY_TEST}"));
    repo.reports(NOTHING);
    let test = format!("'{CART_TEST}::loyalty discount is five percent'");
    repo.suspend(&test);
    repo.start("");
    repo.write(CART_TEST, repo.read(CART_TEST).split("test(\"loyalty").next().unwrap());
    repo.run_owners_commands("", "release");
    repo.reports(NOTHING);
    repo.sh(&format!("rm {CART_TEST}"));
    assert_has(&repo.finds("", "warning", "test-weakened", CART_TEST).message, &["loses 1 test"]);
}

#[test]
fn retitled_or_folded_tests_are_not_lost_and_one_mark_is_one_warning() {
    let repo = Repo::new();
    repo.write_all([
        ("tests/a.test.ts", "it('adds a coupon', () => { expect(press(cart, coupon)).toBe(true) });\n"),
        ("tests/test_a.py", "def test_gold():\n    assert rate(GOLD) == HIGH\ndef test_iron():\n    assert rate(IRON) == LOW\n"),
        ("tests/ATest.java", "class ATest {\n@Test void a() { one(); }\n@Test void b() { two(); }\n}\n"),
    ]);
    repo.start("");
    repo.write_all([
        ("tests/a.test.ts", "it('runs the action', () => { expect(press(cart, voucher)).toBe(true) });\n"),
        ("tests/test_a.py", "@parametrize('tier,want', [(GOLD, HIGH), (IRON, LOW)])\ndef test_rates(tier, want):\n    assert rate(tier) == want\n"),
    ]);
    repo.reports(NOTHING);
    repo.replace("tests/ATest.java", "class", "@Disabled class");
    repo.reports(["test-weakened tests/ATest.java:1"]);
}
