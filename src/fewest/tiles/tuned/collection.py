"""A collection of tables, from which many views can be put together for any goal."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from fewest.tiles.board import Shape
from fewest.tiles.tuned.grid import free_region, symmetries
from fewest.tiles.tuned.partitions import Tiles, View


class Collection(NamedTuple):
    """Each table is drawn from the top left corner, and serves turned and flipped as well.

    A dot is the goal's blank, where the tiles wall it in. Otherwise the blank's region holds the last cell.
    """

    grid: Shape
    drawings: str

    def patterns(self) -> Iterator[tuple[Tiles, int]]:
        """The cells of each table's tiles at the goal, and a cell of the blank's region."""
        for drawing in self.drawings.split():
            marks = "".join(row.ljust(self.grid.cols) for row in drawing.split("/"))
            tiles = frozenset(cell for cell, mark in enumerate(marks) if mark == "#")
            yield tiles, marks.index(".") if "." in marks else self.grid.cells - 1


# Picked one by one, each for how many nodes it saved in samples from the searches of seeded boards, over all goals.
FIVE_BY_FIVE = Collection(
    Shape(5, 5),
    """
    ####/##       ####/#-#      ####/-##      ###/###      ###/##/#         ###/##/-#    ###/##/--#
    ###/#-#/#     ###/#-#/--#   ###/-###      ###/-##/-#   ###/-##/--#      ###/-#/-##   ##/####
    ##/###/-#     ##/###/--#    ##/-##/-##    ###/.##/#    ##.#/###         ##/.#/###    ##/.#/##/#
    .###/###      .###/##/-#    .##/####      .##/###/#    .##/###/-#       .##/###/--#  ####/-#-#
    ####/-#/-#    ####/--##     ####/--#/--#  ###/#-##     ###/.#/##        ###/--#/-##  ##/-###/--#
    .##/##/-#/-#  .##/#-##/--#  -##/--##/-##  .#/###/--##  --#/--#/-##/-##
    """,
)


@cache
def views_of(collection: Collection, blank: int) -> tuple[View, ...]:
    fitting = {tiles for tiles, region in _placements(collection) if blank in region}
    return tuple(_covers(frozenset(range(collection.grid.cells)) - {blank}, sorted(fitting, key=sorted)))


@cache
def _placements(collection: Collection) -> list[tuple[Tiles, frozenset[int]]]:
    grid = collection.grid
    return [
        (turned, free_region(grid, turned, image[blank]))
        for tiles, blank in collection.patterns()
        for image in symmetries(grid, grid)
        for turned in [frozenset(image[cell] for cell in tiles)]
    ]


def _covers(cells: Tiles, pieces: list[Tiles]) -> Iterator[View]:
    """Every way to split the cells into some of the pieces, all of which lie within them."""
    if not cells:
        yield ()
    lowest = min(cells, default=None)
    for first in (piece for piece in pieces if lowest in piece):
        for rest in _covers(cells - first, list(filter(first.isdisjoint, pieces))):
            yield first, *rest
