"""The opening of a traced search, as the tree and the lists that the page and a saved file step through."""

from collections.abc import Iterable
from math import inf
from typing import Any, NamedTuple, TypeAlias

from fewest.algorithms.idastar import iterative_deepening
from fewest.algorithms.record import Plan
from fewest.costs import checked_heuristic
from fewest.problem import Cost
from fewest.result import Result
from fewest.search.tracing.steps import Node, TraceStep
from fewest.show.presenter import Presenter
from fewest.show.text import plain_number

Record: TypeAlias = dict[str, Any]

MAX_STEPS, MAX_NODES, MAX_CELLS = 250, 800, 120_000
FORWARD, BACKWARD = 0, 1


class Method(NamedTuple):
    """How an algorithm is shown."""

    name: str
    measure: str  # what it goes by: "depth", "g", "h" or "f"
    deepens: bool
    dropped: str  # what has become of a node that is on no list

    @classmethod
    def of(cls, plan: Plan[Any]) -> "Method":
        algorithm, settings = plan.algorithm, plan.settings
        deepens = algorithm.function is iterative_deepening
        if "heuristic" in algorithm.uses:
            measure = "f" if settings.g_weight else "h"
        else:
            measure = "depth" if settings.counts_moves else "g"
        if deepens:
            dropped = "forgotten" if settings.table_size == 1 else "finished"
        else:
            dropped = "replaced" if algorithm.is_complete else "forgotten"
        return cls(algorithm.name, measure, deepens, dropped)


class Lesson:
    """Nodes are numbered as they appear. The first step is before any expansion, and the last may be the ending.

    Each step has an open and a closed list for each side that searches. The page colours the tree from these alone.
    """

    def __init__(self, presenter: Presenter, plan: Plan[Any]) -> None:
        self._method, self._key = Method.of(plan), plan.problem.key or (lambda state: state)
        self._picture = presenter.state_text if presenter.setting()["kind"] == "plain" else presenter.picture
        self._most_nodes = min(MAX_NODES, MAX_CELLS // presenter.cells(plan.starts[0]))
        self._nodes: list[Record] = []
        self._costs: list[Cost] = []  # the exact g of each
        self._numbers: dict[int, int] = {}  # by the trace's id
        self._latest: dict[tuple[int, Any], int] = {}  # by side and key
        self._steps: list[Record] = []
        self._first_round: int | None = None
        self._steps.append(self._opening(plan))

    def record(self) -> Record:
        return {"method": self._method._asdict(), "nodes": self._nodes, "steps": self._steps}

    def take(self, steps: Iterable[TraceStep]) -> bool:
        """Whether there was room for all of them."""
        for step in steps:
            is_too_wide = len(step.added) + len(step.over) > self._most_nodes
            if len(self._steps) > MAX_STEPS or len(self._nodes) > self._most_nodes or is_too_wide:
                return False
            self._add(step)
        return True

    def finish(self, result: Result) -> None:
        last = self._steps[-1]
        self._steps.append(ending := last | {"node": None})
        path = [self._latest.get((FORWARD, self._key(state))) for state in result.states]
        if last["meeting"] and result:
            there, back = map(self._lineage, last["meeting"])
            ending["path"] = there + back[::-1]
        elif result and (goal := path[-1]) is not None:
            waiting = [number for number in last["open"][FORWARD] if number != goal]
            ending |= {"node": goal, "path": path, "open": [waiting, *last["open"][1:]]}
            ending["closed"] = [self._lineage(goal)[:-1]] if self._method.deepens else last["closed"]

    def _opening(self, plan: Plan[Any]) -> Record:
        estimate, weight = checked_heuristic(plan.problem.heuristic), plan.settings.h_weight
        sides = [plan.starts, plan.goals] if plan.goals else [plan.starts]
        limit = min(weight * estimate(state) for state in plan.starts) if self._method.deepens else inf
        waiting: list[list[int]] = [[] for _ in sides]
        for side, states in enumerate(sides):
            for state in {self._key(state): state for state in states[: self._most_nodes]}.values():
                f = weight * (h := estimate(state))
                root = self._new(Node(-1, state, 0, h, f, None, None, 0), side, 1, is_over=f > limit)
                waiting[side] += [root] if f <= limit else []
        lists = {"open": waiting, "closed": [[] for _ in sides]}
        return {"node": None, "round": 1, "limit": _shown(limit), "meeting": None} | lists

    def _add(self, step: TraceStep) -> None:
        self._first_round = self._first_round or step.round
        side, search_round = int(step.backward), 1 + step.round - self._first_round
        number = self._number(step.node, side, search_round)
        waiting = [*step.open.nodes()]
        # The first to be tried is drawn first, and a stack is filled in reverse.
        is_reversed = self._method.deepens or self._method.name == "dfs"
        over = step.over if self._method.measure == "f" else ()  # past a limit on depth, it would be every child
        for child in sorted((*step.added, *over), key=lambda node: node.id, reverse=is_reversed):
            self._numbers[child.id] = self._new(child, side, search_round, is_over=child in over)
        lists = {name: list(self._steps[-1][name]) for name in ("open", "closed")}
        lists["open"][side] = [self._number(node, side, search_round) for node in waiting]
        closed = (self._numbers[node.id] for node in step.closed.nodes())
        lists["closed"][side] = self._lineage(number) if self._method.deepens else [*closed]
        place = {"node": number, "round": search_round, "limit": _shown(step.bound)}
        self._steps.append(place | lists | {"added": len(step.added), "over": len(over)} | self._meeting(step))

    def _meeting(self, step: TraceStep) -> Record:
        """The cheapest so far of the pairs of nodes, one of each side, that have the same state."""
        meetings = [self._steps[-1]["meeting"]] if self._steps[-1]["meeting"] else []
        for key in (self._key(node.state) for node in step.added):
            if (FORWARD, key) in self._latest and (BACKWARD, key) in self._latest:
                meetings.append([self._latest[side, key] for side in (FORWARD, BACKWARD)])
        if not meetings:
            return {"meeting": None}
        best = min(meetings, key=self._cost_of)
        return {"meeting": best, "meeting_cost": _shown(self._cost_of(best))}

    def _cost_of(self, meeting: list[int]) -> Cost:
        return self._costs[meeting[FORWARD]] + self._costs[meeting[BACKWARD]]

    def _lineage(self, number: int) -> list[int]:
        numbers = [number]
        while (parent := self._nodes[numbers[-1]]["parent"]) is not None:
            numbers.append(parent)
        return numbers[::-1]

    def _number(self, node: Node, side: int, search_round: int) -> int:
        """One that has none yet is a root. Those of the first round are drawn already."""
        if node.id not in self._numbers:
            drawn = self._latest.get((side, self._key(node.state))) if search_round == 1 else None
            self._numbers[node.id] = self._new(node, side, search_round) if drawn is None else drawn
        return self._numbers[node.id]

    def _new(self, node: Node, side: int, search_round: int, is_over: bool = False) -> int:
        number, parent = len(self._nodes), self._numbers[node.parent.id] if node.parent else None
        place = {"side": side, "round": search_round, "born": len(self._steps), "parent": parent, "over": is_over}
        costs = {"g": _shown(node.g), "h": _shown(node.h), "f": _shown(node.f)}
        self._nodes.append(place | costs | {"picture": self._picture(node.state)})
        self._costs.append(node.g)
        if not is_over:
            self._latest[side, self._key(node.state)] = number
        return number


def _shown(cost: Cost) -> object:
    """As JSON can hold it."""
    number = plain_number(cost)
    return "\N{INFINITY}" if number == inf else number if isinstance(number, int | float) else str(number)
