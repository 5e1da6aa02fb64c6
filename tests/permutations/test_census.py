import pickle
from collections import Counter

import pytest

import fewest
from support.permuting import distances, mover, pancake_flips, random_puzzle, random_twisting_puzzle

pytestmark = pytest.mark.usefixtures("at_once")


@pytest.mark.parametrize("seed", range(40, 80))
def test_layers_agree_with_a_naive_search(seed):
    start, turns = random_puzzle(seed)
    counted, true = (
        fewest.census(start, mover(turns, [2] * len(turns)), max_memory=10**7),
        distances(start, mover(turns)),
    )
    assert (counted.layers, counted.complete) == ([*Counter(sorted(true.values())).values()], True)
    assert sorted(counted.farthest) == sorted(state for state in true if true[state] == len(counted.layers) - 1)


@pytest.mark.parametrize("seed", [0, 2, 3, 5, 6, 8, 9, 11])
def test_layers_agree_with_a_naive_search_where_moves_twist_the_items(seed):
    start, moves = random_twisting_puzzle(seed)
    counted, true = fewest.census(start, moves), distances(start, moves)
    assert (counted.layers, "ranks" in counted.engine_reason) == ([*Counter(sorted(true.values())).values()], True)
    assert sorted(counted.farthest) == sorted(state for state in true if true[state] == len(counted.layers) - 1)


def test_nine_pancakes_are_ranked_and_give_the_published_layers():
    counted = pickle.loads(pickle.dumps(fewest.census(tuple(range(9)), pancake_flips, backward=pancake_flips)))
    assert counted.layers == [1, 8, 56, 391, 2278, 10666, 38015, 93585, 132697, 79379, 5804]
    assert (counted.engine_reason.endswith("362,880 ranks"), counted.assumes) == (True, "")


def test_a_limit_leaves_the_whole_layers():
    counted = fewest.census("abcdefg", pancake_flips, max_states=500)
    assert (counted.layers, len(counted.farthest), counted.complete) == ([1, 6, 30, 149], 149, False)
