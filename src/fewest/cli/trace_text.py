"""The steps of a trace as text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING

from fewest.show.presenter import MORE, Presenter
from fewest.show.text import plain_number

if TYPE_CHECKING:
    from fewest.search.tracing.steps import TraceStep

STATES_SHOWN = 6
MOVES_SHOWN = 12


def steps_text(steps: Iterable[TraceStep], presenter: Presenter) -> Iterator[str]:
    """A paragraph for each expansion. Long lists keep the end that matters: the next to open, the last closed."""
    state_text, move_text, language = (
        lru_cache(1024)(presenter.state_notation),
        presenter.move_notation,
        presenter.language,
    )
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
