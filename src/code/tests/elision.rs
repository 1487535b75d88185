//! Placeholders where code was.

use super::{check, listed};
use crate::code::elisions;

const BEFORE: &str = "const a = 1;\nfunction f() {\n  one();\n  two();\n  three();\n}\n";

fn found(path: &str, before: &str, after: &str) -> String {
    listed(
        elisions(path, before.as_bytes(), after.as_bytes())
            .iter()
            .map(|e| format!("line {} lost {}", e.line, e.lines_lost)),
    )
}

#[test]
fn placeholder_wordings() {
    let comments = [
        "// ... existing code ...",
        "/* Rest of the file remains the same */",
        "// (other methods unchanged)",
        "// ...",
        "// … previous billing helpers …",
        "// implementation omitted for brevity",
        "// Keep existing code",
        "// rest of the function goes here",
        "// same as before",
        "// ... 其余代码保持不变 ...",
        "// 此处省略原有实现",
        "// 其他方法不变",
    ];
    check(&comments, |comment| {
        (found("a.ts", BEFORE, &format!("const a = 2;\n{comment}\n")), "line 2 lost 5")
    });
}

#[test]
fn comments_that_explain_are_not_placeholders() {
    let comments = [
        "// The rest of the buffer is padding.",
        "// If the cache is warm the result is unchanged",
        "// Other types",
        "// Moved to fare.ts.",
        "// Loading...",
        "// 如果没有折扣，其他金额保持不变",
        "// 计算剩余金额",
    ];
    check(&comments, |comment| (found("a.ts", BEFORE, &format!("const a = 2;\n{comment}\n")), ""));
}

#[test]
fn code_must_really_be_lost_there() {
    let cases = [
        (
            "a.py",
            "def f():\n    one()\n    two()\n",
            "def f():\n    pass  # rest unchanged\n",
            "line 2 lost 2",
        ),
        ("a.css", "a {}\nb {}\nc {}\n", "a {}\n/* ... other styles ... */\n", "line 2 lost 2"),
        (
            "a.vue",
            "<template>\n<a/>\n<b/>\n</template>\n",
            "<template>\n<!-- 其余内容不变 -->\n</template>\n",
            "line 2 lost 2",
        ),
        ("a.ts", BEFORE, &format!("{BEFORE}// ... existing code ...\n"), ""),
        ("a.ts", BEFORE, "// ... existing code ...\nconst a = 1;\n", ""),
        (
            "a.ts",
            BEFORE,
            "const a = 1;\n// rest unchanged\nfunction f() { one(); two(); three(); }\n",
            "",
        ),
        ("a.ts", BEFORE, "const a = `\n// ... existing code ...\n`;\n", ""),
        ("a.ts", &format!("// rest unchanged\n{BEFORE}"), "// rest unchanged\n", ""),
        ("a.md", BEFORE, "// ... existing code ...\n", ""),
    ];
    check(&cases, |(path, before, after, wanted)| (found(path, before, after), *wanted));
}
