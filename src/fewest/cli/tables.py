"""`fewest tables`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from fewest.cli import options
from fewest.cli.output import write
from fewest.cli.tiles import goal_option, size_argument
from fewest.show.text import printable
from fewest.tiles.board import Shape

if TYPE_CHECKING:
    from fewest.tiles.tuned.manage import CachedFile


@click.group()
def tables() -> None:
    """Manage the pattern tables that speed up hard boards.

    They are built when a search needs them, and kept in $FEWEST_CACHE or else the platform's cache folder.
    """


@tables.command("list")
def list_tables() -> None:
    """Show the tables and compiled problems in the cache."""
    from fewest.tiles.tuned import manage

    files = manage.cached()
    for file in files:
        write(f"{file.size / 1e6:>9,.2f} MB  {printable(file.path.name)}")
    write(_total(files))


@tables.command()
@size_argument
@goal_option
@options.workers
def build(shape: Shape, goal: str, workers: int | None) -> None:
    """Build the largest tables for a size and goal ahead of time."""
    from fewest.tiles.tuned import manage

    files = manage.build(*shape, goal, workers=workers)
    write(f"Built {_total(files)}" if files else "These tables are already built.")


@tables.command()
def clear() -> None:
    """Remove the tables and compiled problems. Other files in the folder stay."""
    from fewest.tiles.tuned import manage

    write(f"Removed {_total(manage.clear())}")


def _total(files: list[CachedFile]) -> str:
    from fewest.tiles.tuned import manage

    count, size = f"{len(files)} file{'' if len(files) == 1 else 's'}", sum(file.size for file in files)
    return printable(f"{count} ({size / 1e6:,.2f} MB) in {manage.folder()}")
