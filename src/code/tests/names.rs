//! Judging by name alone.

use super::check;
use crate::code::{is_named_for, is_test_path};

#[test]
fn a_word_is_found_in_any_case_style() {
    let cases = [
        ("subsidyService", "subsidy", true),
        ("db/004_subsidy.sql", "Subsidy", true),
        ("SUBSIDIES", "subsidy", true),
        ("subsidy2", "subsidies", true),
        ("NightFareTable", "night fare", true),
        ("OAuthClient", "oauth", true),
        ("KA补贴服务.ts", "补贴", true),
        ("frontier", "tier", false),
        ("notes", "not", false),
        ("night_bus_fare", "night fare", false),
        ("anything", "-", false),
    ];
    check(&cases, |(name, word, wanted)| (is_named_for(name, word), *wanted));
}

#[test]
fn tests_are_known_by_their_paths() {
    let tests = [
        "a/b.spec.ts",
        "a/__tests__/b.js",
        "test_a.py",
        "a_test.go",
        "tests/a.rs",
        "src/a/tests.rs",
        "src/FareTest.java",
    ];
    let others = ["src/contest.ts", "latest/a.py", "Contest.java", "migrations/3_ab_test.sql"];
    check(&tests, |path| (is_test_path(path), true));
    check(&others, |path| (is_test_path(path), false));
}
