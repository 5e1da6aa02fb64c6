"""Look-ups go to the real class, subclasses are not their bases, and states keep their classes."""

import gc
import random
import subprocess
import sys
from dataclasses import dataclass
from enum import IntEnum, StrEnum
from fractions import Fraction
from typing import NamedTuple

import psutil
import pytest

import fewest
from fewest.compiler.ir.runtime import Cause
from support.compiling import Tripped, assert_same_as_python, define, exactly
from support.programs_with_classes import CLASSES

NAMES = define(CLASSES)
NUMBERS = [*range(-2, 5)]


def function_of(body):
    return define("def function(n):\n" + "".join(f"    {line}\n" for line in body.splitlines()), **NAMES)["function"]


@pytest.mark.parametrize(
    "body",
    [
        "return Point(n, 1).count(10), str(CELLS[n % 2]), CELLS[n % 2].is_wall, HEADINGS[n % 2] is Heading.UP",
        "return Gate(n, 9).locks, getattr(Animal, 'legs', n), getattr(pet := PETS[n % 3], 'wings', n), pet.score()",
        "bag = BAGS[n % 2].copy()\nbag.update({'a': 2})\nreturn bag, deque([n]).maxlen, Row((1, n))[5], ODDS[0] + n",
        "window = WINDOWS[n % 2].copy()\nwindow.append(n)\nreturn [*window], window.maxlen",
        "toll = 0\nmatch (7, n):\n    case (toll, 0):\n        pass\nreturn toll",
        "line = [n, 1, 2]\nline.sort(key=lambda number: number * (1 - len(line)))\nreturn line",
        "return fib(n), ways(n), [*descend(n)], safely(lambda v: [1, 2][v] // v, n)",
    ],
    ids=["methods", "attributes", "subclasses", "maxlen", "failed case", "sort key", "recursion and try"],
)
def test_the_real_class_decides(body):
    assert_same_as_python(function_of(body), NUMBERS)


def test_replacing_a_dicts_keys_in_a_loop_is_left_to_python():
    function = function_of("stock = {1: n, 2: 0}\nfor shelf in stock:\n    stock[9] = stock.pop(1, 0)\nreturn n")
    assert {*assert_same_as_python(function, NUMBERS, may_trip=True)} == {Tripped(Cause.RAISES)}


def test_what_has_no_translation_is_computed_by_python():
    import hashlib

    import numpy as np

    def function(n):
        return hashlib.md5(str(n).encode()).hexdigest()[:4], int(np.roll(np.arange(4), n)[0]), round(n / 3, 2)

    assert_same_as_python(function, NUMBERS, may_call_python=True)


class Gear(IntEnum):
    LOW, HIGH = 0, 1


class Side(StrEnum):
    LEFT, RIGHT = "l", "r"


class Pair(NamedTuple):
    first: int
    second: int


class Counted:
    """Equal by place alone."""

    def __init__(self, place, steps):
        self.place, self.steps = place, steps

    def __eq__(self, other):
        return self.place == other.place

    def __hash__(self):
        return hash(self.place)

    def __repr__(self):
        return f"Counted({self.place}, {self.steps})"


@dataclass(frozen=True)
class Probe:
    at: complex
    charge: float
    log: bytes


STARTS_AND_MOVES = {
    "enums and bools": (
        (0, Gear.LOW, False, Side.LEFT),
        lambda s: [(1, ((s[0] + 1) % 9, Gear(1 - s[1]), not s[2], Side.RIGHT if s[0] % 2 else Side.LEFT))],
    ),
    "equal values of several classes": (
        (0, (0, 0)),
        lambda s: [(1, (not s[0], Pair(*s[1]))), (2, (float(s[0]), (s[1][1], (s[1][0] + 1) % 5))), (3, (1, s[1]))],
    ),
    "own equality": (Counted(0, 0), lambda s: [(n, Counted((s.place + n) % 50, s.steps + 1)) for n in (3, 7)]),
    "complex, floats and bytes": (
        Probe(1 + 2j, 0.1, b"ab"),
        lambda s: [(1, Probe(s.at * 1j, s.charge, s.log[::-1])), (2, Probe(s.at, min(s.charge * 1.5, 9.0), s.log))],
    ),
    "fractions": (Fraction(1), lambda s: [(n, s / n) for n in (2, 3) if s.denominator < 500]),
    "sets of sets": (frozenset(), lambda s: [(n, s ^ {frozenset({n, (n, "a")})}) for n in range(5)]),
}


@pytest.mark.parametrize("name", STARTS_AND_MOVES)
def test_a_space_holds_the_very_states_that_python_finds(name):
    native, python = (fewest.explore(*STARTS_AND_MOVES[name], engine=engine) for engine in ("native", "python"))
    shown = repr if name == "own equality" else exactly
    assert native.engine == "native"
    assert [*map(shown, native)] == [*map(shown, python)]
    assert all(state in native for state in python)


def test_a_state_is_found_by_any_equal_one():
    space = fewest.explore(Pair(0, 0), lambda s: [(1, Pair(s.second, (s.first + 1) % 3))], engine="native")
    assert ((1, 1.0) in space, (1, 7) in space, "elsewhere" in space) == (True, False, False)


@pytest.mark.parametrize("goal", [(2, 2), Pair(2, 2), (2.0, 2), (9, 9)])
def test_a_goal_need_only_equal_a_state(goal):
    def moves(pair):
        yield "on", Pair(pair.second, (pair.first + 1) % 3)

    native, python = (fewest.solve(Pair(0, 0), moves, goal, engine=engine) for engine in ("native", "python"))
    assert (native.engine, native.status, native.cost) == ("native", python.status, python.cost)


def test_a_very_wide_state_needs_no_stack():
    start = tuple(random.Random(n).getrandbits(500) for n in range(14_000))
    result = fewest.solve(start, lambda row: [(1, row[1:] + row[:1])], start[5:] + start[:5], engine="native")
    assert (result.cost, result.engine) == (5, "native")


def test_a_large_string_that_states_share_takes_no_bits():
    def moves(state):
        grid, place = state
        return [(step, (grid, place + step)) for step in (1, 600) if place + step < 90_000 and grid[place] == "."]

    space = fewest.explore(("." * 360_000, 0), moves, engine="native", max_memory=100_000_000)
    assert (len(space), space.engine) == (90_000, "native")


def test_rules_in_a_table_give_the_moves_that_python_gives():
    rng, facts = random.Random(5), [f"fact {n}" for n in range(70)]
    rules = [tuple(frozenset(rng.sample(facts, size)) for size in (rng.randrange(3), 2, 3)) for _ in range(150)]

    def indexed(state):
        return [(need, state - drop | add) for need, add, drop in rules if need <= state], 0

    def changing(state):
        for need, add, _ in rules:
            if need <= state:
                state = state | add
        return state, need

    states = [frozenset(rng.sample(facts, rng.randrange(30))) for _ in range(40)]
    assert_same_as_python(indexed, states)
    assert_same_as_python(changing, states)


def test_a_mismatch_gives_pythons_answer(monkeypatch):
    from fewest.compiler.types.numeric import integers

    def moves(n):
        yield "on", n + 1 if n < 30_000 else n ^ 1

    right = fewest.explore(0, moves, engine="python")
    monkeypatch.setitem(integers.BITWISE, integers.operator.xor, "and")
    with pytest.raises(fewest.CompileError, match="differs from Python"):
        fewest.explore(0, moves, engine="native")
    found = fewest.explore(0, moves)
    assert (len(found), found.engine) == (len(right), "python")


def test_a_change_to_a_constant_that_is_chosen_at_run_time_is_left_to_python():
    def moves(n):
        if n == 5000:
            logs[n % 2].append(n)
        yield "on", n + 1

    logs = [[0], [1]]
    result = fewest.solve(0, moves, 6000)
    assert (result.cost, logs[0][1]) == (6000, 5000)


def test_code_that_is_dropped_gives_its_memory_back():
    def resident_after(salts):
        for salt in salts:
            fewest.explore(0, lambda n, salt=salt, table=[salt] * 200_000: [(1, table[n] % 3)], engine="native")
        gc.collect()
        return psutil.Process().memory_info().rss

    before = resident_after(range(10))
    assert resident_after(range(10, 20)) - before < 15_000_000  # each holds over 3 MB


@pytest.mark.skipif(sys.version_info < (3, 13), reason="the prompt keeps its source from Python 3.13 on")
def test_a_function_typed_at_the_prompt_compiles():
    typed = (
        "import fewest\ndef moves(n):\n    yield 1, n + 1\n\nprint(fewest.solve(0, moves, 3, engine='native').engine)\n"
    )
    assert "native" in subprocess.run([sys.executable, "-i"], input=typed, capture_output=True, text=True).stdout


def test_a_path_that_hangs_on_the_order_of_a_set_is_pythons_own():
    def moves(n):
        yield "on", n + (next(iter({n + 9, n + 8})) - n if n == 4000 else 1)

    native, python = (fewest.solve(0, moves, 9000, engine=engine) for engine in ("native", "python"))
    assert native.states == python.states
