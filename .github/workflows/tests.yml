# The README's test command on each platform, and the tests on the oldest dependencies. This workflow has not run yet.
name: tests
on: [push, pull_request]
permissions:
  contents: read
env:
  CI: ""  # or the tests that need Chromium or Graphviz would fail without them, and not skip
jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: pip install uv
      - run: uv run pytest -n auto
  lowest:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install uv
      - run: .ci/lowest -n auto
