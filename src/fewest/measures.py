"""Costs that are tuples, `Decimal`s or `timedelta`s, made to behave as the numbers that algorithms are written for.

Each is a subclass of what the user gave. It adds exactly, starts from a plain 0, and compares with infinity.
"""

import operator
from collections.abc import Callable
from datetime import timedelta
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, ROUND_FLOOR, Context, Decimal
from math import inf
from typing import Any, NoReturn

from fewest.errors import InputError
from fewest.messages import Message
from fewest.problem import PRECISION, Cost

EXACTLY, DOWNWARDS = Context(MAX_PREC, Emin=MIN_EMIN, Emax=MAX_EMAX), Context(rounding=ROUND_FLOOR)


def measured(value: Any, plain_number: Callable[[Any], Cost]) -> Cost | None:
    """None if it is no such cost."""
    if isinstance(value, Decimal):
        return Exact(value) if value.is_finite() else None if value.is_nan() else float(value)
    if isinstance(value, timedelta):
        return Duration.of(value)
    if isinstance(value, tuple) and value:
        items = [item if type(item) is int else plain_number(item) for item in value]
        return None if None in items else Lexical(items)
    return None


class Mismatch:
    """The sum of unlike costs. An algorithm may work one out in case it needs it, so only its use is an error."""

    def __init__(self, one: Cost, other: Cost) -> None:
        self._both = one, other

    def refuse(self, _: object = None) -> NoReturn:
        one, other = map(repr, self._both)
        raise InputError(
            Message(
                "unlike-costs",
                "costs and estimates must all be of one kind, unlike {one} and {other}; a move with no cost costs 1",
                one=one,
                other=other,
            )
        )

    __lt__ = __le__ = __gt__ = __ge__ = __add__ = __radd__ = __sub__ = __rsub__ = __rmul__ = __neg__ = refuse


def _comparison(name: str) -> Any:
    def compare(self: Any, other: Any) -> bool:
        if type(other) is float and abs(other) == inf:
            return getattr(operator, name)(0, other)
        if (alike := self.alike(other)) is None:
            Mismatch(self, other).refuse()
        return getattr(self.base, name)(self, alike)

    return compare


class Measure:
    """A subclass has `base`, `alike`, `plus` and `times`."""

    __slots__ = ()
    __lt__, __le__, __gt__, __ge__ = map(_comparison, ("__lt__", "__le__", "__gt__", "__ge__"))

    def __add__(self: Any, other: Any) -> Cost:
        if type(other) is float and abs(other) == inf:
            return other
        return Mismatch(self, other) if (alike := self.alike(other)) is None else self.plus(alike)

    def __mul__(self: Any, factor: Any) -> Cost:
        if factor == PRECISION:  # it magnifies a difference that may be only rounding, and these have none
            return inf if self > 0 else -inf if self < 0 else 0
        return self if factor == 1 else self.times(factor)

    def __neg__(self: Any) -> Cost:
        return self.times(-1)

    def __abs__(self: Any) -> Cost:
        return -self if self < 0 else self

    def __sub__(self, other: Any) -> Cost:
        return self + -other

    def __rsub__(self, other: Any) -> Cost:
        return -self + other

    __radd__, __rmul__ = __add__, __mul__


class Lexical(Measure, tuple[Cost, ...]):
    """Added item by item, and compared in order."""

    __slots__ = ()
    base = tuple

    def alike(self, other: Any) -> Cost | None:
        if isinstance(other, tuple):
            return other if len(other) == len(self) else None
        return (0,) * len(self) if other == 0 else None

    def plus(self, other: tuple[Cost, ...]) -> Cost:
        return Lexical(map(operator.add, self, other))

    def times(self, factor: Cost) -> Cost:
        return Lexical([item * factor if factor else 0 for item in self])

    def __truediv__(self, divisor: float) -> Cost:
        return Lexical([item / divisor for item in self])

    def __bool__(self) -> bool:
        return any(self)

    def as_given(self) -> tuple[Cost, ...]:
        return tuple(item.as_given() if isinstance(item, Lexical | Duration | Exact) else item for item in self)


class Duration(Measure, timedelta):
    __slots__ = ()
    base = timedelta

    @classmethod
    def of(cls, time: timedelta) -> "Duration":
        return cls(time.days, time.seconds, time.microseconds)

    def alike(self, other: Any) -> Cost | None:
        return other if isinstance(other, timedelta) else timedelta() if other == 0 else None

    def plus(self, other: timedelta) -> Cost:
        return self.of(timedelta.__add__(self, other))

    def times(self, factor: Cost) -> Cost:
        return self.of(timedelta.__mul__(self, factor))

    def __truediv__(self, divisor: Any) -> Cost:
        return self.of(time) if isinstance(time := self.as_given() / divisor, timedelta) else time

    def as_given(self) -> timedelta:
        return timedelta(self.days, self.seconds, self.microseconds)

    def __repr__(self) -> str:
        return repr(self.as_given())


class Exact(Measure, Decimal):
    """Whatever the precision of the user's context."""

    __slots__ = ()
    base = Decimal

    def alike(self, other: Any) -> Cost | None:
        return Decimal(other) if isinstance(other, Decimal | int | float) else None

    def plus(self, other: Decimal) -> Cost:
        return Exact(EXACTLY.add(self, other))

    def times(self, factor: Cost) -> Cost:
        return Exact(EXACTLY.multiply(self, Decimal(factor)))

    def __truediv__(self, divisor: Any) -> Cost:
        return Exact(DOWNWARDS.divide(self, Decimal(divisor)))

    def as_given(self) -> Decimal:
        return Decimal(self)
