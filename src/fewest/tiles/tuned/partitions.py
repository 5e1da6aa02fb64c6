"""How to split the tiles into patterns. Any split gives right answers; a good one gives them many times sooner.

Patterns should be compact, so that their tiles get in each other's way, and one should wall in the goal's blank.
"""

from functools import cache, partial
from typing import TypeAlias

from fewest.tiles.board import Shape
from fewest.tiles.tuned.grid import symmetries

Tiles: TypeAlias = frozenset[int]  # named by their goal cells
View: TypeAlias = tuple[Tiles, ...]

# The best views that were measured on the two classic boards, by their largest pattern. The dot is the goal's blank.
# A layout serves wherever a symmetry takes its dot, and twice where that is on a diagonal.
MEASURED = {
    (Shape(4, 4), 6): ".aaa/aaac/bbbc/bbbc  a.aa/aaac/bbbc/bbbc a.ab/aabb/aabb/ccbc  accc/a.bb/aabb/aabb",
    (Shape(4, 4), 7): ".aaa/aaaa/bbbb/bbbc  a.aa/aaaa/bbbb/bbbc a.bb/aabb/aabb/aabc  aaaa/a.aa/bbbb/bbbc",
    (Shape(4, 4), 8): ".aaa/aaaa/bbbb/bbbb  a.aa/aaaa/bbbb/bbbb a.bb/aabb/aabb/aabb  aaaa/a.aa/bbbb/bbbb",
    # Korf and Felner's pinwheel, in which the centre joins the block that holds the blank.
    (Shape(5, 5), 6): """
        .aabb/aaabb/ccabb/ccddd/ccddd  aaabb/a.abb/ccabb/ccddd/ccddd  aaabb/aaabb/cc.bb/ccddd/ccddd
        a.abb/aaabb/ccabb/ccddd/ccddd  a.ccc/aaccc/aaadd/bbbdd/bbbdd
        aa.bb/aaabb/ccabb/ccddd/ccddd  aaabb/aa.bb/ccabb/ccddd/ccddd
    """,
}


@cache
def views_for(grid: Shape, blank: int, size: int) -> tuple[View, View]:
    """Two views whose patterns have at most `size` tiles."""
    layouts = MEASURED.get((grid, size), "").replace("/", "").split()
    views = {
        frozenset(view): view
        for layout in layouts
        for image in symmetries(grid, grid)
        if image[layout.index(".")] == blank
        for view in [_drawn(layout, image)]
    }
    first, second = views.values() or (_grown(grid, blank, size, by_rows) for by_rows in (True, False))
    if first == second:  # a narrow board has no other direction, so the cuts fall elsewhere instead
        tiles = sorted(set(range(grid.cells)) - {blank}, key=lambda cell: _distance(grid, True, blank, cell))
        second = tuple(frozenset(tiles[start : start + size]) for start in range(0, len(tiles), size))
    return first, second


def _drawn(layout: str, image: tuple[int, ...]) -> View:
    letters = sorted(set(layout) - {"."})
    return tuple(frozenset(cell for cell, mark in zip(image, layout, strict=True) if mark == one) for one in letters)


def _grown(grid: Shape, blank: int, size: int, by_rows: bool) -> View:
    """One pattern around the blank, and then one after another from the far end. Ties favour rows or columns."""
    distance = partial(_distance, grid, by_rows)
    left = sorted(set(range(grid.cells)) - {blank}, key=partial(distance, blank))
    patterns, left = [left[:size]], left[size:]
    while left:
        pattern = [left.pop()]
        while left and len(pattern) < size:
            pattern.append(min(reversed(left), key=lambda cell: sum(distance(cell, other) for other in pattern)))
            left.remove(pattern[-1])
        patterns.append(pattern)
    return tuple(map(frozenset, patterns))


def _distance(grid: Shape, by_rows: bool, cell: int, other: int) -> float:
    down, across = cell // grid.cols - other // grid.cols, cell % grid.cols - other % grid.cols
    return 1.5 * down**2 + across**2 if by_rows else down**2 + 1.5 * across**2
