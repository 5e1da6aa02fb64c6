"""What a checkpoint holds of one start's problem: its ends, its options, and how some states behave."""

from contextlib import suppress
from typing import Any

from fewest.algorithms.record import Plan
from fewest.costs import estimator, step_amount
from fewest.errors import InputError
from fewest.messages import Message
from fewest.parallel.codec import Column, UnknownClass, Unstorable
from fewest.problem import State, goal_test
from fewest.search.run import Run
from fewest.search.scaling.records import Record, other_problem
from fewest.steps import all_steps

MOST_SAMPLES, EXPANSIONS_PER_SAMPLE, STEPS_IN_SAMPLE = 200, 100, 1000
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


class Description:
    """It is made from a call's first search. Raises `InputError` if the record is for another, or cannot be."""

    def __init__(self, record: Record, plan: Plan[Any]) -> None:
        self._record, self._plan, self._ends = record, plan, [*plan.starts]
        self._codec = codec = record.codec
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
        if saved := record.journal.facts(record.key):
            if saved["plan"] != name_of(plan) or not self._has_ends(saved["ends"]):
                raise other_problem(record.path, [])
            if not all(self._agrees(*sample) for sample in saved["samples"]):
                raise other_problem(record.path, record.doubts)

    def write(self, stage: str, run: Run[Any]) -> None:
        """With one more stage, and with samples of the run's states, where they can be written."""
        journal, key, encode, samples = self._record.journal, self._record.key, self._codec.encode, []
        count = min(MOST_SAMPLES, run.work.expanded // EXPANSIONS_PER_SAMPLE)
        for state in [run.plan.problem.start, *run.engine.sample(count)]:
            with suppress(Exception):  # the search may never expand it
                samples.append([encode([state]), encode([self._behaviour(state)])])
        facts = {"plan": name_of(self._plan), "ends": encode(self._ends), "samples": samples}
        journal.write(key, facts | {"stages": [*dict.fromkeys([*journal.facts(key).get("stages", []), stage])]})

    def _has_ends(self, written: Column) -> bool:
        with suppress(UnknownClass, KeyError, ValueError):  # an enum has other members now, or two arrays differ
            ends = self._codec.decode(written)
            return self._codec.encode(ends) == self._codec.encode(self._ends) or ends == self._ends
        return False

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
        steps = [all_steps(moves, state, STEPS_IN_SAMPLE) for moves in (problem.moves, problem.backward) if moves]
        children = [frozenset((step[1], step_amount(step)) for step in each) for each in steps]
        return bool(goal_test(problem)(state)), estimator(problem)(state), *children
