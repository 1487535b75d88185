//! Tells a test or a build from other commands.

const CHECKERS: &str = "ctest eslint jest make mypy phpunit pytest rspec ruff tox tsc vitest";
const RUNNERS: &str = "bun bundle cargo composer deno dotnet go gradle gradlew handoff just mix mvn mvnw npm npx \
    pnpm poetry python python3 swift uv yarn";
const VERBS: &str = "build check clippy lint test typecheck unittest verify vet";

pub(super) fn is_test_or_build(command: &str) -> bool {
    let is_in = |names: &str, word: &str| names.split_whitespace().any(|name| name == word);
    // Later lines may be the text of a here-document.
    command.lines().next().unwrap_or_default().split(['&', '|', ';']).any(|part| {
        let mut words = part.split_whitespace().skip_while(|word| word.contains('='));
        let program = words.next().and_then(|path| path.rsplit('/').next()).unwrap_or_default();
        let mut verbs = words.take(4).filter_map(|word| word.split(':').next());
        let installs = part.contains(" install") || part.contains(" add ");
        is_in(CHECKERS, program)
            || (is_in(RUNNERS, program)
                && !installs
                && verbs.any(|verb| is_in(VERBS, verb) || is_in(CHECKERS, verb)))
    })
}

#[test]
fn a_runner_counts_only_with_a_verb_that_checks() {
    for command in [
        "npm run test:wrap",
        "cd app && CI=1 ./gradlew build | tail",
        "python -m pytest -q",
        "make",
    ] {
        assert!(is_test_or_build(command), "{command}");
    }
    for command in [
        "npm install jest",
        "git commit -m 'make test pass'",
        "rm -r build",
        "cat > a <<E\nnpm test\nE",
    ] {
        assert!(!is_test_or_build(command), "{command}");
    }
}
