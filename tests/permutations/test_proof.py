import itertools
import operator
import os
import random
from collections import deque
from dataclasses import dataclass
from enum import Enum
from functools import partial

import pytest

from fewest.permutations.recognising import proved, recognise
from fewest.permutations.shapes import shapes_of
from fewest.yields import in_own_form

ROW, WORD, GRID = (3, 1, 1, 0), "abca", ((1, 2), (3, 1))
ORDERS = {"turn": [1, 2, 3, 0], "swap": (1, 0, 2, 3)}
GETTERS = {name: operator.itemgetter(*order) for name, order in ORDERS.items()}
OPPOSITE = {"a": "b", "b": "a", "c": "c"}
Side = Enum("Side", "LEFT RIGHT")
SHIFTS = {Side.LEFT: 1, Side.RIGHT: -1}


def swapped(state, one, other=0):
    items = list(state)
    items[one], items[other] = items[other], items[one]
    return tuple(items)


def rotated(state):
    for steps in (1, -1):
        ring = deque(state)
        ring.rotate(steps)
        yield f"by {steps:+}", tuple(ring), abs(steps) + 0.5


def rows_and_columns(grid):
    for at, row in enumerate(grid):
        yield "row %d" % at, (*grid[:at], row[1:] + row[:1], *grid[at + 1 :])  # noqa: UP031
    yield None, tuple(zip(*grid, strict=True))


@dataclass
class Ring:
    size: int

    def moves(self, state, *, skip=None):
        return [(at, swapped(state, at)) for at in range(1, self.size) if skip is None and at not in {2, 7}]


@pytest.mark.parametrize(
    ("moves", "state"),
    [
        (lambda s: [(name, tuple(s[at] for at in order)) for name, order in ORDERS.items()], ROW),
        (lambda s: [(name, "".join([s[at] for at in order])) for name, order in ORDERS.items()], WORD),
        (lambda s: ((name, get(s)) for name, get in GETTERS.items()), ("red", "green", "", None)),
        (lambda s: [(side, s[by:] + s[:by]) for side, by in SHIFTS.items()], WORD),
        (lambda s: [(s[0], tuple(itertools.chain(reversed(s[:3]), s[3:])))], ROW),
        (lambda s: [("in", f"{s[1]}{s[0]}{s[2:]}")], WORD),
        (lambda s: [("across", (s[1][0] + s[0][1], s[0][0] + s[1][1]))], ("ab", "ca")),
        (lambda s: [("rows", s[::-1])], GRID),
        (rotated, ROW),
        (rows_and_columns, GRID),
        (Ring(4).moves, ROW),
        (partial(Ring.moves, Ring(4)), ROW),
        (lambda s: [(top, tuple(-x for x in s[:top][::-1]) + s[top:]) for top in (1, 2, 4)], (3, -1, 1, 0)),
        (lambda s: [(top, s[:top][::-1].swapcase() + s[top:]) for top in (1, 3)], WORD),
        (lambda s: [(0, "".join(OPPOSITE[x] for x in s[1:]) + s[0])], WORD),
        (lambda s: [(0, ((s[1] + 1) % 4, s[0] ^ 1, 1 - s[2], s[3]))], ROW),
        (lambda s: [(0, (s[1] // 2 * 2 + (s[1] + 1) % 2, s[0], *s[2:]))], ROW),
        (lambda s: [(0, (*((size, not side) for size, side in s[1::-1]), s[2]))], ((1, True), (2, False), (3, True))),
        (lambda s: [(0, (s[0][::-1], ((s[1][1] + 1) % 3, s[1][0])))], (("x", None), (0, 2))),
        (in_own_form(lambda s: [(2, s[::-1])], "cost, state"), ROW),
        (in_own_form(lambda s: [s[::-1], swapped(s, 1)], "state"), ROW),
    ],
)
def test_moves_that_only_move_and_twist_items_are_proved_to(moves, state):
    found, walk = recognise(moves, state), random.Random(0)
    for _ in range(12):
        items, steps = found.items(state), [*moves(state)]
        assert [[items[at] for at in each] for each in found.sources] == [found.items(step[1]) for step in steps]
        assert found.costs == tuple(step[2] if len(step) == 3 else 1 for step in steps)
        assert found.state(items) == state
        state = walk.choice(steps)[1]


calls, seen, counts, ticks, FIXED = 0, [], {}, itertools.count(), {5}


def counting(state):
    global calls
    calls += 1
    return [(0, state[::-1] if calls < 10**6 else state)]


def adding(state):
    counts["calls"] = counts.get("calls", 0) + 1
    return [(0, state[::-1] if counts["calls"] < 10**6 else state)]


def extending(state, log=seen):
    log += [0]
    return [(0, state[::-1] if len(log) < 10**6 else state)]


def catching(state):
    try:
        return [(0, state[::-1] if state[0] < 9 else state)]
    except Exception:
        return [(0, state[::-1])]


def matching(state):
    match state[0]:
        case None | str():
            return [(0, state)]
    return [(0, state[::-1])]


def sliding(state):
    blank = state.index(0)
    return [(step, swapped(state, blank, (blank + step) % 4)) for step in (1, -1)]


class Tired:
    calls = 0

    def __call__(self, state):
        self.calls += 1
        return [(0, state[::-1] if self.calls < 10**6 else state)]


class Moody:
    @property
    def step(self):
        return -1 if random.random() < 1 - 1e-12 else 1


def unless(is_rare):
    return lambda state: [(0, state if is_rare(state) else state[::-1])]


MOODY = Moody()
NEAR_MISSES = [
    *(counting, adding, extending, catching, matching, sliding, Tired()),
    unless(lambda s: s[0] == 9),
    unless(lambda s: s[0] != s[0]),
    unless(lambda s: not s[0]),
    unless(lambda s: s[0] is None),
    unless(lambda s: s[0] is s[3]),
    unless(lambda s: s[0] is FIXED),
    unless(lambda s: type(s[0]) is float),
    unless(lambda s: isinstance(s[0], float)),
    unless(lambda s: s[0].__class__ is float),
    unless(lambda s: hasattr(s[0], "hex")),
    unless(lambda s: callable(s[0])),
    unless(lambda s: id(s[0]) == 1),
    unless(lambda s: hash(s) == 1),
    unless(lambda s: s[0] in FIXED),
    unless(lambda s: s in counts),
    unless(lambda s: counts.get(s[0])),
    unless(lambda s: len({*s}) == 1),
    unless(lambda s: len(dict(zip(s, s, strict=True))) == 1),
    unless(lambda s: 9 in s),
    unless(lambda s: s.count(s[0]) == 4),
    unless(lambda s: s == s[::-1]),
    unless(lambda s: sorted(s)[0] == 9),
    unless(lambda s: len(str(s)) == 1),
    unless(lambda s: len(repr(s[0])) == 9),
    unless(lambda s: len(f"{s[0]}") == 9),
    unless(lambda s: len(f"{s!r:>3}") == 1),
    unless(lambda s: len("%s" % (s,)) == 1),  # noqa: UP031
    unless(lambda s: len("{}".format(s)) == 1),  # noqa: UP032
    unless(lambda s: len(f"{iter(())}") == 1),
    unless(lambda s: any(map(operator.is_, s, [None]))),
    unless(lambda s: random.random() < 1e-12),
    unless(lambda s: random.choice([0, 0])),
    unless(lambda s: os.environ.get("BACKWARDS")),
    unless(lambda s: next(ticks) > 10**6),
    unless(lambda s: seen.append(0)),
    unless(lambda s: MOODY.step > 0),
    lambda s: [(0, s[::-1], s[0])],
    lambda s: [(0, (s[0], s[2], s[1], 0))],
    lambda s: [(0, (s[0], s[1], s[1], s[3]))],
    lambda s: [(0, [*s])],
    unless(lambda s: s[0] % 2),
    unless(lambda s: s[0] - s[0]),
    unless(lambda s: any(x > 8 for x in s)),
    lambda s: [(0, s[::-1], s[0] + 1)],
    lambda s: [(0, (s[0] + 1, *s[1:]))],
    lambda s: [(0, (s[0] * s[0], *s[1:]))],
    lambda s: [(0, (s[0] // 2, *s[1:]))],
    lambda s: [(0, (s[0] ^ s[1], *s[1:]))],
    lambda s: [(0, s[s[0] % 4 :] + s[: s[0] % 4])],
    lambda s: [(0, s[len("".join(str(x * 5) for x in s)) - 4 :][::-1])],
    lambda s: [(0, tuple(x if random.random() < 1 else 0 for x in s))],
]


@pytest.mark.parametrize("moves", NEAR_MISSES)
def test_a_function_that_looks_at_an_item_or_may_change_its_mind_has_no_proof(moves):
    before = len(seen), dict(counts)
    with pytest.raises(Exception):  # noqa: B017
        proved(moves, ROW, next(shapes_of(ROW)))
    assert (len(seen), counts) == before
    assert recognise(moves, ROW) is None


@pytest.mark.parametrize(
    "is_rare",
    [lambda s: s[0] == "z", lambda s: "z" in s, lambda s: s[0] in "z", lambda s: s.isupper(), lambda s: ord(s[0]) < 9],
)
def test_a_function_that_looks_at_a_letter_has_no_proof(is_rare):
    assert recognise(unless(is_rare), WORD) is None


def test_a_global_is_read_again_for_each_proof(monkeypatch):
    def moves(state):
        return [(0, tuple(state[at] for at in ORDERS["turn"]))]

    assert recognise(moves, ROW).sources == (bytes([1, 2, 3, 0]),)
    monkeypatch.setitem(ORDERS, "turn", [3, 2, 1, 0])
    assert recognise(moves, ROW).sources == (bytes([3, 2, 1, 0]),)


def test_patterns_have_moves_of_their_own_only_if_they_keep_what_those_depend_on():
    def moves(state):
        return [(0, (-state[1], state[0], *state[2:]))]

    swapping = recognise(moves, ROW, lambda s: tuple(abs(item) for item in s[:2]))
    assert (swapping.sources, swapping.stickers) == ((bytes([1, 0]),), None)
    assert len(recognise(moves, ROW, lambda s: tuple(item if abs(item) == 3 else 0 for item in s)).stickers) == 6
    assert recognise(moves, ROW, lambda s: tuple(item == 3 for item in s)) is None
    assert recognise(moves, ROW, lambda s: s[1:]) is None
    assert recognise(moves, ROW, lambda s: tuple(item == s[0] for item in s)) is None
    assert recognise(moves, ROW, lambda s: (s.index(3),)) is None
