"""Under default settings, a search stops before its container or `ulimit -v` would end it."""

import subprocess
import sys

import psutil
import pytest

import fewest
from fewest.limits import cgroups, limiter, memory

MB = 1_000_000
LAYOUTS = {
    "cgroup 1": ("4:memory:/jobs/mine\n3:cpu:/\n", "memory", "memory.limit_in_bytes", "total_rss", str(2**63 - 4096)),
    "cgroup 2": ("0::/jobs/mine\n", "", "memory.max", "anon", "max"),
}
ENDLESS = """
import resource, sys, psutil, fewest

def walk(place):
    x, y = place
    return [("east", (x + 1, y)), ("north", (x, y + 1)), ("back", (x - 1, y - 1))]

fewest.solve((0, 0), walk, (9, 9), algorithm="bfs", engine=sys.argv[1])
resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + int(sys.argv[2]),) * 2)
result = fewest.solve((0, 0), walk, lambda place: False, engine=sys.argv[1])
print(result.status, result.engine, result.expanded > 1000, result.reason)
"""

ADVICE = "with a `scratch` folder it could go on in files"


class Container:
    """The files of a group with no limit of its own, inside one that has."""

    def __init__(self, root, layout):
        membership, folder, self.limit_file, self.held, unlimited = LAYOUTS[layout]
        self.folder = root / folder / "jobs"
        (self.folder / "mine").mkdir(parents=True)
        (self.folder / "mine" / self.limit_file).write_text(unlimited + "\n")
        (root / "membership").write_text(membership)

    def set(self, limit, used):
        (self.folder / self.limit_file).write_text(f"{limit}\n")
        (self.folder / "memory.stat").write_text(f"cache {limit}\nfile {limit}\n{self.held} {used}\n")


@pytest.fixture(params=LAYOUTS)
def container(request, tmp_path, monkeypatch):
    monkeypatch.setattr(cgroups, "ROOT", str(tmp_path))
    monkeypatch.setattr(cgroups, "MEMBERSHIP", tmp_path / "membership")
    return Container(tmp_path, request.param)


def branch(number):
    return [("on", number + 1), ("far", number + 1000)]


def test_free_memory_is_what_the_container_leaves_and_cached_files_do_not_count(container):
    container.set(limit=100 * MB, used=30 * MB)
    assert memory.free_memory() == 70 * MB


def test_a_container_that_shows_no_statistics_still_has_its_limit(container):
    container.set(limit=100 * MB, used=30 * MB)
    (container.folder / "memory.stat").unlink()
    assert memory.free_memory() == 100 * MB


@pytest.mark.parametrize("engine", ["python", "native"])
def test_an_endless_search_stops_within_its_container(container, engine):
    container.set(limit=100 * MB, used=60 * MB)
    result = fewest.solve(0, branch, -1, engine=engine, max_states=50_000_000)
    assert (result.status, result.reason) == ("stopped", f"reached the memory limit of 30 MB; {ADVICE}")


def test_a_search_that_fills_memory_quickly_is_measured_from_its_size_on(container, monkeypatch):
    monkeypatch.setattr(limiter, "UNMETERED_SECONDS", 1e9)
    container.set(limit=100 * MB, used=100 * MB)
    result = fewest.solve(0, branch, -1, engine="python", max_states=250_000)
    assert (result.status, result.reason) == ("stopped", f"reached the memory limit of 0 MB; {ADVICE}")


def test_a_search_stops_when_another_process_fills_the_container(container):
    def fill(progress):
        if progress.seconds > 0.5:
            container.set(limit=200 * MB, used=195 * MB)

    container.set(limit=200 * MB, used=0)
    result = fewest.solve(
        0, lambda n: [("on", n + sum(range(5000)))], -1, engine="python", progress=fill, max_seconds=9
    )
    assert (result.status, "memory limit" in result.reason) == ("stopped", True)


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_AS"), reason="this system does not enforce `ulimit -v`")
@pytest.mark.parametrize(("engine", "room"), [("python", 24 * MB), ("python", 40 * MB), ("native", 300 * MB)])
def test_an_endless_search_stops_within_its_address_space(engine, room, tmp_path):
    (script := tmp_path / "endless.py").write_text(ENDLESS)
    ended = subprocess.run([sys.executable, script, engine, str(room)], capture_output=True, text=True, timeout=120)
    assert (ended.returncode, ended.stderr) == (0, "")
    assert ended.stdout.startswith(f"stopped {engine} True reached the memory limit")


CRAMPED = """
import builtins, resource, sys, psutil, fewest

def moves(number):  # really using up the last bytes can crash Python itself
    resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + 24_000_000,) * 2)
    raise getattr(builtins, sys.argv[1])("failed to map segment from shared object")

result = fewest.solve(0, moves, -1, algorithm="dfs")
print(result.status, result.reason)
"""


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_AS"), reason="this system does not enforce `ulimit -v`")
@pytest.mark.parametrize("error", ["ImportError", "OSError", "SystemError"])
def test_a_vague_error_with_no_address_space_left_is_the_memory_limit(error):
    ended = subprocess.run([sys.executable, "-c", CRAMPED, error], capture_output=True, text=True, timeout=120)
    assert ended.stdout.startswith("stopped reached the memory limit of the system"), ended.stderr


def test_an_import_error_in_moves_is_the_users_own():
    def moves(state):
        raise ImportError("no such name")

    with pytest.raises(ImportError, match="no such name"):
        fewest.solve(0, moves, 1)


GREEDY = """
import resource, psutil
from fewest.compiler.pages import zeroed
from fewest.limits.limiter import LimitReached

resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + (200 << 20),) * 2)
held, size = [], 1 << 28
while size > 1000:
    try:
        held.append(zeroed(size))
    except LimitReached:
        size //= 2
import decimal, fewest.layered.engine
print(sum(map(len, held)) > 100 << 20)
"""


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_AS"), reason="this system does not enforce `ulimit -v`")
def test_compiled_code_leaves_address_space_for_what_is_imported_later():
    ended = subprocess.run([sys.executable, "-c", GREEDY], capture_output=True, text=True, timeout=120)
    assert (ended.stdout, ended.stderr) == ("True\n", "")
