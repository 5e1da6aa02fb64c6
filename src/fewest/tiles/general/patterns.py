"""Pattern tables as a heuristic that any algorithm can use, on any variant. `fewest.pattern_heuristic` builds them.

A *piece* is a tile that has a home; the copies of a repeated tile are told apart by their reading order. A *pattern* is
a few pieces, and its table holds the fewest moves that bring just those home, by the cells that they stand on.

An *additive* table moves its pieces on an otherwise empty board, so the tables of separate patterns add up. Where a
move pushes several tiles, or many tiles have no home, such a sum is weak. A table then follows the blank too and counts
every move, and the highest table is taken.
"""

from collections.abc import Callable
from functools import partial
from hashlib import sha256
from itertools import accumulate, product
from math import perm
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fewest.diskcache import TABLES
from fewest.limits.limiter import Limiter, LimitReached, Limits
from fewest.problem import AnyOf
from fewest.search.patterns import pattern_heuristic
from fewest.tiles.board import ANY, Shape, Tiles
from fewest.tiles.heuristics import Estimate, homes_of
from fewest.tiles.puzzle import Puzzle
from fewest.tiles.rules import Metric, longest_push, pushes
from fewest.tiles.tuned.grid import symmetries

SMALL, LARGE = 600_000, 6_500_000  # the most entries in one table
MOST_SLOTS_AN_ENTRY = 4  # a table has a slot also for pieces that would share a cell
FARTHEST = 255

Piece: TypeAlias = tuple[Tiles, int]  # its homes, and its number

# Orders of the cells, along which the pieces are cut into patterns: winding along rows, along columns, and by squares.
WALKS: tuple[Callable[[int, int], Tiles], ...] = (
    lambda row, col: (row, -col if row % 2 else col),
    lambda row, col: (col, -row if col % 2 else row),
    lambda row, col: (row // 2, col, row),
    lambda row, col: (col // 2, row, col),
)


class Table(NamedTuple):
    shape: Shape
    metric: Metric
    homes: tuple[Tiles, ...]  # of each piece
    blank_homes: Tiles  # none if it is additive

    @property
    def name(self) -> str:
        return f"{self.shape}-moves-{sha256(repr(self[1:]).encode()).hexdigest()[:16]}"

    @property
    def size(self) -> int:
        return self.shape.cells ** (len(self.homes) + bool(self.blank_homes))


class Lookup(NamedTuple):
    table: Table
    pieces: Tiles  # and then the blank, if the table follows it
    image: Tiles  # of each cell, as the board is turned or flipped so that patterns share a table


_latest: dict[object, Estimate] = {}  # the same function for each board of a batch, so that it is compiled once


def are_cached(puzzle: Puzzle, entries: int) -> bool:
    return all(TABLES.has(lookup.table.name) for lookups in _sums(puzzle, entries) for lookup in lookups)


def heuristic_for(puzzle: Puzzle, entries: int, limits: Callable[[], Limits]) -> Estimate:
    """Tables that are not cached are built, each under what `limits` then gives, or `LimitReached` is raised."""
    key = (puzzle._replace(start=tuple(sorted(puzzle.start))), entries, TABLES.folder())
    if (heuristic := _latest.get(key)) is None:
        _latest.clear()
        heuristic = _latest[key] = _highest_sum(puzzle, _sums(puzzle, entries), limits)
    return heuristic


def _highest_sum(puzzle: Puzzle, sums: list[list[Lookup]], limits: Callable[[], Limits]) -> Estimate:
    cells, first_piece = puzzle.shape.cells, _first_pieces(puzzle)
    tables = list(dict.fromkeys(lookup.table for lookups in sums for lookup in lookups))
    distances = np.concatenate([np.zeros(1, np.uint8), *(_fetched(table, limits) for table in tables)])
    offsets = dict(zip(tables, accumulate((table.size for table in tables), initial=1), strict=False))
    plan = tuple(tuple((offsets[table], pieces, image) for table, pieces, image in lookups) for lookups in sums)
    steps_a_move = longest_push(puzzle.shape, puzzle.metric) if _is_additive(puzzle) else 1

    def patterns(board: Tiles) -> int:
        cell_of, next_piece = [0] * cells, list(first_piece)
        for cell in range(cells):
            cell_of[next_piece[board[cell]]] = cell
            next_piece[board[cell]] += 1
        highest = 0
        for lookups in plan:
            total = 0
            for offset, pieces, image in lookups:
                index = 0
                for piece in pieces:
                    index = index * cells + image[cell_of[piece]]
                total += int(distances[offset + index])
            highest = max(highest, total)
        return (highest + steps_a_move - 1) // steps_a_move

    return patterns


def _first_pieces(puzzle: Puzzle) -> Tiles:
    """Pieces are numbered in the order of their tiles, so the blank is piece 0."""
    return tuple(accumulate(map(puzzle.start.count, range(max(puzzle.start))), initial=0))


def _is_additive(puzzle: Puzzle) -> bool:
    homeless = puzzle.shape.cells - sum(map(len, homes_of(puzzle.goal, puzzle.start)))
    return puzzle.start.count(0) > 1 or (puzzle.metric == "single" and homeless <= puzzle.shape.cells / 3)


def _sums(puzzle: Puzzle, entries: int) -> list[list[Lookup]]:
    shape, first_piece, is_additive = puzzle.shape, _first_pieces(puzzle), _is_additive(puzzle)
    piece_on = {
        divmod(cell, shape.cols): (tuple(homes), first_piece[tile] + copy)
        for tile, homes in enumerate(homes_of(puzzle.goal, puzzle.start))
        for copy, cell in enumerate(homes)
    }
    most = max(count for count in range(1, shape.cells) if _fits(shape, count + (not is_additive), entries))
    sums = []
    for walk in WALKS[:2] if is_additive or entries > SMALL else WALKS:
        pieces = [piece_on[place] for place in sorted(piece_on, key=lambda place: walk(*place))]
        firsts = range(0, len(pieces), most)
        if is_additive:
            sums.append([_lookup(puzzle, pieces[first : first + most], ()) for first in firsts])
            continue
        blank = 0 if 0 in puzzle.goal else ANY
        blank_homes = tuple(cell for cell, tile in enumerate(puzzle.goal) if tile == blank)
        # These may overlap, so the last pattern is as large as the others.
        sums += [[_lookup(puzzle, pieces[: first + most][-most:], blank_homes)] for first in firsts]
    return list(map(list, dict.fromkeys(map(tuple, sums))))


def _fits(shape: Shape, pieces: int, entries: int) -> bool:
    return perm(shape.cells, pieces) <= entries and shape.cells**pieces <= MOST_SLOTS_AN_ENTRY * entries


def _lookup(puzzle: Puzzle, pattern: list[Piece], blank_homes: Tiles) -> Lookup:
    def seen_in(image: Tiles) -> Lookup:
        def turned(cells: Tiles) -> Tiles:
            return tuple(sorted(image[cell] for cell in cells))

        homes, pieces = zip(*sorted((turned(homes), piece) for homes, piece in pattern), strict=True)
        table = Table(puzzle.shape, puzzle.metric if blank_homes else "single", homes, turned(blank_homes))
        return Lookup(table, (*pieces, 0) if blank_homes else pieces, image)

    return min(map(seen_in, symmetries(puzzle.shape, puzzle.shape)))


def _fetched(table: Table, limits: Callable[[], Limits]) -> NDArray[np.uint8]:
    if (distances := TABLES.read(table.name, partial(np.empty, dtype=np.uint8))) is None:
        distances = _built(table, limits())
        with TABLES.locked(Limiter(**limits()).check):
            TABLES.write(table.name, distances.data)
    return distances


def _built(table: Table, limits: Limits) -> NDArray[np.uint8]:
    """On a board where the pattern's pieces are 1, 2... and all other tiles are alike, or absent."""
    cells, count, size = table.shape.cells, len(table.homes), table.size
    tiles, homes, other = [*range(1, count + 1)], table.homes, 0
    if table.blank_homes:
        tiles, homes, other = [*tiles, 0], (*homes, table.blank_homes), count + 1
    weights = tuple(cells ** tiles[::-1].index(tile) if tile in tiles else 0 for tile in range(count + 2))
    goals = tuple(
        tuple(tiles[ends.index(cell)] if cell in ends else other for cell in range(cells))
        for ends in product(*homes)
        if len(set(ends)) == len(ends)
    )

    def index(board: Tiles) -> int:
        total = 0
        for cell in range(cells):
            total += weights[board[cell]] * cell
        return total

    found = pattern_heuristic(AnyOf(goals), pushes(table.shape, table.metric), index, **limits)
    if not found.complete:
        raise LimitReached(found.reason)
    distances = np.zeros(size, np.uint8)
    distances[np.fromiter(found.table, np.int64)] = np.fromiter(found.table.values(), np.int64).clip(max=FARTHEST)
    return distances
