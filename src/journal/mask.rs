//! Hides what looks like a key or token, before words are stored.

use std::sync::OnceLock;

use regex::Regex;

const MASK: &str = "[masked]";

/// Each rule has words in lower case, one of which any match holds, so that most text compiles no pattern.
/// The first group is kept, and the rest of the match hidden.
const RULES: [(&[&str], &str); 5] = [
    (
        &["private key"],
        r"(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----)(?s:.*?)(?:-----END [A-Z ]*-----|\z)",
    ),
    (
        &[
            "sk-",
            "k_live_",
            "k_test_",
            "ghp_",
            "gho_",
            "ghu_",
            "ghs_",
            "ghr_",
            "github_pat_",
            "glpat-",
            "xox",
            "npm_",
            "pypi-",
            "hf_",
            "akia",
            "asia",
            "aiza",
            "eyj",
        ],
        r"(?-u:\b)()(?:(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|pypi-|AIza)[A-Za-z0-9_-]{16,}|(?:npm|hf)_[A-Za-z0-9]{30,}|A[KS]IA[A-Z0-9]{16}|eyJ[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_.-]{16,})",
    ),
    (&["bearer ", "basic "], r"(?i-u)(bearer +|authorization: *basic +)[a-z0-9._~+/=-]{16,}"),
    (&["@"], r"(://[^:/@ \n]*:)[^@/ \n]+@"),
    (
        &["key", "token", "secret", "pass"],
        r#"((?i-u:(?:key|token|secret|password|passwd)["']?(?:=|: *| = )["']?))(?:[A-Za-z+/_-]*[0-9][A-Za-z0-9+/_=!@#%^*-]{5,}|[A-Za-z+/_-]{5,}[0-9][A-Za-z0-9+/_=!@#%^*-]*|sk-[A-Za-z0-9_-]+)"#,
    ),
];

pub fn masked(text: &str) -> String {
    let lower = text.to_ascii_lowercase();

    static COMPILED: [OnceLock<Option<Regex>>; RULES.len()] =
        [const { OnceLock::new() }; RULES.len()];
    let rules = RULES
        .iter()
        .zip(&COMPILED)
        .filter(|((words, _), _)| words.iter().any(|word| lower.contains(word)));
    let patterns = rules
        .filter_map(|((_, pattern), once)| once.get_or_init(|| Regex::new(pattern).ok()).as_ref());
    patterns.fold(text.to_owned(), |text, pattern| {
        let hidden = |found: &regex::Captures| {
            let end = if found[0].ends_with('@') { "@" } else { "" };
            format!("{}{MASK}{end}", &found[1])
        };
        pattern.replace_all(&text, hidden).into_owned()
    })
}

#[test]
fn secrets_are_hidden_and_ordinary_words_are_not() {
    let tail = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6";
    for (text, expected) in [
        (format!("use sk-ant-{tail} now"), "use [masked] now"),
        (format!("gh auth ghp_{tail}"), "gh auth [masked]"),
        (format!("-H 'Authorization: Bearer {tail}'"), "-H 'Authorization: Bearer [masked]'"),
        (format!("export DB_PASSWORD=\"{tail}\""), "export DB_PASSWORD=\"[masked]\""),
        (format!("{{\"apiKey\": \"{tail}\"}}"), "{\"apiKey\": \"[masked]\"}"),
        ("psql postgres://app:hunter@db/x".into(), "psql postgres://app:[masked]@db/x"),
        (
            format!("-----BEGIN RSA PRIVATE KEY-----\n{tail}"),
            "-----BEGIN RSA PRIVATE KEY-----[masked]",
        ),
    ] {
        assert_eq!(masked(&text), expected);
    }
    for text in [
        "fix the task-list-rendering-order bug",
        "key: value",
        "token = next()",
        "KEY=$KEY",
        "ssh://git@host:22/x",
    ] {
        assert_eq!(masked(text), text);
    }
}
