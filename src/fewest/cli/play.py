"""`fewest play`."""

import sys

import click

from fewest import river, tiles
from fewest.cli import options
from fewest.cli.boards import entries, only_puzzle
from fewest.cli.games import RiverGame, TileGame
from fewest.cli.output import Output, answer
from fewest.cli.own_game import OwnGame
from fewest.cli.problem_file import ANY_FILE, PuzzleGroup, named_file, opened
from fewest.cli.river import takes_puzzle
from fewest.cli.session import HINT_SECONDS, Session, pressed_keys, typed_lines
from fewest.cli.solve import transcript
from fewest.cli.tiles import goal_option, metric_option
from fewest.result import Result
from fewest.river import text as river_text
from fewest.show.languages import LANGUAGES
from fewest.tiles import text as tile_text
from fewest.tiles.reading import goal_shape
from fewest.tiles.rules import Metric


@click.group(cls=PuzzleGroup)
def play() -> None:
    """Play a puzzle yourself, with undo and hints."""


@play.command(ANY_FILE)
@options.lang
def play_own(lang: str) -> int:
    """Play your own problem, from a file such as `fewest solve` takes."""
    with opened(named_file()) as (problem, names):
        game = OwnGame(problem, LANGUAGES[lang], names.get("draw"))
        best = game.solve(game.puzzle.start, HINT_SECONDS)
        if best.status == "unsolvable":
            return answer(lambda: best, transcript, Output(lang))
        return Session(game).play(typed_lines(), game.language.say("own help"))


@play.command("river")
@takes_puzzle
@options.lang
def play_river(puzzle: river.Puzzle, lang: str) -> int:
    """Play a river crossing: on each line, say who crosses."""
    game = RiverGame(puzzle, LANGUAGES[lang])
    best = game.solve(puzzle.start, HINT_SECONDS)
    if best.status == "unsolvable":
        return answer(lambda: best, river_text.transcript, Output(lang))
    return Session(game).play(typed_lines(), game.help())


@play.command("tiles")
@click.argument("board", nargs=-1, metavar="[BOARD]")
@goal_option
@metric_option
@options.lang
def play_tiles(board: tuple[str, ...], goal: str, metric: Metric, lang: str) -> int:
    """Play sliding tiles, on a random board unless you give one.

    Use the arrow keys, or pipe in a move a line.
    """
    board = board or (str(tiles.scramble(*goal_shape(goal) or (3, 3), goal=goal)),)
    puzzle, language = only_puzzle(entries(board, goal), goal, "play", metric), LANGUAGES[lang]
    if reason := puzzle.unsolvable_reason():
        return answer(
            lambda: Result(status="unsolvable", reason=reason, puzzle=puzzle), tile_text.transcript, Output(lang)
        )
    session = Session(TileGame(puzzle, language))
    if sys.stdin.isatty() and metric == "single" and puzzle.start.count(0) == 1:  # an arrow names no other move
        return session.play(pressed_keys(language), language.say("keys help"))
    return session.play(typed_lines(), language.say("tiles help"))
