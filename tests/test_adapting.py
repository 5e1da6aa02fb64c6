"""Problem objects in the shapes of three frameworks, written here from their method names."""

import pytest

import fewest

ROADS = {"S": {"A": 1, "B": 2, "G": 9}, "A": {"B": 1, "G": 5}, "B": {"G": 2}, "G": {}}
LEFT = {"S": 4, "A": 3, "B": 2, "G": 0}


class Driving:
    def actions(self, state):
        return list(ROADS[state])

    def result(self, state, action):
        return action


class ThirdEdition(Driving):
    initial = "S"

    def goal_test(self, state):
        return state == "G"

    def path_cost(self, cost, state, action, child):
        return cost + ROADS[state][child]

    def h(self, node):
        return LEFT[node.state]


class FourthEdition(Driving):
    initial = "S"

    def is_goal(self, state):
        return state == "G"

    def action_cost(self, state, action, child):
        return ROADS[state][child]

    def h(self, node):
        return 0


class Simple(Driving):
    initial_state, is_goal, cost = "S", FourthEdition.is_goal, FourthEdition.action_cost

    def heuristic(self, state):
        return LEFT[state]


class Berkeley:
    isGoalState = FourthEdition.is_goal

    def getStartState(self):
        return "S"

    def getSuccessors(self, state):
        return [(town, town, length) for town, length in ROADS[state].items()]


@pytest.mark.parametrize("engine", ["python", "native"])
@pytest.mark.parametrize(
    ("kind", "is_informed"), [(ThirdEdition, True), (FourthEdition, False), (Simple, True), (Berkeley, False)]
)
def test_each_framework_is_solved(kind, is_informed, engine):
    arguments = fewest.adapt(kind())
    assert [*arguments] == ["start", "moves", "goal", *["heuristic"] * is_informed]
    result = fewest.solve(**arguments, engine=engine)
    assert (result.moves, result.cost, result.optimal) == (["B", "G"], 4, True)


def test_a_path_cost_that_is_no_sum_is_refused():
    problem = ThirdEdition()
    problem.path_cost = lambda cost, state, action, child: max(cost, ROADS[state][child])
    with pytest.raises(fewest.InputError, match="path_cost must add"):
        fewest.adapt(problem)


@pytest.mark.parametrize("thing", [Driving(), ThirdEdition, {}])
def test_anything_else_is_told_the_names_that_count(thing):
    with pytest.raises(fewest.InputError, match="getStartState"):
        fewest.adapt(thing)


class Node:
    def __init__(self, state):
        self.state = state


def test_an_h_that_takes_nodes_and_states_is_given_its_own_kind_of_node():
    problem = ThirdEdition()
    problem.h = lambda node: LEFT[node.state if isinstance(node, Node) else node]
    assert fewest.solve(**fewest.adapt(problem)).cost == 4


def test_an_h_that_is_infinite_for_want_of_places_is_left_out():
    problem = ThirdEdition()
    problem.h = lambda node: float("inf")
    assert fewest.solve(**fewest.adapt(problem)).optimal
