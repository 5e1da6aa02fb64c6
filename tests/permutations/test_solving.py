from fractions import Fraction
from random import Random

import pytest

import fewest
from fewest.permutations import solving
from fewest.permutations.pruning import Automaton
from fewest.permutations.symmetries import symmetries
from support.permuting import (
    CUBE,
    CUBE_TURNS,
    STICKERS,
    cube_moves,
    distances,
    inverses,
    mover,
    pancake_flips,
    random_puzzle,
    random_twisting_puzzle,
    scrambled,
)

pytestmark = pytest.mark.usefixtures("at_once")


@pytest.mark.parametrize("lag", [1, 10**9])  # storing all, and all but nothing
@pytest.mark.parametrize("seed", range(40))
def test_costs_agree_with_a_naive_search(seed, lag, monkeypatch):
    monkeypatch.setattr("fewest.permutations.balls.LAG", min(lag, 30))
    monkeypatch.setattr("fewest.permutations.balls.FEW_STATES", 2000 if lag == 1 else 3)
    solving.rulebook.cache_clear()
    (goal, turns), random = random_puzzle(seed), Random(seed)
    costs = [random.choice([1, 2, 3, 1.5, Fraction(1, 2)]) for _ in turns] if seed % 3 == 0 else None
    true, moves = distances(goal, mover(inverses(turns), costs)), mover(turns, costs)
    starts = [[*true][-1], *random.sample([*true], 2), *(tuple(random.sample(goal, len(goal))) for _ in range(2))]
    for start, result in zip(starts, fewest.solve_many(starts, moves, goal), strict=True):
        assert (result.cost, result.status) == (true.get(start), "solved" if start in true else "unsolvable")
        assert (result.algorithm == "permutations" or start == goal, result.assumes) == (True, "")
        if result and not costs:
            assert result.moves == fewest.solve(start, moves, goal, algorithm="bfs", engine="python").moves


@pytest.mark.parametrize("seed", range(15))
def test_costs_agree_with_a_naive_search_where_moves_twist_the_items(seed):
    start, moves = random_twisting_puzzle(seed)
    true, strangers = distances(start, moves), distances(*random_twisting_puzzle(seed + 3))
    for goal in [*[*true][-2:], *[*strangers][-2:]]:
        result = fewest.solve(start, moves, goal)
        assert (result.cost, result.status) == (true.get(goal), "solved" if goal in true else "unsolvable")
        assert result.algorithm == "permutations" or goal not in true or goal == start


def test_a_cube_is_solved_with_its_symmetries_and_the_result_says_so():
    result = fewest.solve(scrambled(CUBE, cube_moves, 6), cube_moves, CUBE)
    options = {"backward": cube_moves, "algorithm": "bidirectional", "engine": "python"}
    check = fewest.solve(result.states[0], cube_moves, CUBE, **options)
    assert (result.cost, result.optimal, result.engine) == (check.cost, True, "native")
    assert result.engine_reason.startswith("the 18 moves are proved to permute 48 places; symmetries used: 48; table")


def test_pruning_leaves_the_published_number_of_sequences_of_the_cube():
    automaton = Automaton([*map(bytes, CUBE_TURNS)], [1] * 18)
    assert [automaton.sequences(length) for length in range(6)] == [1, 18, 243, 3240, 43254, 577368]


def test_a_symmetry_must_keep_the_goal():
    swaps = [bytes([1, 0, 2]), bytes([0, 2, 1])]
    assert [len(symmetries(swaps, bytes(goal))) for goal in ([0, 1, 2], [0, 1, 0], [0, 0, 1])] == [2, 2, 1]


def restuck(*cycles):
    cube = [*CUBE]
    for cycle in cycles:
        places = [STICKERS.index(sticker) for sticker in cycle]
        for place, source in zip(places, places[1:] + places[:1], strict=True):
            cube[place] = CUBE[source]
    return scrambled("".join(cube), cube_moves, 30)


CORNER, EDGE, OTHER_EDGE = (1, 1, 1), (1, 1, 0), (1, -1, 0)


@pytest.mark.parametrize("engine", ["auto", "python"])
@pytest.mark.parametrize(
    ("start", "words"),
    [
        (restuck([(CORNER, 0), (CORNER, 1), (CORNER, 2)]), "43,252,003,274,489,856,000 ways"),
        (restuck([(EDGE, 0), (OTHER_EDGE, 0)], [(EDGE, 1), (OTHER_EDGE, 1)]), "none of those"),
        (restuck([(EDGE, 0), (EDGE, 1)]), "none of those"),
        (restuck([(CORNER, 0), (CORNER, 1)]), "none of those"),
        (restuck([(CORNER, 0), (EDGE, 1)]), "no moves can bring the item"),
        ("X" + CUBE[1:], "other items"),
    ],
)
def test_a_cube_that_was_put_together_wrongly_is_unsolvable(start, words, engine):
    result = fewest.solve(start, cube_moves, CUBE, engine=engine, max_states=10_000)
    assert (result.status, words in result.reason, result.assumes) == ("unsolvable", True, "")


class Wildcard:
    def __eq__(self, other):
        return True

    def __hash__(self):
        return 0


@pytest.mark.parametrize("anything", [Wildcard(), 4.0])
def test_a_goal_is_matched_by_equality(anything):
    assert fewest.solve((1, 0, 2, 3, 4), pancake_flips, (0, 1, 2, 3, anything)).cost == 1


def test_more_symmetries_than_fit_one_word_keep_the_costs():
    lines = [[*range(at, 9, 3)] for at in range(3)] + [[*range(at, at + 3)] for at in (0, 3, 6)]
    turns = [[line[line.index(at) - 1] if at in line else at for at in range(9)] for line in lines]
    moves, goal = mover(turns + inverses(turns)), tuple(range(9))
    for start in (scrambled(goal, moves, 30, seed) for seed in range(5)):
        result = fewest.solve(start, moves, goal)
        assert result.cost == fewest.solve(start, moves, goal, backward=moves, engine="python").cost
        assert "symmetries used: 72" in result.engine_reason


def test_where_the_group_does_not_tell_the_search_does(monkeypatch):
    monkeypatch.setattr("fewest.permutations.solvability.MOST_TRIES", 0)
    moves = mover([[1, 2, 0, 3, 4], [0, 1, 3, 4, 2]])  # both are even
    assert fewest.solve((1, 0, 2, 3, 4), moves, (0, 1, 2, 3, 4)).reason.code == "no-goal-reached"
    assert fewest.solve((1, 0, 2, 3, 3), moves, (0, 1, 2, 3, 3)).optimal


@pytest.mark.parametrize("limit", [{"max_cost": 9}, {"max_states": 5000}, {"max_seconds": 0.3}])
def test_a_limit_stops_it_with_a_true_bound(limit):
    result = fewest.solve(scrambled(CUBE, cube_moves, 80), cube_moves, CUBE, **limit)
    assert (result.status, result.reason[:7], result.lower_bound <= 20) == ("stopped", "reached", True)
    assert "max_cost" not in limit or result.lower_bound == 10


def test_ctrl_c_hands_over_the_bound():
    def interrupt(progress):
        if (progress.lower_bound or 0) >= 9:
            raise KeyboardInterrupt

    with pytest.raises(fewest.Interrupted) as caught:
        fewest.solve(scrambled(CUBE, cube_moves, 80), cube_moves, CUBE, progress=interrupt)
    assert caught.value.result.lower_bound == 9


def test_the_next_run_finds_the_tables_and_another_puzzle_does_not(monkeypatch, tmp_path):
    monkeypatch.setenv("FEWEST_CACHE", str(tmp_path))
    monkeypatch.setattr("fewest.permutations.meeting.KEPT_BYTES", range(1000, 10**9))
    goal, results = tuple(range(11)), []
    for each in (goal, goal, (0, 0, *goal[2:])):
        solving.rulebook.cache_clear()
        results.append(fewest.solve(tuple(Random(1).sample(each, 11)), pancake_flips, each))
    assert results[0].moves == results[1].moves
    assert results[1].generated < 0.8 * results[0].generated
    assert len({path.name.split("-")[1] for path in tmp_path.glob("near-*")}) == 2


@pytest.mark.parametrize("options", [{"algorithm": "bfs"}, {"engine": "python"}, {"heuristic": lambda stack: 0}])
def test_a_search_that_the_user_has_chosen_is_left_alone(options):
    assert fewest.solve((2, 4, 0, 3, 1), pancake_flips, (0, 1, 2, 3, 4), **options).algorithm in ("bfs", "astar")


@pytest.mark.parametrize("costs", [[0, 1], [0.1, 0.3], [1, 1000]])
def test_costs_that_are_no_small_multiples_of_one_unit_are_left_to_dijkstra(costs):
    moves, start, goal = mover([[1, 2, 3, 0], [1, 0, 2, 3]], costs), (3, 2, 1, 0), (0, 1, 2, 3)
    result = fewest.solve(start, moves, goal)
    assert (result.algorithm, result.cost) == ("dijkstra", pytest.approx(distances(start, moves)[goal]))
