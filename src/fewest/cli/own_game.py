"""The user's own problem as a game. Each position lists its moves, and one is chosen by its name or its number."""

from dataclasses import dataclass, field
from typing import Any

import fewest
from fewest.cli.games import Game
from fewest.costs import step_cost, total
from fewest.errors import InputError
from fewest.messages import Message
from fewest.problem import Cost, Problem, State, each_of, goal_test
from fewest.result import Result
from fewest.search.checks import check_problem, checked_steps
from fewest.show.languages import Language
from fewest.show.presenter import Draw, presenter_of
from fewest.show.text import plain_number

MOST_MOVES, MOST_LISTED = 10_000, 50  # from one state


@dataclass(frozen=True)
class Choice:
    """Those of one position differ by number. Their states may be arrays, which `==` cannot compare."""

    number: str  # what to type for it
    move: Any = field(compare=False)
    state: State = field(compare=False)
    cost: Cost = field(compare=False)


class OwnGame(Game):
    """Its moves are `Choice`s. Of several starts, the first is played."""

    puzzle: Problem

    def __init__(self, problem: Problem, language: Language, draw: Draw | None) -> None:
        check_problem(problem)
        super().__init__(problem._replace(start=each_of(problem.start)[0]), language)
        self._presenter = presenter_of(problem, language, draw)

    def opening(self) -> str:
        return self.position([], self.puzzle.start)

    def step(self, state: State, typed: str) -> tuple[Any, State]:
        choice = self.only([each for each in self._choices(state) if typed in (each.number, self._name(each.move))])
        return choice, choice.state

    def position(self, moves: list[Any], state: State) -> str:
        choices = [] if self.is_won(state) else self._choices(state)
        lines = [f"  {self.move_text(choice)}" for choice in choices[:MOST_LISTED]]
        if len(choices) > MOST_LISTED:
            lines.append("  ...")
        if not choices and not self.is_won(state):
            lines.append(self.language.say("dead end"))
        return "\n".join([self._presenter.state_text(state), *lines])

    def move_text(self, move: Choice) -> str:
        cost = "" if move.cost == 1 else f" ({plain_number(move.cost)})"
        return f"{move.number}. {self._presenter.move_text(move.move)}{cost}"

    def solve(self, state: State, max_seconds: float) -> Result:
        result = fewest.solve(**self.puzzle._replace(start=state)._asdict(), max_seconds=max_seconds, progress=False)
        result.moves = []
        for after in result.states[1:]:
            result.moves.append(choice := self._choice_between(state, after))
            state = choice.state
        return result

    def is_won(self, state: State) -> bool:
        return bool(goal_test(self.puzzle)(state))

    def cost(self, moves: list[Choice]) -> Cost:
        return total([move.cost for move in moves])

    def length_text(self, moves: list[Choice]) -> str:
        return self._presenter.length_text(len(moves), self.cost(moves))

    def _choices(self, state: State) -> list[Choice]:
        """Where a move's name is a number, those of the list are marked, so that the two cannot be confused."""
        steps = checked_steps(self.puzzle.moves, state, self.puzzle.key, MOST_MOVES + 1)
        if len(steps) > MOST_MOVES:
            raise InputError(
                Message("play-many-moves", "a game may have at most {most:,} moves from one state", most=MOST_MOVES)
            )
        mark = "#" if any(self._name(step[0]).isdecimal() for step in steps) else ""
        return [Choice(f"{mark}{number}", step[0], step[1], step_cost(step)) for number, step in enumerate(steps, 1)]

    def _choice_between(self, before: State, after: State) -> Choice:
        key = self.puzzle.key or (lambda state: state)
        leading = (choice for choice in self._choices(before) if key(choice.state) == key(after))
        return min(leading, key=lambda choice: choice.cost)

    def _name(self, move: Any) -> str:
        """As `typed_lines` would give it."""
        return " ".join(self._presenter.move_text(move).removesuffix(".").split()).casefold()
