"""A typed graph on the page."""

from collections.abc import Iterator
from functools import cached_property

from fewest.errors import InputError
from fewest.messages import Message
from fewest.problem import Problem
from fewest.search.auditing import HeuristicCheck, Inconsistency, Overestimate, check_heuristic
from fewest.search.solving import solve
from fewest.show.presenter import Presenter
from fewest.show.text import plain_number
from fewest.web.asking import Question, blaming
from fewest.web.searches import Record
from fewest.web.subjects.subject import Subject
from fewest.web.subjects.typed_graph import read_edges, read_estimates

THOUSANDS = {"en": ",", "pt": "."}


class GraphSubject(Subject):
    heuristics = ("estimates",)

    def __init__(self, question: Question) -> None:
        thousands = THOUSANDS[question.language.code]
        with blaming("edges"):
            self._graph = graph = read_edges(question.text("edges"), question.flag("oneway"), thousands)
        with blaming("estimates"):
            self._estimates = read_estimates(question.text("estimates", ""), graph, thousands)
        with blaming("from"):
            start, *others = graph.ends(question.text("from", ""), "s", 0)
            if others:
                raise InputError(Message("graph-one-start", "give just one start"))
        with blaming("to"):
            self._goals = graph.ends(question.text("to", ""), "g", -1)
        self._problem = graph.problem(start, self._goals, self._estimates)
        self.puzzle = graph, start, self._goals, self._estimates
        self.presenter = Presenter(self._problem, question.language)

    def problem(self, heuristic: str | None = None) -> Problem:
        return self._problem

    @property
    def is_admissible(self) -> bool:  # type: ignore[override]
        return bool(self._check)

    def facts(self) -> Record:
        edges, picture = self._graph.edges, self.presenter.picture
        numbers = {node: number for number, node in enumerate(edges)}
        return {
            "unit": "cost",
            "ends": {"from": self._problem.start, "to": ", ".join(self._goals)},
            "start": numbers[self._problem.start],
            "nodes": [
                {"name": picture(node), "estimate": self._estimates.get(node), "goal": node in self._goals}
                for node in edges
            ],
            "edges": [[numbers[node], numbers[target], cost] for node in edges for target, cost in edges[node].items()],
            "admissible": self.is_admissible,
            "remarks": list(map(self.presenter.language.translate, self._remarks())),
        }

    @cached_property
    def _check(self) -> HeuristicCheck:
        start, moves, goal, heuristic, *_ = self._problem
        assert heuristic
        return check_heuristic(start, moves, goal, heuristic, engine="python", progress=False)

    def _remarks(self) -> Iterator[Message]:
        if not self._estimates:
            yield Message("graph-no-estimates", "There are no estimates, so h is 0 everywhere.")
            return
        match self._check.counterexample:
            case Overestimate(node, estimate, cost):
                way = solve(node, self._problem.moves, self._problem.goal, engine="python", progress=False).states
                yield Message(
                    "graph-not-admissible",
                    "The estimates are not admissible: h({node}) = {estimate:,}, but the goal is only {cost:,} away"
                    " ({way}). A* and IDA* may miss the cheapest path.",
                    node=node,
                    estimate=plain_number(estimate),
                    cost=plain_number(cost),
                    way=" → ".join(way),
                )
            case Inconsistency(node, estimate, _, cost, next_node, next_estimate):
                yield Message(
                    "graph-not-consistent",
                    "The estimates are admissible, but not consistent: h({node}) = {estimate:,} is more than the cost"
                    " {cost:,} to {next_node} plus h({next_node}) = {next_estimate:,}. A* may open a node again.",
                    node=node,
                    estimate=plain_number(estimate),
                    cost=plain_number(cost),
                    next_node=next_node,
                    next_estimate=plain_number(next_estimate),
                )
            case _:
                yield Message("graph-consistent", "The estimates are admissible and consistent.")
        if missing := [node for node in self._graph.edges if node not in self._estimates and node not in self._goals]:
            nodes = ", ".join(missing[:8] + ["…"] * (len(missing) > 8))
            yield Message("graph-missing-estimates", "With no estimate, h is 0 at {nodes}.", nodes=nodes)
