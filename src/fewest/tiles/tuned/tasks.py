"""A slice of search, as a thread or a worker on another machine runs it."""

import threading
from time import perf_counter
from typing import NamedTuple

import numpy as np

from fewest.parallel.threads import ThreadPool
from fewest.tiles.tuned import tables
from fewest.tiles.tuned.kernels.records import ATTEMPT, NODE, Array, Guide, Scratch
from fewest.tiles.tuned.plans import Plan

NO_NODES = np.empty(0, NODE)
_local = threading.local()


class Task(NamedTuple):
    """Either whole boards to solve in turn, or some open nodes of one board to search below."""

    plan: Plan
    boards: Array  # ATTEMPT
    budget: int  # of nodes to generate
    nodes: Array = NO_NODES
    stale: bool = False  # only the nodes' paths are of use: they come from a checkpoint or from another plan


class Report(NamedTuple):
    boards: Array  # those that were begun
    nodes: Array  # what the last of them has left open
    seconds: float


def run(task: Task, held: tables.Tables | None = None) -> Report:
    """A worker that is not handed the tables loads or builds its own."""
    from fewest.tiles.tuned.kernels.search import attempt

    held = held or tables.load(task.plan, ThreadPool())
    if not hasattr(_local, "scratch"):
        _local.scratch = Scratch.allocate()
    began, stack = perf_counter(), _local.scratch.stack
    boards = task.boards.copy().view(ATTEMPT)  # the same task may be run again if its worker is lost
    stack[: len(task.nodes)] = task.nodes
    begun, top = attempt(held.guide, _local.scratch, boards, len(task.nodes), task.stale, task.budget)
    return Report(boards[:begun], stack[:top].copy(), perf_counter() - began)


def warm_up() -> None:
    """Load the search, or compile it, so that no board's clock runs meanwhile."""
    from fewest.tiles.tuned.kernels.search import attempt

    attempt(Guide.empty(), Scratch.allocate(), np.empty(0, ATTEMPT), 0, False, 0)
