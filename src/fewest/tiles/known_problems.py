"""What the helper process runs to compile each set of kernels, and to try it before any search does."""

import numpy as np

from fewest.errors import CompileError
from fewest.parallel.threads import ThreadPool
from fewest.tiles.approximate.attempt import attempt
from fewest.tiles.approximate.deepening import deepen, deepening_for
from fewest.tiles.approximate.field import solution_of
from fewest.tiles.approximate.peeling import peeled
from fewest.tiles.approximate.widening import POWER
from fewest.tiles.puzzle import Puzzle
from fewest.tiles.tuned import loading
from fewest.tiles.tuned.kernels.records import ATTEMPT, PRUNED, SAMPLE, WALK, Guide, Survey
from fewest.tiles.tuned.kernels.sampling import locate_all, sample_search
from fewest.tiles.tuned.plans import TablePlan
from fewest.tiles.tuned.proof import Proof
from fewest.tiles.tuned.tasks import Task, run

HARDEST, FEWEST_MOVES = Puzzle(3, 3, (8, 6, 7, 2, 5, 4, 3, 0, 1), (1, 2, 3, 4, 5, 6, 7, 8, 0)), 31
MOST_MOVES, MOST_NODES = 200, 1_000_000


def searching() -> None:
    proof, boards = Proof(HARDEST), np.zeros(1, ATTEMPT)
    boards["tiles"] = list(proof.tiles)
    plan = TablePlan(proof.kind, size=4, pruning_depth=4)
    (board,) = run(Task(plan, boards, MOST_NODES), loading.load(plan, ThreadPool())).boards
    proof.offer_path(board["path"].tobytes(), board["bound"])
    _check(proof.best, FEWEST_MOVES)


def surveying() -> None:
    """A survey only chooses among sound tables, so it is enough that it runs."""
    guide, numbers = Guide.empty()._replace(pruning=np.full(4, PRUNED, np.uint32)), np.empty(0, np.uint8)
    locate_all(guide, np.empty(0, WALK), numbers)
    sample_search(guide, Survey.allocate(1), np.zeros(1, SAMPLE), numbers)


def shortening() -> None:
    _check(peeled(HARDEST), MOST_MOVES)
    list(attempt(HARDEST, lambda moves: 10, POWER, MOST_MOVES))
    field, deepening = deepening_for(HARDEST, MOST_MOVES)
    deepen(field, deepening, MOST_NODES, MOST_MOVES)
    _check(solution_of(field), FEWEST_MOVES)


def _check(blank_cells: list[int] | None, most_moves: int) -> None:
    moves, _ = HARDEST.replay(blank_cells or [])  # which raises unless they reach the goal
    if len(moves) > most_moves:
        raise CompileError("machine code gave a wrong answer to a known problem")
