"""Durations, dates and times without a zone, as microseconds since the year 1 began."""

import operator
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from functools import partial
from typing import Any

from fewest.compiler.core.bits import Reader, Writer
from fewest.compiler.core.builder import Builder
from fewest.compiler.core.registry import describes, implements, implements_for, inlined, method, primitive
from fewest.compiler.core.values import NONE, NOT_IMPLEMENTED, Type, Value, const
from fewest.compiler.ir.runtime import Cause
from fewest.compiler.loading.libraries import from_microseconds
from fewest.compiler.types import objects
from fewest.compiler.types.numeric.integers import PREDICATES, IntType, integer, within
from fewest.compiler.types.protocols import binary, python
from fewest.compiler.types.survey import Survey

TIMES = (timedelta, date, datetime)
SECOND = 1_000_000
MINUTE, HOUR, DAY = 60 * SECOND, 3600 * SECOND, 86400 * SECOND
END = date.max.toordinal() * DAY
COUNT = IntType(60)  # 36,000 years


class TimeType(Type):
    leaves = COUNT.leaves

    def __init__(self, cls: type) -> None:
        super().__init__(cls)
        self.cls = cls

    def literal(self, b: Builder, obj: Any) -> Value:
        return Value(self, (str((obj if self.cls is timedelta else obj - obj.min) // timedelta.resolution),))

    def box(self, b: Builder, value: Value) -> str:
        return objects.call(b, const(from_microseconds), [const(self.cls), Value(COUNT, value.regs)])

    def unbox(self, b: Builder, pointer: str) -> Value:
        """Subtracting raises for a time in a zone. A duration's fields lie after its hash, as `datetime.h` has them."""
        if self.cls is datetime:
            fold = objects.new(b, "PyObject_GetAttr", f"ptr {pointer}", f"ptr {objects.box(b, const('fold'))}")
            b.expect(b.emit(f"icmp eq i64 {objects.as_i64(b, fold)}, 0"))
        if self.cls is not timedelta:
            earliest = objects.box(b, const(self.cls.min))
            pointer = objects.new(b, "PyNumber_Subtract", f"ptr {pointer}", f"ptr {earliest}")
        fields = b.load(("i32",) * 3, b.offset(pointer, object.__basicsize__ + 8))
        days, seconds, microseconds = (Value(IntType(31), (b.resize(each, 32, 64),)) for each in fields)
        return Value(self, b.run(_duration, days, seconds, microseconds).regs)

    def pack(self, b: Builder, value: Value, bits: Writer) -> None:
        bits.put_wide(value.reg, 64)

    def unpack(self, b: Builder, bits: Reader) -> Value:
        return Value(self, (bits.take_wide(64),))

    def hash(self, b: Builder, value: Value) -> str:
        return value.reg


@describes(*TIMES)
def _describe(survey: Survey, times: Sequence[Any]) -> Type | None:
    cls = type(times[0])
    if cls is datetime and any(time.tzinfo is not None or time.fold for time in times):
        return None
    is_short = cls is timedelta and max(map(abs, times)).days * DAY < END
    return TimeType(cls) if is_short or cls in (date, datetime) else None


def _is_time(b: Builder, value: Value) -> bool:
    return isinstance(b.lift(value).type, TimeType)


@primitive
def _count(b: Builder, time: Value) -> Value:
    return Value(COUNT, b.lift(time).regs)


@primitive
def _time(b: Builder, cls: Value, count: Value) -> Value:
    register = within(b, integer(b, count), COUNT.bits, Cause.UNSUPPORTED).reg
    if cls.obj is not timedelta:
        b.guard(b.emit(f"icmp ult i64 {register}, {END}"), Cause.RAISES)
    return Value(TimeType(cls.obj), (register,))


def _if_times_or_integers(b: Builder, *args: Value) -> list[Value] | None:
    return [*args] if all(arg.cls is int or _is_time(b, arg) for arg in args) else None


_on_times = partial(implements_for, _if_times_or_integers)


def _comparison(op: Any) -> Any:
    def emit(b: Builder, left: Value, right: Value) -> Value | None:
        if right == NONE:
            return NOT_IMPLEMENTED
        are_alike = left.cls is right.cls and _is_time(b, left) and _is_time(b, right)
        return binary(b, op, _count(b, left), _count(b, right)) if are_alike else None

    return primitive(emit)


for _op in PREDICATES:
    method(f"__{_op.__name__}__", *TIMES)(_comparison(_op))


@implements(timedelta)
@primitive
def _new_duration(b: Builder, *args: Value, **keywords: Value) -> Value | None:
    if not all(each.cls is int for each in (*args, *keywords.values())):
        return None
    return b.unit.call_natively(b, _duration, [*args], keywords)


@inlined
def _duration(
    days: int = 0,
    seconds: int = 0,
    microseconds: int = 0,
    milliseconds: int = 0,
    minutes: int = 0,
    hours: int = 0,
    weeks: int = 0,
) -> Any:
    whole_seconds = seconds + 60 * (minutes + 60 * (hours + 24 * (days + 7 * weeks)))
    return _time(timedelta, microseconds + 1000 * milliseconds + SECOND * whole_seconds)


@inlined
def _shifted(time: Any, duration: Any, sign: int) -> Any:
    """A date goes by whole days."""
    count = _count(duration)
    return _time(type(time), _count(time) + sign * (count - count % DAY if type(time) is date else count))


@_on_times(*(getattr(cls, name) for cls in TIMES for name in ("__add__", "__radd__")))
def _add(self: Any, other: Any) -> Any:
    return _shifted(self, other, 1) if type(other) is timedelta else NotImplemented


@_on_times(*(cls.__sub__ for cls in TIMES))
def _subtract(self: Any, other: Any) -> Any:
    if type(other) is type(self):
        return _time(timedelta, _count(self) - _count(other))
    return _shifted(self, other, -1) if type(other) is timedelta else NotImplemented


@_on_times(timedelta.__mul__, timedelta.__rmul__)
def _multiply(self: Any, factor: Any) -> Any:
    return _time(timedelta, _count(self) * factor) if type(factor) is int else NotImplemented


@_on_times(timedelta.__floordiv__)
def _floor_divide(self: Any, other: Any) -> Any:
    if type(other) is int:
        return _time(timedelta, _count(self) // other)
    return _count(self) // _count(other) if type(other) is timedelta else NotImplemented


@_on_times(timedelta.__truediv__)
def _divide(self: Any, other: Any) -> Any:
    return _count(self) / _count(other) if type(other) is timedelta else python(operator.truediv, self, other)


@_on_times(timedelta.__mod__)
def _remainder(self: Any, other: Any) -> Any:
    return _time(timedelta, _count(self) % _count(other)) if type(other) is timedelta else NotImplemented


_on_times(timedelta.__neg__)(lambda self: _time(timedelta, -_count(self)))
_on_times(timedelta.__abs__)(lambda self: _time(timedelta, abs(_count(self))))
_on_times(timedelta.__bool__)(lambda self: _count(self) != 0)
_on_times(timedelta.total_seconds)(lambda self: _count(self) / SECOND)
_on_times(timedelta.days)(lambda self: _count(self) // DAY)
_on_times(timedelta.seconds)(lambda self: _count(self) % DAY // SECOND)
_on_times(timedelta.microseconds, datetime.microsecond)(lambda self: _count(self) % SECOND)
_on_times(datetime.hour)(lambda self: _count(self) % DAY // HOUR)
_on_times(datetime.minute)(lambda self: _count(self) % HOUR // MINUTE)
_on_times(datetime.second)(lambda self: _count(self) % MINUTE // SECOND)
_on_times(datetime.date)(lambda self: _time(date, _count(self) - _count(self) % DAY))
_on_times(date.weekday)(lambda self: _count(self) // DAY % 7)
_on_times(date.isoweekday)(lambda self: _count(self) // DAY % 7 + 1)
_on_times(date.toordinal)(lambda self: _count(self) // DAY + 1)
