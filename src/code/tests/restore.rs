//! Putting one definition back.

use super::{check, versions};
use crate::code::restore_definition;

fn restored(path: &str, name: &str, pinned: &[u8], present: &[u8]) -> String {
    let restored = restore_definition(path, name, pinned, present);
    restored.map_or("refused".to_owned(), |bytes| String::from_utf8(bytes).unwrap())
}

#[test]
fn a_file_with_no_other_edit_is_as_pinned_again() {
    let cases = [
        ("a.ts", "A.f", "interface A {«\n  f: 1; // Why.\n¦»}\n"),
        ("a.ts", "A.F", "enum A {\n  E«,\n  F,¦»\n}\n"),
        ("a.go", "F", "package a\nconst (\n\tE = iota\n«\tF\n¦»\tG\n)\n"),
        ("a.py", "A.f", "class A:\n«    def f(s): pass\n¦»"),
    ];
    check(&cases, |(path, name, edit)| {
        let [pinned, present] = versions(edit);
        (restored(path, name, &pinned, &present), String::from_utf8(pinned).unwrap())
    });
}

#[test]
fn a_definition_returns_and_other_edits_stay() {
    let cases = [
        (
            "a.ts",
            "f",
            "function f() { return 1 }\nlet g = 1\n",
            "function f() { return 2 }\nlet g = 2\n",
            "function f() { return 1 }\nlet g = 2\n",
        ),
        (
            "a.ts",
            "f",
            "let e = 1;\n\n/** Doc. */\nlet f = 1;\n",
            "let e = 2;\r\n",
            "let e = 2;\r\n\r\n/** Doc. */\r\nlet f = 1;\r\n",
        ),
        (
            "a.ts",
            "f",
            "export const e = 1, f = 2;\n",
            "export const e = 3;\n",
            "export const e = 3;\n\nexport const f = 2;\n",
        ),
        (
            "a.ts",
            "A.f",
            "class A {\n  f() {}\n  g() {}\n}\n",
            "class A {\n\tg() { 1 }\n}\n",
            "class A {\n\tf() {}\n\tg() { 1 }\n}\n",
        ),
        (
            "a.ts",
            "A.f",
            "class A {\n  e() {}\n  f() {}\n}\n",
            "let b;\n",
            "let b;\n\nclass A {\n  f() {}\n}\n",
        ),
        (
            "a.test.ts",
            "t",
            "import { a, b, c } from './m';\ndescribe('s', () => {\n  it('t', () => a(b));\n});\n",
            "import { a } from './m';\ndescribe('s', () => {\n});\n",
            "import { a } from './m';\nimport { b } from './m';\ndescribe('s', () => {\n  it('t', () => a(b));\n});\n",
        ),
        (
            "a.vue",
            "f",
            "<script setup>\nconst f = 1\n</script>\n<template/>\n",
            "<script setup>\ngo()\n</script>\n<template/>\n",
            "<script setup>\ngo()\n\nconst f = 1\n</script>\n<template/>\n",
        ),
        (
            "a.vue",
            "f",
            "<script setup>\nconst f = 1\n</script>\n",
            "<template/>\n",
            "<template/>\n<script setup>\nconst f = 1\n</script>\n",
        ),
        (
            "a.py",
            "A.f",
            "import os\nclass A:\n  def f(s):\n    return os.sep\n",
            "\"\"\"Doc.\"\"\"\nclass A:\n    pass\n",
            "\"\"\"Doc.\"\"\"\nimport os\nclass A:\n    pass\n    def f(s):\n      return os.sep\n",
        ),
        (
            "a.py",
            "f",
            "def f(): return 1\n",
            "def f(): return 1\ndef f(): return 2\n",
            "def f(): return 1\n\n",
        ),
        (
            "a.rs",
            "A.f",
            "use m::{X, Y};\nstruct A;\nimpl A {\n    fn f(_: X) {}\n}\n",
            "struct A;\n",
            "use m::X;\n\nstruct A;\nimpl A {\n    fn f(_: X) {}\n}\n",
        ),
        (
            "a.rs",
            "f",
            "#[cfg(a)]\nfn f() {}\n#[cfg(b)]\nfn f() {}\n",
            "fn g() {}\n",
            "fn g() {}\n\n#[cfg(a)]\nfn f() {}\n#[cfg(b)]\nfn f() {}\n",
        ),
        (
            "a.go",
            "F",
            "package a\n\nimport \"os\"\n\nfunc F() { os.Exit(1) }\n",
            "",
            "package a\nimport \"os\"\n\nfunc F() { os.Exit(1) }\n",
        ),
        (
            "A.java",
            "f",
            "import a.B;\nclass A {\n  int e;\n  B f() {}\n}\n",
            "class A {\n  long e;\n}\n",
            "import a.B;\n\nclass A {\n  long e;\n  B f() {}\n}\n",
        ),
        (
            "a.js",
            "f",
            "open();\nconst f = 1;\nuse(f);\n",
            "open()\nuse(f)\n",
            "open()\nconst f = 1;\nuse(f)\n",
        ),
        ("a.py", "f", "import type as t\nf = t\n", "", "import type as t\n\nf = t\n"),
        ("a.ts", "g", "let f;", "", "refused"),
    ];
    check(&cases, |(path, name, pinned, present, wanted)| {
        (restored(path, name, pinned.as_bytes(), present.as_bytes()), *wanted)
    });
}
