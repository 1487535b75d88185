//! The rows for work that has to read source.

use std::path::Path;

use crate::STAGED;
use crate::hooks::Session;
use crate::repos::{Repo, path, source};
use crate::timing::{compare, compare_times, job};

const COMMIT: &str = "git add -A && git commit -qm More";

pub fn rows(scratch: &Path) {
    protected_tests(scratch);
    hooks(scratch);
    inserts(scratch);
    advice(scratch);
}

fn protected_tests(scratch: &Path) {
    let [many, few] = &[100, 10].map(|count| {
        let repo = Repo::generate(scratch, &format!("tests{count}"), 1_000, 100);
        repo.sh(&format!(
            "for n in $(seq 100); do echo \"test('t$n', () => {{ expect(pay($n)).toBe($n); }});\"; done > a.test.ts
            handoff suspend tests $(seq -f 'a.test.ts::t%g' {count}) --reason Later && {COMMIT}
            echo \"test('more', more);\" >> a.test.ts && git add -A"
        ));
        repo
    });
    let work = "`check --staged`, 100 protected tests in an edited file";
    compare(work, job(many, STAGED), "10 of them", job(few, STAGED), 2.0);
}

fn hooks(scratch: &Path) {
    let shared: Vec<String> =
        (101..=150).map(|at| format!("{}::module{at}Part0", path(at))).collect();
    let pause =
        |assets: &str| format!("handoff suspend shared {assets} --reason Later && {COMMIT}");
    let drifted = format!(
        "{} && for f in src/pkg0/dir1/*; do echo 'export const more = 1;' >> $f; done && {COMMIT}",
        pause(&shared.join(" "))
    );
    let long = format!("echo '{}' > {}", source("long", 130, 0), path(0));
    let edited = format!("{long} && {}", pause(&format!("{}::longPart1", path(0))));
    let [plain, drifted, edited] =
        &[("unshared", "true"), ("shared", &drifted), ("parsed", &edited)]
            .map(|(name, prepare)| Session::begin(scratch, name, 1_000, prepare));
    let work = "both hooks round a test run, 50 shared files that differ from their pins";
    compare_times(work, || drifted.test_run(), "without them", || plain.test_run(), 1.25);
    let work = "hook before an edit to 10 KB of TypeScript with a paused definition";
    compare_times(work, || edited.edit()[0], "without one", || plain.edit()[0], 4.0);
}

fn inserts(scratch: &Path) {
    let repo = &Repo::generate(scratch, "inserts", 1_000, 100);
    repo.sh(&format!(
            "echo 'CREATE TABLE ledger (id int);' > 1.sql && handoff suspend ledger 1.sql --reason Later && {COMMIT}
            seq -f \"INSERT INTO ledger VALUES (%g, 'do not drop the table');\" 17000 > 2.sql && echo 'DROP TABLE other;' >> 2.sql && git add -A"
    ));
    compare(
        "`check --staged`, 1 MB of `INSERT`s",
        job(repo, STAGED),
        "`git diff --cached -p`",
        job(repo, "git diff --cached -p"),
        3.0,
    );
}

fn advice(scratch: &Path) {
    let repo = &Repo::generate(scratch, "advice", 10_000, 100);
    let users = (0..10).map(|at| {
        (format!("src/use{at}.ts"), "import { couponPart0 } from './coupons';\n".to_owned())
    });
    let own =
        ["index", "coupon"].map(|name| (format!("src/coupons/{name}.ts"), source("coupon", 10, 0)));
    repo.import("refs/heads/main", [users.chain(own).collect()]);
    repo.settle();
    for name in ["coupon", "index"] {
        let command = format!("handoff suspend coupons src/coupons/{name}.ts --reason Later");
        let suspend = || {
            repo.sh("git clean -qfd");
            job(repo, &command).time()
        };
        let work = format!("`suspend` of `{name}.ts` with its advice, 10,000 files");
        compare_times(
            &work,
            suspend,
            "`git grep -il`",
            || job(repo, "git grep -il coupon").time(),
            5.0,
        );
    }
}
