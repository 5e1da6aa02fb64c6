"""Which engine runs, what it says about that, and that the answer never depends on it."""

import contextlib
import functools
import itertools
import random
import re
import subprocess
import sys
import time
from fractions import Fraction

import pytest

import fewest
from fewest.compiler import compilation, translation
from fewest.compiler.helper import Helper
from fewest.search.tiers import policy

STRIDES = [1, 2]
TICKETS = itertools.count()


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


def test_a_rare_print_is_left_to_python_and_the_rest_is_compiled(capsys):
    calls = 0

    def reporting(n):
        nonlocal calls
        calls += 1
        if n == 4321:
            print("at", n, "after", time.time() - time.time() < 1)
        yield "next", n + 1

    result = fewest.solve(0, reporting, 5000, engine="native")
    assert (result.cost, result.engine, calls >= 5000) == (5000, "native", True)
    assert set(capsys.readouterr().out.splitlines()) == {"at 4321 after True"}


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


def test_a_search_that_ends_before_llvm_spares_the_next_its_translation(eager, monkeypatch):
    def leap(n):
        yield "leap", n + STRIDES[1] + 15

    with monkeypatch.context() as patch:
        patch.setattr(policy, "_can_overlap", lambda *_: True)
        patch.setattr(Helper, "reply", lambda *_: None)
        assert fewest.solve(0, leap, 170).engine == "python"
    monkeypatch.setattr(compilation, "_variants", {})  # as in another process
    with monkeypatch.context() as patch:
        patch.setattr(translation, "translate", None)
        result = fewest.solve(17, leap, 170, engine="native")
    assert (result.cost, result.engine) == (9, "native")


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
