"""A pool that has been used before never answers for old code or data."""

import calendar
import collections
import decimal
import enum
import functools
import importlib
import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest

import fewest

MAZE = """
import dataclasses, functools, os, pathlib
WALLS = set()

def moves(n):
    return [(step, n + step) for step in (1, 2) if n + step not in WALLS]

@dataclasses.dataclass(frozen=True)
class Place:
    n: int

    def moves(self):
        return [(step, Place(n)) for step, n in moves(self.n)]

@functools.cache
def wall():
    return int(pathlib.Path(__file__).with_name("wall").read_text())

def moves_by_file(n):
    return [step for step in moves(n) if step[1] != wall()]

def moves_by_environment(n):
    return moves(n) if os.environ.get("FEWEST_TEST") else []
"""


@pytest.fixture(scope="module")
def pool():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        yield executor


@pytest.fixture
def maze(tmp_path, monkeypatch, pool):
    (tmp_path / "maze.py").write_text(MAZE)
    monkeypatch.syspath_prepend(tmp_path)
    pool.submit(exec, f"import sys; sys.path.insert(0, {str(tmp_path)!r}); sys.modules.pop('maze', 0)").result()
    yield importlib.import_module("maze")
    del sys.modules["maze"]


def cost(pool, moves, start=0, goal=4):
    (result,) = fewest.solve_many([start], moves, goal, executor=pool, engine="python")
    return result.cost


def test_an_edit_to_the_data_of_a_module_reaches_the_workers(maze, pool):
    assert cost(pool, maze.moves) == 2
    maze.WALLS.add(2)
    assert cost(pool, maze.moves) == 3


def test_so_does_one_that_only_a_method_of_the_states_reads_and_the_class_is_left_alone(maze, pool):
    method, problem = maze.Place.moves, (lambda place: place.moves(), maze.Place(0), maze.Place(4))
    assert cost(pool, *problem) == 2
    maze.WALLS.add(2)
    assert cost(pool, *problem) == 3
    assert maze.Place.moves is method


def test_the_classes_of_a_script_are_not_taken_for_stale_ones(pool):
    Pair = collections.namedtuple("Pair", "n other")

    class Slotted:
        __slots__ = ("n",)

        def __init__(self, n):
            self.n = n

        @functools.cached_property
        def unused(self): ...

    assert cost(pool, lambda pair: [(1, Pair(pair.n + 1, 0))], Pair(0, 0), Pair(3, 0)) == 3
    problem = [Slotted(0)], lambda at: [(1, Slotted(at.n + 1))], Slotted(3)
    assert [each.cost for each in fewest.solve_many(*problem, key=lambda at: at.n, executor=pool)] == [3]


def test_the_members_of_an_enum_keep_their_attributes(pool):
    class Stride(enum.Enum):
        SHORT, LONG = 1, 3

        def __init__(self, length):
            self.length = length

    assert cost(pool, lambda n: [(stride, n + stride.length) for stride in Stride]) == 2


def test_a_networkx_function_is_the_same_after_its_first_call(pool):
    import networkx as nx

    graph = nx.path_graph(3)
    assert nx.shortest_path_length(graph, 0, 2) == 2
    assert cost(pool, lambda n: [(1, n + nx.shortest_path_length(graph, 0, 2))]) == 2


@pytest.mark.parametrize("is_open", [lambda name: name in os.environ, lambda _: "FEWEST_TEST" in os.environ])
def test_an_environment_that_may_differ_is_refused(maze, pool, monkeypatch, is_open):
    monkeypatch.setenv("FEWEST_TEST", "1")
    with pytest.raises(fewest.InputError, match=r"os\.environ"):
        cost(pool, lambda n: [(1, n + 1)] if is_open("FEWEST_TEST") else [])


def test_a_function_that_is_newer_than_the_pool_is_sent(maze, pool):
    assert cost(pool, maze.moves) == 2
    exec("def stride(n): return [(4, n + 4)]", vars(maze))
    assert cost(pool, maze.stride) == 1


def test_a_file_that_a_worker_has_cached_is_read_again(maze, pool, tmp_path):
    for wall, least in (3, 2), (2, 3), (3, 2):
        (tmp_path / "wall").write_text(str(wall))
        maze.wall.cache_clear()
        assert cost(pool, maze.moves_by_file) == least


def test_what_a_cache_holds_reaches_the_workers(maze, pool, tmp_path):
    (tmp_path / "wall").write_text("2")
    maze.wall()
    (tmp_path / "wall").write_text("3")
    assert cost(pool, maze.moves_by_file) == 3


def test_so_does_a_module_that_only_the_moves_import(maze, pool):
    def moves(n):
        import maze

        return maze.moves(n)

    assert cost(pool, moves) == 2
    maze.WALLS.add(2)
    assert cost(pool, moves) == 3


def test_so_does_the_decimal_context(pool):
    with decimal.localcontext(prec=1):
        assert cost(pool, lambda n: [(1, n + int(decimal.Decimal(39) / 10))] if n < 4 else []) == 1


def test_another_setting_of_the_process_is_refused_if_it_differs(pool, monkeypatch):
    monkeypatch.setattr(calendar.c, "firstweekday", 1)
    with pytest.raises(fewest.InputError, match="firstweekday"):
        cost(pool, lambda n: [(1, n + len(calendar.monthcalendar(2024, 1)))] if n < 4 else [])


def test_what_cannot_be_sent_is_named(maze, pool, monkeypatch):
    monkeypatch.setenv("FEWEST_TEST", "1")
    with pytest.raises(fewest.InputError, match="FEWEST_TEST"):
        cost(pool, maze.moves_by_environment)


def test_a_worker_in_another_folder_is_refused_only_if_a_file_is_read(pool, tmp_path, monkeypatch):
    def moves(n):
        return [(1, n + int(Path("stride").read_text()))]

    for folder, stride in (tmp_path / "old", "1"), (tmp_path / "new", "2"):
        folder.mkdir()
        (folder / "stride").write_text(stride)
    pool.submit(os.chdir, tmp_path / "old").result()
    monkeypatch.chdir(tmp_path / "new")
    with pytest.raises(fewest.InputError, match="getcwd"):
        cost(pool, moves)
    assert cost(pool, lambda n: [(1, n + 1)]) == 4
    pool.submit(os.chdir, tmp_path / "new").result()
    assert cost(pool, moves) == 2


def test_so_is_one_whose_sets_have_another_order_if_that_decides(pool):
    names = {*map(str, range(200))}
    assert cost(pool, lambda n: [(name, n + 1) for name in names]) == 4
    with pytest.raises(fewest.InputError, match=r"iter\(names\)"):
        cost(pool, lambda n: [(name, n + 1) for name, _ in zip(names, range(3), strict=False)])


def test_a_path_that_only_a_worker_can_take_is_refused(pool):
    def moves(n):
        return [(1, n + 1), *([(4, 4)] if multiprocessing.parent_process() else [])]

    with pytest.raises(fewest.InputError, match="same steps"):
        cost(pool, moves)


def test_the_subtrees_of_iterative_deepening_are_searched_with_todays_data_too(maze, pool, monkeypatch):
    monkeypatch.setattr("fewest.search.scaling.threads.HEAD_START_SECONDS", 1000)
    for least in 2, 3:
        assert fewest.solve(0, maze.moves, 4, algorithm="iddfs", engine="python", executor=pool).cost == least
        maze.WALLS.add(2)
