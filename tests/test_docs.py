"""Runs every example in the README, the manual and the docstrings, and follows every link."""

import doctest
import importlib
import linecache
import os
import re
import shlex
import shutil
import socket
import subprocess
import sysconfig
from contextlib import ExitStack
from pathlib import Path

import pytest

from support.compiling import define
from support.dask_cluster import LOOPBACK
from support.tuned import python

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
SOURCES = {file: file.read_text(encoding="utf-8") for file in sorted((ROOT / "src").rglob("*.py"))}
DOCUMENTED = [
    ".".join(file.relative_to(ROOT / "src").with_suffix("").parts).removesuffix(".__init__")
    for file, source in SOURCES.items()
    if ">>> " in source
]
FENCE = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
LEFT_TO_CI = ("uv run pytest -n auto", "pip install .")  # .ci/run installs the project, and runs these tests


class Reader:
    """Follows a page from the top. A block with a title is saved as that file, and servers run until the end."""

    def __init__(self, title, servers):
        self.title, self.servers = title, servers
        self.names = {"__name__": "__main__"}
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]

    def follow(self, text):
        text = text.replace("10.0.0.1", "127.0.0.1").replace(":8786", f":{self.port}")  # a local cluster stands in
        for number, (language, filename, block) in enumerate(FENCE.findall(text)):
            if filename:
                Path(filename).write_text(block, encoding="utf-8")
            else:
                getattr(self, f"run_{language}")(block, f"{self.title} {number}")

    def run_python(self, block, title):
        self.names = define(block, **self.names)

    def run_pycon(self, block, title):
        test = doctest.DocTestParser().get_doctest(block, self.names, title, title, 0)
        for number, example in enumerate(test.examples):  # a later block may compile a function from this one
            filename = f"<doctest {title}[{number}]>"
            linecache.cache[filename] = len(example.source), None, example.source.splitlines(keepends=True), filename
        assert not doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed
        self.names.update(test.globs)

    def run_console(self, block, title):
        """Commands, each with what it prints."""
        for entry in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, _, expected = entry.partition("\n")
            printed = shell(command).stdout
            assert doctest.OutputChecker().check_output(expected, printed, FLAGS), f"{command}\n{printed}"

    def run_sh(self, block, title):
        """Commands that must succeed."""
        for line in block.splitlines():
            command = line.partition(" #")[0].strip()
            if script := re.search(r"benchmarks/\S+", command):
                self.check_benchmark(script[0], re.findall(r"--\S+", command[script.end() :]))
            elif command.startswith("dask "):
                self.start_dask(shlex.split(command))
            elif command.endswith("fewest serve"):
                server = self.servers.enter_context(python("-m", "fewest", "serve", "--port", 0, "--no-open"))
                assert "http://127.0.0.1:" in server.stdout.readline()
            elif command not in LEFT_TO_CI:
                done = shell(command)
                assert done.returncode == 0, f"{command}\n{done.stdout}"

    def start_dask(self, words):
        """On loopback only, and with no dashboard."""
        own = ("--port", self.port) if "scheduler" in words else ("--nthreads", 1, "--no-nanny")
        self.servers.enter_context(python("-m", *words, *LOOPBACK, *own))
        if "worker" in words:
            distributed = pytest.importorskip("distributed")
            with distributed.Client(words[-1], timeout=60, set_as_default=False) as client:
                client.wait_for_workers(1, timeout=60)

    def check_benchmark(self, script, options):
        """It would take minutes, so it only has to start and to know these options."""
        done = shell(f'python "{ROOT / script}" --help')
        assert done.returncode == 0 and all(option in done.stdout for option in options), done.stdout


def shell(command):
    sh = shutil.which("sh") or pytest.skip("the manual's commands are written for sh")
    return subprocess.run(
        [sh, "-c", command.removeprefix("uv run ")],
        env=os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]},
        encoding="utf-8",
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )


def prose_of(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def leads_somewhere(link, page):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    if not (target.exists() and anchor):
        return target.exists()
    headings = re.findall(r"^#+ (.*)", prose_of(target), re.MULTILINE)
    return anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_run_as_shown(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    shutil.copytree(ROOT / "examples", "examples")
    monkeypatch.setenv("FEWEST_CACHE", str(tmp_path / "tables"))
    with ExitStack() as servers:
        Reader(page.name, servers).follow(page.read_text(encoding="utf-8"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_to_files_and_headings(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)\)", prose_of(page))
    assert [link for link in links if not leads_somewhere(link, page)] == []


def test_the_readme_leads_to_every_page():
    assert [page.name for page in PAGES[1:] if f"{page.name})" not in prose_of(PAGES[0])] == []


def test_the_pages_and_scripts_that_are_named_exist():
    texts = [*SOURCES.values(), *(page.read_text(encoding="utf-8") for page in PAGES)]
    paths = {path for text in texts for path in re.findall(r"\b(?:docs|benchmarks|examples)/[\w/-]+\.\w+[#\w-]*", text)}
    assert [path for path in paths if not leads_somewhere(path, PAGES[0])] == []


@pytest.mark.parametrize("module", DOCUMENTED)
def test_a_docstrings_examples_run_as_shown(module):
    outcome = doctest.testmod(importlib.import_module(module), optionflags=FLAGS)
    assert outcome.attempted > outcome.failed == 0
