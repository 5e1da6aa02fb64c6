"""An automaton that refuses a sequence of moves when an earlier one is the same permutation.

Earlier means cheaper, then shorter, then first in the order of the moves. Every part of the earliest way to a state is
the earliest of its own permutation, so that way survives. A search that also drops duplicates must let a state go on
as any of its cheapest ways could (Burch and Holte, 2011). So it keeps only the ending that those have in common.
"""

from collections import Counter
from collections.abc import Sequence
from math import inf

from fewest.permutations.groups import IDENTITY, inverse

REFUSED = -1
MOST_TRIED, LONGEST = 6000, 16  # sequences; a search drops the duplicates that take longer ones to see


class Automaton:
    """Its states are *endings*: the last few moves of a sequence. Shorter ones have lower numbers, and none is 0."""

    def __init__(self, sources: Sequence[bytes], costs: Sequence[int]) -> None:
        self.costs = costs
        self.following: list[list[int]] = []  # by ending and move
        self.tails = [0]  # each ending without its first move
        moves = [*map(inverse, sources)]
        unmoved = IDENTITY[: len(sources[0])]
        layer, cheapest = [(unmoved, 0)], {unmoved: 0}
        for length in range(1, LONGEST + 1):
            tried, longer = len(self.following) + len(layer), []
            for permutation, cost in layer:
                ending = len(self.following)
                tails = self.following[self.tails[ending]] if ending else [0] * len(moves)
                self.following.append(row := [REFUSED] * len(moves))
                for move, tail in enumerate(tails):
                    product, total = permutation.translate(moves[move]), cost + costs[move]
                    if tail != REFUSED and total < cheapest.get(product, inf):
                        cheapest[product], row[move] = total, len(self.tails)
                        self.tails.append(tail)
                        longer.append((product, total))
            layer = longer
            if length == LONGEST or (length > 1 and (tried + len(layer)) * len(moves) > MOST_TRIED):
                break
        self._forget_first_moves()
        self._counts = [Counter({0: 1})]

    def _forget_first_moves(self) -> None:
        """Of the longest sequences, whose own successors were not tried."""
        count = len(self.following)
        self.following = [[self.tails[each] if each >= count else each for each in row] for row in self.following]
        del self.tails[count:]

    def sequences(self, cost: int) -> int:
        """How many of exactly this cost it accepts."""
        while len(self._counts) <= cost:
            counts, total = Counter[int](), len(self._counts)
            for move, price in enumerate(self.costs):
                for ending, count in self._counts[total - price].items() if price <= total else ():
                    counts[self.following[ending][move]] += count
            del counts[REFUSED]
            self._counts.append(counts)
        return self._counts[cost].total()
