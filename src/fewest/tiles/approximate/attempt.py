"""One attempt at a short solution: sweeps if the board is large, then beam search, and peeling where that is stuck."""

from collections.abc import Callable, Generator, Iterator
from itertools import count
from typing import TypeAlias

from fewest.tiles.approximate.beam import MAX_DEPTH, Beam, advance, beam_for, begin
from fewest.tiles.approximate.energy import UNIT, Energy, tile_energies
from fewest.tiles.approximate.field import BLANK, Field, field_of, manhattan, solution_of
from fewest.tiles.approximate.peeling import (
    STRIP_ROWS,
    Edge,
    Scratch,
    edges,
    finish_square,
    most_moves,
    peel,
    scratch_for,
)
from fewest.tiles.approximate.sweeping import sweep_energy
from fewest.tiles.puzzle import Puzzle

STRAIGHTNESS, CONFLICT = 0.7, 3.5
SHORT_PATIENCE, PATIENCE = 15, 30
# For a part so small that the beam can finish it, although its last few tiles take long detours.
COMPACT_CONFLICT, BORDER, DIVERSITY, LONG_PATIENCE = 6, 1, 0.3, 60
LEAST_SWEPT_SIDE = 16
NEARLY_SORTED, LEAST_GAIN = 3, 0.1  # sweeps end at this mean distance of a tile, once a move gains less than that
MOVES_PER_DISTANCE, MOVES_PER_TILE_SWEPT = 1.7, 20  # roughly, in a whole solution
MARGIN = 1.3  # for the edges, whose moves take longer than a sweep's
STATES_PER_CALL = 20_000

Slices: TypeAlias = Iterator[int]  # the states that each slice has searched


def is_swept(rows: int, cols: int) -> bool:
    return min(rows, cols) >= LEAST_SWEPT_SIDE


def moves_ahead(field: Field, peeled_tiles: int = 0) -> float:
    swept_tiles = field.rows * field.cols - peeled_tiles if is_swept(field.rows, field.cols) else 0
    return MOVES_PER_DISTANCE * manhattan(field) + MOVES_PER_TILE_SWEPT * swept_tiles


def attempt(
    puzzle: Puzzle, width_for: Callable[[float], int], power: float, max_moves: int
) -> Generator[int, None, list[int] | None]:
    """Returns the blank's cells, or None past `max_moves`. `width_for` is asked with the moves that lie ahead."""
    field = field_of(puzzle, max_moves + 2 * MAX_DEPTH + most_moves(*puzzle.shape))
    if swept := is_swept(*puzzle.shape):
        yield from _sweep(field, width_for, max_moves)
    scratch, beam = scratch_for(field), beam_for(field, width_for(moves_ahead(field)))
    energy = Energy(tile_energies(field, power, STRAIGHTNESS), 0 if swept else int(UNIT * CONFLICT))
    compact, stuck_at = energy._replace(conflict=UNIT * COMPACT_CONFLICT, border=UNIT * BORDER), -1
    peeled_tiles = 0
    for edge in edges(field, divmod(puzzle.goal.index(0), puzzle.cols)):
        if swept and (width := width_for(moves_ahead(field, peeled_tiles) * MARGIN)) < beam.width:
            beam = beam_for(field, width)  # an attempt that ends too late is worth nothing
        peeled_tiles += (edge.corner - edge.first) // edge.along + 1
        is_compact = edge.reach <= (STRIP_ROWS if swept else LEAST_SWEPT_SIDE)
        if (is_compact or not swept) and field.moves_made[0] != stuck_at and manhattan(field):
            diverse = beam._replace(patience=LONG_PATIENCE, diversity=DIVERSITY)
            how = (compact, diverse) if is_compact else (energy, beam._replace(patience=PATIENCE))
            yield from _search(field, *how, BLANK, max_moves)
            stuck_at = field.moves_made[0]
        if not manhattan(field):
            break
        # Just strong enough to outweigh what one move can do to a tile that is far from home.
        pull = int(UNIT * power * edge.reach ** (power - 1))
        pulled = energy._replace(pull=pull, edge=edge)
        yield from _fill(
            field, scratch, pulled, beam._replace(patience=SHORT_PATIENCE if swept else PATIENCE), edge, max_moves
        )
        if field.moves_made[0] >= max_moves:
            return None
    else:
        finish_square(field)
    return solution_of(field)


def _sweep(field: Field, width_for: Callable[[float], int], max_moves: int) -> Slices:
    distance, cells = manhattan(field), field.rows * field.cols
    for number in count():
        if distance < cells / 4 or field.moves_made[0] >= max_moves:
            return
        energy = sweep_energy(field, number)
        yield from _search(field, energy, beam_for(field, width_for(moves_ahead(field))), BLANK, max_moves)
        before, distance = distance, manhattan(field)
        if before - distance < LEAST_GAIN * len(energy.route) and (
            distance < NEARLY_SORTED * cells or distance == before
        ):
            return


def _fill(field: Field, scratch: Scratch, pulled: Energy, beam: Beam, edge: Edge, max_moves: int) -> Slices:
    for tile in range(edge.first, edge.corner, edge.along):
        if field.tiles[tile] != tile:
            yield from _search(field, pulled, beam, tile, max_moves)
            peel(field, scratch, edge, tile)
    peel(field, scratch, edge, edge.corner)


def _search(field: Field, energy: Energy, beam: Beam, focus: int, max_moves: int) -> Slices:
    begin(field, beam, focus)
    has_ended, layers = field.moves_made[0] >= max_moves, 0
    while not has_ended:
        has_ended = advance(field, energy, beam, STATES_PER_CALL, max_moves)
        before, layers = layers, int(beam.status["layers"][0])
        yield (layers - before) * beam.width
