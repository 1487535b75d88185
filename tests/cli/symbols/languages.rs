//! One shared file in each language, with a definition `bonus` that is paused and a `fee` that is not.

use crate::harness::Repo;

pub struct Sample {
    pub path: &'static str,
    pub name: &'static str,
    /// `bonus` returns 7 and `fee` 1.
    pub text: &'static str,
    /// The whole of `bonus`, and the line of its 7.
    pub bonus: &'static str,
    pub line: usize,
    /// `text` as a formatter might leave it.
    pub formatted: &'static str,
}

#[rustfmt::skip]
pub const SAMPLES: [Sample; 11] = [
    Sample {
        path: "pay/Pay.cs", name: "Pay.Bonus", line: 2,
        text: "public class Pay {\n  public int Bonus() { return 7; }\n  public int Fee() { return 1; }\n}\n",
        bonus: "  public int Bonus() { return 7; }\n",
        formatted: "public class Pay\n{\n    public int Bonus()\n    {\n        return 7;\n    }\n\n    public int Fee() { return 1; }\n}\n",
    },
    Sample {
        path: "pay/Pay.php", name: "Pay.bonus", line: 2,
        text: "<?php class Pay {\n  public function bonus() { return f('x', 7); }\n  public function fee() { return 1; }\n}\n",
        bonus: "  public function bonus() { return f('x', 7); }\n",
        formatted: "<?php\n\nclass Pay\n{\n    public function bonus()\n    {\n        return f(\n            \"x\",\n            7,\n        );\n    }\n\n    public function fee() { return 1; }\n}\n",
    },
    Sample {
        path: "pay/pay.rb", name: "Pay.bonus", line: 3,
        text: "class Pay\n  def bonus\n    f('x', 7)\n  end\n  def fee\n    1\n  end\nend\n",
        bonus: "  def bonus\n    f('x', 7)\n  end\n",
        formatted: "class Pay\n    def bonus\n        f(\n            \"x\",\n            7,\n        )\n    end\n\n    def fee\n        1\n    end\nend\n",
    },
    Sample {
        path: "pay/a.ts", name: "Pay.bonus", line: 2,
        text: "export class Pay {\n  bonus(): number { return f('x', 7); }\n  fee() { return 1; }\n}\n",
        bonus: "  bonus(): number { return f('x', 7); }\n",
        formatted: "export class Pay {\n\tbonus(): number {\n\t\treturn f(\n\t\t\t\"x\",\n\t\t\t7,\n\t\t)\n\t}\n\tfee() {\n\t\treturn 1\n\t}\n}\n",
    },
    Sample {
        path: "pay/b.tsx", name: "bonus", line: 1,
        text: "export const bonus = () => <b id='x'>{7}</b>;\nexport const fee = 1;\n",
        bonus: "export const bonus = () => <b id='x'>{7}</b>;\n",
        formatted: "export const bonus = () => (\n  <b id=\"x\">{7}</b>\n)\nexport const fee = 1\n",
    },
    Sample {
        path: "pay/c.js", name: "bonus", line: 1,
        text: "export function bonus() { return [x => 7]; }\nexport const fee = 1;\n",
        bonus: "export function bonus() { return [x => 7]; }\n",
        formatted: "export function bonus() {\r\n  return [(x) => 7]\r\n}\r\nexport const fee = 1\r\n",
    },
    Sample {
        path: "pay/D.vue", name: "bonus", line: 2,
        text: "<script setup>\nfunction bonus() { return 7; }\nconst fee = 1;\n</script>\n<template><p>Pay</p></template>\n",
        bonus: "function bonus() { return 7; }\n",
        formatted: "<script setup>\n  function bonus() {\n    return 7\n  }\n  const fee = 1\n</script>\n<template>\n  <p>Pay</p>\n</template>\n",
    },
    Sample {
        path: "pay/e.py", name: "Pay.bonus", line: 3,
        text: "class Pay:\n  def bonus(self):\n    return f('x', 7)\n  def fee(self):\n    return 1\n",
        bonus: "  def bonus(self):\n    return f('x', 7)\n",
        formatted: "class Pay:\n    def bonus(self):\n        return f(\n            \"x\",\n            7,\n        )\n\n    def fee(self):\n        return 1\n",
    },
    Sample {
        path: "pay/f.rs", name: "Pay.bonus", line: 3,
        text: "pub struct Pay;\nimpl Pay {\n    pub fn bonus() -> u8 { f(7) }\n    pub fn fee() -> u8 { 1 }\n}\n",
        bonus: "    pub fn bonus() -> u8 { f(7) }\n",
        formatted: "pub struct Pay;\nimpl Pay {\n\tpub fn bonus() -> u8 {\n\t\tf(\n\t\t\t7,\n\t\t)\n\t}\n\tpub fn fee() -> u8 {\n\t\t1\n\t}\n}\n",
    },
    Sample {
        path: "pay/g.go", name: "Pay.Bonus", line: 3,
        text: "package pay\ntype Pay struct{}\nfunc (p Pay) Bonus() int { return 7; }\nfunc Fee() int { return 1 }\n",
        bonus: "func (p Pay) Bonus() int { return 7; }\n",
        formatted: "package pay\n\ntype Pay struct{}\n\nfunc (p Pay) Bonus() int {\n\treturn 7\n}\n\nfunc Fee() int { return 1 }\n",
    },
    Sample {
        path: "pay/Pay.java", name: "Pay.bonus", line: 2,
        text: "public class Pay {\n  public int bonus() { return 7; }\n  public int fee() { return 1; }\n}\n",
        bonus: "  public int bonus() { return 7; }\n",
        formatted: "public class Pay\n{\n    public int bonus()\n    {\n        return 7;\n    }\n\n    public int fee() { return 1; }\n}\n",
    },
];

pub fn committed() -> Repo {
    let repo = Repo::new();
    repo.write_all(SAMPLES.iter().map(|sample| (sample.path, sample.text)));
    repo.commit();
    repo
}

pub fn with_bonus_paused() -> Repo {
    let repo = committed();
    repo.suspend(&SAMPLES.map(|sample| format!("{}::{}", sample.path, sample.name)).join(" "));
    repo
}

/// `RULE PATH` for every sample.
pub fn each(rule: &str) -> [String; SAMPLES.len()] {
    SAMPLES.map(|sample| format!("{rule} {}", sample.path))
}
