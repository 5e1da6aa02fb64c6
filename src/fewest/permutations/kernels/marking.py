"""Breadth-first search over ranks, with two bits for each. A *pair* of words holds those bits for 64 ranks.

seen  marked
 0      0     not reached
 0      1     in the next layer
 1      1     in the current layer
 1      0     in an earlier one
"""

from typing import Any, NamedTuple

from fewest.engine.primitives import advance, popcount, prefetch, set_bits
from fewest.permutations.kernels import SWEEPING
from fewest.permutations.kernels.ranks import LANES, POSITIONS, Pieces, move_all, rank_all, unrank_all

SEEN, MARKED, PAIR = 0, 1, 2
RANKS_A_PAIR = 64


class Lanes(NamedTuple):
    own_ranks: Any
    positions: Any
    ranks: Any
    moved: Any
    spare: Any


class Steps(NamedTuple):
    moves: int
    tables: Any  # of positions, by move and piece


@SWEEPING.kernel
def mark(pieces: Pieces, steps: Steps, bits: Any, pairs: tuple[int, int], is_inward: bool, lanes: Lanes) -> int:
    """Mark the children of the current layer; or, `is_inward`, each unreached rank from which a step leads to it.

    Gives the number of steps taken.
    """
    count = taken = 0
    for pair in range(pairs[0], pairs[1]):
        seen = bits[pair * PAIR + SEEN]
        count = _list_ranks(~seen if is_inward else seen & bits[pair * PAIR + MARKED], pair, lanes.own_ranks, count)
        if count > LANES - RANKS_A_PAIR or pair == pairs[1] - 1:
            taken += _step_all(pieces, steps, bits, is_inward, lanes, count)
            count = 0
    return taken


def _list_ranks(word: int, pair: int, ranks: Any, count: int) -> int:
    while word:
        ranks[count] = pair * RANKS_A_PAIR + popcount(~word & word - 1)
        word, count = word & word - 1, count + 1
    return count


def _step_all(pieces: Pieces, steps: Steps, bits: Any, is_inward: bool, lanes: Lanes, count: int) -> int:
    ranks, taken = lanes.ranks, 0
    for lane in range(count):
        ranks[lane] = lanes.own_ranks[lane]
    unrank_all(pieces, ranks, lanes.positions, count)
    for move in range(steps.moves):
        move_all(pieces, advance(steps.tables, move * pieces.total * POSITIONS), lanes.positions, lanes.moved, count)
        rank_all(pieces, lanes.moved, ranks, count, lanes.spare)
        taken += count
        for lane in range(count):
            prefetch(_pair_of(bits, ranks[lane]), 0)
        if is_inward:
            count = _mark_parents(pieces, bits, lanes, count)
        else:
            _mark_children(bits, ranks, count)
    return taken


def _mark_children(bits: Any, ranks: Any, count: int) -> None:
    fresh = 0
    for lane in range(count):
        pair = _pair_of(bits, ranks[lane])
        ranks[fresh] = ranks[lane]
        fresh += (pair[SEEN] | pair[MARKED]) & _bit_of(ranks[lane]) == 0
    for lane in range(fresh):
        set_bits(advance(_pair_of(bits, ranks[lane]), MARKED), _bit_of(ranks[lane]))


def _mark_parents(pieces: Pieces, bits: Any, lanes: Lanes, count: int) -> int:
    """Their words are this thread's alone. The lanes that are left close up, and it gives their number."""
    left, kept = 0, lanes.ranks
    for lane in range(count):
        own, child = lanes.own_ranks[lane], lanes.ranks[lane]
        is_seen = _pair_of(bits, child)[SEEN] & _bit_of(child) != 0
        _pair_of(bits, own)[MARKED] |= _bit_of(own) if is_seen else 0
        lanes.own_ranks[left], kept[left] = own, lane
        left += not is_seen
    for piece in range(pieces.total if left < count else 0):
        row = advance(lanes.positions, piece * LANES)
        for lane in range(left):
            row[lane] = row[kept[lane]]
    return left


def _pair_of(bits: Any, rank: int) -> Any:
    return advance(bits, (rank >> 6) * PAIR)


def _bit_of(rank: int) -> int:
    return 1 << (rank & RANKS_A_PAIR - 1)


@SWEEPING.kernel
def count_marked(bits: Any, first: int, last: int) -> int:
    """Those of the next layer."""
    count = 0
    for pair in range(first, last):
        count += popcount(bits[pair * PAIR + MARKED] & ~bits[pair * PAIR + SEEN])
    return count


@SWEEPING.kernel
def turn_layer(bits: Any, first: int, last: int) -> None:
    """The next layer becomes the current one."""
    for pair in range(first, last):
        seen, marked = bits[pair * PAIR + SEEN], bits[pair * PAIR + MARKED]
        bits[pair * PAIR + SEEN], bits[pair * PAIR + MARKED] = seen | marked, marked & ~seen


@SWEEPING.kernel
def write_layer(bits: Any, first: int, last: int, entries: Any, entry: int, spare: Any) -> None:
    """Set the byte of each rank in the current layer."""
    for pair in range(first, last):
        for at in range(_list_ranks(bits[pair * PAIR + SEEN] & bits[pair * PAIR + MARKED], pair, spare, 0)):
            entries[spare[at]] = entry


@SWEEPING.kernel
def halve(entries: Any, pairs: int) -> None:
    """The earlier of two entries goes in the lower half of their byte."""
    for at in range(pairs):
        entries[at] = entries[2 * at] | entries[2 * at + 1] << 4
