//! Which field each family of headings fills.

use super::{check, context, import};

#[track_caller]
fn family(headings: &str, body: &str, expected: &str) {
    let cases: Vec<_> =
        headings.split(", ").map(|heading| (format!("## {heading}\n{body}"), expected)).collect();
    check(&cases);
}

#[test]
fn goals() {
    family(
        "Goal, Goals, Current Goal, Objective, Current Task, Current slice, Task(s), Problem Statement, \
         What this project is, 当前目标, 当前目标与授权, 目标与范围, 目標, 当前任务, 当前活跃任务, 目前在做, 项目做什么",
        "Round tax",
        "goal: Round tax",
    );
    check(&[
        ("## What this project is\nA shop\n## Goal\nRound tax", "goal: Round tax"),
        ("## Goal\nRound tax\n## Goal\nAn older aim", "goal: Round tax"),
        ("## Goal\nRound tax:\n- per line\n- per cart", "goal: Round tax:\n- per line\n- per cart"),
        ("# Current task handoff\nWritten on Monday\n## Done\n- Rates", "done: Rates"),
        ("## Background task queue\nIt is slow", ""),
    ]);
}

#[test]
fn decisions() {
    family(
        "Key Decisions, Decisions & Rationale, Learnings, 已采纳决定, 近期关键决策, 使用者的決定與偏好, 已定案, 技術要點",
        "- Cents",
        "decision: Cents",
    );
    for heading in ["Approaches Tried", "What Worked", "What Didn't Work", "What Failed"] {
        family(heading, "- Floats", &format!("decision: {heading}: Floats"));
    }
}

#[test]
fn sources() {
    family(
        "Required Reading, Critical References, Key Files, Critical Files, Relevant Files, Active Source Files, \
         Files Touched, Artifacts, Pointers, References, 必读材料, 编辑源与必读路径, 涉及文件, 主要檔案, 代码入口速查, \
         常用入口, 接手請先讀",
        "- src/mail/",
        "source: src/mail/",
    );
}

#[test]
fn progress() {
    family(
        "Completed, Done, Work Completed, What Was Done This Session, Recent changes, Goals Achieved, 已完成, \
         已完成任务, 已完成的任務, 做了什么",
        "- Rates",
        "done: Rates",
    );
    family(
        "Next Steps, Next Actions, Action Items & Next Steps, Remaining Work, Pending Work, In Progress, Open loops, \
         Open items, To Resume, Not completed, 下一步, 待完成的任務, 进行中任务, 待办队列, 长期待办, 待修清單, 后续建议",
        "- Rates",
        "remaining: Rates",
    );
    family(
        "Blockers, Current Blocker, Open Risks / Blockers, Known Issues, Open questions, Open Decisions, 卡点, \
         已知问题, 待確認",
        "- Rates",
        "blocked: Rates",
    );
    family(
        "Current State, Status, Progress, State of work, 实际进度, 当前状态, 现在是什么状态, 现状快照, 進度, 已完成与待验证",
        "- Rates are done\n- Mail is not done\n- It rains",
        "done: Rates are done | remaining: Mail is not done",
    );
}

#[test]
fn boundaries() {
    family(
        "Files Not To Touch, Files That Must Not Be Edited Directly, Do NOT touch, Read-only, Legacy (do not edit), \
         不要清的东西, 只读禁区",
        "- src/tax.ts",
        "locked: src/tax.ts",
    );
    family(
        "Invariants (do not break), Blocking Constraints, Critical Anti-Patterns, Rules, 范围边界（硬约束）, 重要界線",
        "- Never edit src/tax.ts",
        "forbidden: Never edit src/tax.ts | source: src/tax.ts | warned: src/tax.ts",
    );
    family("Owned Files (what may be changed), 修改责任", "- src/mail/", "write: src/mail/");
    family(
        "Read-only mode, Do not change rates without a test",
        "- src/tax.ts",
        "source: src/tax.ts",
    );
}

#[test]
fn evidence() {
    family(
        "Verification Run, Verification Before Handoff, Build And Verification Commands, Build & Test Status, \
         Quick Sanity Checks, Test Command, Verified Facts, Acceptance Status, Reproduction, 验证方式, 验证边界, \
         测试清单, 測試注意事項",
        "- `make test` is green",
        "run: make test | expect: is green",
    );
}

#[test]
fn notes_stay_in_the_context() {
    let headings = "Context, Architecture, Gotchas, Watch Out For, Other Notes, Environment, Git Status, Log, \
                    架构, 踩坑, 注意事项与风险, 常用命令, 历史日志, Git 狀態";
    for heading in headings.split(", ") {
        let text = format!("## Done\n- Rates\n### {heading}\n- It rains");
        check(&[(&text, "done: Rates")]);
        assert_eq!(context(&text), format!("## Done\n\n### {heading}\n- It rains"));
    }
}

#[test]
fn decoration_is_ignored() {
    family(
        "NEXT STEPS, 🚀 Next steps, Next steps ⏭️, 3. Next steps, 3) Next steps, 三、下一步, Next steps 2026-01-05, \
         Next steps (in order), **Next steps**, Next steps:, （三）下一步, 3️⃣ Next steps",
        "- Rates",
        "remaining: Rates",
    );
    assert_eq!(context("## Next steps (by Friday)\n- Rates"), "## Next steps (by Friday)");
}

#[test]
fn the_innermost_heading_wins_unless_the_section_is_stale() {
    check(&[
        ("## Completed\n- Rates\n### Remaining\n- Mail", "done: Rates | remaining: Mail"),
        (
            "## Next\n- Mail\n## Plan (superseded)\n### Next\n- Fax\n### Do not touch\n- src/tax.ts",
            "remaining: Mail",
        ),
    ]);
}

#[test]
fn the_report_says_what_went_where() {
    let placed = import("## Goal\nFix src/tax.ts\n## Status\n- [x] A\n- [x] B\n## Lunch\nAt noon")
        .unwrap()
        .placed;
    let placed: Vec<_> = placed.iter().map(|it| (it.heading.as_str(), it.key, it.items)).collect();
    assert_eq!(
        placed,
        [
            ("Goal", "goal", 1),
            ("Status", "progress.done", 2),
            ("Lunch", "context", 1),
            ("Goal", "sources", 1)
        ]
    );
}

#[test]
fn a_document_with_nothing_recognisable_is_refused_with_a_hint() {
    for text in ["", "\n\n", "Dear diary, it rained.", "# Soup\n- leeks\n- salt", "## Goal\n"] {
        let problem = import(text).unwrap_err();
        assert_eq!(problem, crate::contract::Problem::NothingRecognised, "{text}");
    }
}
