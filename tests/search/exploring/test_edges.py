"""`Space.edges` in compiled code, against the moves that Python gives."""

from dataclasses import dataclass
from enum import Enum
from itertools import islice

import numpy as np
import pytest

import fewest
from fewest.search.exploring import edges

SIZE = 3001
Way = Enum("Way", "UP DOWN")


class Tool:
    def __init__(self, step):
        self.step = step


@dataclass(frozen=True)
class Hour:
    n: int


TOOLS, LISTS = [Tool(1), Tool(7)], [[1], [7]]


def named(n):
    yield f"from {n} up", (n + 1) % SIZE
    yield ("twice", n % 2 == 0, None), 2 * n % SIZE, 0.5
    yield Way.UP if n % 3 else Way.DOWN, 3 * n % SIZE, n % 4


def in_tuples(at):
    return [(axis, (*at[:axis], (at[axis] + 1) % 14, *at[axis + 1 :])) for axis in range(3)]


def in_instances(hour):
    return [(step, Hour((hour.n + step) % SIZE)) for step in (1, 7)]


def with_rare_trips(n):
    return [(10 ** (30 * (n % 1500 == 0)), (n + 1) % SIZE)]


def by_identity(n):
    return [(TOOLS[n % 2], (n + 1) % SIZE)]


def by_list(n):
    return [(LISTS[n % 2], (n + 1) % SIZE)]


def with_numpy_costs(n):
    return [("on", (n + 1) % SIZE, np.int64(n % 3))]


@pytest.fixture
def interpreted(monkeypatch):
    """Has even a small space compiled, and lists the states that Python expands all the same."""
    states, own = [], edges.interpreted_edges
    monkeypatch.setattr(edges, "TRANSLATING_SECONDS", 1e-9)
    monkeypatch.setattr(edges, "COMPILING_SECONDS", 0)
    monkeypatch.setattr(
        edges, "interpreted_edges", lambda moves, some: own(moves, (states.append(s) or s for s in some))
    )
    return states


def by_hand(space, moves):
    return [(state, step[0], step[1], step[2] if step[2:] else 1) for state in space for step in moves(state)]


@pytest.mark.parametrize(
    ("start", "moves"), [(0, named), ((0, 0, 0), in_tuples), (Hour(0), in_instances), (1, with_rare_trips)]
)
def test_compiled_code_gives_the_same_edges_of_the_same_types(start, moves, interpreted):
    space = fewest.explore(start, moves, engine="native")
    assert repr([*space.edges()]) == repr(by_hand(space, moves))
    assert len(interpreted) < len(space) / 3


@pytest.mark.parametrize("moves", [by_identity, by_list])
def test_a_move_that_has_an_identity_is_the_users_own_object(moves, interpreted):
    space = fewest.explore(0, moves, engine="native")
    assert [id(edge[1]) for edge in space.edges()] == [id(edge[1]) for edge in by_hand(space, moves)]


def test_costs_are_plain_numbers(interpreted):
    space = fewest.explore(0, with_numpy_costs, engine="native")
    assert repr([edge[3] for edge in space.edges()]) == repr([n % 3 for n in space])


@pytest.mark.parametrize("given", [{"key": lambda at: tuple(sorted(at))}, {"max_cost": 20}])
def test_edges_stay_within_the_space(given, interpreted):
    space = fewest.explore((0, 0, 0), in_tuples, engine="native", **given)
    key = given.get("key", tuple)
    held = {key(state): state for state in space}
    within = [(*edge[:2], held[key(edge[2])], 1) for edge in by_hand(space, in_tuples) if key(edge[2]) in held]
    assert [*space.edges()] == within


def test_python_goes_on_after_a_failed_check(interpreted, monkeypatch):
    space = fewest.explore(0, named, engine="native")
    monkeypatch.setattr("fewest.compiler.loading.checking.in_any_order", lambda *_: False)
    assert ([*space.edges()], len(interpreted)) == (by_hand(space, named), len(space))


def test_the_first_edges_wait_for_no_compiler(interpreted, monkeypatch):
    space = fewest.explore(0, named, engine="native")
    monkeypatch.setattr(edges, "_link", None)
    assert [*islice(space.edges(), 10)] == by_hand(space, named)[:10]
