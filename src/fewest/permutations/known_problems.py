"""What the helper process runs to compile each set of kernels, and to try it before any search does."""

from fewest.errors import CompileError
from fewest.limits.limiter import Limiter
from fewest.permutations.balls import Ball
from fewest.permutations.effort import Effort
from fewest.permutations.meeting import Meeting
from fewest.permutations.puzzle import Puzzle
from fewest.permutations.ranking import Ranking
from fewest.permutations.recognising import Permutations
from fewest.permutations.shapes import Shape
from fewest.permutations.sweeping import Sweep, halve_entries

SIZE = 20  # more than one block
TURN, SWAP = bytes([*range(1, SIZE), 0]), bytes([1, 0, *range(2, SIZE)])
LAYERS = [1, 1, 2, 2, 4, 4, 5, 4, 5, 2]


def meeting() -> None:
    search, effort = Meeting([TURN, SWAP], [1, 1], bytes(range(SIZE))), Effort(Limiter(progress=False))
    ball = Ball(search.forward, bytes([0, 2, 1, *range(3, SIZE)]))
    way = next(filter(None, (search.way(ball, cost, effort) for cost in range(2 * SIZE))), None)
    _check(way == [0, 1, *[0] * (SIZE - 1)])


def sweeping() -> None:
    """Two pairs and a single item, on a ring."""
    moves = Permutations(Shape(), (bytes([1, 2, 3, 4, 0]), bytes([1, 0, 2, 3, 4])), (1, 1))
    ranking, effort = Ranking(Puzzle(moves, [0, 0, 1, 1, 2]), lambda: None), Effort(Limiter(progress=False))
    sweep, entries = Sweep(ranking, effort), bytearray(ranking.size)
    while sweep.advance():
        sweep.write(memoryview(entries), 1)
    halve_entries(entries)
    _check(sweep.layers == LAYERS and sorted(entries)[1:] == [0x11] * 14)


def _check(is_right: bool) -> None:
    if not is_right:
        raise CompileError("machine code gave a wrong answer to a known problem")
