"""The steps of a trace as text."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import islice
from typing import TYPE_CHECKING, Any

from fewest import river, tiles
from fewest.river.puzzle import SIDES
from fewest.show import tile_text
from fewest.show.languages import Language
from fewest.show.text import plain_number

if TYPE_CHECKING:
    from fewest.search.tracing import TraceStep

STATES_SHOWN = 6
MOVES_SHOWN = 12
MORE = "..."


def steps_text(steps: Iterable[TraceStep], puzzle: river.Puzzle | tiles.Puzzle, language: Language) -> Iterator[str]:
    """A paragraph for each expansion. Long lists keep the end that matters: the next to open, the last closed."""
    state_text, move_text = (lru_cache(1024)(text) for text in _notation(puzzle, language))
    current_round = 1
    for step in steps:
        if step.round != current_round:
            current_round = step.round
            yield language.say("trace round", number=current_round) + "\n"
        waiting = [
            f"{state_text(node.state)} f={plain_number(node.f)}" for node in islice(step.open.nodes(), STATES_SHOWN)
        ]
        closed = map(state_text, step.closed[-STATES_SHOWN:])
        moves = map(move_text, step.node.moves(last=MOVES_SHOWN))
        yield language.say(
            "trace step",
            number=step.number,
            state=state_text(step.state) + (language.say("trace backward") if step.backward else ""),
            costs=f"g={plain_number(step.g)} h={plain_number(step.h)} f={plain_number(step.f)}",
            moves=_listed([MORE] * (step.node.depth > MOVES_SHOWN), moves),
            open=f"({len(step.open)}) {_listed(waiting, [MORE] * (len(step.open) > STATES_SHOWN))}",
            closed=f"({len(step.closed)}) {_listed([MORE] * (len(step.closed) > STATES_SHOWN), closed)}",
        )


def _listed(first: Iterable[str], then: Iterable[str]) -> str:
    return ", ".join([*first, *then]) or "-"


def _notation(puzzle: river.Puzzle | tiles.Puzzle, language: Language) -> tuple[Callable[[Any], str], ...]:
    """How to write a state and a move."""
    if isinstance(puzzle, tiles.Puzzle):
        gap = "" if len(puzzle.start) <= 10 and min(puzzle.shape) > 1 else " "  # single digits need none
        return lambda board: str(tiles.Board(board, puzzle.shape)).replace(" ", gap), partial(
            tile_text.move_text, language=language
        )
    return lambda state: _bracketed(
        [*state[:-1], SIDES[state[-1]] if state[-1] < len(SIDES) else state[-1]]
    ), _bracketed


def _bracketed(values: Iterable[object]) -> str:
    return f"({','.join(map(str, values))})"
