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
from fewest.river.file_keys import Dialect, Table, flag
from fewest.river.model import BANKS, LEFT, RIGHT, Boat, Kind, Rule
from fewest.river.puzzle import Puzzle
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
    dialect = _dialect(data)
    top = Table("", data, ("format", "title", "boat", "travellers", "rules", "islands", "time_unit"), dialect)
    if "format" not in top:
        raise InputError(
            Message("river-no-format", "format is missing; start the file with `format = 1` or `format = 2`")
        )
    for word in ("boat", "travellers"):
        if word not in top:
            raise InputError(Message("river-no-table", "{key} is missing; add a [{key}] table", key=top.key(word)))
    kinds, waiting = zip(*top.read("travellers", _travellers, dialect=dialect), strict=True)
    boat, side = top.read("boat", _boat, dialect=dialect)
    puzzle = Puzzle(
        kinds,
        boat,
        top.read("rules", _rules, (), names=[kind.name for kind in kinds], dialect=dialect),
        start=(),
        title=top.read("title", checks.name, ""),
        islands=top.read("islands", checks.count, 0, most=MAX_ISLANDS),
        time_unit=top.read("time_unit", dialect.word, "", known=TIME_UNITS),
    )
    if sum(kinds[kind].number for kind in puzzle.limited) > MAX_LIMITED:
        raise InputError(
            Message("river-many-limited", "at most {most:,} travellers may have `trips`", most=MAX_LIMITED)
        )
    return puzzle._replace(start=puzzle.state_with(waiting, side))


def _dialect(data: object) -> Dialect:
    """Comes first, because a later format's keys would otherwise be taken for misspellings."""
    for key, version in data.items() if isinstance(data, Mapping) else ():
        if (word := str(key).strip().casefold()) in ("format", "formato"):
            if version not in FORMATS or version is True:
                checks.refuse(key, Message("river-want-format", "1 or 2, which this version of fewest reads"), version)
            return Dialect(version, is_portuguese=word == "formato")
    return Dialect(FORMATS[-1])


def _boat(key: str, data: object, dialect: Dialect) -> tuple[Boat, int]:
    table = Table(key, data, ("seats", "weight", "safe", "side", "bridge"), dialect)
    if "seats" not in table and "weight" not in table:
        words = {word: table.spelled(word) for word in ("seats", "weight")}
        raise InputError(Message("river-no-capacity", "{key} needs {seats}, {weight} or both", key=key, **words))
    boat = Boat(
        table.read("seats", checks.count, least=1),
        table.read("weight", checks.amount),
        table.read("safe", flag, False),
        table.read("bridge", flag, False),
    )
    return boat, table.read("side", dialect.side, LEFT)


def _travellers(key: str, data: object, dialect: Dialect) -> list[tuple[Kind, int]]:
    if not isinstance(data, Mapping):
        checks.refuse(key, checks.A_TABLE, data)
    if not 1 <= len(data) <= MAX_KINDS:
        raise InputError(
            Message(
                "river-kinds",
                "{key} must list 1 to {most} kinds, not {count:,}",
                key=key,
                most=MAX_KINDS,
                count=len(data),
            )
        )
    names = [checks.name(Message("river-each-name", "each name in {key}", key=key), name) for name in data]
    checks.no_key_twice(key, names, {name.casefold() for name in names})
    return [_traveller(f"{key}.{name}", name, entry, dialect) for name, entry in zip(names, data.values(), strict=True)]


def _traveller(key: str, name: str, data: object, dialect: Dialect) -> tuple[Kind, int]:
    """A kind, and how many of it start on the left bank."""
    if not isinstance(data, Mapping):
        data = {"count": checks.count(key, data)}
    table = Table(key, data, ("count", "weight", "time", "rows", "singular", "across", "ends", "trips"), dialect)
    kind = Kind(
        name,
        table.read("count", checks.count, 1),
        table.read("weight", checks.amount, 1),
        table.read("time", checks.amount, 1),
        table.read("rows", flag, True),
        table.read("singular", checks.name, ""),
        table.read("ends", dialect.side, RIGHT),
        table.read("trips", checks.count),
    )
    return kind, kind.number - table.read("across", checks.count, 0, most=kind.number)


def _rules(key: str, data: object, names: list[str], dialect: Dialect) -> tuple[Rule, ...]:
    if not isinstance(data, list | tuple) or len(data) > MAX_RULES:
        wanted = Message("river-want-rules", "at most {most:,} tables, each headed [[{key}]]", most=MAX_RULES, key=key)
        checks.refuse(key, wanted, data)
    positions = {name.casefold(): position for position, name in enumerate(names)}

    def kind_named(key: str, word: object) -> int:
        known = positions.get(checks.name(key, word).casefold())
        return names.index(checks.choice(key, word, names, checks.TRAVELLER)) if known is None else known

    def kinds_named(key: str, words: object) -> tuple[int, ...]:
        return tuple(kind_named(key, word) for word in _listed(words))

    def rule(key: str, data: object) -> Rule:
        table = Table(key, data, ("unsafe", "with", "unless", "outnumbered", "alone", "where"), dialect)
        roles = {role: table.read(role, kinds_named, ()) for role in ("unsafe", "with", "unless", "alone")}
        _check_roles(table, roles, names)
        where = table.read("where", _where, (), dialect=dialect)
        if alone := roles["alone"]:
            return Rule(alone, (), tuple(sorted({*range(len(names))} - {*alone})), alone=True, where=where)
        return Rule(
            roles["unsafe"], roles["with"], roles["unless"], table.read("outnumbered", flag, False), where=where
        )

    return tuple(rule(f"{key}[{number}]", table) for number, table in enumerate(data, 1))


def _check_roles(rule: Table, roles: Mapping[str, tuple[int, ...]], names: list[str]) -> None:
    if "alone" in rule and (others := sorted(rule.spellings.keys() - {"alone", "where"})):
        raise InputError(
            Message(
                "river-alone-and",
                "{key} has both {alone} and {other}; make them two rules",
                key=rule.path,
                alone=rule.spelled("alone"),
                other=rule.spelled(others[0]),
            )
        )
    for role in ("alone",) if "alone" in rule else ("unsafe", "with"):
        if not roles[role]:
            raise InputError(
                Message(
                    "river-no-role", "{key} is missing; it names one traveller, or a list of them", key=rule.key(role)
                )
            )
    [(kind, times)] = Counter(chain.from_iterable(roles.values())).most_common(1)
    if times > 1:
        raise InputError(
            Message(
                "river-two-roles",
                "{key} names {name} twice; a traveller has one part in a rule",
                key=rule.path,
                name=repr(names[kind]),
            )
        )


def _where(key: str, value: object, dialect: Dialect) -> tuple[str, ...]:
    if not (words := _listed(value)):
        choices = ", ".join(map(dialect.spelled, PLACES))
        checks.refuse(key, Message("river-want-places", "one or more of: {words}", words=choices), value)
    return tuple(sorted({place for word in words for place in PLACES[dialect.word(key, word, PLACES)]}))


def _listed(value: object) -> Sequence[object]:
    return value if isinstance(value, list | tuple) else [value]
