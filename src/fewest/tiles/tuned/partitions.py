"""How to split the tiles into patterns. Any split gives right answers; a good one gives them many times sooner.

Patterns should be compact, so that their tiles get in each other's way, and one should wall in the goal's blank.
"""

from typing import TypeAlias

from fewest.tiles.tuned.grid import Grid, symmetries

Tiles: TypeAlias = frozenset[int]  # named by their goal cells
View: TypeAlias = tuple[Tiles, ...]

# The best views that were measured for the two classic boards, by their largest pattern, with the blank as a dot.
# Each serves every goal blank that a symmetry takes the dot to, once for each such symmetry.
MEASURED = {
    (Grid(4, 4), 6): [".aac/aaac/abbc/bbbb"],
    (Grid(4, 4), 7): [".aaa/aaaa/bbbc/bbbb"],
    (Grid(4, 4), 8): [".aaa/aaaa/bbbb/bbbb"],
    (Grid(5, 5), 6): [".aabb/aaabb/ccabb/ccddd/ccddd"],
}


def views_for(grid: Grid, blank: int, size: int) -> tuple[View, ...]:
    """Views whose patterns have at most `size` tiles."""
    layouts = [layout.replace("/", "") for layout in MEASURED.get((grid, size), ())]
    views = [
        tuple(frozenset(image[cell] for cell in range(grid.cells) if layout[cell] == letter) for letter in letters)
        for layout in layouts
        for letters in [sorted(set(layout) - {"."})]
        for image in symmetries(grid, grid)
        if image[layout.index(".")] == blank
    ]
    return tuple(dict.fromkeys(views or (_grown(grid, blank, size, by_rows) for by_rows in (True, False))))


def _grown(grid: Grid, blank: int, size: int, by_rows: bool) -> View:
    """One pattern around the blank, and then one after another from the far end. Ties favour rows or columns."""

    def distance(cell: int, other: int) -> float:
        down, across = abs(cell // grid.cols - other // grid.cols), abs(cell % grid.cols - other % grid.cols)
        return down**2 * (1.5 if by_rows else 1) + across**2 * (1 if by_rows else 1.5)

    left = sorted(set(range(grid.cells)) - {blank}, key=lambda cell: distance(cell, blank))
    patterns, left = [left[:size]], left[size:]
    while left:
        pattern = [left.pop()]
        while left and len(pattern) < size:
            pattern.append(min(reversed(left), key=lambda cell: sum(distance(cell, other) for other in pattern)))
            left.remove(pattern[-1])
        patterns.append(pattern)
    return tuple(map(frozenset, patterns))
