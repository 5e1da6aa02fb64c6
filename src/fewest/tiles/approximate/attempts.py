"""Ever wider attempts at a short solution."""

from collections.abc import Iterator
from random import Random
from time import perf_counter

import numpy as np

from fewest.limits.watch import SLICE_SECONDS, UNMETERED_BYTES, Watch
from fewest.tiles.approximate.beam import BYTES_PER_STATE, MAX_DEPTH, Beam, advance, beam_for, begin
from fewest.tiles.approximate.field import BLANK, Field, field_of, solution_of
from fewest.tiles.approximate.peeling import edges, finish_square, most_moves, peel, scratch_for
from fewest.tiles.approximate.strain import Strain, pulling, strain_for
from fewest.tiles.puzzle import Puzzle
from fewest.tiles.rules import slide_along

FIRST_WIDTH, WIDENING = 6, 3
MAX_WIDTH = 200_000  # a layer is never cut short, and this many states take a few slices' time
POWER, POWER_SPREAD = 1.7, 0.3
STATES_PER_CALL = 20_000


def improving_solutions(puzzle: Puzzle, watch: Watch) -> Iterator[list[int] | None]:
    """The blank's cells in ever shorter solutions of a solvable puzzle, and None after each slice of work between.

    The first item is a solution. It ends only for a single row or column, whose first solution is the shortest.
    `watch` bounds the beam's memory; stopping is up to the caller.
    """
    if min(puzzle.shape) == 1:
        yield slide_along(puzzle.start, puzzle.goal)
        return
    yield (first := _peeled(puzzle))
    shortest, width, power, random = len(first), _wider(1, watch, FIRST_WIDTH), POWER, Random(0)
    del first  # it may be millions long
    pause_at = perf_counter() + SLICE_SECONDS
    while True:
        for found in _attempt(puzzle, width, power, shortest):
            if found is not None and len(found) < shortest:
                shortest = len(found)
                yield found
            elif perf_counter() >= pause_at:
                yield None
            else:
                continue
            pause_at = perf_counter() + SLICE_SECONDS
        previous, width = width, _wider(width, watch, WIDENING)
        if width == previous:  # another way of ranking leads down other paths
            power = random.uniform(POWER - POWER_SPREAD, POWER + POWER_SPREAD)


def _wider(width: int, watch: Watch, factor: int) -> int:
    wider = int(max(1, min(width * factor, MAX_WIDTH, watch.max_states)))
    size = wider * BYTES_PER_STATE
    fits = size < min(UNMETERED_BYTES, watch.max_memory / 2) or size < watch.spare_memory() / 2
    return wider if fits else width


def _peeled(puzzle: Puzzle) -> list[int]:
    field = field_of(puzzle, most_moves(*puzzle.shape))
    scratch = scratch_for(field)
    for edge in edges(field, divmod(puzzle.goal.index(0), puzzle.cols)):
        peel(field, scratch, edge, edge.corner)
    finish_square(field)
    return solution_of(field)


def _attempt(puzzle: Puzzle, width: int, power: float, max_moves: int) -> Iterator[list[int] | None]:
    """The beam does what it can for the whole board, and then for one edge. Peeling does what it cannot."""
    field = field_of(puzzle, max_moves + 2 * MAX_DEPTH + most_moves(*puzzle.shape))
    scratch, beam, strain = scratch_for(field), beam_for(field, width), strain_for(field, power)
    for edge in edges(field, divmod(puzzle.goal.index(0), puzzle.cols)):
        if not _is_solved(field):
            yield from _search(field, strain, beam, BLANK, max_moves)
        if _is_solved(field):
            break
        pulled = pulling(strain, edge, power)
        for tile in range(edge.first, edge.corner, edge.along):
            if field.tiles[tile] != tile:
                yield from _search(field, pulled, beam, tile, max_moves)
                peel(field, scratch, edge, tile)
        peel(field, scratch, edge, edge.corner)
        if field.moves_made[0] >= max_moves:
            return
    else:
        finish_square(field)
    yield solution_of(field)


def _search(field: Field, strain: Strain, beam: Beam, focus: int, max_moves: int) -> Iterator[None]:
    begin(field, beam, focus)
    yield None
    while field.moves_made[0] < max_moves and not advance(field, strain, beam, STATES_PER_CALL, max_moves):
        yield None


def _is_solved(field: Field) -> bool:
    cells = np.flatnonzero(field.tiles)
    return np.array_equal(field.tiles[cells], cells)
