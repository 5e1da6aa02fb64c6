from itertools import islice, product
from random import Random

import pytest

from fewest import InputError, river
from support.river_variants import as_people, assert_legal, best_and_count, crossings, random_puzzle

FOUR = {name: {} for name in "abcd"}


def with_two_seats(travellers, *rules, **keys):
    return {"format": 2, "boat": {"seats": 2}, "travellers": travellers, "rules": rules, **keys}


@pytest.mark.parametrize(
    ("data", "cost"),
    [
        (with_two_seats(FOUR, {"alone": ["a"], "where": ["banks", "boat"]}), 5),
        (with_two_seats(FOUR, {"unsafe": ["a"], "with": ["b", "c", "d"], "where": "boat"}), 7),
        (with_two_seats({"east": {"count": 3}, "west": {"count": 2, "across": 2, "ends": "left"}}), 3),
        (with_two_seats({name: {"trips": trips} for name, trips in zip("abcd", (3, 3, 1, 1), strict=True)}), 5),
        (with_two_seats({name: {"trips": trips} for name, trips in zip("abcd", (3, 1, 1, 1), strict=True)}), None),
        (with_two_seats({"strong": {"count": 2, "trips": 3}, "weak": {"count": 2, "trips": 1}}), 5),
    ],
)
def test_each_variant_has_its_known_answer(data, cost):
    result = river.solve(data)
    assert (result.cost, result.status) == (cost, "solved" if cost else "unsolvable")
    if result:
        assert_legal(data, result)


def test_four_jealous_couples_need_an_island():
    couples = river.describe("husbands", couples=4)
    assert river.solve(couples).status == "unsolvable"
    start = couples._replace(islands=1).state_with(couples.everyone, 0)
    assert river.solve(couples._replace(islands=1, start=start)).cost == 16


@pytest.mark.parametrize("how", ["table", "runs", "state by state"])
def test_random_puzzles_have_the_cost_and_count_of_an_exhaustive_search(how, monkeypatch):
    if how == "runs":
        monkeypatch.setattr("fewest.river.loads.LONG_RUN", 0)
        monkeypatch.setattr("fewest.river.problems.LOADS_TO_THIN", 0)
    if how == "state by state":
        monkeypatch.setattr("fewest.river.solving.MOST_CELLS", 0)
    random = Random(how)
    for _ in range(150):
        data = random_puzzle(random)
        best, count = best_and_count(data)
        found = river.solutions(data)
        assert (found.cost, found.count) == (best, count), data
        for algorithm in ("auto", "bidirectional" if found.puzzle.has_one_goal else "dijkstra"):
            result = river.solve(data, algorithm=algorithm)
            assert (result.cost, result.optimal) == (best, best is not None), data
            for solution in [result, *islice(found, 2)] if result else []:
                assert_legal(data, solution)


def test_a_move_has_a_breach_exactly_when_it_is_illegal():
    random = Random(1)
    for _ in range(60):
        puzzle = river.describe(data := random_puzzle(random))
        state = puzzle.start
        while random.random() < 0.7 and (steps := list(puzzle.problem().moves(state))):
            state = random.choice(steps)[1]
        assert river.describe(data, start=state).start == state
        legal = {step[0]: as_people(puzzle, step[1]) for step in puzzle.problem().moves(state)}
        assert sorted(legal.values()) == sorted(crossings(data, as_people(puzzle, state)))
        for load, to in product(product(range(3), repeat=len(puzzle.kinds)), range(4)):
            move = puzzle.move(state, load, to)
            assert (puzzle.breach(state, move) is None) == (move in legal)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (with_two_seats(FOUR, {"alone": "a", "unless": "b"}), "both alone and unless"),
        (with_two_seats(FOUR, {"alone": []}), r"rules\[1\].alone is missing"),
        (with_two_seats(FOUR, {"alone": "a", "where": "bank"}), "did you mean 'banks'"),
        (with_two_seats(FOUR, {"alone": "a", "where": []}), "one or more of: banks, boat"),
        (with_two_seats(FOUR, islands=11), "islands must be a whole number from 0 to 10"),
        (with_two_seats(FOUR, time_unit="minute"), "did you mean 'minutes'"),
        (with_two_seats({"a": {"ends": "island"}}), "travellers.a.ends: unknown name"),
        (with_two_seats({"a": {"trips": -1}}), "travellers.a.trips must be a whole number"),
        (with_two_seats({"a": {"count": 10**6, "trips": 1}}), "at most 1,000 travellers"),
    ],
)
def test_a_mistake_in_format_2_is_named(data, message):
    with pytest.raises(InputError, match=message):
        river.describe(data)


def test_pasted_text_may_have_a_byte_order_mark():
    assert river.parse("\ufeffformat = 2\r\nislands = 1\r\nboat.seats = 2\r\ntravellers.a = 1").start == (1, 0, 0)


def test_a_puzzle_that_trips_do_not_spoil_fails_without_counting_them():
    pairs = {"monks": {"count": 4, "trips": 50}, "ogres": {"count": 4, "trips": 50}}
    result = river.solve(with_two_seats(pairs, {"unsafe": "monks", "with": "ogres", "outnumbered": True}))
    assert (result.status, result.reason[:46]) == ("unsolvable", "even with no limit on trips, only 11 states ca")


def test_too_few_trips_to_bring_the_boat_back_are_seen_at_once():
    result = river.solve(with_two_seats({f"p{number}": {"trips": 1 + number % 4} for number in range(12)}))
    assert (result.status, result.expanded, result.reason) == (
        "unsolvable",
        1,
        "there is no way within the limits on trips",
    )
