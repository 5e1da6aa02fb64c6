import pickle
from math import inf

import pytest

import fewest
from support.permuting import (
    CUBE_TURNS,
    STICKERS,
    distances,
    mover,
    pancake_flips,
    random_puzzle,
    random_twisting_puzzle,
)

pytestmark = pytest.mark.usefixtures("at_once")


@pytest.fixture(autouse=True)
def _every_table_is_large(monkeypatch, tmp_path):
    monkeypatch.setenv("FEWEST_CACHE", str(tmp_path))
    for module in ("ranked", "collecting"):
        monkeypatch.setattr(f"fewest.search.tabulating.{module}.FEWEST_PATTERNS", 2)


def same(state):
    return state


def first_four(stack):
    return tuple(size if size < 4 else None for size in stack)


@pytest.mark.parametrize("seed", range(40))
def test_a_swept_table_has_the_distances_of_a_naive_search(seed):
    goal, turns = random_puzzle(seed)
    moves = mover(turns, [1 + seed % 2] * len(turns))
    heuristic, true = fewest.pattern_heuristic(goal, moves, same, max_memory=10**7), distances(goal, moves)
    some = [*true][:: 1 + len(true) // 300]
    assert (len(heuristic.table), heuristic.complete) == (len(true), True)
    assert [heuristic.table[state] for state in some] == [heuristic(state) for state in some] == [*map(true.get, some)]
    assert len(true) > 2000 or heuristic.table == true


def test_three_corners_of_the_cube_take_half_a_byte_each_and_are_found_again():
    kept = [(1, 1, 1), (1, 1, -1), (-1, 1, 1)]
    corners = [place for place, (cubie, _) in enumerate(STICKERS) if 0 not in cubie]
    labels = {place: place if cubie in kept else -1 for place, (cubie, _) in enumerate(STICKERS)}

    def moves(cube):
        return mover(CUBE_TURNS)(cube)

    def abstract(cube):
        return tuple(labels[sticker] for sticker in [cube[place] for place in corners])

    goal = tuple(range(54))
    built, found = (fewest.pattern_heuristic(goal, moves, abstract) for _ in range(2))
    assert (len(built.table), len(built._distances.entries)) == (24 * 21 * 18, 24 * 21 * 18 // 2)
    assert (built.expanded, found.expanded, found.table) == (24 * 21 * 18, 0, built.table)
    assert built.table == distances(
        abstract(goal), mover([[corners.index(t[at]) for at in corners] for t in CUBE_TURNS])
    )


def test_a_swept_table_is_pickled_and_compiles():
    goal, start = tuple(range(8)), (3, 6, 1, 7, 0, 5, 2, 4)
    heuristic = pickle.loads(pickle.dumps(fewest.pattern_heuristic(goal, pancake_flips, first_four)))
    result = fewest.solve(start, pancake_flips, goal, heuristic=heuristic, engine="native")
    assert (result.cost, result.optimal) == (fewest.solve(start, pancake_flips, goal).cost, True)
    assert (heuristic((9,) * 8), heuristic((0, 1)), (9,) * 8 in heuristic.table) == (inf, inf, False)


@pytest.mark.parametrize("seed", [0, 5])
def test_a_table_of_twisted_pieces_is_swept_and_compiles(seed):
    goal, moves = random_twisting_puzzle(seed)
    heuristic, true = fewest.pattern_heuristic(goal, moves, same), distances(goal, moves)
    assert (heuristic.table, "ranks" in heuristic.engine_reason) == (true, True)

    def is_farthest(state):
        return heuristic(state) == heuristic(last)

    last = [*true][-1]
    assert fewest.solve(goal, moves, is_farthest, engine="native").cost == true[last]


def test_a_sweep_that_is_cut_short_is_admissible_and_is_not_kept(tmp_path):
    goal = tuple(range(7))
    heuristic, true = (
        fewest.pattern_heuristic(goal, pancake_flips, same, max_states=500),
        distances(goal, pancake_flips),
    )
    assert (heuristic.complete, heuristic.beyond, [*tmp_path.glob("ranked-*")]) == (False, 4, [])
    assert all(heuristic(state) == min(distance, 4) for state, distance in true.items())


def test_a_table_too_deep_for_a_byte_is_searched():
    turn = [*range(1, 17), 0, *range(18, 36), 17]
    heuristic = fewest.pattern_heuristic(goal := tuple(range(36)), mover([turn]), same)
    assert heuristic.table == distances(goal, mover([turn]))


@pytest.mark.parametrize("abstract", [lambda stack: stack[:3], lambda stack: (*first_four(stack[:3]), *stack[3:])])
def test_a_pattern_that_the_moves_do_not_respect_is_still_refused(abstract):
    with pytest.raises(fewest.InputError, match="hides something"):
        fewest.pattern_heuristic(tuple(range(6)), pancake_flips, abstract)
