"""Which engine runs, what it says about that, and that the answer never depends on it."""

import contextlib
import enum
import functools
import importlib
import itertools
import random
import re
import subprocess
import sys
from fractions import Fraction
from typing import NamedTuple

import nbclient
import nbformat
import numpy as np
import pytest

import fewest
from fewest.algorithms.catalog import CATALOG
from fewest.compiler import translation
from fewest.engine import kernels
from fewest.search.tiers import policy, switching
from support.compiling import define

STRIDES = [1, 2]
TICKETS = itertools.count()


@pytest.fixture
def eager(monkeypatch):
    """Make `auto` try to compile at its first pause."""
    monkeypatch.setattr(switching, "history_of", lambda _: policy.History(interpreted_seconds=1e6))
    monkeypatch.setattr(policy, "SHORTEST_GAIN_SECONDS", 0)
    for algorithm in ("bfs", "dijkstra"):
        kernels.build_of(CATALOG[algorithm].function).wait()


@pytest.fixture
def translations(monkeypatch):
    """The problems that get translated."""
    seen, translate = [], translation.translate
    monkeypatch.setattr(
        translation, "translate", lambda *args, **more: seen.append(args[0]) or translate(*args, **more)
    )
    return seen


def stride(n):
    for size in STRIDES:
        yield size, n + size


def numbered(n):
    next(TICKETS)
    yield "next", n + 1


def printing_in_the_label(n):
    yield print(n), n + 1


def printing(n):
    print(n)
    yield "next", n + 1


def guarded(n):
    try:
        yield "next", n + 1
    except ZeroDivisionError:
        return


def shuffled(n):
    yield random.random(), n + 1


def in_set_order(n):
    for child in {n + 1, n - 5}:
        yield "step", child


@functools.cache
def successor(n):
    return n + 1


def cached(n):
    yield "next", successor(n)


def depth(n):
    return 0 if n == 0 else 1 + depth(n - 1)


def recursive(n):
    yield "next", depth(n) + 1


def in_fractions(n):
    yield "next", n + 1, Fraction(1, 3)


@pytest.mark.parametrize(
    ("moves", "line", "words"),
    [
        (numbered, 1, "outlives the call"),
        (printing_in_the_label, 1, "calling print"),
        (printing, 1, "calling print"),
        (shuffled, 1, "random"),
        (in_fractions, 1, "Fraction"),
    ],
)
def test_code_outside_the_subset_is_interpreted_and_its_line_is_named(eager, moves, line, words):
    result = fewest.solve(0, moves, 3)
    assert (result.states, result.engine) == ([0, 1, 2, 3], "python")
    assert f"line {moves.__code__.co_firstlineno + line}:" in result.engine_reason
    assert words in result.engine_reason
    with pytest.raises(fewest.CompileError, match=words):
        fewest.solve(0, moves, 3, engine="native")


@pytest.mark.parametrize("moves", [guarded, in_set_order, cached, recursive])
def test_try_sets_caches_and_recursion_compile(moves):
    result = fewest.solve(0, moves, 3, engine="native")
    assert (result.states, result.engine) == ([0, 1, 2, 3], "native")


def with_three_faults(n):
    random.random()
    with contextlib.nullcontext():
        pass
    print(n)
    yield "next", n + 1


def test_all_that_does_not_compile_is_reported_at_once():
    with pytest.raises(fewest.CompileError) as refusal:
        fewest.solve(0, with_three_faults, 3, engine="native")
    first = with_three_faults.__code__.co_firstlineno
    assert sorted(map(int, re.findall(r"line (\d+):", str(refusal.value)))) == [first + 1, first + 2, first + 4]


class Label:
    def __init__(self, number):
        self.number = number


def labelled(n):
    name = "{} to {}".format(n, n + 1)  # noqa: UP032
    name += f"{n:>5.1f}".strip().title()
    yield name, n + 1
    yield Label(n), n + 2
    yield {"by": [3, repr(n), round(n / 3, 2)]}, n + 3
    yield (lambda: n, b"bytes", "%d" % n, Fraction(n, 2), ", ".join(map(str, range(n)))), n - 1  # noqa: UP031


def test_any_expression_may_be_a_label():
    result = fewest.solve(0, labelled, 3, engine="native")
    assert (result.engine, result.moves) == ("native", [{"by": [3, "0", 0.0]}])


def test_a_failure_of_the_compiler_never_reaches_the_user_under_auto(eager, monkeypatch):
    monkeypatch.setattr(translation, "translate", lambda *_: 1 / 0)
    result = fewest.solve(0, lambda n: [("next", n + 1)], 5)
    assert (result.cost, result.engine) == (5, "python")
    assert "the compiler failed" in result.engine_reason


def test_a_global_changed_between_two_solves_is_read_again(monkeypatch):
    assert fewest.solve(0, stride, 12, engine="native").cost == 6
    monkeypatch.setattr(sys.modules[__name__], "STRIDES", strides := [1, 3])
    assert fewest.solve(0, stride, 12, engine="native").cost == 4
    strides[1] = 6
    assert fewest.solve(0, stride, 12, engine="native").cost == 2


def test_changed_attributes_arrays_and_cells_are_read_again():
    class Walk:
        sizes = np.array([1, 1])

        def moves(self, n):
            return [("step", n + size * self.scale + extra) for size in self.sizes]

    walk, extra = Walk(), 0
    walk.scale = 1

    def cost():
        result = fewest.solve(0, walk.moves, lambda n: n >= 24, engine="native")
        assert result.engine == "native"
        return result.cost

    assert cost() == 24
    walk.scale = 2
    assert cost() == 12
    Walk.sizes[1] = 3
    assert cost() == 4
    extra = 2
    assert cost() == 3


def test_a_helper_redefined_in_a_notebook_is_compiled_again():
    names = define("def size(): return 1\ndef moves(n): yield 'step', n + size()\n")
    assert fewest.solve(0, names["moves"], 6, engine="native").cost == 6
    names["size"] = define("def size(): return 3\n")["size"]
    assert fewest.solve(0, names["moves"], 6, engine="native").cost == 2


def test_a_file_edited_on_disk_counts_only_once_it_is_reloaded(eager, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    file = tmp_path / "edited_puzzle.py"
    file.write_text("def moves(n):\n    yield 'step', n + 1\n")
    module = importlib.import_module("edited_puzzle")
    file.write_text("def moves(n):\n    yield 'step', n + 2 + 1\n")
    stale = fewest.solve(0, module.moves, 6)
    assert (stale.cost, stale.engine) == (6, "python")
    assert "has been edited" in stale.engine_reason
    fresh = fewest.solve(0, importlib.reload(module).moves, 6)
    assert (fresh.cost, fresh.engine) == (2, "native")


def test_many_starts_share_one_compilation(translations):
    def around(n):
        return [("back", (n - 1) % 100), ("on", (n + 1) % 100)]

    fewest.solve(0, around, 50, engine="native")
    for start in range(1, 40):
        assert fewest.solve(start, around, start + 7, engine="native").cost == 7
    assert len(translations) == 1


@pytest.mark.parametrize(
    ("moves", "error"),
    [
        (lambda n: [("next", n + 1 + 0 // (5000 - n))], ZeroDivisionError),
        (lambda n: [("next", n + STRIDES[n // 2500] * 0 + 1)], IndexError),
        (lambda n: [(STRIDES[n // 2500], n + 1)], IndexError),
        (lambda n: [("next", n + 1, 1 if n < 5000 else -1)], fewest.InputError),
        (lambda n: [("next", n + 1 if n < 5000 else [n])], fewest.InputError),
    ],
)
def test_an_exception_deep_in_a_compiled_search_is_pythons_own(moves, error):
    with pytest.raises(error):
        fewest.solve(0, moves, -1, engine="native")


class Walker(NamedTuple):
    place: int
    trail: tuple
    name: str
    seen: frozenset


def wander(walker):
    place, _, _, seen = walker
    far = abs(place) // 1500
    yield "back", Walker(place - 1, (far, None)[:far], "ab"[: far % 3] + "é" * (far > 2), seen | {far})


def test_packing_widens_as_numbers_tuples_strings_and_sets_outgrow_it():
    start = Walker(3, (), "", frozenset())
    native, python = (fewest.explore(start, wander, engine=engine, max_states=8000) for engine in ("native", "python"))
    assert native.engine == "native"
    assert [*native] == [*python]
    assert all(state in native for state in [*python][::97])


def test_integers_widen_past_64_bits_and_then_become_objects():
    def triple(n):
        yield "triple", 3 * n

    assert fewest.solve(1, triple, 3**300, engine="native").cost == 300
    assert fewest.solve(1, triple, lambda n: n.bit_length() > 900, engine="native").cost == 568


@pytest.mark.parametrize("engine", ["python", "native"])
def test_a_search_still_reports_promptly_when_states_suddenly_become_dear(engine):
    def step(n):
        yield "next", n + 1 + (n > 100_000 and sum(k * k % 7 for k in range(n)) < 0)

    def stop_once_dear(progress):
        if progress.expanded > 100_001:
            raise TimeoutError(progress.expanded)

    with pytest.raises(TimeoutError) as stop:
        fewest.solve(0, step, -1, engine=engine, progress=stop_once_dear)
    assert stop.value.args[0] < 110_000  # a slice sized by the cheap states would go far beyond


def test_a_row_of_int_enums_may_change_its_length():
    level = enum.IntEnum("level", "LOW HIGH")

    def step(state):
        yield "next", (state[0] + 1, (level.LOW, level.HIGH)[: state[0] // 3000])

    result = fewest.solve((0, (level.HIGH,)), step, lambda state: len(state[1]) == 2, engine="native")
    assert (result.engine, result.cost) == ("native", 6001)


@pytest.mark.parametrize("algorithm", ["astar", "idastar", "beam"])
def test_a_heuristic_may_overflow_in_the_middle_of_an_expansion(algorithm):
    def steps(n):
        return [(size, n + size) for size in (1, 2, 3)]

    def estimate(n):
        return (9000 - n) // 3 + (n << 50) % 2

    native, python = (
        fewest.solve(0, steps, 9000, heuristic=estimate, algorithm=algorithm, beam_width=3, engine=engine)
        for engine in ("native", "python")
    )
    assert (native.engine, native.states, native.expanded) == ("native", python.states, python.expanded)


def test_packing_widens_on_either_side_of_a_bidirectional_search():
    def along(state):
        return [(step, (state[0] + step, abs(state[0] + step) // 5000)) for step in (1, -1)]

    native, python = (
        fewest.solve((0, 0), along, (30_000, 6), backward=along, engine=engine) for engine in ("native", "python")
    )
    assert (native.engine, native.states, native.expanded) == ("native", python.states, python.expanded)


def test_functions_from_the_cells_of_a_real_notebook_compile():
    cells = [
        "import math, fewest\ndef size(n):\n    return math.gcd(n, 6)",
        "moves = lambda n: [(1, n + 1), (2, n + size(n))]\nprint(fewest.solve(1, moves, 50, engine='native').engine)",
    ]
    notebook = nbclient.execute(nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)]))
    assert notebook.cells[1].outputs[0].text.strip() == "native"


def test_a_state_may_have_any_number_of_moves():
    def fan(n):
        return [(child, child) for child in range(1, 200_000)] if n == 0 else []

    assert fewest.explore(0, fan, engine="native").layers == [1, 199_999]


def test_two_threads_find_the_same_states_in_the_same_order_as_python():
    def flip(stack):
        return [(k, stack[:k][::-1] + stack[k:]) for k in range(2, 9)]

    native, python = (fewest.explore(tuple(range(8)), flip, engine=engine) for engine in ("native", "python"))
    assert native.layers == [1, 7, 42, 251, 1191, 4281, 10561, 15011, 8520, 455]  # OEIS A092113
    assert ([*native], native.generated) == ([*python], python.generated)


def test_a_small_problem_imports_neither_numba_nor_numpy():
    code = "import sys, fewest; fewest.solve(0, lambda n: [(1, n + 1)], 50); print({'numba', 'numpy'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_long_search_in_a_script_goes_native_by_itself(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import fewest\n"
        "def moves(n):\n    yield 'next', n + sum(1 for k in range(n % 50, 200) if k < 0) + 1\n"
        "result = fewest.explore(0, moves, max_states=3_000_000)\nprint(result.engine)\n"
    )
    assert subprocess.check_output([sys.executable, script], text=True).strip() == "native"
