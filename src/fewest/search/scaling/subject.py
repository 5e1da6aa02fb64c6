"""What a checkpoint holds of one start's problem: its ends, its options, and how some states behave."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from fewest.algorithms.record import Plan
from fewest.costs import estimator, step_amount
from fewest.errors import InputError
from fewest.messages import Message
from fewest.parallel.codec import Codec, Column, UnknownClass, Unstorable
from fewest.parallel.journal import Json
from fewest.problem import State, goal_test
from fewest.steps import all_steps

MOST_SAMPLED = 1000  # steps of one state
ALWAYS_NAMED = "g_weight", "h_weight", "deepest", "counts_moves", "beam_width", "max_cost"
# A search may go on with more memory, or from another proved bound. The last follows from the rest.
NEVER_NAMED = "table_size", "least_cost", "reopens"


def name_of(plan: Plan[Any]) -> str:
    """With its settings."""
    settings, usual = plan.settings._asdict(), plan.algorithm.settings._asdict()
    always = [settings.pop(name) for name in ALWAYS_NAMED]
    unusual = [
        f"{name}={value}" for name, value in settings.items() if value != usual[name] and name not in NEVER_NAMED
    ]
    return " ".join(map(str, [plan.algorithm.name, *always, bool(plan.problem.key), *unusual]))


class Subject:
    """It is made from a call's first search. Raises `InputError` if the start cannot be written."""

    def __init__(self, plan: Plan[Any], codec: Codec) -> None:
        self._plan, self._codec, self._ends = plan, codec, [*plan.starts]
        try:
            codec.encode(self._ends)
        except Unstorable as kind:
            raise InputError(
                Message(
                    "state-unstorable",
                    "a checkpoint cannot hold a {kind}; make states of numbers, text, containers, arrays or enums, "
                    "and give a class of your own an __eq__, as @dataclass does",
                    kind=str(kind),
                )
            ) from None
        goals = [] if callable(plan.problem.goal) else [*(plan.goals or [plan.problem.goal])]
        with suppress(Unstorable, ValueError):  # an array's `==` gives no verdict
            self._ends += goals if codec.decode(codec.encode(goals)) == goals else []

    def description(self, states: Sequence[State]) -> Json:
        """With samples of these states, or of those that can be."""
        samples = []
        for state in states:
            with suppress(Exception):  # the search may never expand it
                samples.append([self._codec.encode([state]), self._codec.encode([self._behaviour(state)])])
        return {"plan": name_of(self._plan), "ends": self._codec.encode(self._ends), "samples": samples}

    def is_asked_in(self, description: Json) -> bool:
        """Whether the ends and the options are the same."""
        with suppress(UnknownClass, KeyError, ValueError):  # an enum has other members now, or two arrays differ
            ends = self._codec.decode(description["ends"])
            is_written_alike = self._codec.encode(ends) == self._codec.encode(self._ends)
            return description["plan"] == name_of(self._plan) and (is_written_alike or ends == self._ends)
        return False

    def behaves_as_in(self, description: Json) -> bool:
        return all(self._agrees(*sample) for sample in description["samples"])

    def _agrees(self, written_state: Column, written_behaviour: Column) -> bool:
        try:
            (state,) = self._codec.decode(written_state)
            self._codec.encode([behaviour := self._behaviour(state)])
            return [behaviour] == self._codec.decode(written_behaviour)
        except Exception as error:
            return isinstance(error, UnknownClass)  # the functions may make that class as they run

    def _behaviour(self, state: State) -> tuple[Any, ...]:
        """In no order, as a function that loops over a set has another in each process."""
        problem = self._plan.problem
        steps = [all_steps(moves, state, MOST_SAMPLED) for moves in (problem.moves, problem.backward) if moves]
        children = [frozenset((step[1], step_amount(step)) for step in each) for each in steps]
        return bool(goal_test(problem)(state)), estimator(problem)(state), *children
