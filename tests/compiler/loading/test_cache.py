"""Compiled problems on disk, and the helper process that makes them."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from click.testing import CliRunner

import fewest
from fewest.algorithms.bfs import breadth_first
from fewest.cli.tables import tables
from fewest.compiler.loading import cache
from fewest.diskcache import PROBLEMS
from fewest.engine import kernels

SCRIPT = """
import enum, sys, typing
import fewest
STRIDE, TABLE, WORDS = 1, [[0, 1], [0, 1]], {"one", "two", "six"}
class Gear(enum.Enum):
    LOW = 1
    def __str__(self): return "x" * STRIDE
class Place(typing.NamedTuple):
    at: int
    def moved(self, by): return self._replace(at=self.at + by * 1)
def helper(): return 1 + 0
def moves(place):
    yield "on", place.moved(helper() * TABLE[1][1] * len(str(Gear.LOW)) * (len(WORDS) - 2))
result = fewest.solve(Place(0), moves, lambda place: place.at >= 60, engine="native")
print(result.cost, result.engine, *sorted({"numba", "numpy", "fewest.compiler.translation"} & {*sys.modules}))
"""
TRANSLATED = ["fewest.compiler.translation"]


@pytest.fixture
def run(tmp_path, monkeypatch):
    kernels.build_of(breadth_first).wait()
    monkeypatch.setenv("FEWEST_CACHE", str(tmp_path / "cache"))

    def run_script(source=SCRIPT):
        (script := tmp_path / "script.py").write_text(source)
        cost, engine, *modules = subprocess.check_output([sys.executable, "-B", script], text=True).split()
        assert engine == "native"
        return int(cost), modules

    return run_script


def test_a_second_run_a_new_start_and_an_edit_elsewhere_translate_nothing(run):
    assert run() == (60, TRANSLATED)
    assert run() == (60, [])
    assert run("# a comment\ndef unused(): pass\n" + SCRIPT.replace("Place(0)", "Place(20)")) == (40, [])


def test_annotations_and_patterns_do_not_keep_a_problem_out_of_the_cache(run):
    source = """
import dataclasses, re, typing
T, PATTERN = typing.TypeVar("T"), re.compile("a+")
@dataclasses.dataclass(frozen=True)
class Box(typing.Generic[T]):
    item: tuple[int, ...] | None = None
    pattern = PATTERN
BOX = Box((1,))
""" + SCRIPT.replace("1 + 0", "len(BOX.item)")
    assert [run(source), run(source), run(source.replace("a+", "b+"))] == [(60, TRANSLATED), (60, []), (60, [])]


def test_a_fault_in_checking_the_guards_leaves_the_search_to_python(monkeypatch):
    monkeypatch.setattr("fewest.compiler.compilation.cache", None)
    result = fewest.solve(0, lambda n: [("on", n + 1)], 50_000)
    assert (result.cost, result.engine, "the compiler failed" in result.engine_reason) == (50_000, "python", True)


def test_an_edited_helper_global_table_or_class_is_noticed(run):
    run()
    for old, new in {
        "1 + 0": "1 + 1",
        "WORDS = 1": "WORDS = 2",
        "[0, 1]],": "[0, 2]],",
        "by * 1": "by * 2",
        '"six"': '"a", "b"',
    }.items():
        assert run(SCRIPT.replace(old, new)) == (30, TRANSLATED), old


def test_a_refusal_is_remembered_until_its_cause_is_gone(tmp_path, monkeypatch):
    kernels.build_of(breadth_first).wait()
    monkeypatch.setenv("FEWEST_CACHE", str(tmp_path / "cache"))
    (script := tmp_path / "script.py").write_text("""
import sys, fewest
from fewest.search.tiers import policy
policy.TRANSLATING_SECONDS = policy.COMPILING_SECONDS = policy.LOOKING_SECONDS = 0.001
IS_LOUD = sys.argv[1] == "loud"
def moves(n):
    if IS_LOUD and n < 0: input(n)
    yield "on", n + 1
result = fewest.solve(0, moves, 50_000)
print("input" in result.engine_reason, "fewest.compiler.translation" in sys.modules)
""")
    outputs = [subprocess.check_output([sys.executable, script, how], text=True) for how in ("loud", "loud", "quiet")]
    assert outputs == ["True True\n", "True False\n", "False True\n"]


def test_another_python_version_shares_nothing(run, monkeypatch):
    cache.save_code(cache.code_name("assembly"), b"code")
    assert cache.load_code(cache.code_name("assembly")) == b"code"
    monkeypatch.setattr(sys, "version", "3.99")
    monkeypatch.setattr(cache, "_versions", cache._versions.__wrapped__)
    assert cache.load_code(cache.code_name("assembly")) is None


def test_a_damaged_file_is_rebuilt(run):
    run()
    for entry in PROBLEMS.files():
        with entry.path.open("r+b") as file:
            file.seek(100)
            file.write(b"damage")
    assert [run(), run()] == [(60, TRANSLATED), (60, [])]


def test_two_processes_share_the_folder(run, tmp_path):
    (script := tmp_path / "both.py").write_text(SCRIPT)
    both = [subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE, text=True) for _ in range(2)]
    assert [process.communicate()[0].split()[0] for process in both] == ["60", "60"]
    assert run() == (60, [])


@pytest.mark.skipif(sys.platform == "win32", reason="folders have no modes there")
def test_a_folder_that_cannot_be_written_or_is_open_to_others_only_costs_time(run, tmp_path, monkeypatch):
    run()
    (tmp_path / "cache/problems").chmod(0o777)
    assert run() == (60, TRANSLATED)
    monkeypatch.setenv("FEWEST_CACHE", str(tmp_path / "script.py" / "cache"))
    assert run() == (60, TRANSLATED)


def test_the_cache_is_bounded_listed_and_cleared(run, monkeypatch):
    monkeypatch.setattr(cache, "PROBLEMS", PROBLEMS._replace(most_files=3))
    for number in range(5):
        cache.save_code(cache.code_name(f"assembly {number}"), b"code")
    assert len(PROBLEMS.files()) == 3
    assert CliRunner().invoke(tables, ["list"]).output.count("code-") == 3
    CliRunner().invoke(tables, ["clear"])
    assert not PROBLEMS.files()


def test_goals_and_heuristics_that_differ_in_a_few_numbers_share_one_compilation():
    def moves(cell):
        return [(step, (cell[0] + step[0], cell[1] + step[1])) for step in ((0, 1), (1, 0))]

    def cost(target):
        def estimate(cell, end=target):
            return abs(sum(end) - sum(cell))

        return fewest.solve((0, 0), moves, lambda cell: cell == target, heuristic=estimate, engine="native").cost

    assert [cost((n, 2)) for n in (1, 2)] == [3, 4]
    saved = len(PROBLEMS.files())
    assert [cost((n, n)) for n in range(3, 9)] == [*range(6, 18, 2)]
    assert len(PROBLEMS.files()) == saved


def test_goal_states_share_one_compilation_under_a_key():
    def moves(dials):
        return [(n, (*dials[:n], (dials[n] + 1) % 9, *dials[n + 1 :])) for n in range(3)]

    def key(dials):
        return tuple(sorted(dials[:3]))

    def cost(goal):
        return fewest.solve((0, 0, 0), moves, goal, key=key, engine="native").cost

    assert cost((1, 0, 2)) == 3
    saved = len(PROBLEMS.files())
    assert [*map(cost, [(8, 1, 4), (0, 0, 7), (0, 900, 0)])] == [13, 7, None]
    assert len(PROBLEMS.files()) == saved
    assert [*map(cost, [(1, 2, 3, "more"), (2.0, True, 5), (1, 0, 2)])] == [6, 8, 3]


def helpers_of(process):
    return [child for child in process.children() if "ir.backend" in " ".join(child.cmdline())]


def test_no_helper_outlives_its_search():
    def moves(n):
        yield "on", n + 12_345

    seen = []

    def stop_once_compiling(progress):
        seen.extend(helpers_of(psutil.Process()))
        if seen:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        fewest.solve(0, moves, -1, progress=stop_once_compiling, max_seconds=30)
    assert not any(helper.is_running() for helper in seen)


@pytest.mark.skipif(os.name == "nt", reason="needs signals")
@pytest.mark.parametrize(
    "ending", ["os._exit(0)", f"os.kill(os.getpid(), {signal.SIGTERM})", "os.kill(os.getpid(), 9)"]
)
def test_no_helper_outlives_its_parent(ending):
    start = "print((helper := Helper('fewest.compiler.ir.backend', 'llvmlite'))._process.pid, flush=True)"
    code = f"import os; from fewest.compiler.helper import Helper; {start}; {ending}"
    helper = int(subprocess.run([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True).stdout)
    for _ in range(3000):
        try:
            if psutil.Process(helper).status() == psutil.STATUS_ZOMBIE:
                return
        except psutil.NoSuchProcess:
            return
        time.sleep(0.01)
    pytest.fail("the helper is still running")


def test_a_tiny_search_and_a_small_river_start_no_helper():
    solving = "fewest.solve(0, lambda n: [(1, n + 1)], 50); fewest.river.solve(3, 3)"
    code = f"import sys, fewest; {solving}; print('subprocess' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
