"""The opening of a traced search, as the tree and the lists that the page steps through."""

from collections.abc import Iterator
from itertools import accumulate, repeat
from typing import Any

from fewest import river
from fewest.limits.watch import Limits
from fewest.search import tracing
from fewest.search.options import INFORMED, TIES
from fewest.search.tracing import Node
from fewest.show.text import summary
from fewest.tiles.heuristics import HEURISTICS
from fewest.web.asking import Question
from fewest.web.searches import Job, Message

ALGORITHMS = ("astar", "bfs", "dfs", "dijkstra", "greedy", "iddfs", "idastar", "bidirectional")
MAX_STEPS, MAX_NODES, MAX_SECONDS = 250, 800, 5


def trace(question: Question) -> Job:
    """Steps name their nodes by id. The first is the search before any expansion."""
    puzzle, language = question.puzzle(), question.language
    algorithm, ties = question.choice("algorithm", ALGORITHMS, "astar"), question.choice("ties", TIES, "deepest")
    heuristic = question.choice("heuristic", HEURISTICS, "manhattan")

    def job(limits: Limits) -> Iterator[Message]:
        problem = puzzle.problem() if isinstance(puzzle, river.Puzzle) else puzzle.problem(heuristic)
        options: dict[str, Any] = {**limits, "algorithm": algorithm, "ties": ties, "max_seconds": MAX_SECONDS}
        search = tracing.trace(*problem[:3], heuristic=problem.heuristic, backward=problem.backward, **options)
        nodes: dict[int, dict[str, Any]] = {}
        steps: list[dict[str, Any]] = []
        is_cut_short = False
        for step in search:
            if is_cut_short := len(steps) == MAX_STEPS or len(nodes) > MAX_NODES:
                search.stop()
                break
            for node in (step.node, *step.added):
                nodes.setdefault(node.id, _record(node, step.number, step.round))
            lists = {name: [node.id for node in getattr(step, name).nodes()] for name in ("open", "closed")}
            added = [node.id for node in step.added]
            steps.append({"node": step.node.id, "added": added, "round": step.round, "backward": step.backward} | lists)
        result, unit = search.result, "crossings" if isinstance(puzzle, river.Puzzle) else "moves"
        costs = map(puzzle.time, result.moves) if isinstance(puzzle, river.Puzzle) else repeat(1)
        spent = accumulate(costs, initial=0)
        yield {
            "nodes": nodes,
            "steps": steps,
            "informed": algorithm in INFORMED,
            "path": [] if is_cut_short else [*zip(result.states, spent, strict=False)],
            "summary": None if is_cut_short else summary(result, unit, language),
        }

    return job


def _record(node: Node, step: int, search_round: int) -> dict[str, Any]:
    place = {"id": node.id, "parent": node.parent.id if node.parent else None, "born": step, "round": search_round}
    return place | {"state": node.state, "g": node.g, "h": node.h, "f": node.f}
