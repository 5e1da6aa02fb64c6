"""Wording in each language: the phrases of transcripts and pictures, and the translator of `Message`s.

Each language has a folder of TOML files under `locales/`, whose top-level keys are the codes of messages. English
messages and phrases are in the code, so that a command need read no file. A bar parts a singular from its plural.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from numbers import Number
from pathlib import Path
from string import Formatter
from typing import Any

from fewest.errors import InputError
from fewest.messages import Message

LOCALES = Path(__file__).parent / "locales"
DECIMAL_COMMA = str.maketrans({",": "\N{NO-BREAK SPACE}", ".": ","})

ENGLISH = {
    # Results
    "solved": "Solved in {length} ({quality}){work}.",
    "work": "; {algorithm} expanded {states}",
    "solved briefly": "{length} ({quality})",
    "optimal": "optimal",
    "optimal if": "optimal if {assumes}",
    "not optimal": "not proved optimal: {reason}",
    "not optimal with bound": "not proved optimal, at least {bound:,}: {reason}",
    "unsolvable": "Unsolvable: {reason}.",
    "stopped": "Stopped: {reason}.",
    "stopped with bound": "Stopped: {reason}. No solution takes less than {bound:,}.",
    "invalid": "Invalid: {reason}",
    "with time": "{length}, in a time of {time:,}",
    "with duration": "{length}, in {time}",
    "not optimal with upper bound": "not proved optimal, at most {bound:,}: {reason}",
    "stopped with upper bound": "Stopped: {reason}. No path gains more than {bound:,}.",
    "with gain": "{length}, for a gain of {cost:,}",
    "with cost": "{length}, at a cost of {cost:,}",
    "moves": "{count:,} move|{count:,} moves",
    "crossings": "{count:,} crossing|{count:,} crossings",
    "states": "{count:,} state|{count:,} states",
    "solutions": "{count} optimal solution|{count} optimal solutions",
    "solutions of": "{solutions} of {length}.",
    "solutions in": "{solutions} in a time of {time:,}.",
    "solution": "Solution {number}",
    # Traces
    "trace step": "Step {number}: {state}  {costs}\n  moves   {moves}\n  open    {open}\n  closed  {closed}\n",
    "trace backward": ", from the goal",
    "trace round": "Round {number}: the lists start afresh.",
    # Tiles
    "transformation": "",
    "move": "{number:>3}. {move}",
    "last move": "{number:>3}. {move}",
    "tile move": "{tile} {direction}",
    "up": "up",
    "down": "down",
    "left": "left",
    "right": "right",
    "after moves": "\n{summary}",
    # Rivers
    # Pictures
    "start": "Start",
    "some steps": "{shown:,} of its {total:,} steps are shown.",
    # Play
    "prompt": "Your move?",
    "illegal": "Illegal move",
    "illegal because": "Illegal move: {reason}",
    "won": "Solved!",
    "won with fewest": "You took {length}, the fewest possible.",
    "won with more": "You took {length}; the best is {best:,}.",
    "won unproved": "You took {length}; the best takes at least {best:,}.",
    "holds if": "That holds if {assumes}.",
    "dead end": "No moves lead from here to the goal.",
    "hint is": "Hint: {move}",
    "no hint": "No hint was found in time.",
    "nothing to undo": "Nothing to undo.",
    "tiles help": "Move a tile: u, d, l, r or its number. Also: undo, hint, quit.",
    "keys help": "Arrow keys move a tile. z: undo, h: hint, q: quit.",
    "river help": "Name who crosses, or give a count for each kind ({kinds}). Also: undo, hint, quit.",
    "own help": "Type a move's name or its number. Also: undo, hint, quit.",
    "type up": "u up",
    "type down": "d down",
    "type left": "l left",
    "type right": "r right",
    "type undo": "undo z",
    "type hint": "hint h ?",
    "type quit": "quit q exit",
    "type and": "and",
}


@cache
def catalogue(code: str) -> dict[str, dict[str, str]]:
    """The tables of all a language's files. The keys outside any table make up "messages"."""
    import tomllib

    tables: dict[str, dict[str, str]] = defaultdict(dict)
    for path in sorted((LOCALES / code).glob("*.toml")):
        for key, entry in tomllib.loads(path.read_text("utf-8")).items():
            if isinstance(entry, dict):
                tables[key].update(entry)
            else:
                tables["messages"][key] = entry
    return tables


class Language:
    """Its catalogue is read when it is first used. A transcript's wording has no accents; users' names keep theirs."""

    def __init__(self, code: str, *, is_transcript: bool = False) -> None:
        self.code, self._is_transcript = code, is_transcript

    @cached_property
    def phrases(self) -> dict[str, str]:
        if self.code == "en":
            return ENGLISH
        return self.table("phrases") | (self.table("transcript") if self._is_transcript else {})

    @cached_property
    def names(self) -> dict[str, str]:
        return {} if self.code == "en" else self.table("names")

    @cached_property
    def _messages(self) -> dict[str, str]:
        return self.table("messages")

    def table(self, name: str) -> dict[str, str]:
        entries = catalogue(self.code)[name]
        if not self._is_transcript:
            return entries
        from anyascii import anyascii

        return {key: anyascii(text) for key, text in entries.items()}

    def tables(self, *names: str) -> dict[str, str]:
        return {key: text for name in names for key, text in self.table(name).items()}

    def algorithm_name(self, algorithm: str) -> str:
        """A terminal keeps the name that `--algorithm` takes."""
        return algorithm if self._is_transcript else self.table("algorithms").get(algorithm, algorithm)

    def translate(self, text: object) -> str:
        """A `Message`, or an error that holds one, in this language. Any other text stays as it is."""
        message = text if isinstance(text, str) else str(text)
        if not isinstance(message, Message) or self.code == "en":
            return message
        if message.code == "name":
            return self.forms(message)[1]
        template = self._messages.get(message.code)
        return message if template is None else _Translation(self._worded).vformat(template, (), message.values)

    def say(self, phrase: str, /, **fields: object) -> str:
        """A phrase with its fields filled in. It is empty where the language's transcript has no such line."""
        return self.phrases[phrase].format_map({name: self._worded(value) for name, value in fields.items()})

    def say_each(self, phrase: str, /, **columns: Iterable[object]) -> Iterator[str]:
        """`say` for each row of these columns of fields, at a speed that suits millions of them."""
        template = self.phrases[phrase]
        for position, name in enumerate(columns):
            template = template.replace("{" + name, "{" + str(position))
        return map(template.format, *columns.values())

    def count_of(self, phrase: str, count: int) -> str:
        return self.phrases[phrase].split("|")[count != 1].format(count=count)

    def meaning(self, typed: str, meanings: Iterable[str]) -> str | None:
        """The one of `meanings` that a player's word stands for."""
        return next((meaning for meaning in meanings if typed in self.phrases[f"type {meaning}"].split()), None)

    def forms(self, name: str, singular: str = "") -> tuple[str, str]:
        """What one and what several of the travellers with this name are called."""
        forms = self.names[name].split("|") if name in self.names else [singular or name, name]
        return forms[0], forms[-1]

    def _worded(self, value: object) -> object:
        return self.translate(value) if isinstance(value, Message | Exception) else value


class _Translation(Formatter):
    """Fills a template with values that are themselves translated, and numbers that have a decimal comma."""

    def __init__(self, worded: Callable[[object], object]) -> None:
        self._worded = worded

    def format_field(self, value: Any, format_spec: str) -> str:
        text = format(self._worded(value), format_spec)
        return text.translate(DECIMAL_COMMA) if isinstance(value, Number) else text


WRITTEN = {code: Language(code) for code in ("en", "pt")}  # for pages, pictures and errors
LANGUAGES = {code: Language(code, is_transcript=True) for code in WRITTEN}


def written(code: str) -> Language:
    if not isinstance(code, str) or code not in WRITTEN:
        raise InputError(f"unknown language {code!r}; choose from {', '.join(WRITTEN)}")
    return WRITTEN[code]
