from itertools import accumulate, islice
from random import Random

import pytest

from fewest import river
from fewest.river.symmetry import Symmetry
from support.river_variants import assert_legal, best_and_count, symmetric_puzzle


def test_symmetric_puzzles_have_the_cost_and_count_of_an_exhaustive_search(monkeypatch):
    monkeypatch.setattr("fewest.river.problems.LEAST_ORDER", 2)
    random, symmetric = Random(2), 0
    for _ in range(70):
        data = symmetric_puzzle(random)
        best, count = best_and_count(data)
        found = river.solutions(data)
        symmetric += Symmetry(found.puzzle).order >= 6
        assert (found.cost, found.count) == (best, count), data
        listed = list(islice(found, 40))
        assert len({tuple(result.moves) for result in listed}) == min(count, 40)
        for algorithm in ("auto", "bidirectional" if found.puzzle.has_one_goal else "dijkstra"):
            result = river.solve(data, algorithm=algorithm)
            assert (result.cost, result.optimal) == (best, best is not None), data
            for solution in [result, *listed[-1:]] if result else []:
                assert_legal(data, solution)
    assert symmetric > 50


@pytest.mark.parametrize("couples", [15, 20, 25])
def test_couples_cross_in_2n_minus_3_with_four_seats(couples):
    result = river.solve("husbands", couples=couples, boat=4)
    assert (result.cost, result.optimal) == (2 * couples - 3, True)
    assert result.expanded < 5 * couples
    assert not any(map(result.puzzle.breach, result.states, result.moves))


@pytest.mark.parametrize("style", ["by wife", "by husband", "pair by pair"])
def test_couples_are_found_however_the_file_is_written(style):
    random, couples = Random(style), range(12)
    names = random.sample([f"{who}{number}" for who in "mw" for number in couples], 24)
    rules = []
    for own in couples:
        men = [f"m{other}" for other in couples if other != own]
        for threats in men if style == "pair by pair" else [men]:
            sides = (threats, f"w{own}") if style == "by husband" else (f"w{own}", threats)
            rules.append({"unsafe": sides[0], "with": sides[1], "unless": f"m{own}"})
    random.shuffle(rules)
    data = {"format": 1, "boat": {"seats": 4, "safe": True}, "travellers": dict.fromkeys(names, 1), "rules": rules}
    result = river.solve(data, max_states=500)
    assert (result.cost, result.optimal) == (21, True)


@pytest.mark.parametrize(("boat", "start"), [(2, None), (3, None), (3, (0, 0, 1, 0, 1, 1, 1, 1, 0, 0, 1))])
def test_symmetry_changes_no_cost_count_or_reason(boat, start, monkeypatch):
    def answers():
        found = river.solutions("husbands", couples=5, boat=boat, start=start)
        return found.cost, found.count, found.reason, found.states

    with_symmetry = answers()
    monkeypatch.setattr("fewest.river.problems.LEAST_ORDER", 10**9)
    assert answers() == with_symmetry


def test_the_nearest_state_of_a_symmetric_puzzle_is_reached_by_real_crossings():
    nearest = river.solve("husbands", couples=6).nearest
    assert nearest.states == [*accumulate(nearest.moves, nearest.puzzle.after, initial=nearest.puzzle.start)]
    assert nearest.moves
    assert not any(map(nearest.puzzle.breach, nearest.states, nearest.moves))
