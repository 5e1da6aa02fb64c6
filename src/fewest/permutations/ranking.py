"""Numbers the states of a puzzle from 0 on, with few gaps or none.

A *piece* is some places whose items always move together, as the stickers of a cube's corner do. In each orbit the
pieces stand in *slots*, each at some *turn*. A state is known by the slots and turns of the *tracked* pieces: all but
the commonest plain kind, and but those whose whereabouts follow from the others'. Each kind gives one digit of the
rank: which it has of the slots that earlier kinds have left free, and its turn.
"""

from collections.abc import Callable, Iterable
from functools import cached_property
from math import comb, prod
from typing import Any, NamedTuple

from fewest.permutations.groups import IDENTITY, Chain, orbits
from fewest.permutations.puzzle import Puzzle, moved


class Kind(NamedTuple):
    """Pieces that look alike."""

    looks: list[bytes]  # their colours at each turn; one look if they are plain, which turning does not show
    homes: list[int]  # their slots and turns, as in `Orbit.places`


class Orbit:
    """A *position* is `slot << shift | turn`."""

    def __init__(self, slots: list[bytes], turned: list[bytes], home: bytes) -> None:
        """`turned` has the sources within a slot for each turn."""
        self.slots, self.turns, self.shift = slots, len(turned), (len(turned) - 1).bit_length()
        self.places = {
            slot << self.shift | turn: place for slot, each in enumerate(slots) for turn, place in enumerate(each)
        }
        self.positions = {place: position for position, place in self.places.items()}
        kinds: dict[bytes, Kind] = {}
        for slot, places in enumerate(slots):
            colours = moved(home, places)
            first = min(moved(colours, sources) for sources in turned)
            looks = [*dict.fromkeys(moved(first, sources) for sources in turned)]
            kinds.setdefault(first, Kind(looks, [])).homes.append(slot << self.shift | looks.index(colours))
        plain = [kind for kind in kinds.values() if len(kind.looks) == 1]
        self.filler = max(reversed(plain), key=lambda kind: len(kind.homes), default=None)
        self.tracked = [kind for kind in kinds.values() if kind is not self.filler]
        self.implied: list[Kind] = []

    def is_pinned(self, kind: Kind) -> bool:
        """Whether a state shows where each of its places has gone."""
        return len(kind.homes) == 1 and len(kind.looks) == self.turns

    @property
    def is_rankable(self) -> bool:
        return len(self.slots) << self.shift < len(IDENTITY) and all(
            len(kind.looks) == 1 or self.is_pinned(kind) for kind in self.tracked
        )


class Digit(NamedTuple):
    orbit: Orbit
    kind: Kind
    free: int  # slots

    @property
    def radix(self) -> int:
        return comb(self.free, len(self.kind.homes)) * len(self.kind.looks)


class Reader(NamedTuple):
    """Ranks a row, in plain Python that a search can compile."""

    slots: list[list[list[int]]]  # for each orbit
    pieces: list[dict[int, tuple[int, int]]]  # for each orbit, the digit and the turn of each look
    kinds: list[tuple[int, int, int]]  # for each digit: its weight, its looks, and its pieces

    def rank(self, row: Any) -> int:
        """Or -1, if it lacks some tracked piece or has one too many."""
        rank, met = 0, [0] * len(self.kinds)
        for slots, pieces in zip(self.slots, self.pieces):  # noqa: B905
            passed = [0] * len(self.kinds)  # the slots so far that each digit counts as free
            for places in slots:
                digit, turn = pieces.get(code_of([row[place] for place in places]), (len(met) - 1, -1))
                if turn >= 0:
                    met[digit] += 1
                    weight, looks, _ = self.kinds[digit]
                    rank += weight * (comb(passed[digit], met[digit]) * looks + turn)
                for each in range(digit + 1):
                    passed[each] += 1
        return rank if met == [count for _, _, count in self.kinds] else -1


def code_of(colours: Iterable[int]) -> int:
    code = 0
    for colour in colours:
        code = code << 8 | colour
    return code


class Ranking:
    def __init__(self, puzzle: Puzzle, poll: Callable[[], object]) -> None:
        self.puzzle = puzzle
        self.orbits = [_orbit(places, puzzle) for places in orbits(puzzle.generators, range(puzzle.size))]
        pinned = [(orbit, kind) for orbit in self.orbits for kind in orbit.tracked if orbit.is_pinned(kind)]
        base = [orbit.places[kind.homes[0]] for orbit, kind in pinned]
        levels = Chain(puzzle.generators, dict.fromkeys([*base, *range(puzzle.size)]), poll).levels
        self._levels = {level.base: level for level in levels[: len(base)]}
        for (orbit, kind), level in zip(pinned, levels, strict=False):
            if len(level.to) == 1:
                orbit.tracked.remove(kind)
                orbit.implied.append(kind)
        self.digits: list[Digit] = []
        for orbit in self.orbits:
            free = len(orbit.slots)
            for kind in orbit.tracked:
                self.digits.append(Digit(orbit, kind, free))
                free -= len(kind.homes)
        self.size = prod(digit.radix for digit in self.digits)

    @cached_property
    def reader(self) -> Reader:
        tracking = [orbit for orbit in self.orbits if orbit.tracked]
        slots, kinds = [[[*places] for places in orbit.slots] for orbit in tracking], []
        pieces: list[dict[int, tuple[int, int]]] = [{} for _ in tracking]
        for number, (orbit, kind, _) in enumerate(self.digits):
            pieces[tracking.index(orbit)] |= {code_of(look): (number, turn) for turn, look in enumerate(kind.looks)}
        weight = self.size
        for digit in self.digits:
            weight //= digit.radix
            kinds.append((weight, len(digit.kind.looks), len(digit.kind.homes)))
        return Reader(slots, pieces, kinds)

    def _positions(self, rank: int) -> list[int]:
        positions, free = [], {orbit: [*range(len(orbit.slots))] for orbit in self.orbits}
        for (orbit, kind, _), (weight, looks, _) in zip(self.digits, self.reader.kinds, strict=True):
            digit, rank = divmod(rank, weight)
            (choice, turn), slots = divmod(digit, looks), free[orbit]
            for order in range(len(kind.homes), 0, -1):
                at = max(at for at in range(len(slots)) if comb(at, order) <= choice)
                choice -= comb(at, order)
                positions.append(slots.pop(at) << orbit.shift | turn)
        return positions

    def row(self, rank: int) -> bytes:
        """It must be the rank of a state that can be reached."""
        row, member, given = bytearray(self.puzzle.size), IDENTITY, iter(self._positions(rank))
        for orbit in self.orbits:
            pieces = [(kind, next(given)) for kind in orbit.tracked for _ in kind.homes]
            for kind, position in pieces:
                if orbit.is_pinned(kind):
                    level = self._levels[orbit.places[kind.homes[0]]]
                    member = level.to[member.index(orbit.places[position])].translate(member)
            pieces += [(kind, orbit.positions[member[orbit.places[kind.homes[0]]]]) for kind in orbit.implied]
            looks = {position >> orbit.shift: kind.looks[position % (1 << orbit.shift)] for kind, position in pieces}
            for slot, places in enumerate(orbit.slots):
                look = looks[slot] if slot in looks or not orbit.filler else orbit.filler.looks[0]
                for place, colour in zip(places, look, strict=True):
                    row[place] = colour
        return bytes(row)


def _orbit(places: list[int], puzzle: Puzzle) -> Orbit:
    """With single places for pieces, if its true pieces cannot be ranked."""
    first, generators = places[0], puzzle.generators
    ways = {first: IDENTITY}  # for each place, a member of the group that takes the first there
    for place in places:
        for generator in generators:
            ways.setdefault(generator[place], ways[place].translate(generator))

    def follows_first(other: int) -> bool:
        return all(each[ways[place][other]] == ways[each[place]][other] for place in places for each in generators)

    piece = bytes(place for place in places if follows_first(place))
    slots = {min(piece.translate(way)): piece.translate(way) for way in ways.values()}
    turned = [bytes(map(piece.translate(ways[place]).index, piece)) for place in piece]
    orbit = Orbit([*slots.values()], turned, puzzle.home)
    return orbit if orbit.is_rankable else Orbit([bytes([place]) for place in places], [b"\0"], puzzle.home)
