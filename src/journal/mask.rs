//! Hides what looks like a key or token, before words are stored.

use std::sync::OnceLock;

use leakguard::{Kind, Mask, Redactor};
use regex::Regex;

const MASK: &str = "[masked]";

/// The library also knows addresses and numbers, which a request may need to keep.
const KINDS: [Kind; 12] = [
    Kind::AwsAccessKey,
    Kind::AzureConnectionString,
    Kind::DiscordToken,
    Kind::GitHubToken,
    Kind::GoogleApiKey,
    Kind::Jwt,
    Kind::OpenAiKey,
    Kind::PrivateKey,
    Kind::SlackToken,
    Kind::StripeKey,
    Kind::TelegramToken,
    Kind::UrlCredentials,
];

/// What the library lacks. Each rule has words in lower case, one of which any match holds, so that most text
/// compiles no pattern. The first group is kept, and the rest of the match hidden.
const RULES: [(&[&str], &str); 4] = [
    (&["private key"], r"(-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----)(?s:.*)"),
    (
        &["glpat-", "npm_", "pypi-", "hf_"],
        r"(?-u:\b)()(?:(?:glpat|pypi)-[A-Za-z0-9_-]{16,}|(?:npm|hf)_[A-Za-z0-9]{30,})",
    ),
    (&["bearer ", "basic "], r"(?i-u)(bearer +|authorization: *basic +)[a-z0-9._~+/=-]{16,}"),
    (
        &["key", "token", "secret", "pass"],
        r#"((?i-u:(?:key|token|secret|password|passwd)["']?(?:=|: *| = )["']?))(?:[A-Za-z+/_-]*[0-9][A-Za-z0-9+/_=!@#%^*-]{5,}|[A-Za-z+/_-]{5,}[0-9][A-Za-z0-9+/_=!@#%^*-]*)"#,
    ),
];

pub fn masked(text: &str) -> String {
    let text = Redactor::only(&KINDS).mask(Mask::fixed(MASK)).clean(text);
    let lower = text.to_ascii_lowercase();

    static COMPILED: [OnceLock<Option<Regex>>; RULES.len()] =
        [const { OnceLock::new() }; RULES.len()];
    let rules = RULES
        .iter()
        .zip(&COMPILED)
        .filter(|((words, _), _)| words.iter().any(|word| lower.contains(word)));
    let patterns = rules
        .filter_map(|((_, pattern), once)| once.get_or_init(|| Regex::new(pattern).ok()).as_ref());
    patterns.fold(text, |text, pattern| {
        pattern.replace_all(&text, format!("${{1}}{MASK}")).into_owned()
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
        ("psql postgres://app:hunter@db/x".into(), "psql postgres://[masked]@db/x"),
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
        "mail ops@example.com from 10.0.0.1 about commit 4896ef85a1b2c3d4e5f64896ef85a1b2c3d4e5f6",
    ] {
        assert_eq!(masked(text), text);
    }
}
