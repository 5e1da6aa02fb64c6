"""A result as a title, a summary and a bounded number of frames: what every kind of picture is made from."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from fewest import river, tiles
from fewest.problem import State
from fewest.result import Result
from fewest.show import river_text, tile_text
from fewest.show.languages import Language
from fewest.show.text import printable, summary

MAX_CHARACTERS = 300  # of a user's own state or move
FEWEST_FRAMES = 8


class Frame(NamedTuple):
    step: int
    state: State
    move: Any  # the one that led here; None at the start
    caption: str


class Story(NamedTuple):
    puzzle: Any
    title: str
    summary: str
    frames: list[Frame]
    note: str  # says so if steps were left out


def story_of(result: Result, language: Language, most_frames: int, most_cells: int) -> Story:
    """`most_cells` bounds the tiles or kinds of traveller over all the frames, so large puzzles get fewer frames."""
    puzzle, total = result.puzzle, len(result.moves)
    states = result.states if result else [puzzle.start] if puzzle else []
    cells = len(puzzle.start) if isinstance(puzzle, river.Puzzle | tiles.Puzzle) else 1
    steps = chosen_steps(len(states), max(FEWEST_FRAMES, min(most_frames, most_cells // cells)))
    frames = [Frame(0, states[0], None, language.say("start"))] if steps else []
    for step in steps[1:]:
        move = result.moves[step - 1]
        frames.append(Frame(step, states[step], move, move_text(puzzle, move, language)))
    is_river = isinstance(puzzle, river.Puzzle)
    return Story(
        puzzle,
        title=river_text.title(puzzle, language) if is_river else "",
        summary=summary(result, "crossings" if is_river else "moves", language),
        frames=frames,
        note=language.say("some steps", shown=len(steps) - 1, total=total) if len(steps) < len(states) else "",
    )


def chosen_steps(count: int, most: int) -> Sequence[int]:
    """All of `range(count)`, or else its opening, its ending and an even spread between them."""
    if count <= most:
        return range(count)
    end = most // 4
    spread = most - 2 * end
    middle = [end + (count - 2 * end) * (2 * place + 1) // (2 * spread) for place in range(spread)]
    return [*range(end), *middle, *range(count - end, count)]


def move_text(puzzle: Any, move: Any, language: Language) -> str:
    if isinstance(puzzle, river.Puzzle):
        return river_text.group_text(puzzle, move, language)
    if isinstance(puzzle, tiles.Puzzle):
        return tile_text.move_text(move, language)
    return plain_text(move).replace("\n", " ")


def plain_text(value: object) -> str:
    """A user's own state or move, shortened. Line breaks stay, since many states print as a grid."""
    text = str(value)
    clipped = text if len(text) <= MAX_CHARACTERS else text[: MAX_CHARACTERS - 3] + "..."
    return "\n".join(map(printable, clipped.splitlines()))
