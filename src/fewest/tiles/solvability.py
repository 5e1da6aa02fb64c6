"""Whether a goal can be reached when it has wildcards, or tiles repeat, or there are several blanks."""

from collections import defaultdict, deque

from fewest.tiles.board import ANY, Shape, Tiles
from fewest.tiles.rules import can_reach


def can_match(shape: Shape, start: Tiles, goal: Tiles) -> bool:
    """A second blank lets two tiles swap, so with it every board can be reached, except in a single row or column."""
    if min(shape) == 1:
        return _matches_in_order(start, goal)
    return start.count(0) > 1 or numbered_apart(shape, start, goal) is not None


def numbered_apart(shape: Shape, start: Tiles, goal: Tiles) -> tuple[Tiles, Tiles] | None:
    """A classic start and goal whose every solution solves this puzzle, if parity allows any.

    Each tile gets a number of its own, and so does each blank but the first.
    """
    blank = start.index(0)
    numbered = tuple(0 if cell == blank else cell + (cell < blank) for cell in range(len(start)))
    copies: dict[int, deque[int]] = defaultdict(deque)
    for tile, number in zip(start, numbered, strict=True):
        copies[tile].append(number)
    alike = [list(numbers) for numbers in copies.values()]
    ends = [ANY if tile == ANY else copies[tile].popleft() for tile in goal]
    spare = [number for numbers in copies.values() for number in numbers]
    filling = iter(spare)
    ends = [next(filling) if number == ANY else number for number in ends]
    # Swapping two tiles that may take each other's place changes the parity. Swapping one with the blank may.
    swaps = [(0, 0), *(sorted(group)[-2:] for group in (spare, *alike) if len(group) > 1)]
    for one, other in sorted(swaps, key=lambda pair: pair[0] == 0 < pair[1])[:3]:
        swapped = tuple(other if number == one else one if number == other else number for number in ends)
        if can_reach(shape, numbered, swapped):
            return numbered, swapped
    return None


def _matches_in_order(start: Tiles, goal: Tiles) -> bool:
    """Whether blanks can be put among the tiles, in their order, so as to match."""
    tiles = [tile for tile in start if tile]
    placed = {0}  # how many tiles the cells so far can hold
    for wanted in goal:
        after_tile = {count + 1 for count in placed if count < len(tiles) and wanted in (ANY, tiles[count])}
        placed = after_tile | placed if wanted in (ANY, 0) else after_tile
    return len(tiles) in placed
