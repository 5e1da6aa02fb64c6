"""Spaces for the layered engine, and a naive count to hold it to."""

from functools import cache
from random import Random

from fewest.limits.limiter import Limiter
from fewest.problem import NO_GOAL, Problem
from fewest.search import census as censuses
from fewest.search.options import plan
from fewest.search.scaling.options import Scaling
from fewest.search.sequels import in_layers


def naive_layers(start, moves, key=lambda state: state):
    """Each as the set of its keys."""
    seen, last, layers = {key(start)}, [start], []
    while last:
        layers.append({*map(key, last)})
        last = [
            *{key(step[1]): step[1] for state in last for step in moves(state) if key(step[1]) not in seen}.values()
        ]
        seen.update(map(key, last))
    return layers


def assert_counts(counted, start, moves, key=lambda state: state):
    expected = naive_layers(start, moves, key)
    assert (counted.reason, counted.complete, counted.layers) == ("", True, [*map(len, expected)])
    assert (len(counted), len(counted.farthest)) == (sum(map(len, expected)), len(expected[-1]))
    assert {*map(key, counted.farthest)} == expected[-1]


def layered_census(start, moves, engine, *, key=None, is_reversible=False, workers=None, scratch=None, **limits):
    """On the layered engine from the first state on, however small the space is."""
    problem = Problem(start, moves, NO_GOAL, key=key)
    with (
        Limiter(**limits) as limiter,
        Scaling(workers, None, None, scratch).driver("census", problem, limiter, engine, None) as driver,
    ):
        return censuses._counted(driver.run(in_layers(plan(problem, "bfs"), is_reversible=is_reversible)), problem)


@cache
def random_digraph(seed, size):
    """With loops, parallel edges and dead ends. All are compiled as one."""
    random = Random(seed)
    table = [
        [random.randrange(size) for _ in range(random.choice([0, 1, 2, 2, 3, 5]) if n else 4)] for n in range(size)
    ]

    def moves(state):
        for child in table[state]:
            yield None, child

    return moves


def pancakes(count):
    """The moves look at an item, or they would be known for permutations, and not be searched in layers."""

    def moves(stack):
        for top in range(2, count + 1 if stack[0] != -1 else 0):
            yield top, stack[:top][::-1] + stack[top:]

    return tuple(range(count)), moves


PANCAKE_LAYERS = {  # OEIS A092113
    8: [1, 7, 42, 251, 1191, 4281, 10561, 15011, 8520, 455],
    9: [1, 8, 56, 391, 2278, 10666, 38015, 93585, 132697, 79379, 5804],
}


def wide_moves(state):
    """States of several words, some of which differ only in their last."""
    number = state[-1] * 3000 + state[0]
    for child in (number * 7 + 1, number * 11 + 5, number + 3000):
        low, high = child % 3000, child // 3000 % 4
        yield None, (low, *[(low * place) % 1000 for place in range(1, 20)], high)


WIDE_START = (0,) * 21


def widening_moves(state):
    """Far from the start come larger numbers, a key of more words, and new letters."""
    number = state[0]
    for child in (2 * number + 1, 2 * number + 2, number // 3):
        if child < 6000:
            yield None, (child, child**3 * (child > 3000), (child << 40) * (child > 5000), "abcdef"[child // 1100])


WIDENING_START = (0, 0, 0, "a")


class Noted:
    """Equal whatever its note."""

    def __init__(self, number, note):
        self.number, self.note = number, note

    def __eq__(self, other):
        return self.number == other.number

    def __hash__(self):
        return self.number // 4  # unequal states share it


def noted_moves(state):
    for way in (1, 2, 3):
        yield way, Noted((state.number * (way + 1) + way**3) % 5003, (state.note + way) % 50)
