"""What a checkpoint holds of each start, and whether that is for the problem in hand.

A record has the problem's start, its goal, and what its functions gave for some states, all as data. It also has a
stage for each search of the strategy: how far that has got, and its latest snapshot.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from copy import deepcopy
from dataclasses import dataclass
from itertools import chain, islice
from time import perf_counter
from typing import Any, TypeAlias

from fewest.algorithms.record import Plan
from fewest.costs import checked_heuristic, step_cost
from fewest.engine.snapshot import Snapshot
from fewest.errors import InputError
from fewest.messages import Message
from fewest.parallel.checkpoint import CheckpointFile, Format
from fewest.parallel.codec import Codec, Column, UnknownClass, Unstorable
from fewest.problem import AnyOf, FileName, Problem, State, each_of, goal_test
from fewest.reads import Reads, reads_of

Json: TypeAlias = dict[str, Any]
FORMAT = Format("fewest search checkpoint", 1, "call", Message("other-problem", "another problem, or other options"))
MOST_STEPS = 1000  # of a sampled state; there may be no end to them
SAVE_SHARE = 0.15  # of the time, at most
STATES_IN_COLUMN = 1 << 14


@dataclass
class Record:
    """Without a file it can go to another process, and be sent back."""

    saved: Json
    refusal: InputError
    file: RecordFile | None = None


class RecordFile:
    """The checkpoint of one call, with a record for each position in its starts. It is locked until `close`."""

    def __init__(self, path: FileName, call: str, problem: Problem) -> None:
        self._problem, self._reads = problem, reads_of(_roots(problem))
        self._file = file = CheckpointFile(path, FORMAT, call)
        self._refusal, self._due = file.for_other_subject(), 0.0
        saved = [Reads(*reads) for reads in file.progress.get("reads", ())]
        comparisons = [*map(self._reads.compared_with, saved)]
        is_edited = bool(saved) and all(comparison.edited for comparison in comparisons)
        if is_edited or not self._has_these_goals():
            file.close()
            raise file.for_other_subject(_edited(comparisons[0].edited)) if is_edited else self._refusal
        self.records: dict[str, Json] = file.progress.setdefault("records", {})
        if not any(comparison.is_match for comparison in comparisons):
            file.progress["reads"] = [self._reads]
            for record in self.records.values():
                record.get("stages", {}).clear()

    def record(self, position: int) -> Record:
        return Record(self.records.setdefault(str(position), {}), self._refusal, self)

    def copy(self, position: int) -> Record:
        """For a task, which may change it while the file is being written."""
        return Record(deepcopy(self.records.get(str(position), {})), self._refusal)

    @property
    def is_due(self) -> bool:
        return self._file.is_due and perf_counter() >= self._due

    def save(self, began: float | None = None) -> None:
        """`began` is when the work on what is to be saved did."""
        began = began or perf_counter()
        self._file.save()
        self._due = perf_counter() + (perf_counter() - began) / SAVE_SHARE

    def close(self) -> None:
        with closing(self._file):
            if any(self.records.values()):
                self._file.progress["reads"][1:] = [
                    reads_of(_roots(self._problem))
                ]  # the functions may have filled a memo
                self.save()

    def _has_these_goals(self) -> bool:
        """A search takes those of `any_of` as a function, so its record does not have them."""
        goal, codec = self._problem.goal, Codec()
        try:
            column = codec.encode(goal.states if type(goal) is AnyOf else ())
            return {*codec.decode(self._file.progress.setdefault("goals", column))} == {*codec.decode(column)}
        except (Unstorable, UnknownClass) as error:
            return isinstance(error, Unstorable)


def functions_of(problem: Problem) -> dict[str, Any]:
    """By role. A goal that is a state is None."""
    return {role: part if callable(part) else None for role, part in problem._asdict().items()}


def _roots(problem: Problem) -> dict[str, Any]:
    codec = Codec()
    with suppress(Unstorable):
        codec.encode(each_of(problem.start))
    return functions_of(problem) | {"start": [*codec.classes.values()]}


def _edited(names: list[str]) -> Message:
    shown = ", ".join(f"`{name}`" for name in names)
    return Message("edited-problem", "another problem: {names} changed", names=shown)


def name_of(plan: Plan[Any]) -> str:
    """The table's size is left out, so that a search can go on with more memory."""
    g_weight, h_weight, deepest, counts_moves, _, beam_width, max_cost, *_ = plan.settings
    has_key = bool(plan.problem.key)
    return f"{plan.algorithm.name} {g_weight} {h_weight} {deepest} {counts_moves} {beam_width} {max_cost} {has_key}"


class Subject:
    """The problem that is being solved, which writes and reads its own states."""

    def __init__(self, plan: Plan[Any]) -> None:
        self._plan, self._problem, self._codec = plan, plan.problem, Codec()
        self._ends = [*plan.starts]
        try:
            self._codec.encode(self._ends)
        except Unstorable as kind:
            raise InputError(
                Message(
                    "state-unstorable",
                    "a checkpoint cannot hold a {kind}; make states of numbers, text, tuples, frozensets, enums or "
                    "classes that compare by value",
                    kind=str(kind),
                )
            ) from None
        goals = [] if callable(plan.problem.goal) else [*(plan.goals or [plan.problem.goal])]
        with suppress(Unstorable):
            self._ends += goals if self._codec.decode(self._codec.encode(goals)) == goals else []

    def description(self, states: Sequence[State]) -> Json:
        """With samples of these states, or of those that can be."""
        samples = []
        for state in states:
            with suppress(Exception):  # the search may never expand it
                samples.append([self._codec.encode([state]), self._codec.encode([_behaviour(self._problem, state)])])
        return {"plan": name_of(self._plan), "ends": self._codec.encode(self._ends), "samples": samples}

    def fits(self, description: Json) -> bool:
        try:
            if description["plan"] != name_of(self._plan) or self._codec.decode(description["ends"]) != self._ends:
                return False
            return all(self._agrees(*sample) for sample in description["samples"])
        except (UnknownClass, KeyError, AttributeError):  # a class has other members now
            return False

    def _agrees(self, written_state: Column, written_behaviour: Column) -> bool:
        try:
            (state,) = self._codec.decode(written_state)
        except UnknownClass:
            return True  # the search meets that class only later
        try:
            self._codec.encode([behaviour := _behaviour(self._problem, state)])
        except Exception:
            return False
        return [behaviour] == self._codec.decode(written_behaviour)

    def write(self, snapshot: Snapshot) -> Json:
        """Raises `Unstorable`."""
        codec = Codec()
        sides = []
        for side in snapshot.sides:
            containers = {name: held for name, held in side.items() if isinstance(held, list)}
            variables = [(name, held) for name, held in side.items() if name not in containers]
            sides.append({name: codec.encode(held) for name, held in (containers | {"variables": variables}).items()})
        return {"states": self._columns(snapshot.states), "nearest": self._columns(snapshot.nearest), "sides": sides}

    def read(self, written: Json) -> Snapshot:
        """Raises `UnknownClass`."""
        sides = [{name: self._codec.decode(column) for name, column in side.items()} for side in written["sides"]]
        return Snapshot(
            self._states(written["states"]),
            [dict(side.pop("variables")) | side for side in sides],
            self._states(written["nearest"]),
        )

    def _columns(self, states: list[State]) -> list[Column]:
        """A state that is the first to use some class gets a column of its own, after the one that leads to it."""
        codec, columns = Codec(), []
        codec.encode(self._ends)
        parts = [states[first : first + STATES_IN_COLUMN] for first in range(0, len(states), STATES_IN_COLUMN)][::-1]
        while parts:
            known, column = dict(codec.classes), codec.encode(part := parts.pop())
            if len(part) > 1 and codec.classes != known:
                codec.classes = known
                parts += part[len(part) // 2 :], part[: len(part) // 2]
            else:
                columns.append(column)
        return columns

    def _states(self, columns: list[Column]) -> list[State]:
        states: list[State] = []
        for column in columns:
            states += self._decoded(column, chain(reversed(states), self._ends))
        return states

    def _decoded(self, column: Column, earlier: Iterator[State]) -> list[State]:
        """A class that is new is looked for among the children of the earlier states."""
        for state in earlier:
            with suppress(UnknownClass):
                return self._codec.decode(column)
            with suppress(Exception):
                self._codec.encode([_behaviour(self._problem, state)])
        return self._codec.decode(column)


def _behaviour(problem: Problem, state: State) -> tuple[Any, ...]:
    """In no order, as a function that loops over a set has another in each process."""
    steps = [[*islice(moves(state), MOST_STEPS)] for moves in (problem.moves, problem.backward) if moves]
    if MOST_STEPS in map(len, steps):
        raise Unstorable("generator")
    children = [frozenset((step[1], step_cost(step)) for step in each) for each in steps]
    return bool(goal_test(problem)(state)), checked_heuristic(problem.heuristic)(state), *children
