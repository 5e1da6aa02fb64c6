"""`yields`: the order in which a user's function gives the items of a step."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from fewest.errors import InputError
from fewest.messages import Message
from fewest.problem import Moves, Problem, State, Step

WORDS = ("state", "move", "cost")
OWN_ORDERS = [("move", "state"), ("move", "state", "cost")]
NOWHERE = -1


@dataclass(frozen=True)
class Reordered:
    """Gives a function's steps in fewest's own form. It compiles to nothing."""

    __wrapped__: Callable[[State], Iterable[Any]]
    words: tuple[str, ...]
    move_at: int
    state_at: int
    cost_at: int

    def __call__(self, state: State) -> Iterator[Step]:
        for given in self.__wrapped__(state):
            if len(self.words) == 1:
                yield given, given
            elif not isinstance(given, (tuple, list)) or len(given) != len(self.words):
                raise InputError(_misfit(self.words, given))
            elif self.cost_at == NOWHERE:
                yield given[self.move_at], given[self.state_at]
            else:
                yield given[self.move_at], given[self.state_at], given[self.cost_at]


def in_own_forms(problem: Problem, yields: str | None) -> Problem:
    if yields is None:
        return problem
    moves = in_own_form(problem.moves, yields)
    backward = moves if problem.backward == problem.moves else in_own_form(problem.backward, yields)
    return problem._replace(moves=moves, backward=backward)


def in_own_form(moves: Any, yields: str | None) -> Moves:
    """What is no function is left as it is. Without `move`, a move is labelled by the state that it leads to."""
    if yields is None or (words := _words(yields)) in OWN_ORDERS or not callable(moves):
        return moves
    state_at = words.index("state")
    move_at = words.index("move") if "move" in words else state_at
    return Reordered(moves, words, move_at, state_at, words.index("cost") if "cost" in words else NOWHERE)


def as_given(moves: Moves) -> Callable[[State], Iterable[Any]]:
    return moves.__wrapped__ if isinstance(moves, Reordered) else moves


def _words(yields: object) -> tuple[str, ...]:
    words = tuple(re.findall(r"\w+", yields.lower())) if isinstance(yields, str) else ()
    if "state" not in words or len({*words} & {*WORDS}) < len(words):
        raise InputError(
            Message(
                "bad-yields",
                "yields must put the word state, and perhaps move and cost, in the order of your steps, as in "
                "'state, cost'; not {given}",
                given=repr(yields),
            )
        )
    return words


def _misfit(words: tuple[str, ...], given: object) -> Message:
    return Message("step-misfit", "yields is '{words}', but a step is {step}", words=", ".join(words), step=repr(given))
