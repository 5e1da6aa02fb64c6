"""What all text output shares."""

import re
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from math import inf
from numbers import Real
from typing import Any, Protocol

from fewest.problem import Cost, State
from fewest.show.languages import Language

LINES_AT_ONCE = 20_000
# Control codes, line breaks, the marks that reorder text, and the stand-ins for bytes that were not text.
CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Answer(Protocol):
    """What is shown of a result. It is true when solved."""

    moves: list[Any]
    states: list[State]
    cost: Cost
    optimal: bool
    assumes: str
    lower_bound: Cost
    reason: str
    algorithm: str
    expanded: int
    puzzle: Any

    @property
    def status(self) -> str: ...


def printable(text: str) -> str:
    """The text with its control characters spelled out, so that a terminal shows them and does not obey them."""
    return text if text.isprintable() else CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text)


def plain_number(value: Cost) -> Cost:
    """An int or a float, since readers expect 2.5 and not 5/2. A tuple, a time or a decimal becomes text."""
    if isinstance(value, Fraction):
        return int(value) if value.denominator == 1 else float(value)
    if isinstance(value, tuple):
        return _AsWritten(f"({', '.join(str(plain_number(item)) for item in value)})")
    return value if isinstance(value, Real | None) else _AsWritten(value)


class _AsWritten(str):
    """It stands where a phrase formats a number."""

    __slots__ = ()

    def __format__(self, _: str) -> str:
        return str(self)


def length(count: int, cost: Cost, unit: str, language: Language) -> str:
    """Such as "5 crossings, in a time of 17". The `unit` is "moves" or "crossings"."""
    counted = language.count_of(unit, count)
    return counted if cost == count else language.say("with time", length=counted, time=plain_number(cost))


def summary(result: Answer, unit: str, language: Language, *, brief: bool = False) -> str:
    return outcome(result, partial(length, unit=unit, language=language), language, brief=brief)


def outcome(result: Answer, length_text: Callable[[int, Cost], str], language: Language, *, brief: bool = False) -> str:
    """One line that says how a search ended."""
    reason, bound = printable(language.translate(result.reason)), plain_number(result.lower_bound or 0)
    with_bound = "with bound" if bound else ""
    if (most := getattr(result, "upper_bound", None)) is not None:
        with_bound, bound = "" if most == inf else "with upper bound", plain_number(most)
    if not result:
        return language.say(f"stopped {with_bound}" if with_bound else result.status, reason=reason, bound=bound)
    proved = "optimal if" if result.assumes else "optimal"
    quality = proved if result.optimal else f"not optimal {with_bound}".strip()
    work = ""
    if result.expanded and not brief:
        states = language.count_of("states", result.expanded)
        work = language.say("work", algorithm=language.algorithm_name(result.algorithm), states=states)
    return language.say(
        "solved briefly" if brief else "solved",
        length=length_text(len(result.moves), result.cost),
        quality=language.say(quality, reason=reason, bound=bound, assumes=result.assumes),
        work=work,
    )
