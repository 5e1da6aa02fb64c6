"""River puzzles from data: a TOML file, or the same keys in a dict."""

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any
from unicodedata import normalize

from fewest.errors import InputError
from fewest.messages import Message
from fewest.river import checks
from fewest.river.puzzle import BANKS, Boat, Kind, Puzzle, Rule
from fewest.textfile import read_text

FORMATS = (1, 2)
MAX_FILE_BYTES = 100_000
MAX_NESTING = 200
MAX_KINDS = 200
MAX_ISLANDS = 10
MAX_LIMITED = 1000  # travellers with a limit on their trips
MAX_RULES = 1000
BARE_KEY_FAULT = re.compile("Expected '=' after a key|Invalid statement")
TIME_UNITS = ("seconds", "minutes", "hours")
PLACES = {"banks": BANKS, "boat": ("boat",), "left": ("left",), "right": ("right",)}
SINCE_FORMAT_2 = ("islands", "time_unit", "bridge", "ends", "trips", "alone", "where")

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
        raise InputError(Message("river-in-file", "{path}: {error}", path=os.fspath(path), error=error)) from None


def parse(text: str) -> Puzzle:
    """The puzzle in the text of a TOML file."""
    import tomllib

    if len(text) > MAX_FILE_BYTES:
        raise InputError(
            Message("river-too-long", "a puzzle may have at most {most:,} characters", most=MAX_FILE_BYTES)
        )
    lines = normalize("NFC", text.removeprefix("\N{BOM}")).splitlines()  # as `read_text` does, for pasted text
    for number, line in enumerate(lines, 1):
        if line.count(".") > MAX_NESTING:  # tomllib takes quadratic time and memory over a dotted key
            raise InputError(
                Message(
                    "river-dots",
                    "line {line} has more than {most} dots, which is the limit",
                    line=number,
                    most=MAX_NESTING,
                )
            )
    try:
        data = tomllib.loads("\n".join(lines))
    except RecursionError:
        raise InputError(Message("river-nested", "lists or tables are nested too deeply")) from None
    except ValueError as error:
        raise InputError(_bad_toml(str(error))) from None
    return from_data(data)


def _bad_toml(cause: str) -> Message:
    hint = (
        Message("river-quotes", "; a name with spaces or accents needs quotes") if BARE_KEY_FAULT.match(cause) else ""
    )
    # `tomllib` speaks only English, so a translation gives just the line.
    line = re.search(r"at line (\d+)", cause)
    if line:
        cause = Message("river-toml-line", "{cause}", cause=cause, line=line[1])
    else:
        cause = Message("river-toml-end", "{cause}", cause=cause)
    return Message("river-bad-toml", "not valid TOML: {cause}{hint}", cause=cause, hint=hint)


def from_data(data: Mapping[str, Any]) -> Puzzle:
    """The puzzle that a dict describes, with the keys of a puzzle file."""
    version = _format(data)
    top = _table("puzzle", data, ("format", "title", "boat", "travellers", "rules", "islands", "time_unit"), version)
    if "format" not in top:
        raise InputError(
            Message("river-no-format", "format is missing; start the file with `format = 1` or `format = 2`")
        )
    for key in ("boat", "travellers"):
        if key not in top:
            raise InputError(Message("river-no-table", "{key} is missing; add a [{key}] table", key=key))
    kinds, waiting = zip(*_travellers(top["travellers"], version), strict=True)
    boat, side = _boat(top["boat"], version)
    puzzle = Puzzle(
        kinds,
        boat,
        _rules(top.get("rules", []), [kind.name for kind in kinds], version),
        start=(),
        title=checks.name("title", top["title"]) if "title" in top else "",
        islands=checks.count("islands", top.get("islands", 0), most=MAX_ISLANDS),
        time_unit=checks.choice("time_unit", top["time_unit"], TIME_UNITS) if "time_unit" in top else "",
    )
    if sum(kinds[kind].number for kind in puzzle.limited) > MAX_LIMITED:
        raise InputError(
            Message("river-many-limited", "at most {most:,} travellers may have `trips`", most=MAX_LIMITED)
        )
    return puzzle._replace(start=puzzle.state_with(waiting, side))


def _format(data: object) -> int:
    """Comes first, because a later format's keys would otherwise be taken for misspellings."""
    for key, version in data.items() if isinstance(data, Mapping) else ():
        if str(key).strip().casefold() == "format":
            if version not in FORMATS or version is True:
                checks.refuse(
                    "format", Message("river-want-format", "1 or 2, which this version of fewest reads"), version
                )
            return version
    return FORMATS[-1]


def _table(key: str, data: object, known: tuple[str, ...], version: int) -> dict[str, Any]:
    entries = checks.table(key, data, known)
    for word in entries:
        if version == 1 and word in SINCE_FORMAT_2:
            raise InputError(Message("river-needs-format-2", "{key}: {word} needs `format = 2`", key=key, word=word))
    return entries


def _boat(data: object, version: int) -> tuple[Boat, int]:
    entries = _table("boat", data, ("seats", "weight", "safe", "side", "bridge"), version)
    if "seats" not in entries and "weight" not in entries:
        raise InputError(Message("river-no-capacity", "boat needs seats, weight or both"))
    boat = Boat(
        checks.count("boat.seats", entries["seats"], least=1) if "seats" in entries else None,
        checks.amount("boat.weight", entries["weight"]) if "weight" in entries else None,
        checks.flag("boat.safe", entries.get("safe", False)),
        checks.flag("boat.bridge", entries.get("bridge", False)),
    )
    return boat, checks.side("boat.side", entries.get("side", "left"))


def _travellers(data: object, version: int) -> list[tuple[Kind, int]]:
    if not isinstance(data, Mapping):
        checks.refuse("travellers", checks.A_TABLE, data)
    if not 1 <= len(data) <= MAX_KINDS:
        raise InputError(
            Message(
                "river-kinds", "travellers must list 1 to {most} kinds, not {count:,}", most=MAX_KINDS, count=len(data)
            )
        )
    names = [checks.name(Message("river-each-name", "each name in {key}", key="travellers"), name) for name in data]
    return [_traveller(name, entry, version) for name, entry in checks.table("travellers", data, names).items()]


def _traveller(name: str, data: object, version: int) -> tuple[Kind, int]:
    """A kind, and how many of it start on the left bank."""
    key = f"travellers.{name}"
    if not isinstance(data, Mapping):
        data = {"count": checks.count(key, data)}
    entries = _table(key, data, ("count", "weight", "time", "rows", "singular", "across", "ends", "trips"), version)
    kind = Kind(
        name,
        checks.count(f"{key}.count", entries.get("count", 1)),
        checks.amount(f"{key}.weight", entries.get("weight", 1)),
        checks.amount(f"{key}.time", entries.get("time", 1)),
        checks.flag(f"{key}.rows", entries.get("rows", True)),
        checks.name(f"{key}.singular", entries["singular"]) if "singular" in entries else "",
        checks.side(f"{key}.ends", entries.get("ends", "right")),
        checks.count(f"{key}.trips", entries["trips"]) if "trips" in entries else None,
    )
    return kind, kind.number - checks.count(f"{key}.across", entries.get("across", 0), most=kind.number)


def _rules(data: object, names: list[str], version: int) -> tuple[Rule, ...]:
    if not isinstance(data, list | tuple) or len(data) > MAX_RULES:
        checks.refuse(
            "rules", Message("river-want-rules", "at most {most:,} tables, each headed [[rules]]", most=MAX_RULES), data
        )
    positions = {name.casefold(): position for position, name in enumerate(names)}

    def kind_named(key: str, word: object) -> int:
        known = positions.get(checks.name(key, word).casefold())
        return names.index(checks.choice(key, word, names, checks.TRAVELLER)) if known is None else known

    def rule(key: str, table: object) -> Rule:
        entries = _table(key, table, ("unsafe", "with", "unless", "outnumbered", "alone", "where"), version)
        roles = {
            role: tuple(kind_named(f"{key}.{role}", word) for word in _listed(entries.get(role, [])))
            for role in ("unsafe", "with", "unless", "alone")
        }
        _check_roles(key, entries, roles, names)
        where = _where(f"{key}.where", entries["where"]) if "where" in entries else ()
        if alone := roles["alone"]:
            return Rule(alone, (), tuple(sorted({*range(len(names))} - {*alone})), alone=True, where=where)
        outnumbered = checks.flag(f"{key}.outnumbered", entries.get("outnumbered", False))
        return Rule(roles["unsafe"], roles["with"], roles["unless"], outnumbered, where=where)

    return tuple(rule(f"rules[{number}]", table) for number, table in enumerate(data, 1))


def _check_roles(key: str, entries: Mapping[str, Any], roles: Mapping[str, tuple[int, ...]], names: list[str]) -> None:
    if "alone" in entries and (others := sorted(entries.keys() - {"alone", "where"})):
        raise InputError(
            Message(
                "river-alone-and", "{key} has both alone and {other}; make them two rules", key=key, other=others[0]
            )
        )
    for role in ("alone",) if "alone" in entries else ("unsafe", "with"):
        if not roles[role]:
            raise InputError(
                Message(
                    "river-no-role", "{key} is missing; it names one traveller, or a list of them", key=f"{key}.{role}"
                )
            )
    [(kind, times)] = Counter(chain.from_iterable(roles.values())).most_common(1)
    if times > 1:
        raise InputError(
            Message(
                "river-two-roles",
                "{key} names {name} twice; a traveller has one part in a rule",
                key=key,
                name=repr(names[kind]),
            )
        )


def _where(key: str, value: object) -> tuple[str, ...]:
    if not (words := _listed(value)):
        checks.refuse(key, Message("river-want-places", "one or more of: {words}", words=", ".join(PLACES)), value)
    return tuple(sorted({place for word in words for place in PLACES[checks.choice(key, word, PLACES)]}))


def _listed(value: object) -> Sequence[object]:
    return value if isinstance(value, list | tuple) else [value]
