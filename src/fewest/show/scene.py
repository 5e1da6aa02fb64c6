"""An answer as a title, a summary and a bounded number of frames: what every kind of picture is made from."""

from collections.abc import Sequence
from typing import NamedTuple

from fewest.problem import each_of
from fewest.show.presenter import Picture, Presenter, Setting
from fewest.show.text import Answer

FEWEST_FRAMES = 8


class Frame(NamedTuple):
    step: int
    picture: Picture
    caption: str


class Scene(NamedTuple):
    setting: Setting
    title: str
    summary: str
    note: str  # says so if steps were left out
    frames: list[Frame]


def scene_of(answer: Answer, presenter: Presenter, most_frames: int, most_cells: int) -> Scene:
    """`most_cells` holds for all the frames together, so large puzzles get fewer frames."""
    language = presenter.language
    states = answer.states or (each_of(presenter.puzzle.start)[:1] if presenter.puzzle else ())
    most = min(most_frames, most_cells // presenter.cells(states[0])) if states else 0
    steps = chosen_steps(len(states), max(FEWEST_FRAMES, most))
    frames = [Frame(0, presenter.picture(states[0]), language.say("start"))] if steps else []
    for step in steps[1:]:
        move = answer.moves[step - 1]
        frames.append(Frame(step, presenter.picture(states[step], move), presenter.move_text(move)))
    is_whole = len(steps) == len(states)
    note = "" if is_whole else language.say("some steps", shown=len(steps) - 1, total=len(answer.moves))
    return Scene(presenter.setting(), presenter.title(), presenter.summary(answer), note, frames)


def chosen_steps(count: int, most: int) -> Sequence[int]:
    """All of `range(count)`, or else its opening, its ending and an even spread between them."""
    if count <= most:
        return range(count)
    end = most // 4
    spread = most - 2 * end
    middle = [end + (count - 2 * end) * (2 * place + 1) // (2 * spread) for place in range(spread)]
    return [*range(end), *middle, *range(count - end, count)]
