"""The names and numbers on one line of a typed graph.

A number at the end of an edge is its cost. The rest is two names, parted by the strongest mark that stands in it.
"""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple
from unicodedata import normalize

from fewest.errors import InputError
from fewest.messages import Message
from fewest.problem import Cost

MAX_NAME, MAX_LINE = 24, 2_000
QUOTES = "\"'\u201c\u201d\u2018\u2019«»"
QUOTED = rf"(?<!\w)[{QUOTES}].{{1,99}}?[{QUOTES}](?!\w)"  # so the apostrophe of L'Aquila is a letter
ARROW, TWO_WAY_ARROW = r"-+>|=>|→", r"<-+>|↔"
PUNCTUATION = r"[,;:=|\t]"
DASH = r"\s-\s|--++|[\u2013\u2014]"
MARKS = (TWO_WAY_ARROW, ARROW, PUNCTUATION, DASH, r"\s", "-")  # the strongest first
COMMENT = r"(?<!\S)#.*|(?<=\d)#.*"  # but not the #N/A of a spreadsheet
NUMBER = r"[-+]?(?:[0-9]{1,12}(?:[.,][0-9]{0,12})?|\.[0-9]{1,12})"
COST = re.compile(rf"""(?P<gap>(?:{DASH}|{PUNCTUATION}|\s){{1,9}})(?P<quote>["']?)(?P<cost>{NUMBER})(?P=quote)$""")


class Edge(NamedTuple):
    source: str
    target: str
    cost: str
    mark: str  # the one of `MARKS` between the names
    may_end_name: bool = False  # whether the cost could be the target's last word


def lines(text: str) -> Iterator[tuple[int, str]]:
    """Each with its number, and without its comment, its brackets and the empty cells of a spreadsheet."""
    for number, line in enumerate(normalize("NFC", text).replace("\ufeff", "").splitlines(), 1):
        if len(line) > MAX_LINE:
            raise at_line(number, Message("graph-long-line", "it has more than {most:,} characters", most=MAX_LINE))
        if content := " ".join(_parts(re.sub(COMMENT, "", line), r"[()\[\]]")).strip(" ,;|\t"):
            yield number, content


def cells(text: str) -> tuple[list[str], str]:
    """Its parts, and the mark that parts them."""
    for mark in MARKS:
        if len(parts := _parts(text, mark)) > 1:
            return parts, mark
    return [text], ""


def edge(line: str) -> Edge:
    if re.search(r"[,;] *[,;]", line):  # an empty cell, which would make the cost a name
        raise _not_an_edge(PUNCTUATION)
    for before, gap, cost in _endings(line):
        names, mark = cells(before)
        if len(names) == 2:
            may_end_name = gap == " " and mark not in (r"\s", "-") and not re.fullmatch(QUOTED, names[1])
            return Edge(_name(names[0]), _name(names[1]), cost, mark, may_end_name)
        if len(names) > 2:
            raise _not_an_edge(mark)
    names, mark = cells(line)
    if len(names) == 3 and (mark == PUNCTUATION or re.match(r"[-+]?\d", names[2])):
        raise _not_an_amount(names[2])
    if len(names) != 2:
        raise _not_an_edge(mark)
    if not re.fullmatch(QUOTED, names[1]) and (with_unit := re.search(r"\s([-+]?\d.*)", names[1])):
        raise _not_an_amount(with_unit[1])
    return Edge(_name(names[0]), _name(names[1]), "1", mark)


def amount(text: str, thousands: str) -> Cost:
    """Exact, so that 0.1 and 0.2 tie with 0.3. Either mark may be the decimal one, unless it could part thousands."""
    if re.fullmatch(rf"\+?[1-9]\d{{0,2}}{re.escape(thousands)}\d{{3}}", text):
        whole, fraction = text.replace(thousands, ""), text.translate(str.maketrans(",.", ".,"))
        raise InputError(
            Message(
                "graph-two-amounts",
                "“{text}” could be {whole} or {fraction}; write one of those",
                text=text,
                whole=whole,
                fraction=fraction,
            )
        )
    if (exact := Fraction(text.replace(",", "."))) < 0:
        raise _not_an_amount(text)
    return int(exact) if exact.denominator == 1 else exact


def at_line(number: int, cause: str) -> InputError:
    return InputError(Message("graph-line", "line {number}: {cause}", number=number, cause=cause))


def _endings(line: str) -> Iterator[tuple[str, str, str]]:
    """What comes before each number that could end the line, the gap and the number: for `A B 2,5`, 2,5 and then 5."""
    position = 0
    while found := COST.search(line, position):
        before, position = line[: found.start()], found.end("gap")
        commas_part_cells = re.search(r",\S", before + found["gap"] + found["cost"][0]) and not found["quote"]
        if not ("," in found["cost"] and commas_part_cells):
            yield before, found["gap"], found["cost"]


def _parts(text: str, mark: str) -> list[str]:
    """A mark between quotes parts nothing."""
    cuts = [edge for found in re.finditer(f"{QUOTED}|({mark})", text) if found[1] for edge in found.span()]
    parts = (text[start:end].strip() for start, end in zip([0, *cuts[1::2]], [*cuts[::2], len(text)], strict=True))
    return list(filter(None, parts))


def _name(cell: str) -> str:
    if len(_parts(cell, PUNCTUATION)) > 1:
        raise _not_an_edge(PUNCTUATION)
    name = " ".join((cell[1:-1] if re.fullmatch(QUOTED, cell) else cell).split())
    if not 0 < len(name) <= MAX_NAME:
        raise InputError(Message("graph-long-name", "a name has from 1 to {most} letters", most=MAX_NAME))
    return name


def _not_an_edge(mark: str) -> InputError:
    if mark == r"\s":
        return InputError(
            Message("graph-commas", "where a name has spaces, use commas, as in New York, Los Angeles, 2790")
        )
    return InputError(Message("graph-edge-form", "write an edge as two names and a cost, such as A B 3"))


def _not_an_amount(text: str) -> InputError:
    return InputError(Message("graph-amount", "“{text}” is not a number that is 0 or more", text=text[:MAX_NAME]))
