"""River puzzles from data: a TOML file, or the same keys in a dict."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fewest.errors import InputError
from fewest.river import checks
from fewest.river.puzzle import Boat, Kind, Puzzle, Rule
from fewest.textfile import read_text

FORMAT = 1
MAX_FILE_BYTES = 100_000
MAX_NESTING = 200
MAX_KINDS = 64
MAX_RULES = 1000
BARE_KEY_FAULT = re.compile("Expected '=' after a key|Invalid statement")

BUILT_IN_FOLDER = Path(__file__).parent / "puzzles"
BUILT_IN = tuple(sorted(path.stem for path in BUILT_IN_FOLDER.glob("*.toml")))


def built_in(name: str) -> Puzzle:
    """The built-in puzzle of that name. This never reads any other file."""
    return parse((BUILT_IN_FOLDER / f"{checks.choice('puzzle', name, BUILT_IN)}.toml").read_text("utf-8"))


def read(path: str | os.PathLike[str]) -> Puzzle:
    """The puzzle in a TOML file."""
    text = read_text(path, max_bytes=MAX_FILE_BYTES)
    try:
        return parse(text)
    except InputError as error:
        raise InputError(f"{os.fspath(path)}: {error}") from None


def parse(text: str) -> Puzzle:
    """The puzzle in the text of a TOML file."""
    import tomllib

    if len(text) > MAX_FILE_BYTES:
        raise InputError(f"a puzzle may have at most {MAX_FILE_BYTES:,} characters")
    lines = text.splitlines()
    for number, line in enumerate(lines, 1):
        if line.count(".") > MAX_NESTING:  # tomllib takes quadratic time and memory over a dotted key
            raise InputError(f"line {number} has more than {MAX_NESTING} dots, which is the limit")
    try:
        data = tomllib.loads("\n".join(lines))
    except RecursionError:
        raise InputError("lists or tables are nested too deeply") from None
    except ValueError as error:
        hint = "; a name with spaces or accents needs quotes" if BARE_KEY_FAULT.match(str(error)) else ""
        raise InputError(f"not valid TOML: {error}{hint}") from None
    return from_data(data)


def from_data(data: Mapping[str, Any]) -> Puzzle:
    """The puzzle that a dict describes, with the keys of a puzzle file."""
    if isinstance(data, Mapping):
        _check_format(data)
    top = checks.table("puzzle", data, ("format", "title", "boat", "travellers", "rules"))
    for key in ("format", "boat", "travellers"):
        if key not in top:
            hint = f"start the file with `format = {FORMAT}`" if key == "format" else f"add a [{key}] table"
            raise InputError(f"{key} is missing; {hint}")
    kinds, waiting = zip(*_travellers(top["travellers"]), strict=True)
    boat, side = _boat(top["boat"])
    title = checks.name("title", top["title"]) if "title" in top else ""
    return Puzzle(kinds, boat, _rules(top.get("rules", []), [kind.name for kind in kinds]), (*waiting, side), title)


def _check_format(data: Mapping[str, Any]) -> None:
    """Comes first, because a later format's keys would otherwise be taken for misspellings."""
    for key, version in data.items():
        if str(key).casefold() == "format" and (version != FORMAT or version is True):
            checks.refuse("format", f"{FORMAT}, the only one that this version of fewest reads", version)


def _boat(data: object) -> tuple[Boat, int]:
    entries = checks.table("boat", data, ("seats", "weight", "safe", "side"))
    if "seats" not in entries and "weight" not in entries:
        raise InputError("boat needs seats, weight or both")
    boat = Boat(
        checks.count("boat.seats", entries["seats"], least=1) if "seats" in entries else None,
        checks.amount("boat.weight", entries["weight"]) if "weight" in entries else None,
        checks.flag("boat.safe", entries.get("safe", False)),
    )
    return boat, checks.side("boat.side", entries.get("side", "left"))


def _travellers(data: object) -> list[tuple[Kind, int]]:
    if not isinstance(data, Mapping):
        checks.refuse("travellers", "a table", data)
    if not 1 <= len(data) <= MAX_KINDS:
        raise InputError(f"travellers must list 1 to {MAX_KINDS} kinds, not {len(data):,}")
    names = [checks.name("each name in travellers", name) for name in data]
    return [_traveller(name, entry) for name, entry in checks.table("travellers", data, names).items()]


def _traveller(name: str, data: object) -> tuple[Kind, int]:
    """A kind, and how many of it start on the left bank."""
    key = f"travellers.{name}"
    if not isinstance(data, Mapping):
        data = {"count": checks.count(key, data)}
    entries = checks.table(key, data, ("count", "weight", "time", "rows", "singular", "across"))
    kind = Kind(
        name,
        checks.count(f"{key}.count", entries.get("count", 1)),
        checks.amount(f"{key}.weight", entries.get("weight", 1)),
        checks.amount(f"{key}.time", entries.get("time", 1)),
        checks.flag(f"{key}.rows", entries.get("rows", True)),
        checks.name(f"{key}.singular", entries["singular"]) if "singular" in entries else "",
    )
    return kind, kind.number - checks.count(f"{key}.across", entries.get("across", 0), most=kind.number)


def _rules(data: object, names: list[str]) -> tuple[Rule, ...]:
    if not isinstance(data, list | tuple) or len(data) > MAX_RULES:
        checks.refuse("rules", f"at most {MAX_RULES:,} tables, each headed [[rules]]", data)
    return tuple(_rule(f"rules[{number}]", entry, names) for number, entry in enumerate(data, 1))


def _rule(key: str, data: object, names: list[str]) -> Rule:
    entries = checks.table(key, data, ("unsafe", "with", "unless", "outnumbered"))
    roles = []
    for role in ("unsafe", "with", "unless"):
        listed = entries.get(role, [])
        words = listed if isinstance(listed, list | tuple) else [listed]
        if not words and role != "unless":
            raise InputError(f"{key}.{role} is missing; it names one traveller, or a list of them")
        roles.append(tuple(names.index(checks.choice(f"{key}.{role}", word, names, "traveller")) for word in words))
    victims, threats, guards = roles
    named = victims + threats + guards
    for kind, name in enumerate(names):
        if named.count(kind) > 1:
            raise InputError(f"{key} names {name!r} twice; a traveller has one part in a rule")
    return Rule(victims, threats, guards, checks.flag(f"{key}.outnumbered", entries.get("outnumbered", False)))
