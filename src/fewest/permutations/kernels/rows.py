"""Moving and hashing rows, a batch at a time. A row is padded to whole blocks of 16 bytes, and held as words."""

from typing import Any, NamedTuple

from fewest.engine.primitives import advance, load_block, multiply_high, shuffle, store_block
from fewest.permutations.pruning import REFUSED

BLOCK_BYTES, BLOCK_WORDS = 16, 2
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
    """The first is the identity. The first `window` blocks of all the images of a row show the whole of it."""

    size: int
    window: int
    sources: Any  # a row for each, in an order of places that suits the window
    colours: Any  # likewise
    colour_blocks: int  # that are in use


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
                store_block(advance(child, block * BLOCK_WORDS), shuffle(row, blocks, _block(sources, block)))
            batch.endings[end], batch.origins[end], moves[end] = following[move], origin, move
            end += 1
    return end


def row_of(rows: Any, number: int, blocks: int) -> Any:
    return advance(rows, number * blocks * BLOCK_WORDS)


def copy_node(source: Nodes, number: int, target: Nodes, at: int, blocks: int) -> None:
    row, copy = row_of(source.rows, number, blocks), row_of(target.rows, at, blocks)
    for word in range(blocks * BLOCK_WORDS):
        copy[word] = row[word]
    target.endings[at], target.origins[at] = source.endings[number], source.origins[number]


def are_equal(row: Any, other: Any, blocks: int) -> bool:
    difference = 0
    for word in range(blocks * BLOCK_WORDS):
        difference |= row[word] ^ other[word]
    return difference == 0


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
    """It is a sum over the images, and so is the same for each of them."""
    total = OTHER_SALT
    if group.size == 1:
        for block in range(blocks):
            total = _mixed(total, _block(row, block))
    elif group.window == 1:
        for member in range(group.size):
            total += _mixed(OTHER_SALT, _image(row, blocks, group, member, 0))
    else:
        for member in range(group.size):
            mixed = OTHER_SALT
            for block in range(group.window):
                mixed = _mixed(mixed, _image(row, blocks, group, member, block))
            total += mixed
    return _folded_product(total, SALT)


def _image(row: Any, blocks: int, group: Symmetries, member: int, block: int) -> Any:
    """One block of it."""
    moved = shuffle(row, blocks, _block(row_of(group.sources, member, blocks), block))
    return shuffle(row_of(group.colours, member, blocks), group.colour_blocks, moved)


def _block(row: Any, block: int) -> Any:
    return load_block(advance(row, block * BLOCK_WORDS))


def _mixed(earlier: int, block: Any) -> int:
    return _folded_product(block[0] ^ SALT, block[1] ^ earlier)


def _folded_product(left: int, right: int) -> int:
    return multiply_high(left, right) ^ left * right
