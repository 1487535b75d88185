//! What is certain enough to be placed, and its near misses.

use super::{check, context};

#[test]
fn ways_to_head_a_section() {
    let headings = [
        "## Next steps",
        "## 3. 🟢 NEXT STEPS (in order):",
        "\u{1b}[1m## Next steps\u{1b}[0m",
        "## <span style=\"color:red\">Next steps</span>",
        "Next steps\n---",
        "**Next steps:**",
        "7. Pending Tasks:",
        "##待辦",
        "# Handoff\n## Status\n### Remaining",
    ];
    check(&headings.map(|heading| {
        (
            format!("{heading}\n- Mail\n  the owner\n- Tax"),
            "remaining: Mail the owner | remaining: Tax",
        )
    }));
    check(&[
        ("<next_action>\nMail\n</next_action>\nLunch", "remaining: Mail"),
        ("## Goal: Ship", "goal: Ship"),
        ("```text\nGoal: Ship\nNext: Mail\n```", "goal: Ship | remaining: Mail"),
        (
            "1. Primary Request and Intent:\n   Ship\n\n2. Problem Solving:\n   Much\n\n3. Pending Tasks:\n   - Verify: mail",
            "goal: Ship | remaining: Verify: mail",
        ),
        ("## Progress\n- [x] Rates\n- [ ] Mail", "done: Rates | remaining: Mail"),
        ("## Rules\n- Never deploy", "forbidden: Never deploy"),
        (
            "## Done\n- Rates\n## Blockers\n- Keys\n## Decisions\n- Cents",
            "decision: Cents | done: Rates | blocked: Keys",
        ),
    ]);
}

#[test]
fn what_is_in_doubt_is_carried_as_it_is_written() {
    for text in [
        "---\ntask: 3\n---\n## Lunch\nSoup",
        "## Goal\n3",
        "<current_state>\nSteps completed: 1.\nSteps remaining: 2.\n</current_state>",
        "## Blockers\nNone",
        "## Known issues\n- Slow",
        "## Done\n- Rates\n- Mail is still open",
        "## Done\n- Rates\n### Bugs\n- Mail",
        "## Next steps\n- ~~Rates~~\n- Mail",
        "## Next steps\nOnly if the owner agrees:\n- Mail",
        "## Next steps (superseded)\n- Mail",
        "## Monday\n### Next steps\n- Mail",
        "## Next steps 1\n- Mail\n\n## Next steps 2\n- Tax",
        "## Rules\n- Never deploy\n- Prices are cents",
        "## Lunch\nGoal: soup\n```\n## Next steps\n- Mail\n```\n\n\nThat is all",
        "## Verification\n- CI was green on Monday",
    ] {
        check(&[(text, "")]);
        assert_eq!(context(text), text);
    }
}

#[test]
fn only_commands_that_check_become_evidence() {
    check(&[
        (
            "## Verify\n```sh\nnpm ci\n$ npm test # 40 passed\nnpm run deploy\n```\n\n\n",
            "run: npm test",
        ),
        ("## Verify\n- `npm test`: 2 failed on Monday", "run: npm test"),
        ("## Verify\n- Do not run `npm test`", ""),
        (
            "## Commands\n```sh\ncd web\nnpm test\ncd /elsewhere\nmake test\n```",
            "run: cd web && npm test",
        ),
        ("## Commands\n```sh\nmake test\n```\n## Verify\nRun `npm test`", "run: npm test"),
        ("验证边界：执行 npm test，没有失败。", "run: npm test | expect: 没有失败"),
    ]);
}

#[test]
fn a_packets_line_is_divided_only_if_every_clause_is_certain() {
    check(&[
        ("实际进度：表单已完成，退款待补。", "done: 表单已完成 | remaining: 退款待补"),
        ("实际进度：表单已完成，但没测过。", ""),
        (
            "当前目标与授权：上线；允许改测试，不得部署",
            "goal: 上线 | authorized: 允许改测试 | forbidden: 不得部署",
        ),
    ]);
}
