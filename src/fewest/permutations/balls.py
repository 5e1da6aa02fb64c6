"""One side of a search: the states near its centre, stored, and the ways that lead on from them."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from fewest.engine.arrays import BYTE, WORD, Array, enlarged, zeros
from fewest.permutations.effort import Effort
from fewest.permutations.kernels.descending import Descent
from fewest.permutations.kernels.growing import MOVE_BITS, NUMBER, Index, add_centre, add_children, copy_slots
from fewest.permutations.kernels.rows import BATCH, BLOCK_BYTES, SET_WORDS, TESTS, Nodes, Rules, Symmetries
from fewest.permutations.pruning import Automaton
from fewest.permutations.symmetries import Symmetry, telling_pairs

# Storing a state takes several times as long as passing through it. So a ball stays this many times smaller than the
# search beyond it, which is also the most that this search can lose to duplicates.
LAG = 48
FEW_STATES = 2000  # a layer of no more is always stored
MEMORY_SHARE = 0.4  # of what is spare, at most, for one enlargement
CHILDREN_A_SLICE, SLOTS_A_SLICE = 1 << 18, 1 << 22
SLOTS_A_ROW = 2
PADDING = b"\xff"


class Direction:
    """The moves, or their inverses, as the kernels take them."""

    def __init__(self, sources: Sequence[bytes], costs: Sequence[int]) -> None:
        self.sources, self.costs, self.automaton = sources, costs, Automaton(sources, costs)
        self.blocks = blocks = _blocks(len(sources[0]))
        following, tails = words(chain.from_iterable(self.automaton.following)), words(self.automaton.tails)
        self.rules = Rules(blocks, len(sources), self._shuffles(sources), words(costs), following, tails)

    def nodes(self, count: int) -> Nodes:
        return Nodes(zeros(count * self.blocks * BLOCK_BYTES, BYTE), zeros(count, WORD), zeros(count, WORD))

    def node(self, row: bytes, ending: int = 0) -> Nodes:
        padded = bytearray(row.ljust(self.blocks * BLOCK_BYTES, PADDING))
        return Nodes(memoryview(padded), words([ending]), words([0]))

    def group(self, members: Sequence[Symmetry] = (), goal: bytes = b"") -> Symmetries:
        """With no members, it has only the identity."""
        tests, colour_count = telling_pairs(members, self.sources, goal, TESTS) if members else [], len({*goal})
        watched = sorted({each.sources[place] for each in members for place, _ in tests})
        passing = [0] * (len(watched) * colour_count * TESTS)
        for test, (place, colour) in enumerate(tests):
            for number, each in enumerate(members):
                pair = watched.index(each.sources[place]) * colour_count + each.colours.index(colour)
                passing[pair * TESTS + test] |= 1 << number
        sources = self._shuffles([each.sources for each in members])
        colours = self._shuffles([each.colours for each in members])
        size, everyone = max(1, len(members)), tuple(_sets([(1 << len(members)) - 1]))
        return Symmetries(size, sources, colours, colour_count, everyone, len(watched), words(watched), _sets(passing))

    def _shuffles(self, rows: Sequence[bytes]) -> Array:
        padded = b"".join(each + bytes(range(len(each), self.blocks * BLOCK_BYTES)) for each in rows)
        return memoryview(padded)


def _blocks(size: int) -> int:
    return -(-size // BLOCK_BYTES)


def _sets(numbers: Iterable[int]) -> Array:
    return memoryview(b"".join(each.to_bytes(8 * SET_WORDS, "little") for each in numbers)).cast(WORD)


def words(numbers: Iterable[int]) -> Array:
    return memoryview(array(WORD, numbers))


class Ball:
    """All the states within `radius` of a centre, in layers by cost. With unit costs their order is breadth-first."""

    def __init__(self, direction: Direction, centre: bytes, group: Symmetries | None = None) -> None:
        """With a `group` that fixes the centre, it has only the first of the states that are images of one another."""
        self.direction, self._size = direction, len(centre)
        self.nodes, self.layers = direction.node(centre), [range(1)]
        self._index, self._room = Index(zeros(1, WORD), 1, group or direction.group()), 0
        add_centre(self.nodes, self._index, direction.blocks)

    def __len__(self) -> int:
        return self.layers[-1].stop

    @property
    def radius(self) -> int:
        return len(self.layers) - 1

    @property
    def rim(self) -> range:
        """The costs of the layers from which one move may leave it."""
        return range(max(0, len(self.layers) - max(self.direction.costs)), len(self.layers))

    @property
    def is_whole(self) -> bool:
        """Whether it has every state that can be reached."""
        return not any(self.layers[cost] for cost in self.rim)

    def ways(self, cost: int) -> float:
        """About how many of this cost a descent would find."""
        if cost <= self.radius:
            return len(self.layers[cost])
        sequences, stored = self.direction.automaton.sequences, sum(len(self.layers[each]) for each in self.rim)
        return stored and sequences(cost) * stored / sum(map(sequences, self.rim))

    def descents(self, cost: int) -> Iterator[Descent]:
        """They reach every state whose least cost is this, which is no less than the radius."""
        for inner in self.rim:
            layer = self.layers[inner]
            yield Descent(self.nodes, layer.start, layer.stop, cost - inner, least=self.radius - inner + 1)

    def row(self, number: int) -> bytes:
        width = self.direction.blocks * BLOCK_BYTES
        return self.nodes.rows[number * width : (number + 1) * width].tobytes()[: self._size]

    def moves_to(self, number: int) -> list[int]:
        moves = []
        while number:
            number, move = divmod(self.nodes.origins[number], 1 << MOVE_BITS)
            moves.append(move)
        return moves[::-1]

    def prepare_for(self, cost: int, effort: Effort) -> None:
        """Grow as far as pays before a descent to this cost."""
        while self.radius < cost and not self.is_whole:
            coming = self.ways(self.radius + 1)
            pays = coming <= FEW_STATES or coming * LAG <= self.ways(cost)
            if not (pays and self._add_layer(coming, effort)):
                return

    def _add_layer(self, expected: float, effort: Effort) -> bool:
        """Says whether there was room. If not, or at a limit, the ball has the layers that it had."""
        direction, rules, start = self.direction, self.direction.rules, len(self)
        spare, end = (direction.nodes(BATCH), zeros(BATCH, WORD), zeros(BATCH, WORD)), start
        room, self._room = self._room, 0  # until the layer is whole, the index has rows that may not stay
        # With unit costs the first way to a state is its earliest, so the later ones do not matter.
        merges_from = start if max(direction.costs) > 1 else NUMBER
        for cost in sorted({cost for cost in direction.costs if cost <= len(self.layers)}):
            parents, step = self.layers[-cost], min(CHILDREN_A_SLICE, int(expected) // 4) // rules.moves + 1
            for first in parents[::step]:
                effort.poll()
                last = min(first + step, parents.stop)
                if (needed := end + (last - first) * rules.moves) > room:
                    room = max(needed + needed // 2, start + int(1.3 * expected), FEW_STATES)
                    if not self._enlarge(end, room, effort):
                        return False
                end = add_children(rules, self.nodes, self._index, (first, last), cost, (merges_from, end), spare)
                effort.work.expanded += last - first
        self._room = room
        self.layers.append(range(start, end))
        effort.work.generated += end - start
        return True

    def _enlarge(self, count: int, room: int, effort: Effort) -> bool:
        widths = self.direction.blocks * BLOCK_BYTES, 1, 1
        node_bytes = widths[0] + 8 * (2 + SLOTS_A_ROW)
        if room >= NUMBER or room * node_bytes > MEMORY_SHARE * effort.limiter.spare_memory():
            return False
        old, new = self._index, self._index._replace(slots=zeros(room * SLOTS_A_ROW, WORD), size=room * SLOTS_A_ROW)
        for first in range(0, old.size, SLOTS_A_SLICE):
            effort.poll()
            copy_slots(old, new, first, min(first + SLOTS_A_SLICE, old.size), count)
        arrays = (enlarged(used[: count * width], room * width) for used, width in zip(self.nodes, widths, strict=True))
        self.nodes, self._index = Nodes(*arrays), new
        return True
