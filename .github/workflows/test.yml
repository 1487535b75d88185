name: test

on:
  pull_request:
  push:
    branches: [main]
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install the bash and GNU tools that the tests' scripts use
        if: runner.os == 'macOS'
        run: |
          brew install bash coreutils findutils gnu-sed
          for tools in coreutils findutils gnu-sed; do echo "$(brew --prefix "$tools")/libexec/gnubin"; done >>"$GITHUB_PATH"
      - run: rustup toolchain install 1.95 --profile minimal
      - run: cargo +1.95 test --locked --no-fail-fast
