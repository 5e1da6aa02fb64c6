"""Listing, building and clearing the cached tables. Only building imports NumPy."""

from contextlib import suppress

from fewest.diskcache import LOCK_NAME, PROBLEMS, TABLES, CachedFile
from fewest.errors import CompileError, InputError
from fewest.limits.limiter import Limiter, LimitReached, ProgressOption
from fewest.messages import Message
from fewest.tiles.board import Shape
from fewest.tiles.general.plain import MAX_TUNED_CELLS, why_no_kernels
from fewest.tiles.reading import BoardLike, parse_goal
from fewest.tiles.tuned.plans import Kind

__all__ = ["CachedFile", "build", "cached", "clear", "folder"]


folder = TABLES.folder


def cached() -> list[CachedFile]:
    """The tables, and the problems that have been compiled."""
    return sorted(TABLES.files() + PROBLEMS.files())


def clear() -> list[CachedFile]:
    """Remove fewest's own files, and nothing else in the folder. Returns those that were removed."""
    files = cached()
    for file in files:
        file.path.unlink(missing_ok=True)
    with suppress(OSError):  # Windows keeps a lock file while a build holds it
        (folder() / LOCK_NAME).unlink()
    return files


def build(
    rows: int, cols: int, goal: BoardLike = "blank-last", *, workers: int | None = None, progress: ProgressOption = None
) -> list[CachedFile]:
    """Put the largest tables for a goal that fit in memory into the cache. Returns the files that are new."""
    if obstacle := why_no_kernels():
        raise CompileError(obstacle)
    from fewest.limits.cores import cores
    from fewest.tiles.compiling import SEARCHING, SHORTENING
    from fewest.tiles.tuned import loading
    from fewest.tiles.tuned.sizing import TableSizer

    shape = Shape(rows, cols).checked()
    if shape.cells > MAX_TUNED_CELLS or min(shape) < 2:
        raise InputError(
            Message(
                "no-tables-for-size",
                "tables are for boards of at least 2x2 and at most {cells} cells, not {shape}",
                cells=MAX_TUNED_CELLS,
                shape=shape,
            )
        )
    kind, before = Kind(Shape(rows, cols), parse_goal(goal, shape).index(0)), cached()
    loading.forget()  # what is in memory may no longer be on the disk, or be damaged there
    with Limiter(progress=progress) as limiter:
        sizer = TableSizer(kind, workers or cores(), True, {})
        plan = next((plan for plan in reversed(sizer.plans) if sizer.fits(plan, limiter)), sizer.plan)
        try:
            SEARCHING.prepare(limiter)
            SHORTENING.prepare(limiter)
            sizer.upgrade(plan, limiter)
        except LimitReached as limit:
            raise MemoryError(str(limit)) from None
    if not loading.is_cached(plan):
        raise InputError(
            Message(
                "tables-not-kept", "cannot keep the tables in {folder}: it is full or read-only", folder=str(folder())
            )
        )
    return [file for file in cached() if file not in before]
