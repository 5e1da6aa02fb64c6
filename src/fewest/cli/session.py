"""One game from its first move to its last, on typed lines or on keys."""

import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import click

from fewest.cli.games import COMMANDS, Game, IllegalMove
from fewest.cli.output import write
from fewest.cli.statuses import STATUSES
from fewest.costs import exceeds
from fewest.show.languages import Language
from fewest.show.text import plain_number

HINT_SECONDS = 3
VERDICT_SECONDS = 10
LONGEST_LINE = 1000
# Terminals send an escape sequence for an arrow key, and Windows a prefix and a letter.
ARROWS = {
    prefix + letter: direction
    for prefixes, letters in ((("\x1b[", "\x1bO"), "ABDC"), (("\xe0", "\x00"), "HPKM"))
    for prefix in prefixes
    for letter, direction in zip(letters, ("up", "down", "left", "right"), strict=True)
}
KEY = re.compile(r"\x1b[\[O][\d;]*.|[\xe0\x00]?.", re.DOTALL)


def typed_lines() -> Iterator[str]:
    while line := sys.stdin.readline():
        if words := line[:LONGEST_LINE].replace("\ufeff", "").strip().removesuffix(".").split():
            yield " ".join(words).casefold()


def pressed_keys(language: Language) -> Iterator[str]:
    """Each key as the word that would be typed for it."""
    with suppress(EOFError):
        while keys := click.getchar():
            for key in KEY.findall(keys):  # quick presses arrive together
                if key in ARROWS:
                    yield language.say(f"type {ARROWS[key]}").split()[0]
                elif len(key) == 1 and (key.isalpha() or key == "?"):
                    yield key.casefold()


class Session:
    def __init__(self, game: Game) -> None:
        self.game, self.language = game, game.language
        self.moves: list[Any] = []
        self.states = [game.puzzle.start]
        self.advice: list[Any] = []  # the rest of the last hint's solution, its next move last

    def play(self, commands: Iterator[str], help_line: str) -> int:
        """Returns the exit status."""
        write(self.game.opening() + "\n" + (f"\n{help_line}" if help_line else ""))
        while not self.game.is_won(self.states[-1]):
            write(self.language.say("prompt"))
            typed = next(commands, None)
            if typed is None:
                return STATUSES["stopped"]
            try:
                write(self._move(typed))  # tried first, since a traveller's name may be a command too
            except IllegalMove as refusal:
                command = self.language.meaning(typed, COMMANDS)
                if command == "quit":
                    return 0
                write(self._undo() if command == "undo" else self._hint() if command == "hint" else str(refusal))
        write(self.language.say("won"))
        if self.language.phrases["won with fewest"]:
            write(self._verdict())
        return STATUSES["solved"]

    def _move(self, typed: str) -> str:
        move, state = self.game.step(self.states[-1], typed)
        self.moves.append(move)
        self.states.append(state)
        if self.advice and self.advice.pop() != move:
            self.advice.clear()
        return self._position()

    def _undo(self) -> str:
        if not self.moves:
            return self.language.say("nothing to undo")
        del self.moves[-1], self.states[-1], self.advice[:]
        return self._position()

    def _position(self) -> str:
        return self.game.position(self.moves, self.states[-1]) + "\n"

    def _hint(self) -> str:
        """Hints keep to one solution: where the best is out of reach, fresh searches could lead in a circle."""
        if not self.advice:
            best = self.game.solve(self.states[-1], HINT_SECONDS)
            if not best:
                return self.language.say("dead end" if best.status == "unsolvable" else "no hint")
            self.advice = best.moves[::-1]
        return self.language.say("hint is", move=self.game.move_text(self.advice[-1]))

    def _verdict(self) -> str:
        best, cost = self.game.solve(self.states[0], VERDICT_SECONDS), self.game.cost(self.moves)
        is_least = best.lower_bound is not None and not exceeds(cost, best.lower_bound)
        phrase = "won with fewest" if is_least else "won with more" if best.optimal else "won unproved"
        verdict = self.language.say(
            phrase, length=self.game.length_text(self.moves), best=plain_number(best.lower_bound)
        )
        return f"{verdict} {self.language.say('holds if', assumes=best.assumes)}" if best.assumes else verdict
