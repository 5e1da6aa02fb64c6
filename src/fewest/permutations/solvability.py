"""Whether the moves can turn one row into another. It is to these puzzles what parity is to the tiles."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from fewest.messages import Message
from fewest.permutations.groups import IDENTITY, Chain, orbits
from fewest.permutations.puzzle import Puzzle

MOST_TRIES = 20_000  # where items repeat; then the question is left to the search
OTHER_ITEMS = Message("other-items", "the moves only rearrange the items, and the start has other items than the goal")


class Solvability:
    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle, self._places = puzzle, range(puzzle.size)
        self._chain: Chain | None = None

    def why_not(self, row: bytes, items: Sequence[object], poll: Callable[[], object]) -> Message | None:
        """The proof that the row cannot reach the home, if there is one. The `items` are by colour."""
        puzzle = self._puzzle
        if sorted(row) != sorted(puzzle.home):
            return OTHER_ITEMS
        for orbit in orbits(puzzle.generators, self._places):
            if missing := Counter(puzzle.home[place] for place in orbit) - Counter(row[place] for place in orbit):
                item = repr(items[min(missing)])
                return Message("item-cut-off", "no moves can bring the item {item} to where the goal has it", item=item)
        self._chain = chain = self._chain or Chain(puzzle.generators, self._places, poll)
        if self._might_match(chain, *self._refined(puzzle.home, row)):
            return None
        return Message(
            "outside-group",
            "the moves can rearrange the places in {count:,} ways, and none of those turns the start into the goal",
            count=chain.order,
        )

    def _refined(self, *rows: bytes) -> Iterator[list[int]]:
        """Finer colours, which tell equal items apart by their company, as the stickers of one piece have.

        No move changes the kind of a pair of places, so the finer colours travel with the items.
        """
        numbers: dict[object, int] = {}
        for row in rows:
            company = (tuple(sorted(zip(kinds, row, strict=True))) for kinds in self._kinds_of_pairs)
            yield [numbers.setdefault(each, len(numbers)) for each in company]

    @cached_property
    def _kinds_of_pairs(self) -> list[list[int]]:
        """Two pairs are of one kind if some moves take one to the other."""
        kinds = [[0 for _ in self._places] for _ in self._places]
        for kind, (one, other) in enumerate(((one, other) for one in self._places for other in self._places), 1):
            pairs = [] if kinds[one][other] else [(one, other)]
            for first, second in pairs:
                for move in (IDENTITY, *self._puzzle.generators):
                    if not kinds[move[first]][move[second]]:
                        kinds[move[first]][move[second]] = kind
                        pairs.append((move[first], move[second]))
        return kinds

    def _might_match(self, chain: Chain, home: Sequence[int], row: Sequence[int]) -> bool:
        """Look for a member that takes each item of `home` to its like in `row`, one base place at a time."""
        if sorted(home) != sorted(row):
            return False
        choices = [(0, IDENTITY)]
        for _ in range(MOST_TRIES):
            if not choices:
                return False
            depth, member = choices.pop()
            if depth == len(chain.levels):
                return True
            level = chain.levels[depth]
            fitting = (step for place, step in level.to.items() if row[member[place]] == home[level.base])
            choices += [(depth + 1, step.translate(member)) for step in fitting]
        return True
