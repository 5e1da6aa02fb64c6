"""Fronts of every width, against a list that is read in full."""

from operator import le
from random import Random

import pytest

from fewest.algorithms.fronts.admitting import admit, is_dominated
from fewest.engine.interpreted import Interpreted
from fewest.limits.limiter import Limiter
from fewest.problem import Problem
from fewest.search.options import plan


def empty_search(dominance):
    return Interpreted(plan(Problem((), lambda state: [], None, dominance=dominance), "astar"), Limiter()).workspace


def covers(one, other):
    return all(map(le, one, other))


@pytest.mark.parametrize("width", range(5))
@pytest.mark.parametrize("seed", range(6))
def test_a_front_holds_just_the_states_that_no_other_covers(width, seed):
    rng, search, front, admitted = Random(seed), empty_search(lambda state: (0, state)), {}, set()
    for turn in range(300):
        state = tuple(rng.randrange(4 + 3 * seed) for _ in range(width))
        g = rng.randrange(9) - sum(state) - turn // 20  # later states are better, and known ones come again
        is_new = not any(covers((old_g, *old), (g, *state)) for old, old_g in front.items())
        assert admit(search, state, g) == is_new
        if is_new:
            front = {old: old_g for old, old_g in front.items() if not covers((g, *state), (old_g, *old))} | {state: g}
            admitted.add(state)
        assert {state for state in admitted if not is_dominated(search, state)} == front.keys()


def test_a_large_front_of_two_amounts_is_not_read_in_full():
    class Counted(int):
        comparisons = 0

        def __le__(self, other):
            Counted.comparisons += 1
            return int(self) <= other

    rng, search, size = Random(1), empty_search(lambda state: (0, [*map(Counted, state)])), 3000
    for state in rng.sample([(one, other) for one in range(99) for other in range(99)], size):
        assert admit(search, state, -sum(state))
    assert 0 < Counted.comparisons < size * size / 10  # a list would take over five times as many
