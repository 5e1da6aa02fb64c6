"""`yields`: the order in which a user's function gives the items of a step."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from fewest.errors import InputError
from fewest.messages import Message
from fewest.problem import Moves, Problem, State, Step

WORDS = ("state", "move", "cost")
OWN_ORDERS = [("move", "state"), ("move", "state", "cost")]
NOWHERE = -1


class Reordered:
    """Gives a function's steps in fewest's own form. It compiles to nothing."""

    def __init__(self, function: Callable[[State], Iterable[Any]], words: tuple[str, ...]) -> None:
        """Without `move`, a move is labelled by the state that it leads to."""
        self.__wrapped__, self.words, self.state_at = function, words, words.index("state")
        self.move_at = words.index("move") if "move" in words else self.state_at
        self.cost_at = words.index("cost") if "cost" in words else NOWHERE

    def __call__(self, state: State) -> Iterator[Step]:
        size, move_at, state_at, cost_at = len(self.words), self.move_at, self.state_at, self.cost_at
        for given in self.__wrapped__(state):
            if size == 1:
                yield given, given
            elif not isinstance(given, (tuple, list)) or len(given) != size:
                raise InputError(_misfit(self.words, given))
            elif cost_at == NOWHERE:
                yield given[move_at], given[state_at]
            else:
                yield given[move_at], given[state_at], given[cost_at]


def in_own_forms(problem: Problem, yields: str | None) -> Problem:
    if yields is None:
        return problem
    moves = in_own_form(problem.moves, yields)
    backward = moves if problem.backward == problem.moves else in_own_form(problem.backward, yields)
    return problem._replace(moves=moves, backward=backward)


def in_own_form(moves: Any, yields: str | None) -> Moves:
    """What is no function is left as it is."""
    if yields is None or (words := _words(yields)) in OWN_ORDERS or not callable(moves):
        return moves
    return Reordered(moves, words)


def as_given(moves: Callable[[State], Any]) -> Callable[[State], Iterable[Any]]:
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
