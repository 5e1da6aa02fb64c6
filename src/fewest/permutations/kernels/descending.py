"""Depth-first search from the rim of a ball, a batch of nodes at a time: to fill a filter, or to reach the goal.

A filter is a Bloom filter in which a row's bits all lie in one word.
"""

from typing import Any, NamedTuple

from fewest.engine.primitives import advance, multiply_high, prefetch, set_bits, words_at
from fewest.permutations.kernels import MEETING
from fewest.permutations.kernels.rows import (
    BATCH,
    Nodes,
    Rules,
    Symmetries,
    are_equal,
    copy_node,
    expand,
    hash_of,
    row_of,
)


class Descent(NamedTuple):
    """All the ways on from some nodes that cost exactly `left`."""

    roots: Nodes
    first: int
    last: int
    left: int
    least: int  # that a first move may cost


class Filters(NamedTuple):
    """By the cost that is left, as far as there are any."""

    levels: int
    addresses: Any
    sizes: Any  # in words
    group: Symmetries  # a row passes if any of its images was put in


class Scratch(NamedTuple):
    """A node's origin is its root."""

    stack: Nodes
    stack_lefts: Any
    batch: Nodes
    lefts: Any
    hashes: Any


@MEETING.kernel
def descend(rules: Rules, descent: Descent, filters: Filters, goal: Any, fills: bool, scratch: Scratch) -> Any:
    """Gives the first root that leads to the goal, or else `last`; and the nodes expanded and generated.

    If it `fills`, it puts the end of every way in the first filter. Otherwise a way must pass all the filters.
    """
    stack, batch, lefts, hashes, blocks = scratch.stack, scratch.batch, scratch.lefts, scratch.hashes, rules.blocks
    root, found, height, expanded, generated = descent.first, descent.last, 0, 0, 0
    while height or root < found:
        if height:
            taken = min(height, BATCH // rules.moves)
            height, expanded = height - taken, expanded + taken
            count = _take_children(rules, descent, scratch, height, height + taken)
        else:
            count = _take_roots(descent, scratch, root, min(root + BATCH, found), blocks)
            root += count
        generated += count
        for node in range(count):
            if lefts[node] < filters.levels:
                hashes[node] = hash_of(row_of(batch.rows, node, blocks), blocks, filters.group)
                prefetch(_word_for(filters, lefts[node], hashes[node]), 0)
        for node in range(count):
            left = lefts[node]
            if left < filters.levels:
                word, bits = _word_for(filters, left, hashes[node]), _bits_for(hashes[node])
                if fills:
                    set_bits(word, bits)
                if fills or word[0] & bits != bits:
                    continue
            if batch.origins[node] >= found:
                continue
            if left:
                copy_node(batch, node, stack, height, blocks)
                scratch.stack_lefts[height] = left
                height += 1
            elif are_equal(row_of(batch.rows, node, blocks), goal, blocks):
                found = batch.origins[node]
    return found, expanded, generated


def _take_roots(descent: Descent, scratch: Scratch, first: int, last: int, blocks: int) -> int:
    for root in range(first, last):
        copy_node(descent.roots, root, scratch.batch, root - first, blocks)
        scratch.batch.origins[root - first], scratch.lefts[root - first] = root, descent.left
    return last - first


def _take_children(rules: Rules, descent: Descent, scratch: Scratch, first: int, last: int) -> int:
    """In the order of the stack, which so stays sorted by depth and holds at most a batch of each."""
    count, moves = 0, scratch.hashes
    for parent in range(first, last):
        left = scratch.stack_lefts[parent]
        least = descent.least if left == descent.left else 0
        before, count = count, expand(rules, scratch.stack, parent, least, left, scratch.batch, moves, count)
        for child in range(before, count):
            scratch.lefts[child] = left - rules.costs[moves[child]]
    return count


def _word_for(filters: Filters, level: int, hashed: int) -> Any:
    return advance(words_at(filters.addresses[level]), multiply_high(hashed, filters.sizes[level]))


def _bits_for(hashed: int) -> int:
    return 1 << (hashed & 63) | 1 << (hashed >> 6 & 63) | 1 << (hashed >> 12 & 63) | 1 << (hashed >> 18 & 63)
