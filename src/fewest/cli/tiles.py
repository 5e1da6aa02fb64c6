"""`fewest tiles` and `fewest scramble`."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from random import Random
from typing import Any

import click

from fewest import tiles
from fewest.cli import options
from fewest.cli.boards import Entry, entries, goal_text, only_puzzle, text_or_file
from fewest.cli.census import census_options, print_census
from fewest.cli.checking import check
from fewest.cli.output import answer, lines_together, warn
from fewest.cli.records import invalid_json, json_line
from fewest.cli.statuses import BAD_INPUT, INTERRUPTED, STATUSES
from fewest.cli.tracing import traced
from fewest.errors import InputError, Interrupted
from fewest.messages import Message
from fewest.result import Result
from fewest.show.languages import LANGUAGES, Language
from fewest.show.text import printable
from fewest.tiles import text as tile_text
from fewest.tiles.board import Shape
from fewest.tiles.general.plain import ALWAYS_EASY_CELLS, DEFAULT_HEURISTIC
from fewest.tiles.goals import GOAL_NAMES
from fewest.tiles.heuristics import HEURISTICS
from fewest.tiles.notation import NOTATIONS, Notation, needs_one_blank
from fewest.tiles.rules import METRICS

QUICK_LINES_AT_ONCE = 100  # writing a line can take longer than solving its board


def _shape(size: str) -> Shape:
    sides = re.fullmatch(r"\s*(\d{1,9})(?:\s*[xX*,\N{MULTIPLICATION SIGN}]\s*(\d{1,9}))?\s*", size)
    if not sides:
        raise InputError(Message("tiles-size", "write the rows and the columns, such as 4x4, not {size!r}", size=size))
    return Shape(int(sides[1]), int(sides[2] or sides[1])).checked()


size_argument = click.argument("shape", type=_shape, metavar="ROWSxCOLS")
goal_option = click.option(
    "--goal", type=goal_text, default="blank-last", metavar="GOAL", help=f"A board, a file, {', '.join(GOAL_NAMES)}."
)
metric_option = click.option(
    "--metric", type=options.one_of(METRICS), default="single", help="With multi, pushing a line of tiles is one move."
)


@click.command("tiles")
@click.argument("boards", nargs=-1, required=True)
@goal_option
@metric_option
@click.option("--notation", type=options.one_of(NOTATIONS), help="Print only the moves, as the way that this goes.")
@click.option("--check", "moves", type=text_or_file, metavar="MOVES", help="Compare these moves with the fewest.")
@click.option("--heuristic", type=options.one_of([*HEURISTICS, "patterns"]), help="What guides the search.")
@options.search
@options.scaling
@census_options
@options.output
def solve(
    boards: tuple[str, ...],
    goal: str,
    notation: Notation | None,
    moves: str | None,
    cluster: str | None,
    census: bool,
    scratch: str | None,
    trace: bool,
    save: str | None,
    as_json: bool,
    lang: str,
    **search: Any,
) -> int:
    """Solve sliding-tile boards.

    Give a board such as "8 6 7/2 5 4/3 0 1", files of boards, or - for standard input. 0 is the blank.
    With --census, give a size such as 3x4.
    """
    if census:
        options.refuse_beside(
            "--census", check=moves, notation=notation, heuristic=search["heuristic"], trace=trace, save=save
        )
        return _census(
            boards, goal, lang, as_json, search | {"scratch": scratch, "executor": options.executor_at(cluster)}
        )
    if scratch is not None:
        raise InputError(Message("tiles-scratch", "for tiles, --scratch goes only with --census"))
    found, until_exit = entries(boards, goal), click.get_current_context().with_resource
    options.check_plain(trace, search["checkpoint"], cluster)
    if moves is not None:
        options.refuse_beside("--check", trace=trace, save=save)
    elif notation:
        options.refuse_beside("--notation", trace=trace, json=as_json)
        found = [_spellable(entry) for entry in found]
    search["executor"] = options.executor_at(cluster)
    if moves is not None:
        puzzle = only_puzzle(found, goal, "--check", search["metric"])
        return check(
            puzzle, moves, notation or "tile", partial(tiles.solve, puzzle, **search), LANGUAGES[lang], as_json
        )
    if (len(found) > 1 or notation) and not trace and save is None:
        valid = [entry.board for entry in found if not isinstance(entry.board, InputError)]
        results = until_exit(closing(tiles.solve_many(valid, goal, **search)))
        is_default = (search["algorithm"], search["heuristic"], cluster) == ("auto", None, None)
        is_quick = is_default and len(valid) == len(found) and max(map(len, valid)) <= ALWAYS_EASY_CELLS
        line_of = (
            _json_line if as_json else partial(_letters, notation) if notation else partial(_words, LANGUAGES[lang])
        )
        with lines_together(QUICK_LINES_AT_ONCE if is_quick else 1) as write:
            return _print_batch(found, results, line_of, write)
    puzzle = only_puzzle(found, goal, "--trace" if trace else "--save", search["metric"])

    def run() -> Result:
        if trace and not puzzle.unsolvable_reason():
            how = {name: search[name] for name in ("algorithm", "ties", "max_seconds")}
            return traced(puzzle, puzzle.problem(search["heuristic"] or DEFAULT_HEURISTIC), lang, as_json, **how)
        return tiles.solve(puzzle, **search)

    if notation:
        return answer(run, lambda result, _: [tile_text.spelled(result, notation)], lang, save=save)
    return answer(run, tile_text.transcript, lang, as_json, save)


def _census(sizes: tuple[str, ...], goal: str, lang: str, as_json: bool, search: dict[str, Any]) -> int:
    """Every move can be undone, so the distances from the goal are those to it."""
    if len(sizes) != 1:
        raise InputError(Message("census-one-size", "--census takes one size, such as 3x4"))
    board = tiles.scramble(*_shape(sizes[0]), goal=goal, moves=0)
    puzzle = tiles.Puzzle.of(board, board, search["metric"])
    return print_census(
        puzzle.problem(), lambda state: str(puzzle.board(state)), lang, as_json, search, is_trusted=True
    )


def _spellable(entry: Entry) -> Entry:
    has_many_blanks = not isinstance(entry.board, InputError) and entry.board.count(0) > 1
    return entry._replace(board=InputError(needs_one_blank())) if has_many_blanks else entry


def _json_line(label: str, outcome: Result | InputError) -> str:
    return invalid_json(outcome) if isinstance(outcome, InputError) else json_line(outcome)


def _words(language: Language, label: str, outcome: Result | InputError) -> str:
    if isinstance(outcome, InputError):
        return printable(f"{label}: {language.say('invalid', reason=outcome)}")
    return f"{printable(label)}: {tile_text.one_line(outcome, language)}"


def _letters(notation: Notation, label: str, outcome: Result | InputError) -> str:
    """Whatever else there is to say goes to standard error."""
    if isinstance(outcome, InputError):
        return "invalid"
    for remark in filter(None, (outcome.puzzle and outcome.puzzle.remark, outcome.reason)):
        warn(Message("tiles-at-board", "board {number}: {fault}", number=label, fault=remark))
    return tile_text.spelled(outcome, notation)


def _print_batch(
    found: list[Entry],
    results: Iterator[Result],
    line_of: Callable[[str, Result | InputError], str],
    write: Callable[[str], None],
) -> int:
    """Print a line for each entry as it becomes ready. Returns the highest exit status."""
    status = 0
    for label, board in found:
        if isinstance(board, InputError):
            warn(board)
            status = max(status, BAD_INPUT)
            write(line_of(label, board))
            continue
        try:
            result = next(results)
            status = max(status, STATUSES[result.status])
        except Interrupted as interruption:
            result, status = interruption.result, INTERRUPTED
        write(line_of(label, result))
        if status == INTERRUPTED:
            break
    return status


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
