//! Comparing one definition, and what is left of a resumed file.

use super::{check, listed};
use crate::code::{DefinitionChange, Unreadable, compare_definition, lost_definitions, survival};

#[test]
fn one_definition_is_judged_alone() {
    let f = "export function f() { return 1; }\n";
    let cases = [
        ("a.ts", "f", f, "const g = 2\n// Paused.\nexport function f() {\n\treturn 1\n}", "intact"),
        ("a.ts", "f", f, "\nexport function f() { return 2; }", "changed at 2"),
        ("a.ts", "f", f, "function f() { return 1; }", "changed at 1"),
        ("a.ts", "f", f, "// export function f() { return 1; }", "gone"),
        ("a.ts", "f", f, "class A { f() { return 1; } }", "gone"),
        ("a.ts", "f", f, "function g( {{ `\nexport function f() { return 1; }\n", "intact"),
        ("a.ts", "f", f, "let ? = 1; // f\n", "gone"),
        ("a.ts", "f", f, "let ? = f(;\n", "unknown"),
        ("a.ts", "g", f, f, "unknown"),
        (
            "a.ts",
            "f",
            "/** One. */\nfunction f() {}",
            "/** Two. */\nfunction f() {}",
            "changed at 1",
        ),
        (
            "a.ts",
            "f",
            "// Licence.\nfunction f() {}",
            "// Licence.\nimport 'a';\nfunction f() {}",
            "intact",
        ),
        ("a.ts", "f", "const f = 1;", "const e = 0, f = 1;", "intact"),
        ("a.ts", "f", "function f(a: 1);\nfunction f(a) {}", "function f(a) {}", "changed at 1"),
        ("a.test.ts", "t", "test('t', () => {})", "test.skip('t', () => {})", "changed at 1"),
        (
            "a.test.ts",
            "t",
            "describe('a', () => { it('t', f) })",
            "describe('b', () => { it('t', f) })",
            "intact",
        ),
        ("a.py", "f", "def f(): pass\n", "def f(): pass\ndef f(): return 1\n", "changed at 1"),
        (
            "a.py",
            "A.f",
            "class A:\n  def f(s): pass\n",
            "class A:\n    x = 1\n    def f(s):\n        pass\n",
            "intact",
        ),
        ("a.rs", "A", "struct A;", "struct A;\nimpl A {}", "intact"),
        ("a.rs", "t", "#[test]\nfn t() {}", "#[test]\n#[ignore]\nfn t() {}", "changed at 1"),
        ("a.go", "A.F", "package a\nfunc (a A) F() {}\n", "package a\nfunc (b B) F() {}\n", "gone"),
        ("A.java", "A.f", "class A { int f; }", "class A { long f; }", "changed at 1"),
        (
            "a.ts",
            "f",
            "function f() { g('a'); let b: import('m').B<C>; }",
            "function f() {\n g(\"a\")\n let b: import(\"m\").B<C>\n}",
            "intact",
        ),
        ("a.rb", "f", "def f; end", "", "unknown"),
    ];
    check(&cases, |(path, name, pinned, present, wanted)| {
        let got = match compare_definition(path, name, pinned.as_bytes(), present.as_bytes()) {
            DefinitionChange::Intact => "intact".to_owned(),
            DefinitionChange::Changed { line, .. } => format!("changed at {line}"),
            DefinitionChange::Gone => "gone".to_owned(),
            DefinitionChange::Unknown(_) => "unknown".to_owned(),
        };
        (got, *wanted)
    });
}

#[test]
fn an_unknown_outcome_says_why() {
    let why = |name, present| compare_definition("a.ts", name, b"let f;", present);
    assert_eq!(why("g", b""), DefinitionChange::Unknown(Unreadable::NotPinned("g".into())));
    assert_eq!(why("f", b"let ? = f(;"), DefinitionChange::Unknown(Unreadable::SyntaxError));
}

#[test]
fn lines_survive_reformatting_but_not_rewriting() {
    let cases = [
        ("a.txt", "a b\n\nc\nc\n", "c\r\n  ab\r\n", "(2, 3)"),
        ("a.ts", "go(\n  \"a\",\n  b,\n);\nstop();\n", "go('a', b)\nhalt()\n", "(4, 5)"),
        ("a.ts", "function f(a) {\n  return a + 1;\n}\n", "const g = (b) => b * 2\n", "(0, 3)"),
        ("a.py", "x = call('a', 'b')\n", "x = call(\n    \"a\",\n    \"b\",\n)\n", "(1, 1)"),
        ("a.py", "go()\ngo()\n", "go()\n", "(1, 2)"),
    ];
    check(&cases, |(path, pinned, present, wanted)| {
        (format!("{:?}", survival(path, pinned.as_bytes(), present.as_bytes())), *wanted)
    });
}

#[test]
fn only_public_definitions_are_missed() {
    let cases = [
        (
            "a.ts",
            "export interface A { km: 1; b: 2 }",
            "export interface A { miles: 1; b: 2 }",
            "A.km",
        ),
        ("a.ts", "export class A { km = 1 }\nfunction hidden() {}", "", "A"),
        ("a.ts", "export class A { km = 1 }", "export { A } from './b'", ""),
        ("a.ts", "export const a = 1", "export * from './b'", ""),
        ("a.ts", "export * from './b'; export const a = 1", "export * from \"./b\"", "a"),
        (
            "a.ts",
            "export interface A { km: 1 }",
            "interface B { km: 1 }\nexport interface A extends B {}",
            "",
        ),
        ("a.ts", "export function f() {}", "export const f = () => {}", ""),
        ("a.ts", "export function f() {}", "{{ ` export function f() {}", ""),
        (
            "a.ts",
            "export const S = z.object({ km: n })",
            "export const S = z.object({ miles: n })",
            "S.km",
        ),
        ("a.ts", "export const c = connect({ retries: 1 })", "export const c = connect({})", ""),
        (
            "a.py",
            "class A:\n    def __init__(self):\n        self.km = 1\n",
            "@dataclass\nclass A:\n    km: int\n",
            "",
        ),
        ("a.py", "T = TypeVar('T')\nRATE = 1\n", "", "RATE"),
        ("a.py", "def f(): pass\ndef g(): pass\n", "from b import f\n", "g"),
        (
            "a.rs",
            "pub struct A;\nimpl A { pub fn f() {} }\nimpl Default for A { fn default() {} }",
            "pub struct A;",
            "A.f",
        ),
        (
            "a.rs",
            "pub struct A;\nimpl A { pub fn f() {} }\npub fn g() {}",
            "pub use b::A;\nuse b::g;",
            "g",
        ),
        (
            "a.ts",
            "export type A<T> = { km: T; fax: T };",
            "export type A<T> = T extends 1 ? never : { km: T };",
            "A.fax",
        ),
        ("a.go", "package a\ntype A struct{}\nfunc (a A) F() {}\n", "package a\n", "A"),
        (
            "A.java",
            "@Data class A { private int km; }",
            "@Data class A { private int miles; }",
            "A.km",
        ),
        ("A.java", "class A { private int km; @Test void t() {} }", "class A {}", ""),
    ];
    check(&cases, |(path, pinned, present, wanted)| {
        (listed(lost_definitions(path, pinned.as_bytes(), present.as_bytes())), *wanted)
    });
}
