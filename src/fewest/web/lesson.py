"""The opening of a traced search, as the tree and the lists that the page steps through."""

from collections.abc import Iterator
from typing import Any

import fewest
from fewest.algorithms.catalog import INFORMED
from fewest.limits.watch import Limits
from fewest.problem import Problem, State
from fewest.result import Result
from fewest.search.options import TIES
from fewest.search.tracing.steps import Node, TraceStep
from fewest.show.presenter import Presenter
from fewest.web.asking import Question
from fewest.web.searches import Job, Record
from fewest.web.subjects import subject

MAX_STEPS, MAX_NODES, MAX_SECONDS = 250, 800, 5
DEEPENING = ("iddfs", "idastar")
TEXTBOOK: dict[str, Any] = {"engine": "python", "table_size": 1}  # iterative deepening keeps nothing but its path
FORWARD, BACKWARD = 0, 1


def trace(question: Question) -> Job:
    shown = subject(question)
    algorithm, ties = (
        question.choice("algorithm", shown.algorithms(), "astar"),
        question.choice("ties", TIES, "deepest"),
    )
    heuristic = question.choice("heuristic", shown.heuristics, shown.heuristics[0])

    def job(limits: Limits) -> Iterator[Record]:
        problem = shown.problem(heuristic)
        options: dict[str, Any] = {**limits, "algorithm": algorithm, "ties": ties, "max_seconds": MAX_SECONDS}
        search = fewest.trace(**problem._asdict(), **TEXTBOOK, **options)
        lesson, verdict = _Lesson(shown.presenter, problem, algorithm), None
        for step in search:
            if len(lesson.steps) > MAX_STEPS or len(lesson.nodes) > MAX_NODES:
                search.stop()
                break
            lesson.add(step)
        else:
            lesson.finish(search.result)
            verdict = shown.verdict(search.result)
        yield {"nodes": lesson.nodes, "steps": lesson.steps, "verdict": verdict}

    return job


class _Lesson:
    """Nodes are numbered as they appear. The first step is before any expansion, and the last may be the ending.

    Each step has an open and a closed list for each side that searches. The page colours the tree from these alone.
    """

    def __init__(self, presenter: Presenter, problem: Problem, algorithm: str) -> None:
        self._presenter, self._deepens = presenter, algorithm in DEEPENING
        self._has_stack = self._deepens or algorithm == "dfs"
        self.nodes: list[Record] = []
        self._numbers: dict[int, int] = {}  # by the trace's id
        self._latest: dict[tuple[int, State], int] = {}  # by side and state
        h = problem.heuristic(problem.start) if problem.heuristic and algorithm in INFORMED else 0
        ends = [problem.start, problem.goal] if algorithm == "bidirectional" else [problem.start]
        self._roots = [self._new(state, side, 1, 0, None, 0, h, h) for side, state in enumerate(ends)]
        opening = {"node": None, "round": 1, "limit": h if self._deepens else None, "meeting": None}
        self.steps: list[Record] = [opening | {"open": [[root] for root in self._roots], "closed": [[] for _ in ends]}]

    def add(self, step: TraceStep) -> None:
        side = int(step.backward)
        children = step.added[::-1] if self._has_stack else step.added  # so that the first to be tried is drawn first
        number, *added = (self._number(node, step) for node in (step.node, *children))
        lists = {name: list(self.steps[-1][name]) for name in ("open", "closed")}
        lists["open"][side] = [self._numbers[node.id] for node in step.open.nodes()]
        closed = self._lineage(number) if self._deepens else [self._numbers[node.id] for node in step.closed.nodes()]
        lists["closed"][side] = closed
        place = {"node": number, "round": step.round, "limit": step.bound if self._deepens else None}
        self.steps.append(place | lists | {"added": len(added), "meeting": self._cheapest_meeting(step)})

    def finish(self, result: Result) -> None:
        last = self.steps[-1]
        self.steps.append(ending := last | {"node": None})
        if last["meeting"]:
            there, back = map(self._lineage, last["meeting"])
            ending["path"] = there + back[::-1]
        elif result:
            *path, goal = (self._latest[FORWARD, state] for state in result.states)
            waiting = [number for number in last["open"][FORWARD] if number != goal]
            ending |= {"node": goal, "path": [*path, goal], "open": [waiting, *last["open"][1:]]}
            ending["closed"] = [path] if self._deepens else last["closed"]

    def _cheapest_meeting(self, step: TraceStep) -> list[int] | None:
        """A node of each side, with the same state."""
        meetings = [self.steps[-1]["meeting"]] if self.steps[-1]["meeting"] else []
        for node in step.added:
            if (FORWARD, node.state) in self._latest and (BACKWARD, node.state) in self._latest:
                meetings.append([self._latest[side, node.state] for side in (FORWARD, BACKWARD)])
        return min(meetings, key=lambda pair: sum(self.nodes[number]["g"] for number in pair), default=None)

    def _lineage(self, number: int) -> list[int]:
        numbers = [number]
        while (parent := self.nodes[numbers[-1]]["parent"]) is not None:
            numbers.append(parent)
        return numbers[::-1]

    def _number(self, node: Node, step: TraceStep) -> int:
        if node.id not in self._numbers:
            side, parent = int(step.backward), self._numbers[node.parent.id] if node.parent else None
            if parent is None and step.round == 1:
                self._numbers[node.id] = self._roots[side]
            else:
                place = side, step.round, len(self.steps), parent
                self._numbers[node.id] = self._new(node.state, *place, node.g, node.h, node.f)
        return self._numbers[node.id]

    def _new(self, state: State, side: int, search_round: int, born: int, parent: int | None, *costs: Any) -> int:
        place = {"side": side, "round": search_round, "born": born, "parent": parent}
        self.nodes.append(place | {"picture": self._presenter.picture(state)} | dict(zip("ghf", costs, strict=True)))
        self._latest[side, state] = len(self.nodes) - 1
        return len(self.nodes) - 1
