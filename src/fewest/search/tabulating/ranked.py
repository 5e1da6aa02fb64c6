"""The table of a permutation puzzle's pattern, which is itself such a puzzle and is swept by rank."""

from collections.abc import Callable, Hashable, Sequence
from hashlib import sha256
from math import inf
from typing import TYPE_CHECKING, Any

from fewest.costs import plain
from fewest.diskcache import TABLES
from fewest.limits.limiter import Limiter
from fewest.limits.stop import Stop
from fewest.permutations.puzzle import Puzzle
from fewest.permutations.ranking import Ranking
from fewest.permutations.recognising import recognise
from fewest.permutations.stickers import items_under
from fewest.problem import Cost, Moves, State
from fewest.result import Statistics
from fewest.search.run import Run
from fewest.search.sweeps import can_sweep, findings, is_worth_sweeping
from fewest.search.tabulating.packed import FARTHEST, FEWEST_PATTERNS, Packed, keep, kept

if TYPE_CHECKING:
    from fewest.engine.array_kernels import KernelSet

VERSION = 1  # of the ranks
BYTES_A_RANK = 2.25  # while it is built and copied
HALF_BYTE = 4


class ByRanking:
    def __init__(self, ranking: Ranking) -> None:
        self._ranking, self._reader, self._colours = ranking, ranking.reader, ranking.puzzle.colours
        self.size, self._stickers = ranking.size, ranking.puzzle.moves.stickers

    def rank(self, items: Sequence[Any]) -> int:
        if self._stickers:
            return self._rank_of([sticker.shown(items) for sticker in self._stickers])
        return self._rank_of(items)

    def _rank_of(self, items: Sequence[Any]) -> int:
        return self._reader.rank([self._colours.get(item, len(self._colours)) for item in items])

    def items(self, rank: int) -> list[Any]:
        items = [self._ranking.puzzle.items[colour] for colour in self._ranking.row(rank)]
        return items_under(self._stickers, items) if self._stickers else items


def find_ranked(
    goal: State, backward: Moves, abstract: Callable[[State], Hashable], limiter: Limiter
) -> "Ranked | None":
    """None unless it is proved that the states with one pattern have moves to the same patterns."""
    moves = recognise(backward, goal, abstract)
    if not (moves and moves.shape.depth and len({*moves.costs}) == 1 and 0 < moves.costs[0] < inf):
        return None
    ranking = Ranking(Puzzle(moves, moves.items(abstract(goal)) or []), limiter.check)
    is_large = ranking.size >= FEWEST_PATTERNS
    is_exact = moves.costs[0] % 1 == 0 or type(moves.costs[0]) is not float  # or else sums would be rounded
    return Ranked(ranking, limiter) if is_exact and is_large and can_sweep(ranking, BYTES_A_RANK, limiter) else None


class Ranked:
    def __init__(self, ranking: Ranking, limiter: Limiter) -> None:
        self._ranking, self._limiter, puzzle = ranking, limiter, ranking.puzzle
        self._name = f"ranked-{sha256(repr((VERSION, puzzle.moves.sources, puzzle.home)).encode()).hexdigest()[:32]}"

    def is_better(self, run: Run[Any]) -> bool:
        layers = run.priority / self._ranking.puzzle.moves.costs[0]
        return TABLES.has(self._name) or is_worth_sweeping(self._ranking, run, layers)

    def kernels(self) -> "KernelSet | None":
        if TABLES.has(self._name):
            return None
        from fewest.permutations.kernels import SWEEPING

        return SWEEPING

    def table(self, workers: int, work: Statistics) -> tuple[Packed, Cost, Stop] | None:
        """With the distance of the patterns that it lacks. None if some are too far for a byte."""
        stop, step, work.engine = Stop(), self._ranking.puzzle.moves.costs[0], "native"
        work.engine_reason = findings(self._ranking)
        entries, notes = kept(self._name) or self._built(workers, work, stop)
        if notes["layers"] > FARTHEST and not stop.reason:
            return None
        shape, numbering = self._ranking.puzzle.moves.shape, ByRanking(self._ranking)
        packed = Packed(shape, numbering, entries, count=notes["count"], bits=notes["bits"], step=plain(step))
        return packed, plain(notes["layers"] * step) if stop.reason else inf, stop

    def _built(self, workers: int, work: Statistics, stop: Stop) -> tuple[bytes, dict[str, Any]]:
        from fewest.permutations.effort import Effort
        from fewest.permutations.sweeping import Sweep, halve_entries

        effort, size, layers = Effort(self._limiter, workers, work), self._ranking.size, list[int]()
        effort.shown, entries = {"stage": "building a pattern table"}, bytearray(size + size % 2)
        with stop:
            sweep = Sweep(self._ranking, effort)
            while len(layers) <= FARTHEST and (not layers or sweep.advance()):
                sweep.write(memoryview(entries), len(sweep.layers))
                layers = [*sweep.layers]
        notes = {"layers": len(layers), "count": sum(layers), "bits": 8}
        if not stop.reason and len(layers) < 1 << HALF_BYTE:
            halve_entries(entries)
            notes["bits"] = HALF_BYTE
        if not stop.reason and len(layers) <= FARTHEST:
            keep(self._name, entries, **notes)
        return bytes(entries), notes
