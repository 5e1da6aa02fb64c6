"""A slice of search, as a thread or a worker on another machine runs it."""

import threading
from time import perf_counter
from typing import NamedTuple

import numpy as np

from fewest.parallel.threads import ThreadPool
from fewest.tiles.tuned import loading
from fewest.tiles.tuned.kernels.records import ATTEMPT, MAX_DEPTH, MAX_TRACKS, NODE, Array, Scratch
from fewest.tiles.tuned.kernels.search import attempt
from fewest.tiles.tuned.plans import TablePlan
from fewest.tiles.tuned.surveying import Surveyor

NO_NODES = np.empty(0, NODE)
_local = threading.local()


class Task(NamedTuple):
    """Either whole boards to solve in turn, or some open nodes of one board to search below.

    A board that is searched with a collection, or backward, has a task to itself.
    """

    plan: TablePlan
    boards: Array  # ATTEMPT
    budget: int  # of nodes to generate
    nodes: Array = NO_NODES
    stale: bool = False  # only the nodes' paths are of use: they come from a checkpoint or from another plan
    spent: int = 0  # the nodes that earlier tasks generated for a single board


class TaskResult(NamedTuple):
    boards: Array  # those that were begun
    nodes: Array  # what the last of them has left open
    seconds: float


def run(task: Task, held: loading.Tables | None = None) -> TaskResult:
    """A worker that is not handed the tables loads or builds its own."""
    held = held or loading.load(task.plan, ThreadPool())
    if not hasattr(_local, "scratch"):
        _local.scratch = Scratch.allocate()
    began, boards = perf_counter(), task.boards.copy().view(ATTEMPT)  # a task is run again if its worker is lost
    if task.plan.collection:
        begun, left = 1, _attempt_with_surveys(held, boards, task)
    else:
        boards["views"] = range(MAX_TRACKS)
        begun, left = _attempt(held, boards, task.nodes, task.stale, task.budget)
    return TaskResult(boards[:begun], left, perf_counter() - began)


def _attempt_with_surveys(held: loading.Tables, boards: Array, task: Task) -> Array:
    """Between passes, the views and the direction are chosen again whenever the work has grown enough."""
    board, left = boards[0], task.nodes
    surveyor = None if board["views"].any() else Surveyor(held, board)
    if len(left):
        return _attempt(held, boards, left, task.stale, task.budget)[1]
    while not (len(left) or board["solved"] or board["bound"] > MAX_DEPTH):
        if board["generated"] >= board["pause_at"]:
            surveyor = surveyor or Surveyor(held, board)
            surveyor.survey(task.spent)
        _, left = _attempt(held, boards, NO_NODES, False, task.budget - board["generated"])
    return left


def _attempt(held: loading.Tables, boards: Array, nodes: Array, stale: bool, budget: int) -> tuple[int, Array]:
    scratch, backward, tiles = _local.scratch, boards["backward"][0], boards["tiles"][0, : held.guide.cells]
    scratch.stack[: len(nodes)] = nodes
    if backward:
        tiles[:] = tiles.argsort()  # the goal, with its tiles named by their cells at the start
        held = held.towards(int(tiles[held.guide.blank]))
    begun, top = attempt(held.guide, scratch, boards, len(nodes), stale, budget)
    if backward:
        tiles[:] = tiles.argsort()
    return begun, scratch.stack[:top].copy()
