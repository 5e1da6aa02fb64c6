"""Moving and hashing rows, a batch at a time. A row is padded to whole blocks of 16 bytes."""

from typing import Any, NamedTuple

from fewest.engine.primitives import advance, load_block, multiply_high, popcount, shuffle, store_block
from fewest.permutations.pruning import REFUSED

BLOCK_BYTES = 16
SET_WORDS = 2  # in a set of symmetries, which has a bit for each
TESTS = 2
BATCH = 512  # rows, whose cache misses overlap
SALT, OTHER_SALT = 0x2D358DCCAA6C78A5, 0x4B33A62ED433D4A3


class Rules(NamedTuple):
    """The moves in one direction."""

    blocks: int  # in a row
    moves: int
    sources: Any  # a row for each move
    costs: Any
    following: Any  # the automaton's
    tails: Any


class Symmetries(NamedTuple):
    """The first is the identity. Each *test* asks whether an image of a row has a certain colour in a certain place."""

    size: int
    sources: Any  # a row for each
    colours: Any  # likewise
    colour_count: int
    everyone: tuple[int, int]  # as a set
    watched_count: int
    watched: Any  # the places that some of them take to a tested one
    passing: Any  # by watched place, colour and test: the set whose images pass if the row has that colour there


class Nodes(NamedTuple):
    rows: Any
    endings: Any  # of the way to each
    origins: Any  # what each came from


def expand(rules: Rules, parents: Nodes, parent: int, least: int, most: int, batch: Nodes, moves: Any, end: int) -> int:
    """Add the children that the automaton allows and whose moves cost from `least` to `most`. Gives the new end."""
    blocks = rules.blocks
    row, origin = row_of(parents.rows, parent, blocks), parents.origins[parent]
    following = advance(rules.following, parents.endings[parent] * rules.moves)
    for move in range(rules.moves):
        if following[move] != REFUSED and least <= rules.costs[move] <= most:
            child, sources = row_of(batch.rows, end, blocks), row_of(rules.sources, move, blocks)
            for block in range(blocks):
                store_block(advance(child, block * BLOCK_BYTES), shuffle(row, blocks, _block(sources, block)))
            batch.endings[end], batch.origins[end], moves[end] = following[move], origin, move
            end += 1
    return end


def row_of(rows: Any, number: int, blocks: int) -> Any:
    return advance(rows, number * blocks * BLOCK_BYTES)


def copy_node(source: Nodes, number: int, target: Nodes, at: int, blocks: int) -> None:
    row, copy = row_of(source.rows, number, blocks), row_of(target.rows, at, blocks)
    for block in range(blocks):
        store_block(advance(copy, block * BLOCK_BYTES), _block(row, block))
    target.endings[at], target.origins[at] = source.endings[number], source.origins[number]


def are_equal(row: Any, other: Any, blocks: int) -> bool:
    block = 0
    while block < blocks and _block(row, block) == _block(other, block):
        block += 1
    return block == blocks


def are_alike(row: Any, other: Any, blocks: int, group: Symmetries) -> bool:
    """Whether one is an image of the other."""
    if group.size == 1:
        return are_equal(row, other, blocks)
    for member in range(group.size):
        block = 0
        while _image(row, blocks, group, member, block) == _image(other, blocks, group, 0, block):
            block += 1
            if block == blocks:
                return True
    return False


def hash_of(row: Any, blocks: int, group: Symmetries) -> int:
    """It is a sum over the chosen images, and so is the same for every image of the row."""
    total = OTHER_SALT
    if group.size == 1:
        for block in range(blocks):
            total = _mixed(total, _block(row, block))
        return _folded_product(total, SALT)
    low, high = _chosen(row, group)
    while low | high:
        word, first = (low, 0) if low else (high, 64)
        member, mixed = first + popcount(~word & word - 1), OTHER_SALT
        low, high = low & low - 1, high if low else high & high - 1
        for block in range(blocks):
            mixed = _mixed(mixed, _image(row, blocks, group, member, block))
        total += mixed
    return _folded_product(total, SALT)


def _chosen(row: Any, group: Symmetries) -> tuple[int, int]:
    """The few symmetries whose images of the row do best in the tests."""
    low = high = second_low = second_high = 0
    for at in range(group.watched_count):
        sets = advance(group.passing, (at * group.colour_count + row[group.watched[at]]) * TESTS * SET_WORDS)
        low, high, second_low, second_high = low | sets[0], high | sets[1], second_low | sets[2], second_high | sets[3]
    return _narrowed(_narrowed(group.everyone, low, high), second_low, second_high)


def _narrowed(members: tuple[int, int], low: int, high: int) -> tuple[int, int]:
    """A test that none of them passes does not count."""
    passed = members[0] & low, members[1] & high
    return passed if passed[0] | passed[1] else members


def _image(row: Any, blocks: int, group: Symmetries, member: int, block: int) -> Any:
    """One block of it."""
    moved = shuffle(row, blocks, _block(row_of(group.sources, member, blocks), block))
    return shuffle(row_of(group.colours, member, blocks), blocks, moved)


def _block(row: Any, block: int) -> Any:
    return load_block(advance(row, block * BLOCK_BYTES))


def _mixed(earlier: int, block: Any) -> int:
    return _folded_product(block[0] ^ SALT, block[1] ^ earlier)


def _folded_product(left: int, right: int) -> int:
    return multiply_high(left, right) ^ left * right
