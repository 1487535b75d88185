//! Comparing one definition, and what is left of a resumed file.

use super::{check, listed, versions};
use crate::code::{DefinitionChange, Unreadable, compare_definition, lost_definitions, survival};

fn judged(path: &str, name: &str, pinned: &[u8], present: &[u8]) -> String {
    match compare_definition(path, name, pinned, present) {
        DefinitionChange::Intact => "intact".to_owned(),
        DefinitionChange::Changed { line, .. } => format!("changed at {line}"),
        DefinitionChange::Gone => "gone".to_owned(),
        DefinitionChange::Unknown(_) => "unknown".to_owned(),
    }
}

#[test]
fn one_definition_is_judged_alone() {
    let f = "export function f() { return 1; }\n";
    let cases = [
        ("f", "const g = 2\n// Paused.\nexport function f() {\n\treturn 1\n}", "intact"),
        ("f", "\nexport function f() { return 2; }", "changed at 2"),
        ("f", "function f() { return 1; }", "changed at 1"),
        ("f", "// export function f() { return 1; }", "gone"),
        ("f", "class A { f() { return 1; } }", "gone"),
        ("f", "function g( {{ `\nexport function f() { return 1; }\n", "intact"),
        ("f", "let ? = 1; // f\n", "gone"),
        ("f", "let ? = f(;\n", "unknown"),
        ("g", f, "unknown"),
    ];
    check(&cases, |(name, now, wanted)| {
        (judged("a.ts", name, f.as_bytes(), now.as_bytes()), *wanted)
    });
    let edits = [
        ("a.ts", "f", "/** «One¦Two». */\nfunction f() {}", "changed at 1"),
        ("a.ts", "f", "// Licence.\n«¦import 'a';\n»function f() {}", "intact"),
        ("a.ts", "f", "const «¦e = 0, »f = 1;", "intact"),
        ("a.ts", "f", "«function f(a: 1);\n¦»function f(a) {}", "changed at 1"),
        ("a.test.ts", "t", "test«¦.skip»('t', () => {})", "changed at 1"),
        ("a.test.ts", "t", "describe('«a¦b»', () => { it('t', f) })", "intact"),
        ("a.py", "f", "def f(): pass\n«¦def f(): return 1\n»", "changed at 1"),
        ("a.py", "A.f", "class A:\n  «¦  x = 1\n    »def f(s):« ¦\n        »pass\n", "intact"),
        ("a.rs", "A", "struct A;«¦\nimpl A {}»", "intact"),
        ("a.rs", "t", "#[test]\n«¦#[ignore]\n»fn t() {}", "changed at 1"),
        ("a.go", "A.F", "package a\nfunc («a A¦b B») F() {}\n", "gone"),
        ("A.java", "A.f", "class A { «int¦long» f; }", "changed at 1"),
        (
            "a.ts",
            "f",
            "function f() {« g('a');¦\n g(\"a\")\n» let b: import(«'m'¦\"m\"»).B<C>«; ¦\n»}",
            "intact",
        ),
        ("a.kt", "f", "«fun f() {}¦»", "unknown"),
    ];
    check(&edits, |(path, name, edit, wanted)| {
        let [pinned, present] = versions(edit);
        (judged(path, name, &pinned, &present), *wanted)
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
        ("a.ts", "export interface A { «km¦miles»: 1; b: 2 }", "A.km"),
        ("a.ts", "«export class A { km = 1 }\nfunction hidden() {}¦»", "A"),
        ("a.ts", "export «class A { km = 1 }¦{ A } from './b'»", ""),
        ("a.ts", "export «const a = 1¦* from './b'»", ""),
        ("a.ts", "export * from «'./b'; export const a = 1¦\"./b\"»", "a"),
        ("a.ts", "«¦interface B { km: 1 }\n»export interface A «{ km: 1 }¦extends B {}»", ""),
        ("a.ts", "export «function f()¦const f = () =>» {}", ""),
        ("a.ts", "«¦{{ ` »export function f() {}", ""),
        ("a.ts", "export const S = z.object({ «km¦miles»: n })", "S.km"),
        ("a.ts", "export const c = connect({« retries: 1 ¦»})", ""),
        (
            "a.py",
            "«¦@dataclass\n»class A:\n    «def __init__(self):\n        self.km = 1¦km: int»\n",
            "",
        ),
        ("a.py", "«T = TypeVar('T')\nRATE = 1\n¦»", "RATE"),
        ("a.py", "«def f(): pass\ndef g(): pass¦from b import f»\n", "g"),
        (
            "a.rs",
            "pub struct A;«\nimpl A { pub fn f() {} }\nimpl Default for A { fn default() {} }¦»",
            "A.f",
        ),
        (
            "a.rs",
            "pub «struct A;\nimpl A { pub fn f() {} }¦use b::A;»\n«pub fn g() {}¦use b::g;»",
            "g",
        ),
        ("a.ts", "export type A<T> = «¦T extends 1 ? never : »{ km: T«; fax: T¦» };", "A.fax"),
        ("a.go", "package a\n«type A struct{}\nfunc (a A) F() {}\n¦»", "A"),
        ("A.java", "@Data class A { private int «km¦miles»; }", "A.km"),
        ("A.java", "class A {« private int km; @Test void t() {} ¦»}", ""),
    ];
    check(&cases, |(path, edit, wanted)| {
        let [pinned, present] = versions(edit);
        (listed(lost_definitions(path, &pinned, &present)), *wanted)
    });
}
