"""Ranks and unranks many states at once. Each has a *lane*, and each tracked piece has a row of positions by lane.

The inner loops run along a row, so LLVM does 16 lanes an instruction.
"""

from typing import Any, NamedTuple

from fewest.engine.primitives import advance, load_block, shuffle, store_block
from fewest.permutations.kernels.rows import BLOCK_BYTES

LANES = 512
POSITIONS = 256  # in a table by position, or by slot


class Pieces(NamedTuple):
    """The tracked ones, as `Ranking` orders them. All but the first two have an item for each."""

    total: int
    choose: Any  # the binomial coefficients, `POSITIONS` for each number that is chosen
    orbit_starts: Any
    kind_starts: Any
    kind_ends: Any
    shifts: Any
    looks: Any
    radixes: Any  # of its kind's digit
    blocks: Any  # that the positions of its orbit take


def move_all(pieces: Pieces, steps: Any, positions: Any, moved: Any, lanes: int) -> None:
    """`steps` has a table of positions for each piece."""
    for piece in range(pieces.total):
        table, blocks = advance(steps, piece * POSITIONS), pieces.blocks[piece]
        for at in range(piece * LANES, piece * LANES + lanes, BLOCK_BYTES):
            store_block(advance(moved, at), shuffle(table, blocks, load_block(advance(positions, at))))


def rank_all(pieces: Pieces, positions: Any, ranks: Any, lanes: int, spare: Any) -> None:
    """`spare` has two rows."""
    slots, orders = spare, advance(spare, LANES)
    for lane in range(lanes):
        ranks[lane] = 0
    for piece in range(pieces.total):
        own, start, end = advance(positions, piece * LANES), pieces.kind_starts[piece], pieces.kind_ends[piece]
        shift, looks = pieces.shifts[piece] & 7, pieces.looks[piece]
        radix = pieces.radixes[piece] if piece == start else 1
        for lane in range(lanes):
            slots[lane] = own[lane] >> shift
        _count_lower(positions, own, pieces.orbit_starts[piece], start, slots, -1, lanes)
        if end - start > 1:
            for lane in range(lanes):
                orders[lane] = 1
            _count_lower(positions, own, start, end, orders, 1, lanes)
            for lane in range(lanes):
                ranks[lane] = ranks[lane] * radix + pieces.choose[orders[lane] * POSITIONS + slots[lane]]
            continue
        if looks > 1:
            for lane in range(lanes):
                slots[lane] = slots[lane] * looks + (own[lane] & (1 << shift) - 1)
        for lane in range(lanes):
            ranks[lane] = ranks[lane] * radix + slots[lane]


def _count_lower(positions: Any, own: Any, first: int, last: int, counts: Any, each: int, lanes: int) -> None:
    for piece in range(first, last):
        other = advance(positions, piece * LANES)
        for lane in range(lanes):
            counts[lane] += each if other[lane] < own[lane] else 0


def unrank_all(pieces: Pieces, ranks: Any, positions: Any, lanes: int) -> None:
    """It uses the ranks up. From the last kind to the first, each takes its slots and pushes the later ones aside."""
    end = pieces.total
    while end:
        start, shift = pieces.kind_starts[end - 1], pieces.shifts[end - 1] & 7
        own, radix, looks = advance(positions, start * LANES), pieces.radixes[start], pieces.looks[start]
        for lane in range(lanes):
            rest = ranks[lane] // radix
            digit, ranks[lane] = ranks[lane] - rest * radix, rest
            if end - start > 1:
                _choose(pieces.choose, digit, end - start, shift, advance(own, lane))
            else:
                own[lane] = digit << shift if looks == 1 else digit // looks << shift | digit % looks
        for later in range(end, pieces.total):
            if pieces.orbit_starts[later] <= start:
                _push_aside(positions, start, end, advance(positions, later * LANES), shift, lanes)
        end = start


def _choose(choose: Any, digit: int, count: int, shift: int, own: Any) -> None:
    """The slots that have this number in the combinatorial number system."""
    for order in range(count, 0, -1):
        coefficients, slot = advance(choose, order * POSITIONS), order - 1
        while coefficients[slot + 1] <= digit:
            slot += 1
        own[(order - 1) * LANES], digit = slot << shift, digit - coefficients[slot]


def _push_aside(positions: Any, first: int, last: int, later: Any, shift: int, lanes: int) -> None:
    for piece in range(first, last):
        own, turns = advance(positions, piece * LANES), (1 << shift) - 1
        for lane in range(lanes):
            later[lane] += turns + 1 if later[lane] | turns >= own[lane] else 0
