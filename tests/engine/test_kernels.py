"""Building, keeping and loading kernels. Most of this is about processes, so it runs scripts."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

import fewest
from fewest.algorithms.dfs import depth_first
from fewest.diskcache import KERNELS
from fewest.engine import builds, kernels
from fewest.errors import CompileError

PRELUDE = """
import sys
from fewest.algorithms.dfs import depth_first
from fewest.engine import kernels
"""
SEARCH = """
from fewest.problem import Problem
from fewest.search.options import plan
from support.fake_program import compiled, outcome
search = plan(Problem(1, lambda n: [("double", 2 * n)], 8), "dfs")
print(outcome(compiled(search))[4])
"""


def script(source, roots=(), **variables):
    paths = os.pathsep.join(map(str, [*roots, Path(__file__).parents[1]]))
    environment = os.environ | {"PYTHONPATH": paths} | {name: str(value) for name, value in variables.items()}
    return subprocess.Popen(
        [sys.executable, "-c", PRELUDE + source], env=environment, stdout=subprocess.PIPE, text=True
    )


def output(source, **options):
    return script(source, **options).communicate(timeout=100)[0].strip()


def wait_for_the_end_of(process_id):
    with suppress(psutil.NoSuchProcess):
        while psutil.Process(process_id).status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.01)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """This process with an empty cache, as if it had just started."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(kernels, "_builds", {})
    yield tmp_path
    builds.end_all()


def test_a_warm_search_imports_nothing_heavy_and_starts_no_process():
    assert kernels.build_of(depth_first).wait()
    heavy = {"numba", "numpy", "llvmlite.binding", "subprocess", "concurrent.futures"}
    assert output(f"{SEARCH}print({heavy} & set(sys.modules))") == "[1, 2, 4, 8]\nset()"


def test_two_processes_rebuild_a_damaged_file_at_once(cache):
    KERNELS.write(kernels.build_of(depth_first).name, b"some code")
    file = KERNELS.path_of(kernels.build_of(depth_first).name)
    file.write_bytes(file.read_bytes()[:-1])
    assert not kernels.build_of(depth_first).is_ready()
    both = [script(SEARCH), script(SEARCH)]
    assert [process.communicate(timeout=100)[0] for process in both] == ["[1, 2, 4, 8]\n"] * 2
    assert [*file.parent.iterdir()] == [file]
    assert kernels.build_of(depth_first).is_ready()


def test_a_cache_that_cannot_be_written_only_costs_time(tmp_path):
    (tmp_path / "file").touch()
    assert output(SEARCH, NUMBA_CACHE_DIR=tmp_path / "file" / "kernels") == "[1, 2, 4, 8]"


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_code_is_taken_only_from_a_folder_that_others_cannot_write(cache):
    KERNELS.write(kernels.build_of(depth_first).name, b"some code")
    file = KERNELS.path_of(kernels.build_of(depth_first).name)
    assert file.parent.stat().st_mode & 0o077 == 0
    file.parent.chmod(0o777)
    assert not kernels.build_of(depth_first).is_ready()
    file.parent.chmod(0o755)
    assert kernels.build_of(depth_first).is_ready()


def test_a_build_can_be_waited_for_briefly_and_cancelled(cache):
    before = set(psutil.Process().children())
    assert not kernels.build_of(depth_first).wait(0.01)
    (builder,) = set(psutil.Process().children()) - before
    builds.end_all()
    assert not builder.is_running()
    assert not kernels.build_of(depth_first).is_ready()


@pytest.mark.parametrize("is_killed", [False, True])
def test_a_build_ends_with_its_parent(cache, is_killed):
    with script(
        "import psutil, time\nkernels.build_of(depth_first).start()\n"
        f"print(psutil.Process().children()[0].pid, flush=True)\ntime.sleep({100 * is_killed})"
    ) as parent:
        builder = int(parent.stdout.readline())
        if is_killed:
            parent.kill()
    wait_for_the_end_of(builder)
    assert not KERNELS.files()  # as there would be, had the build gone on


def test_short_searches_wait_for_a_build_only_once_they_have_lost_as_much_time(cache, monkeypatch):
    monkeypatch.setattr(builds, "LONGEST_BUILD_SECONDS", 600)
    before, built = set(psutil.Process().children()), []
    for seconds_left in (600, 600, 0, 600):
        kernels.build_of(depth_first).start()
        kernels.build_of(depth_first).settle(builds.USUAL_BUILD_SECONDS * 0.4, seconds_left)
        built.append(kernels.build_of(depth_first).is_ready())
        assert set(psutil.Process().children()) <= before
    assert built == [False, False, False, True]


def test_a_frozen_program_is_never_run_again(cache, monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    with pytest.raises(CompileError, match="no Python interpreter"):
        kernels.build_of(depth_first).wait()


def test_the_fingerprint_follows_imports_into_other_folders(tmp_path):
    package = Path(shutil.copytree(Path(fewest.__file__).parent, tmp_path / "fewest"))
    paths = [output("print(kernels.build_of(depth_first).name)", roots=[tmp_path])]
    assert paths == [kernels.build_of(depth_first).name]
    for name in ("cli/__init__.py", "engine/columns.py", "engine/building/instructions.py", "problem.py"):
        with (package / name).open("a") as file:
            file.write("\nEDITED = 1\n")
        paths.append(output("print(kernels.build_of(depth_first).name)", roots=[tmp_path]))
    assert paths[0] == paths[1]
    assert len(set(paths)) == 4
