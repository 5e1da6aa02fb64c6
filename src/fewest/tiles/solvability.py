"""The goals of a puzzle that has wildcards, repeated tiles or several blanks, and whether one can be reached.

A *completion* is a classic puzzle in which each tile has a number of its own, and so has each blank but the first, and
whose goal fits the puzzle's.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from itertools import combinations, permutations, product
from math import factorial, prod

from fewest.tiles.board import ANY, Shape, Tiles
from fewest.tiles.rules import can_reach


def can_match(shape: Shape, start: Tiles, goal: Tiles) -> bool:
    """A second blank lets two tiles swap, so with it every board can be reached, except in a single row or column."""
    if min(shape) == 1:
        return _matches_in_order(start, goal)
    return start.count(0) > 1 or a_completion(shape, start, goal) is not None


def a_completion(shape: Shape, start: Tiles, goal: Tiles) -> tuple[Tiles, Tiles] | None:
    """The start and goal of one that can be solved, if parity allows any."""
    numbered, copies = _numbered(start)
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


def completions(shape: Shape, start: Tiles, goal: Tiles) -> Iterator[tuple[Tiles, Tiles]]:
    """All that can be solved. With one blank, every solution of the puzzle solves one of them."""
    numbered, copies = _numbered(start)
    for board in goals(start, goal):
        for orders in product(*map(permutations, copies.values())):
            numbers = dict(zip(copies, map(iter, orders), strict=True))
            if can_reach(shape, numbered, ends := tuple(next(numbers[tile]) for tile in board)):
                yield numbered, ends


def completion_count(start: Tiles, goal: Tiles) -> int:
    """With those that cannot be solved."""
    return goal_count(start, goal) * prod(map(factorial, Counter(start).values()))


def goals(start: Tiles, goal: Tiles) -> Iterator[Tiles]:
    """Every way to put the tiles that the goal leaves out on its wildcards."""
    if not (unplaced := Counter(start) - Counter(goal)):
        yield goal
        return
    tile, count = min(unplaced.items())
    free = [cell for cell, wanted in enumerate(goal) if wanted == ANY]
    for cells in map(set, combinations(free, count)):
        yield from goals(start, tuple(tile if cell in cells else wanted for cell, wanted in enumerate(goal)))


def goal_count(start: Tiles, goal: Tiles) -> int:
    return arrangements(Counter(start) - Counter(goal))


def arrangements(tiles: Counter[int]) -> int:
    return factorial(tiles.total()) // prod(map(factorial, tiles.values()))


def _numbered(start: Tiles) -> tuple[Tiles, dict[int, deque[int]]]:
    """The start of a completion, and the numbers that the copies of each tile have there."""
    blank = start.index(0)
    numbered = tuple(0 if cell == blank else cell + (cell < blank) for cell in range(len(start)))
    copies: dict[int, deque[int]] = defaultdict(deque)
    for tile, number in zip(start, numbered, strict=True):
        copies[tile].append(number)
    return numbered, copies


def _matches_in_order(start: Tiles, goal: Tiles) -> bool:
    """Whether blanks can be put among the tiles, in their order, so as to match."""
    tiles = [tile for tile in start if tile]
    placed = {0}  # how many tiles the cells so far can hold
    for wanted in goal:
        after_tile = {count + 1 for count in placed if count < len(tiles) and wanted in (ANY, tiles[count])}
        placed = after_tile | placed if wanted in (ANY, 0) else after_tile
    return len(tiles) in placed
