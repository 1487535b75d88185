//! `brief --budget`.

use super::speaking;
use crate::harness::{GOAL, Repo, TASK, assert_has, assert_lacks};

const LISTS: usize = 40;

fn crowded(language: &str) -> Repo {
    let repo = speaking(language);
    let decisions: String = (0..60).map(|n| format!(" --decision 'Decision number {n}'")).collect();
    repo.start(&format!("--forbid Deploy --verify 'test -d src' {decisions}"));
    repo.append(TASK, &format!("context: |\n{}", "  Some background 背景\n".repeat(300)));
    for n in 0..LISTS {
        repo.write(&format!("old/{n}.txt"), "kept");
        let list = format!("version: 1\nreason: Paused for reason {n}\nassets: [old/{n}.txt]\n");
        repo.write(&format!(".handoff/suspended/list-{n}.yaml"), list);
    }
    repo.commit();
    repo
}

#[test]
fn at_every_size_the_goal_and_the_lists_stay_and_the_room_is_used() {
    for language in ["en", "zh"] {
        let repo = crowded(language);
        let least = repo.run("handoff brief --budget 0");
        assert_has(&least.stderr, &[if language == "en" { "never cut" } else { "不会被删减" }]);
        let least = least.stdout.len();
        for budget in [least, least + 1, least + 150, 2_500, 3_001, 5_000, 8_000, 12_000] {
            let brief = repo.sh(&format!("handoff brief --budget {budget}"));
            assert!((budget - 300..=budget).contains(&brief.len()), "{budget}: {brief}");
            assert_has(&brief, &[GOAL, "handoff show checkout"]);
            assert_eq!(brief.matches("\n### ").count(), LISTS + 1, "{brief}");
            if budget >= 2_500 {
                assert_has(&brief, &["Deploy", "test -d src", "src/cart*", "Decision number 1"]);
            }
        }
        assert_eq!(repo.sh("handoff brief"), repo.sh("handoff brief --budget 8000"));
        assert_lacks(&repo.sh("handoff brief --budget 99999"), &["handoff show checkout"]);
    }
}

#[test]
fn one_huge_item_takes_nothing_with_it() {
    let repo = Repo::paused();
    repo.start(&format!("--decision Cents --done Form --forbid {}", "x".repeat(9_000)));
    repo.append(TASK, &format!("context: |\n{}", "  Some background\n".repeat(900)));
    let brief = repo.sh("handoff brief");
    assert_has(&brief, &["Cents", "Some background", "src/loyalty", "cut to fit"]);
    assert!(brief.len() <= 8_000);
}

#[test]
fn what_is_left_outlasts_what_is_done() {
    let repo = Repo::paused();
    let items = |flag: &str, text: &str| {
        String::from_iter((0..30).map(|n| format!(" {flag} '{text} {n} of the long list'")))
    };
    repo.start(&(items("--done", "Finished part") + &items("--next", "Open part")));
    let brief = repo.sh("handoff brief --budget 2400");
    assert_has(&brief, &["Open part 29", "cut to fit"]);
    assert_lacks(&brief, &["Finished part 29", "total(prices"]);
}

#[test]
fn a_long_list_is_named_by_its_folders() {
    let repo = Repo::new();
    (0..30).for_each(|n| repo.write(&format!("old/part{n}.txt"), "kept"));
    repo.sh("handoff suspend few old/part1.txt --reason Later && handoff suspend many old/part[2-9].txt old/part??.txt old/part0.txt --reason Later");
    let brief = repo.sh("handoff brief");
    assert_has(&brief, &["`old/part1.txt`", "29 in `old/`", "handoff show many"]);
    assert_lacks(&brief, &["part20"]);
}

#[test]
fn an_outline_starts_with_what_the_task_mentions() {
    let repo = Repo::paused();
    let names = (0..20).map(|n| format!("export function step{n}(): void {{}}\n"));
    repo.write("src/cart.ts", String::from_iter(names));
    repo.start("--next 'Mend step19'");
    let brief = repo.sh("handoff brief");
    assert_has(&brief, &["step19()"]);
    assert_lacks(&brief, &["step18()"]);
}
