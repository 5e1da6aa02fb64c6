from fractions import Fraction
from itertools import islice, product

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from fewest import river
from fewest.river import Breach
from support.river import assert_legal, count_best, crossings, distances, least_time, puzzles


@settings(max_examples=300)
@given(puzzles(), st.sampled_from(["auto", "idastar", "bidirectional"]))
def test_random_puzzles_cost_what_a_naive_search_finds(puzzle, algorithm):
    data, start = puzzle
    result = river.solve(data, start=start, algorithm=algorithm)
    assert result.cost == least_time(data, start)
    if result:
        assert result.optimal
        assert_legal(data, result)


@given(puzzles())
def test_optimal_solutions_are_counted_and_listed_as_a_naive_search_does(puzzle):
    data, start = puzzle
    for kind in data["travellers"].values():
        kind["time"] = kind.get("time") or 1
    found = river.solutions(data, start=start)
    assert found.count == count_best(data, start)
    for result in islice(found, 5):
        assert (result.cost, result.puzzle.start) == (least_time(data, start), start)
        assert_legal(data, result)


def test_the_classics_have_their_published_numbers_of_solutions():
    assert [river.solutions(name).count for name in ("missionaries", "farmer", "husbands")] == [4, 2, 486]


@given(puzzles())
def test_the_head_count_never_overestimates(puzzle):
    data, start = puzzle
    time = least_time(data, start)
    assert time is None or river.describe(data).problem().heuristic(start) <= time


@given(puzzles())
def test_a_crossing_has_a_breach_exactly_when_it_is_illegal(puzzle):
    data, state = puzzle
    puzzle = river.describe(data)
    loads = product(range(-1, 4), repeat=len(puzzle.kinds))
    allowed = {(load, puzzle.after(state, load), puzzle.time(load)) for load in loads if not puzzle.breach(state, load)}
    assert allowed == set(crossings(data, state))


def test_a_breach_says_which_rule_is_broken_and_where():
    farmer = river.built_in("farmer")
    wolf_eats_goat, goat_eats_cabbage = farmer.rules
    assert farmer.breach(farmer.start, (0, 0, 0, 0)) == Breach("empty")
    assert farmer.breach(farmer.start, (1, 1, 1, 0)) == Breach("seats")
    assert farmer.breach(farmer.start, (0, 0, 1, 0)) == Breach("rower")
    assert farmer.breach(farmer.start, (1, 0, 0, 1)) == Breach("unsafe", "left", wolf_eats_goat)
    assert farmer.breach((0, 1, 0, 0, 1), (1, 0, 0, 0)) == Breach("unsafe", "right", goat_eats_cabbage)
    assert farmer.breach((0, 1, 0, 0, 1), (1, 1, 0, 0)) == Breach("absent", "right")
    sheep = river.describe(4, 2, boat=3, safe_boat=True)
    assert sheep.breach(sheep.start, (1, 2)) == Breach("unsafe", "boat", sheep.rules[0])
    assert sheep._replace(boat=river.Boat(weight=1)).breach(sheep.start, (1, 1)) == Breach("weight")


def test_the_built_in_puzzles_have_their_published_answers():
    answers = {name: river.solve(name).cost for name in river.BUILT_IN}
    assert answers == {"missionaries": 11, "farmer": 7, "husbands": 11, "family": 17, "torch": 17}


def test_five_jealous_couples_cross_in_11_with_a_boat_of_3():
    men = [f"man {number}" for number in range(5)]
    data = {
        "format": 1,
        "boat": {"seats": 3, "safe": True},
        "travellers": {name: 1 for man in men for name in (man, f"wife of {man}")},
        "rules": [{"unsafe": f"wife of {man}", "with": sorted(set(men) - {man}), "unless": man} for man in men],
    }
    assert river.solve(data).cost == 11
    assert river.solve(data, boat=2).status == "unsolvable"


def test_alcuins_heavy_parents_and_two_children_cross_in_9():
    travellers = {"adults": {"count": 2, "weight": 100}, "children": {"count": 2, "weight": 50}}
    assert river.solve({"format": 1, "boat": {"weight": 100}, "travellers": travellers}).cost == 9


@pytest.mark.parametrize(("count", "time"), [(1, "0.1"), (6, "1.1")])
def test_decimal_weights_and_times_add_up_exactly(count, time):
    travellers = {"light": {"count": count, "weight": 0.1, "time": 0.1}, "heavy": {"weight": 0.2, "time": 0.1}}
    result = river.solve({"format": 1, "boat": {"weight": 0.3, "seats": 2}, "travellers": travellers})
    assert (result.cost, result.optimal) == (Fraction(time), True)


@settings(max_examples=30)
@given(puzzles())
def test_an_unsolvable_puzzle_says_how_many_states_it_reaches_and_how_near_they_come(puzzle):
    data, start = puzzle
    reached, result = distances(data, start), river.solve(data, start=start)
    assume(not result and "breaks a rule" not in result.reason and len(reached) > 1)
    everyone = sum(result.puzzle.everyone)
    across = everyone - min(sum(state[:-1]) for state in reached)
    assert f"only {len(reached)} states can be reached, with at most {across} of the {everyone}" in result.reason


@pytest.mark.parametrize("name", ["missionaries", "farmer", "torch"])
def test_a_puzzle_compiles_and_gives_the_same_answer(name):
    native, python = (river.solve(name, engine=engine) for engine in ("native", "python"))
    assert (native.engine, native.moves, native.expanded) == ("native", python.moves, python.expanded)


@pytest.mark.parametrize(
    ("name", "size"), [("husbands", {"couples": 12, "boat": 4}), ("torch", {"times": range(1, 60, 3), "boat": 2})]
)
def test_loads_that_are_listed_state_by_state_are_not_offered_to_the_compiler(name, size, monkeypatch):
    monkeypatch.setattr("fewest.search.tiers.switching.Tiers._work_on_phase", None)
    result = river.solve(name, **size)
    assert (result.optimal, result.engine) == (True, "python")
    assert result.engine_reason == "loads are listed state by state, which does not compile"


@pytest.mark.parametrize("seconds", [0.0001, 0.0003, 0.001])
def test_a_time_limit_that_falls_while_the_loads_are_counted_stops_the_search(seconds):
    travellers = {f"kind {weight}": {"count": 2, "weight": weight} for weight in range(1, 23)}
    puzzle = {"format": 1, "boat": {"seats": 12, "weight": 150}, "travellers": travellers}
    result = river.solve(puzzle, max_seconds=seconds)
    assert (result.status, result.reason) == ("stopped", f"reached the time limit of {seconds} s")
