"""The commands for river crossings."""

import re
from typing import Annotated

import typer
from typer import Argument, Option

from fewest import river
from fewest.cli.options import Algorithm, Json, Lang, MaxSeconds, Ties, language_of
from fewest.cli.output import answer
from fewest.errors import InputError
from fewest.search.options import SolveOptions
from fewest.show import river_text

Words = Annotated[
    list[str],
    Argument(
        metavar="SHEEP WOLVES | NAME | FILE",
        help=f"Two counts, a built-in puzzle ({', '.join(river.BUILT_IN)}) or a TOML file.",
    ),
]
Seats = Annotated[int | None, Option(metavar="SEATS", help="How many the boat carries; for two counts, 2.")]
SafeBoat = Annotated[bool, Option("--safe-boat", help="The rules hold in the boat too.")]
Start = Annotated[
    str | None, Option(metavar="COUNTS,SIDE", help="Who is on the left bank, and the boat's side: 0,1,left.")
]
Names = Annotated[str | None, Option(metavar="A,B", help="What to call the travellers: monks,ogres or goose/geese,...")]


def solve(
    words: Words,
    boat: Seats = None,
    safe_boat: SafeBoat = False,
    start: Start = None,
    names: Names = None,
    algorithm: Algorithm = "auto",
    ties: Ties = "deepest",
    max_seconds: MaxSeconds = None,
    as_json: Json = False,
    lang: Lang = "en",
) -> None:
    """Solve a river crossing."""
    puzzle, language = puzzle_of(words, boat, safe_boat, start, names), language_of(lang)
    options = SolveOptions(algorithm=algorithm, ties=ties, max_seconds=max_seconds)
    answer(lambda: river.solve(puzzle, **options), river_text.transcript, language, as_json)


def play(
    words: Words,
    boat: Seats = None,
    safe_boat: SafeBoat = False,
    start: Start = None,
    names: Names = None,
    lang: Lang = "en",
) -> None:
    """Play a river crossing: on each line, say who crosses."""
    from fewest.cli.games import RiverGame
    from fewest.cli.playing import HINT_SECONDS, Session, typed_lines

    game = RiverGame(puzzle_of(words, boat, safe_boat, start, names), language_of(lang))
    best = game.solve(game.puzzle.start, HINT_SECONDS)
    if best.status == "unsolvable":
        answer(lambda: best, river_text.transcript, game.language, as_json=False)
    raise typer.Exit(Session(game).play(typed_lines(), game.help()))


def puzzle_of(
    words: list[str], boat: int | None, safe_boat: bool, start: str | None, names: str | None
) -> river.Puzzle:
    counts = _values(" ".join(words))
    two_counts = len(counts) == 2 and all(isinstance(count, int) for count in counts)
    if not two_counts and (len(words) > 1 or words[0].isdecimal()):
        raise InputError(f"give two whole numbers (sheep and wolves), a puzzle's name or a file, not {' '.join(words)}")
    return river.describe(
        counts[0] if two_counts else words[0],
        int(counts[1]) if two_counts else None,
        boat=boat,
        safe_boat=safe_boat,
        start=None if start is None else _values(start),
        names=None if names is None else names.split(","),
    )


def _values(text: str) -> list[int | str]:
    """The numbers and words in a list such as "0,1,left"."""
    return [int(word) if re.fullmatch(r"-?\d{1,30}", word) else word for word in re.findall(r"[^\s,;()\[\]]+", text)]
