"""Adds a layer to a ball, without duplicates. A slot has the upper half of a row's hash, and its number plus 1."""

from typing import Any, NamedTuple

from fewest.engine.primitives import advance, multiply_high, prefetch
from fewest.permutations.kernels import MEETING
from fewest.permutations.kernels.rows import (
    BATCH,
    Nodes,
    Rules,
    Symmetries,
    are_alike,
    copy_node,
    expand,
    hash_of,
    row_of,
)

NUMBER = (1 << 32) - 1
MOVE_BITS = 8  # in a ball, a node's origin is its parent's number and then the move


class Index(NamedTuple):
    slots: Any
    size: int
    group: Symmetries  # it takes a row's images for duplicates


@MEETING.kernel
def add_children(
    rules: Rules, ball: Nodes, index: Index, parents: tuple[int, int], cost: int, layer: tuple[int, int], spare: Any
) -> int:
    """Of a range of parents, by the moves of one cost, in order. Gives the new end of the layer.

    A duplicate of a row from the layer's start on shortens that row's ending.
    """
    (parent, last), (layer_start, end), (batch, moves, hashes) = parents, layer, spare
    while parent < last:
        count = 0
        while parent < last and count + rules.moves <= BATCH:
            first, count = count, expand(rules, ball, parent, cost, cost, batch, moves, count)
            for child in range(first, count):
                batch.origins[child] = parent << MOVE_BITS | moves[child]
            parent += 1
        for child in range(count):
            hashes[child] = hash_of(row_of(batch.rows, child, rules.blocks), rules.blocks, index.group) & ~NUMBER
            prefetch(index.slots, multiply_high(hashes[child], index.size))
        for child in range(count):
            slot = _slot_for(row_of(batch.rows, child, rules.blocks), hashes[child], ball, index, rules.blocks)
            known = (slot[0] & NUMBER) - 1
            if known < 0:
                copy_node(batch, child, ball, end, rules.blocks)
                end += 1
                slot[0] = hashes[child] | end
            elif known >= layer_start:
                ball.endings[known] = _common_ending(rules, ball.endings[known], batch.endings[child])
    return end


@MEETING.kernel
def add_centre(ball: Nodes, index: Index, blocks: int) -> None:
    upper = hash_of(ball.rows, blocks, index.group) & ~NUMBER
    index.slots[multiply_high(upper, index.size)] = upper | 1


@MEETING.kernel
def copy_slots(old: Index, new: Index, first: int, last: int, rows: int) -> None:
    """Of the first so many rows. A slot's place follows from its hash, so they are written nearly in order."""
    for each in range(first, last):
        slot = old.slots[each]
        if 0 < slot & NUMBER <= rows:
            at = multiply_high(slot & ~NUMBER, new.size)
            while new.slots[at]:
                at = at + 1 if at + 1 < new.size else 0
            new.slots[at] = slot


def _slot_for(row: Any, upper: int, ball: Nodes, index: Index, blocks: int) -> Any:
    """The one that has the row, or else an empty one."""
    at = multiply_high(upper, index.size)
    while index.slots[at]:
        slot = index.slots[at]
        known = row_of(ball.rows, (slot & NUMBER) - 1, blocks)
        if slot & ~NUMBER == upper and are_alike(row, known, blocks, index.group):
            break
        at = at + 1 if at + 1 < index.size else 0
    return advance(index.slots, at)


def _common_ending(rules: Rules, one: int, other: int) -> int:
    while one != other:
        one, other = min(one, other), rules.tails[max(one, other)]
    return one
