"""A slice of search, as a thread or a worker on another machine runs it."""

import threading
from time import perf_counter
from typing import NamedTuple

import numpy as np

from fewest.limits.watch import Watch
from fewest.parallel.threads import ThreadPool
from fewest.tiles.tuned import tables
from fewest.tiles.tuned.kernels.records import ATTEMPT, NODE, Array, Guide, Scratch
from fewest.tiles.tuned.plans import Plan

NO_NODES = np.empty(0, NODE)
NODES_PER_MOVE = 7**0.5  # about how a pass grows with its bound
_local = threading.local()


class Task(NamedTuple):
    """Either whole boards to solve in turn, or some open nodes of one board to search below.

    A board that is tried in both directions, or searched backward, has a task to itself.
    """

    plan: Plan
    boards: Array  # ATTEMPT
    budget: int  # of nodes to generate
    nodes: Array = NO_NODES
    stale: bool = False  # only the nodes' paths are of use: they come from a checkpoint or from another plan
    trial_nodes: int = 0  # for each direction, to find out in which one a whole board is easier


class Report(NamedTuple):
    boards: Array  # those that were begun
    nodes: Array  # what the last of them has left open
    seconds: float


def run(task: Task, held: tables.Tables | None = None) -> Report:
    """A worker that is not handed the tables loads or builds its own."""
    held = held or tables.load(task.plan, ThreadPool())
    if not hasattr(_local, "scratch"):
        _local.scratch = Scratch.allocate()
    began, stack = perf_counter(), _local.scratch.stack
    boards = task.boards.copy().view(ATTEMPT)  # the same task may be run again if its worker is lost
    if task.trial_nodes:
        _choose_direction(held, boards, task.trial_nodes)
    stack[: len(task.nodes)] = task.nodes
    begun, top = (1, 0) if boards["solved"][0] else _attempt(held, boards, len(task.nodes), task.stale, task.budget)
    return Report(boards[:begun], stack[:top].copy(), perf_counter() - began)


def _choose_direction(held: tables.Tables, board: Array, nodes: int) -> None:
    """Search a little from either end, and see which gets further. They often differ several times over."""
    costs = []
    for backward in (False, True):
        trial = np.zeros(1, ATTEMPT)
        trial["tiles"], trial["backward"] = board["tiles"], backward
        _attempt(held, trial, 0, False, nodes)
        for count in ("expanded", "generated"):
            board[count] = trial[count] = board[count] + trial[count]
        if trial["solved"][0]:
            board[:] = trial
            return
        board["bound"] = np.maximum(board["bound"], trial["bound"])
        costs.append((trial["bound_cost"][0] + 1) / NODES_PER_MOVE ** trial["bound"][0])
    board["backward"] = costs[1] < costs[0]


def _attempt(held: tables.Tables, boards: Array, top: int, stale: bool, budget: int) -> tuple[int, int]:
    from fewest.tiles.tuned.kernels.search import attempt

    if not boards["backward"][0]:
        return attempt(held.guide, _local.scratch, boards, top, stale, budget)
    tiles = boards["tiles"][0, : held.guide.cells]
    tiles[:] = tiles.argsort()  # the goal, with its tiles named by their cells at the start
    outcome = attempt(held.towards(int(tiles[held.guide.blank])).guide, _local.scratch, boards, top, stale, budget)
    tiles[:] = tiles.argsort()
    return outcome


def compile_kernels(watch: Watch) -> bool:
    """Those that search and build, unless they are in the cache. Says whether it had to."""
    from fewest.tiles import compiling
    from fewest.tiles.tuned import building
    from fewest.tiles.tuned.kernels.search import attempt

    if compiling.is_ready(attempt, *building.KERNELS):
        return False
    compiling.compile_within(watch, _warm_up_all)
    return True


def _warm_up_all() -> None:
    from fewest.tiles.tuned import building

    warm_up()
    building.warm_up()


def warm_up() -> None:
    """Load the search, or compile it, so that no board's clock runs meanwhile."""
    from fewest.tiles.tuned.kernels.search import attempt

    attempt(Guide.empty(), Scratch.allocate(), np.empty(0, ATTEMPT), 0, False, 0)
