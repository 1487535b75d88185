//! `new --from` on prose and packets.

use serde_json::json;

use super::{import, task};
use crate::harness::{CART, MAIN, MIGRATION, POINTS, Repo, assert_has};

const FOUR_PARTS: &str = "\
1. 当前目标与授权：上线单页结账；
2. 状态调整与暂停范围：
   - 暂缓分支：会员积分；
   - 已完成保留资产（只读禁区）：src/loyalty/points.ts、db/007_loyalty.sql；
   - 处理方式：先不接入，文件留着；
3. 实际可访问维护源：src/cart.ts、src/main.ts；
4. 最低验证证据：运行 npm test，没有失败。
";

const SIX_LABELS: &str = "\
当前目标与授权：上线单页结账；允许改测试；不得部署。
已采纳决定：金额用分；按行计税。
编辑源与必读路径：src/cart.ts、docs/guide.md
实际进度：地址表单已完成，退款待补。
修改责任：本任务只改 src/cart.ts；数据团队正在修改 db/。
验证边界：执行 npm test，没有失败。
";

const MARKDOWN: &str = "\
## Goal
Ship one-page checkout

## Next steps
- Move the fee out of `cart.ts`
- Ask about `src/missing.ts`

## Gotchas
Do not touch `src/main.ts` lightly. The office wifi is slow.

## Do not touch
- `src/loyalty/points.ts`

## Verification
```sh
touch ran && npm test
```
";

#[test]
fn the_four_part_packet_locks_what_it_calls_read_only() {
    let repo = Repo::new();
    assert_has(&import(&repo, "t", FOUR_PARTS), &["What went where", "as a draft"]);
    let read = task(&repo, "t");
    assert_eq!(read["goal"]["objective"], "上线单页结账");
    assert_eq!(
        (&read["sources"], &read["evidence"][0]["run"]),
        (&json!([CART, MAIN]), &json!("npm test"))
    );
    assert_has(&repo.sh("handoff show t-read-only"), &["会员积分", "先不接入", MIGRATION]);
    repo.commit();
    repo.edit(POINTS);
    repo.blocks("", "preserved-modified", POINTS);
}

#[test]
fn the_six_label_packet_fills_the_six_elements() {
    let repo = Repo::new();
    import(&repo, "t", SIX_LABELS);
    let read = task(&repo, "t");
    for (key, text) in [
        ("/goal/objective", "上线单页结账"),
        ("/goal/forbidden/0", "部署"),
        ("/decisions/1", "按行计税"),
        ("/sources/1", "docs/guide.md"),
        ("/progress/done/0", "地址表单"),
        ("/progress/remaining/0", "退款"),
        ("/boundaries/write/0", CART),
        ("/boundaries/others/0", "数据团队"),
        ("/evidence/0/run", "npm test"),
    ] {
        assert!(
            read.pointer(key).is_some_and(|value| value.to_string().contains(text)),
            "{key}: {read:#}"
        );
    }
    assert!(!repo.exists(".handoff/suspended"));
    repo.sh("handoff update t --state active && handoff validate");
}

#[test]
fn markdown_becomes_a_draft_with_nothing_lost_invented_or_run() {
    let repo = Repo::new();
    let said = import(&repo, "t", MARKDOWN);
    let read = task(&repo, "t");
    assert!(read["sources"].as_array().unwrap().contains(&json!(CART)), "{read:#}");
    assert!(!read["sources"].to_string().contains("missing") && !repo.exists("ran"));
    assert_has(&read.to_string(), &["office wifi", "src/missing.ts", "npm test"]);
    assert_has(&repo.sh(&format!("handoff show {POINTS}")), &["read-only"]);
    assert_has(&repo.sh(&format!("handoff show {MAIN}")), &["on no list"]);
    repo.sh(said.lines().find(|line| line.contains("handoff suspend")).unwrap());
    assert_has(&repo.sh(&format!("handoff show {MAIN}")), &["read-only"]);
}

#[test]
fn a_longer_ban_locks_its_paths_only_if_it_points_at_them() {
    for (heading, is_locked) in
        [("Do not touch these files", true), ("Do not touch production", false)]
    {
        let repo = Repo::new();
        let said = import(&repo, "t", format!("## Goal\nShip\n## {heading}\n- `{MAIN}`\n"));
        assert_eq!(repo.exists(".handoff/suspended/t-read-only.yaml"), is_locked, "{said}");
        assert_eq!(said.contains("handoff suspend"), !is_locked, "{said}");
    }
}

#[test]
fn a_name_that_fits_two_files_is_no_path_and_what_is_missing_is_said() {
    let repo = Repo::new();
    repo.write("docs/cart.ts", "another");
    let said = import(&repo, "t", "## Goal\nShip\n## Key files\n- `cart.ts`\n");
    assert_has(&said, &["Not taken as paths", "cart.ts", "--source", "--verify"]);
}

#[test]
fn the_way_a_document_was_saved_makes_no_difference() {
    for document in [FOUR_PARTS, SIX_LABELS, MARKDOWN] {
        let repo = Repo::new();
        import(&repo, "clean", document);
        let utf16 =
            format!("\u{feff}{document}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let saved: [Vec<u8>; 4] = [
            utf16,
            format!("\u{feff}{}", document.replace('\n', "\r\n")).into(),
            document.replace('：', ": ").replace('；', ";").into(),
            format!("# 交接\n\n{document}").into(),
        ];
        let elements = |id: &str| {
            let read = task(&repo, id);
            ["goal", "decisions", "sources", "progress", "evidence"].map(|key| read[key].clone())
        };
        for (n, bytes) in saved.iter().enumerate() {
            import(&repo, &format!("v{n}"), bytes);
            assert_eq!(elements(&format!("v{n}")), elements("clean"), "variant {n} of {document}");
        }
    }
}

#[test]
fn bad_input_is_refused_with_its_cause_and_writes_nothing() {
    let repo = Repo::new();
    for (document, cause) in [
        (b" \n".to_vec(), "empty"),
        (b"\x89PNG\0\0".to_vec(), "binary"),
        (vec![b'a'; (1 << 20) + 1], "larger than 1 MiB"),
        (b"Lovely weather today.".to_vec(), "recognisable"),
        (b"version: 1\ngoal: {objective: G}\nsorces: []\n".to_vec(), "line 3"),
    ] {
        let ran = repo.feed("handoff new t --from -", document);
        assert_eq!(ran.code, 2, "{cause}");
        assert_has(&ran.stderr, &[cause]);
    }
    assert_has(&repo.exits(2, "handoff new t --from nowhere.md"), &["nowhere.md"]);
    assert!(!repo.exists(".handoff"));
    import(&repo, "t", SIX_LABELS);
    let first = task(&repo, "t");
    assert_has(&repo.feed("handoff new t --from -", MARKDOWN).stderr, &["already exists"]);
    assert_eq!(task(&repo, "t"), first);
}

#[test]
fn a_bare_ban_freezes_and_a_packets_pause_suspends() {
    for (document, state) in [(MARKDOWN, "frozen"), (FOUR_PARTS, "suspended")] {
        let repo = Repo::new();
        import(&repo, "t", document);
        assert_has(
            &repo.read(".handoff/suspended/t-read-only.yaml"),
            &[&format!("state: {state}")],
        );
    }
}

#[test]
fn the_brief_says_what_became_of_the_files_that_the_document_names() {
    let repo = Repo::new();
    repo.write(
        "HANDOFF.md",
        format!("## Notes\nSee {CART}, {MAIN}, {POINTS} and their/lib/api.ts.\n"),
    );
    repo.commit();
    assert!(
        !repo
            .sh("handoff new a --from HANDOFF.md && handoff brief a")
            .contains("Checked at import")
    );
    repo.edit(CART);
    repo.sh(&format!("git rm -q {POINTS}"));
    repo.commit();
    let brief = repo.sh("handoff new b --from HANDOFF.md && handoff brief b");
    assert_has(
        &brief,
        &[&format!("names {POINTS}, which"), &format!("import: {CART} changed after")],
    );
}

#[test]
fn a_long_document_is_cut_with_a_pointer_to_the_rest() {
    let repo = Repo::new();
    import(
        &repo,
        "t",
        format!(
            "## Diary\n{}## Before release\nAsk the owner first.\n## Where to go next\nShip it.\n",
            "It rained again today.\n".repeat(500)
        ),
    );
    let brief = repo.sh("handoff brief t");
    assert_has(
        &brief,
        &[
            "`handoff show t`. Left out: Diary; Before release\n",
            "> […]\n>\n> ## Where to go next\n> Ship it.",
            "handoff update t --goal",
        ],
    );
    assert_has(&repo.sh("handoff show t"), &["Ask the owner first."]);
}
