"""With a key, a state may be anything. Each kind here is a pair of dials, of which one turns at a time."""

from copy import deepcopy

import numpy as np
import pytest

import fewest


class Dials:
    def __init__(self, positions):
        self.positions = [*positions]

    def __getitem__(self, dial):
        return self.positions[dial]

    def __setitem__(self, dial, position):
        self.positions[dial] = position


KINDS = [list, np.array, Dials, lambda positions: dict(enumerate(positions))]


def key(dials):
    return int(dials[0]), int(dials[1])


def turns(dials):
    for dial in 0, 1:
        for step in 1, -1:
            turned = deepcopy(dials)
            turned[dial] = (turned[dial] + step) % 7
            yield (dial, step), turned


def estimate(dials):
    return int(dials[0] != 2)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("algorithm", ["bfs", "astar", "idastar", "bidirectional", "anytime"])
def test_a_solution_holds_the_users_own_kind_of_state(kind, algorithm):
    start, given = kind([0, 0]), {"heuristic": estimate, "backward": turns, "key": key, "algorithm": algorithm}
    for result in (
        fewest.solve(start, turns, kind([2, 4]), **given),
        fewest.trace(start, turns, kind([2, 4]), **given).result,
    ):
        assert (result.cost, result.optimal, result.states[0] is start) == (5, True, True)
        assert key(result.states[-1]) == (2, 4)


@pytest.mark.parametrize("kind", KINDS)
def test_every_question_is_answered(kind, tmp_path):
    start, goal = kind([0, 0]), kind([2, 1])
    space = fewest.explore(start, turns, key=key)
    assert space.distances() == {(x, y): min(x, 7 - x) + min(y, 7 - y) for x in range(7) for y in range(7)}
    assert (space.distance(goal), space.path(goal).cost, space.toward(goal).cost(start)) == (3, 3, 3)
    assert (len([*space.edges()]), len(space.to_networkx().edges)) == (196, 196)
    found = fewest.solutions(start, turns, goal, key=key)
    assert (found.count, len([*found]), len(found.states)) == (3, 3, 6)
    assert next(fewest.cheapest(start, turns, goal, key=key)).cost == 3
    assert fewest.check_heuristic(start, turns, goal, estimate, key=key).consistent
    result = fewest.solve(fewest.any_of([start, kind([5, 5])]), turns, fewest.any_of([goal, kind([5, 4])]), key=key)
    assert result.cost == 1
    for suffix in "dot", "html":
        result.save(tmp_path / f"dials.{suffix}")


def test_a_list_is_searched_natively():
    result = fewest.solve([0, 0], turns, [2, 4], key=key, engine="native")
    assert (result.cost, result.engine, result.states[-1]) == (5, "native", [2, 4])


def test_a_key_that_drops_too_much_is_caught_where_states_have_no_hash():
    def drive(car):
        return [("on", [car[0] + 1, car[1] - 1]), ("crawl", [car[0] + 1, car[1]], 5)] if car[1] else []

    with pytest.raises(fewest.InputError, match="one state"):
        fewest.solve([0, 3], drive, lambda car: car[0] == 9, key=lambda car: car[0])


def in_place(board):
    board[0][0] = 1
    yield "mark", board


def shallow(board):
    child = board[:]
    child[0][0] += 1
    yield "mark", child


def undone(board):
    board[0][0] += 1
    yield "mark", board
    board[0][0] -= 1


def late(board):
    child = deepcopy(board) if board[0][0] < 5 else board[:]
    child[0][0] += 1
    yield "mark", child


@pytest.mark.parametrize("moves", [in_place, shallow, undone])
def test_moves_that_change_their_state_are_refused(moves):
    with pytest.raises(fewest.InputError, match="changes the state"):
        fewest.solve([[0]], moves, [[9]], key=str)


def test_a_change_that_comes_late_is_refused_too():
    with pytest.raises(fewest.InputError, match="changes the state"):
        fewest.solve([[0]], late, [[9]], key=str)


def test_distances_are_by_state_where_states_are_values(engine):
    space = fewest.explore(0, lambda n: [("on", (n + 1) % 5), ("back", (n - 1) % 5)], engine=engine)
    assert [*space.distances().items()] == [(0, 0), (1, 1), (4, 1), (2, 2), (3, 2)]
