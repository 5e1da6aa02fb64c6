"""The `fewest` command: thin shells over the library."""

import io
import sys
from typing import Annotated

import typer

from fewest.cli import compare, river, tiles
from fewest.cli.output import BAD_INPUT, STATUSES, warn, write
from fewest.errors import InputError


def _group(about: str) -> typer.Typer:
    return typer.Typer(
        help=about,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
    )


app = _group("Find the fewest moves from one state to another, and prove that no shorter way exists.")
app.command("river")(river.solve)
app.command("tiles")(tiles.solve)
app.command("scramble")(tiles.scramble)

play = _group("Play a puzzle yourself, with undo and hints.")
play.command("river")(river.play)
play.command("tiles")(tiles.play)
app.add_typer(play, name="play")

comparisons = _group("Run each algorithm on one puzzle, and tabulate their work.")
comparisons.command("river")(compare.on_river)
comparisons.command("tiles")(compare.on_tiles)
app.add_typer(comparisons, name="compare")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        write(f"fewest {version('fewest')}")
        raise typer.Exit


@app.callback()
def _global_options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Typer takes the options that come before a command from this signature."""


def main() -> None:
    # A name that the terminal's encoding lacks, or a stray byte in a typed move, is no reason to fail.
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="fewest")
    except (InputError, OSError) as error:
        warn(error)
        sys.exit(BAD_INPUT)
    except MemoryError:
        warn("out of memory")
        sys.exit(STATUSES["stopped"])
