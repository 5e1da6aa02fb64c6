"""Runs the examples in the README, the manual and the docstrings."""

import doctest
import importlib
import linecache
import os
import re
import subprocess
import sysconfig
from pathlib import Path

import pytest

from support.compiling import define

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
DOCUMENTED = [
    ".".join(file.relative_to(ROOT / "src").with_suffix("").parts).removesuffix(".__init__")
    for file in sorted((ROOT / "src").rglob("*.py"))
    if ">>> " in file.read_text(encoding="utf-8")
]


def run_session(text, names, title):
    test = doctest.DocTestParser().get_doctest(text, names, title, title, 0)
    for number, example in enumerate(test.examples):  # a later block may compile a function from this one
        filename = f"<doctest {title}[{number}]>"
        linecache.cache[filename] = len(example.source), None, example.source.splitlines(keepends=True), filename
    assert not doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed
    names.update(test.globs)


def run_commands(text):
    environment = os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}
    for entry in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
        command, _, expected = entry.partition("\n")
        printed = subprocess.run(
            command.removeprefix("uv run "),
            shell=True,
            env=environment,
            encoding="utf-8",
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ).stdout
        assert doctest.OutputChecker().check_output(expected, printed, FLAGS), f"{command}\n{printed}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_run_as_shown(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FEWEST_CACHE", str(tmp_path / "tables"))
    names = {"__name__": "__main__"}
    for number, (language, filename, text) in enumerate(FENCE.findall(page.read_text(encoding="utf-8"))):
        if filename:
            Path(filename).write_text(text, encoding="utf-8")
        elif language == "pycon":
            run_session(text, names, f"{page.name} {number}")
        elif language == "python":
            names = define(text, **names)
        elif language == "console":
            run_commands(text)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("module", DOCUMENTED)
def test_a_docstrings_examples_run_as_shown(module):
    outcome = doctest.testmod(importlib.import_module(module), optionflags=FLAGS)
    assert outcome.attempted > outcome.failed == 0
