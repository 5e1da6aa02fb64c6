"""A loaded program serves many searches, reads the outside anew for each, and is held to Python."""

import gc
import sys

import numpy as np
import psutil
import pytest

import fewest
from fewest.compiler import translation

STRIDES = [1, 2]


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


def test_many_starts_share_one_compilation(translations):
    def around(n):
        return [("back", (n - 1) % 100), ("on", (n + 1) % 100)]

    fewest.solve(0, around, 50, engine="native")
    for start in range(1, 40):
        assert fewest.solve(start, around, start + 7, engine="native").cost == 7
    assert len(translations) == 1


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


def test_code_that_is_dropped_gives_its_memory_back():
    def resident_after(salts):
        for salt in salts:
            fewest.explore(0, lambda n, salt=salt, table=[salt] * 200_000: [(1, table[n] % 3)], engine="native")
        gc.collect()
        return psutil.Process().memory_info().rss

    before = resident_after(range(10))
    assert resident_after(range(10, 20)) - before < 15_000_000  # each holds over 3 MB
