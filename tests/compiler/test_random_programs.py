import random

import pytest

import fewest
from support.compiling import define
from support.programs import random_problem

INFORMED, BLIND = ["astar", "idastar"], ["auto", "bfs", "dfs"]


def outcome(names, algorithm, engine):
    """Everything that the engines must agree on, and why the search was not native, if it was not."""
    heuristic = names["heuristic"] if algorithm in INFORMED else None
    try:
        result = fewest.solve(
            (0, 1, (2, 0, 1)), names["moves"], names["goal"], heuristic=heuristic, algorithm=algorithm, engine=engine
        )
    except fewest.CompileError:
        raise
    except Exception as error:
        return (type(error), str(error)), ""
    fields = ("status", "moves", "states", "cost", "optimal", "lower_bound", "expanded", "generated", "stored")
    return [getattr(result, field) for field in fields], result.engine_reason


@pytest.mark.parametrize("seed", range(40))
def test_both_engines_agree_on_a_random_program(seed):
    source = random_problem(random.Random(seed))
    names = define(source)
    # With a heuristic all of the program is compiled. Without, the same moves and goal are compiled once more.
    for algorithm in INFORMED + BLIND if seed % 4 == 0 else INFORMED:
        native, why_interpreted = outcome(names, algorithm, "native")
        assert native == outcome(names, algorithm, "python")[0], source
        assert not why_interpreted, source


# How a state `(x, y, items)` is wrapped, given its parent; how it is unwrapped; and the key that the form needs.
FORMS = {
    "node": ("Node(state, parent)", "form.state", None),
    "plain": ("Plain(state, parent)", "form.state", "form.state"),
    "lists": ("[[*state[:2]], [*state[2]]]", "(*form[0], tuple(form[1]))", "str(form)"),
    "dict": ("dict(zip('xyz', state))", "(form['x'], form['y'], form['z'])", "tuple(form.values())"),
    "array": ("np.array([*state[:2], *state[2]])", "(*form[:2].tolist(), tuple(form[2:].tolist()))", "form.tobytes()"),
}
WRAPPING = """
import numpy as np
class Plain:
    def __init__(self, state, parent):
        self.state, self.parent, self.depth = state, parent, 0 if parent is None else parent.depth + 1
class Node(Plain):
    def __eq__(self, other): return self.state == other.state
    def __hash__(self): return hash(self.state)
def wrap(state, parent=None): return {}
def unwrap(form): return {}
def key(form): return {}
def wrapped_moves(form): return [(step[0], wrap(step[1], form), *step[2:]) for step in moves(unwrap(form))]
def wrapped_goal(form): return goal(unwrap(form))
"""


@pytest.mark.parametrize(("seed", "form"), [*enumerate(FORMS, 4)])
def test_a_random_program_has_one_answer_whatever_form_its_states_take(seed, form):
    names = define(random_problem(random.Random(seed)) + WRAPPING.format(*FORMS[form]))
    start, key = (0, 1, (2, 0, 1)), FORMS[form][2] and names["key"]
    plain = fewest.solve(start, names["moves"], names["goal"], engine="python")
    result = fewest.solve(names["wrap"](start), names["wrapped_moves"], names["wrapped_goal"], key=key, engine="native")
    assert (result.engine, result.cost, result.expanded) == ("native", plain.cost, plain.expanded)
