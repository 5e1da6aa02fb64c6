"""A key that merges unlike states is an error, and a claim that rests on a key says so."""

from random import Random

import pytest

import fewest

ROADS = {"S": [("M", 1, 9), ("M", 5, 1)], "M": [("G", 1, 5)], "G": []}


def drive(state):
    town, used = state
    return [(to, (to, used + fuel), cost) for to, cost, fuel in ROADS[town] if used + fuel <= 10]


def arrived(state):
    return state[0] == "G"


def place(state):
    return state[0]


def both_ways(hour):
    return [("on", (hour + 1) % 12), ("back", (hour - 1) % 12)]


def either_way(hour):
    return min(hour, 12 - hour)


CALLS = {
    "solve": lambda **options: fewest.solve(("S", 0), drive, arrived, **options),
    "idastar": lambda **options: fewest.solve(("S", 0), drive, arrived, algorithm="idastar", **options),
    "solve_many": lambda **options: [*fewest.solve_many([("S", 0)], drive, arrived, **options)],
    "trace": lambda **options: fewest.trace(("S", 0), drive, arrived, **options).result,
    "solutions": lambda **options: fewest.solutions(("S", 0), drive, arrived, **options),
    "cheapest": lambda **options: [*fewest.cheapest(("S", 0), drive, arrived, **options)],
    "explore": lambda **options: fewest.explore(("S", 0), drive, **options),
}


@pytest.mark.parametrize("call", CALLS)
def test_a_key_that_drops_the_fuel_is_an_error_that_shows_both_states(call, engine):
    with pytest.raises(fewest.InputError, match=r"key makes \('M', 9\) and \('M', 1\) one state"):
        CALLS[call](key=place, engine=engine)


def test_a_clock_that_runs_out_long_after_the_merge_is_noticed():
    def wander(state):
        at, time = state
        return [(step, ((at + step) % 5, time + 1)) for step in (1, 2) if time < 60]

    with pytest.raises(fewest.InputError, match="has no match"):
        fewest.solve((0, 0), wander, lambda state: False, key=place)


def test_a_key_that_drops_what_costs_depend_on_is_noticed_in_a_large_search(engine):
    chance, size = Random(1), 60
    heights = [[chance.randrange(10**6) for _ in range(size)] for _ in range(size)]

    def climb(state):
        x, y, ladder = state
        for a, b in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if 0 <= a < size and 0 <= b < size:
                need = max(ladder, heights[b][a] - heights[y][x])
                yield None, (a, b, need), need - ladder

    with pytest.raises(fewest.InputError, match="key makes"):
        fewest.solve((0, 0, 0), climb, lambda s: s[0] == s[1] == size - 1, key=lambda s: s[:2], engine=engine)


def test_a_goal_that_the_key_hides_is_an_error_and_not_unsolvable(engine):
    space = fewest.explore(0, both_ways, key=either_way, engine=engine)
    with pytest.raises(fewest.InputError, match="only 9 is a goal"):
        space.toward(lambda hour: hour == 9)
    with pytest.raises(fewest.InputError, match="only 9 is a goal"):
        fewest.solve(0, both_ways, lambda hour: hour == 9, key=either_way, engine=engine)


def test_the_number_of_moves_to_a_key_matters_only_to_a_count():
    steps = {0: [("a", 1), ("b", -1)], 1: [("c", 2)], -1: [("d", 2), ("e", 2)], 2: []}
    assert fewest.solve(0, steps.get, 2, key=abs).cost == 2
    with pytest.raises(fewest.InputError, match="key makes 1 and -1"):
        fewest.solutions(0, steps.get, 2, key=abs)


def test_states_that_grow_without_end_do_not_hold_up_the_check():
    space = fewest.explore(2, lambda n: [("add", n + 1), ("square", n * n)], key=lambda n: n % 7)
    assert len(space) == 7


def test_a_claim_names_all_that_it_rests_on():
    alike = "states with equal keys behave alike"
    options = {"key": either_way, "heuristic": lambda hour: 0}
    assert fewest.solve(0, both_ways, 3, **options).assumes == f"the heuristic never overestimates and {alike}"
    assert str(fewest.solve(0, both_ways, lambda hour: False, key=either_way)).endswith(f", if {alike}")
    space = fewest.explore(0, both_ways, key=either_way)
    found = fewest.solutions(0, both_ways, 3, key=either_way)
    cheapest = next(fewest.cheapest(0, both_ways, 3, key=either_way))
    claims = [space, space.path(3), space.toward(0).path(3), found, next(iter(found)), cheapest]
    assert {claim.assumes for claim in claims} == {alike}
