"""The plans for a rectangle and goal, from the quickest to build to the quickest to search, and what each costs."""

from functools import cache
from itertools import chain
from math import perm
from typing import NamedTuple

from fewest.tiles.board import Shape
from fewest.tiles.tuned.collection import FIVE_BY_FIVE, Collection, views_of
from fewest.tiles.tuned.grid import free_region, links, symmetries
from fewest.tiles.tuned.partitions import Tiles, View, views_for

SIZES = range(4, 9)
FREE_ENTRIES = 15e6  # a table this small is built in a blink
MAX_ENTRIES = 2.5e9
MAX_PLAN_BYTES = 1e9  # half of what the cache keeps
BUILD_SECONDS_PER_ENTRY_AND_LINK = 1.7e-10
BUILD_BYTES_PER_ENTRY = 8 / 24  # two words for each group, besides the table itself
PRUNING_DEPTHS = ((FREE_ENTRIES, 10), (MAX_ENTRIES, 12))  # by the entries of the largest table


class Kind(NamedTuple):
    """All that tables need to know about a puzzle."""

    grid: Shape
    blank: int  # at the goal


class Table(NamedTuple):
    """A table of distances. Patterns that are turned or flipped copies of each other share one."""

    grid: Shape
    cells: tuple[int, ...]  # of the tiles, at the goal
    blank: int  # the lowest cell of the blank's region, at the goal

    @property
    def name(self) -> str:
        return f"{self.grid}-distances-{sum(1 << cell for cell in self.cells):x}-{self.blank}"

    @property
    def entries(self) -> float:
        return _entries(self.grid, len(self.cells))

    @property
    def build_seconds(self) -> float:
        return self.entries * len(links(self.grid)) * BUILD_SECONDS_PER_ENTRY_AND_LINK


class TablePlan(NamedTuple):
    kind: Kind
    size: int  # of the largest pattern
    pruning_depth: int
    collection: Collection | None = None  # without one, there are just two views

    @property
    def strength(self) -> int:
        """A collection does about as much for a search as one more tile in each pattern."""
        return self.size + bool(self.collection)

    @property
    def views(self) -> tuple[View, ...]:
        return views_of(self.collection, self.kind.blank) if self.collection else views_for(*self.kind, self.size)

    @property
    def tables(self) -> set[Table]:
        grid, blank = self.kind
        own = self.collection.patterns() if self.collection else ((tiles, blank) for tiles in chain(*self.views))
        return {table_for(Kind(grid, blank), tiles)[0] for tiles, blank in own}

    def towards(self, blank: int) -> "TablePlan":
        """The same for a goal that has its blank elsewhere."""
        return self._replace(kind=Kind(self.kind.grid, blank))

    def memory(self, building: bool) -> float:
        """About the most bytes that it takes."""
        grid, entries = self.kind.grid, [table.entries for table in self.tables]
        sizes = {len(table.cells) for table in self.tables}
        edges = sum(_entries(grid, size) / perm(size) * len(links(grid)) * 4 for size in sizes)
        return sum(entries) / 8 + edges + building * max(entries) * BUILD_BYTES_PER_ENTRY


@cache
def plans_for(kind: Kind) -> list[TablePlan]:
    sizes = [size for size in SIZES if _entries(kind.grid, size) <= MAX_ENTRIES and 2 * size <= kind.grid.cells + 1]
    smallest = max((size for size in sizes if _entries(kind.grid, size) <= FREE_ENTRIES), default=SIZES[0])
    plans = [plan_of_size(kind, size) for size in range(smallest, max(sizes, default=smallest) + 1)]
    if kind.grid == FIVE_BY_FIVE.grid:
        plans.append(plan_of_size(kind, 6)._replace(collection=FIVE_BY_FIVE))
    return [plan for plan in plans if plan.memory(building=False) <= MAX_PLAN_BYTES]


def plan_of_size(kind: Kind, size: int) -> TablePlan:
    size = min(size, kind.grid.cells - 1)
    depth = next(depth for entries, depth in PRUNING_DEPTHS if _entries(kind.grid, size) <= entries)
    return TablePlan(kind, size, depth)


@cache
def table_for(kind: Kind, tiles: Tiles) -> tuple[Table, tuple[int, ...]]:
    """A pattern's table, and the symmetry that takes the board's cells to the table's."""
    grid, region = kind.grid, free_region(kind.grid, tiles, kind.blank)
    return min(
        (Table(grid.upright, tuple(sorted(image[c] for c in tiles)), min(image[c] for c in region)), image)
        for image in symmetries(grid, grid.upright)
    )


def _entries(grid: Shape, size: int) -> float:
    """An estimate: the fuller and the narrower a board, the more regions the tiles cut it into."""
    return perm(grid.cells, size) * (1 + 28 * (size / grid.cells) ** 2 / min(grid))
