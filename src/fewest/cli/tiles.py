"""`fewest tiles` and `fewest scramble`."""

import re
from functools import partial
from random import Random
from typing import Any

import click

from fewest import tiles
from fewest.cli import options
from fewest.cli.batch import QUICK_LINES_AT_ONCE, print_batch
from fewest.cli.boards import Entry, entries, goal_text, only_puzzle, text_or_file
from fewest.cli.census import print_census
from fewest.cli.checking import check_moves
from fewest.cli.output import Output, answer, lines_together
from fewest.cli.tracing import traced
from fewest.errors import InputError
from fewest.messages import Message
from fewest.result import Result
from fewest.tiles import text as tile_text
from fewest.tiles.board import Shape
from fewest.tiles.general.plain import DEFAULT_HEURISTIC
from fewest.tiles.goals import GOAL_NAMES
from fewest.tiles.heuristics import HEURISTICS
from fewest.tiles.notation import NOTATIONS, Notation, needs_one_blank
from fewest.tiles.rules import METRICS


def _shape(size: str) -> Shape:
    sides = re.fullmatch(r"\s*(\d{1,9})(?:\s*[xX*,\N{MULTIPLICATION SIGN}]\s*(\d{1,9}))?\s*", size)
    if not sides:
        raise InputError(Message("tiles-size", "write the rows and the columns, such as 4x4, not {size!r}", size=size))
    return Shape(int(sides[1]), int(sides[2] or sides[1])).checked()


size_argument = click.argument("shape", callback=options.read_by(_shape), metavar="ROWSxCOLS")
goal_option = click.option(
    "--goal",
    callback=options.read_by(goal_text),
    default="blank-last",
    metavar="GOAL",
    help=f"A board, a file, {', '.join(GOAL_NAMES)}.",
)
metric_option = click.option(
    "--metric", type=options.one_of(METRICS), default="single", help="With multi, pushing a line of tiles is one move."
)


@click.command("tiles")
@click.argument("boards", nargs=-1, required=True)
@goal_option
@metric_option
@click.option("--notation", type=options.one_of(NOTATIONS), help="Print only the moves, as the way that this goes.")
@click.option("--check", callback=options.read_by(text_or_file), metavar="MOVES", help="Compare these with the fewest.")
@click.option("--heuristic", type=options.one_of([*HEURISTICS, "patterns"]), help="What guides the search.")
@options.search
@options.scaling
@options.output
def solve(
    boards: tuple[str, ...],
    goal: str,
    notation: Notation | None,
    check: str | None,
    cluster: str | None,
    census: bool,
    output: Output,
    **search: Any,
) -> int:
    """Solve sliding-tile boards.

    Give a board such as "8 6 7/2 5 4/3 0 1", files of boards, or - for standard input. 0 is the blank.
    With --census, give a size such as 3x4.
    """
    if census:
        options.refuse_beside("--census", check=check, notation=notation, heuristic=search["heuristic"])
        return _census(boards, goal, output, search | {"executor": options.executor_at(cluster)})
    if search.pop("scratch") is not None:
        raise InputError(Message("tiles-scratch", "for tiles, --scratch goes only with --census"))
    found = entries(boards, goal)
    options.check_plain(output.trace, search["checkpoint"], cluster)
    if check is not None:
        options.refuse_beside("--check", trace=output.trace, save=output.save)
    elif notation:
        options.refuse_beside("--notation", trace=output.trace, json=output.as_json)
        found = [_spellable(entry) for entry in found]
    search["executor"] = options.executor_at(cluster)
    if check is not None:
        puzzle = only_puzzle(found, goal, "--check", search["metric"])
        return check_moves(puzzle, check, notation or "tile", partial(tiles.solve, puzzle, **search), output)
    needs_one_board = output.trace or output.save is not None
    if (len(found) > 1 or notation) and not needs_one_board:
        return print_batch(found, goal, notation, output, search)
    puzzle = only_puzzle(found, goal, "--trace" if output.trace else "--save", search["metric"])

    def run() -> Result:
        if output.trace and not puzzle.unsolvable_reason():
            how = {name: search[name] for name in ("algorithm", "ties", "max_seconds")}
            return traced(puzzle, puzzle.problem(search["heuristic"] or DEFAULT_HEURISTIC), output, **how)
        return tiles.solve(puzzle, **search)

    if notation:
        return answer(run, lambda result, _: [tile_text.spelled(result, notation)], output)
    return answer(run, tile_text.transcript, output)


def _census(sizes: tuple[str, ...], goal: str, output: Output, search: dict[str, Any]) -> int:
    """Every move can be undone, so the distances from the goal are those to it."""
    if len(sizes) != 1:
        raise InputError(Message("census-one-size", "--census takes one size, such as 3x4"))
    board = tiles.scramble(*_shape(sizes[0]), goal=goal, moves=0)
    puzzle = tiles.Puzzle.of(board, board, search["metric"])
    return print_census(puzzle.problem(), lambda state: str(puzzle.board(state)), output, search, is_trusted=True)


def _spellable(entry: Entry) -> Entry:
    has_many_blanks = not isinstance(entry.board, InputError) and entry.board.count(0) > 1
    return entry._replace(board=InputError(needs_one_blank())) if has_many_blanks else entry


@click.command()
@size_argument
@click.option("--count", type=click.IntRange(min=0), default=1, metavar="N", help="How many boards.")
@click.option("--seed", type=int, metavar="N", help="The same seed gives the same boards.")
@click.option("--moves", type=int, metavar="N", help="Make this many random moves from the goal, for an easier board.")
@goal_option
def scramble(shape: Shape, count: int, seed: int | None, moves: int | None, goal: str) -> None:
    """Print random boards that can be solved, one a line."""
    random = Random(seed)
    with lines_together(QUICK_LINES_AT_ONCE if moves is None else 1) as write:
        for _ in range(count):
            write(str(tiles.scramble(*shape, goal=goal, moves=moves, seed=random)))
