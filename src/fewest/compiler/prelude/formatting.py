"""`str`, `format`, f-strings and `%`. A template is taken apart while translating, and a rare field calls Python."""

import operator
import re
from collections.abc import Sequence
from string import Formatter
from typing import Any

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.flow import dispatch
from fewest.compiler.core.registry import IMPLEMENTATIONS, implements, inlined, outlined, primitive, union_primitive
from fewest.compiler.core.values import Value, const, is_const
from fewest.compiler.ir.runtime import Cause
from fewest.compiler.loading.support import lookup
from fewest.compiler.prelude.operators import joined
from fewest.compiler.prelude.text import digits, text
from fewest.compiler.types import objects
from fewest.compiler.types.numeric.integers import integer
from fewest.compiler.types.objects import is_object
from fewest.compiler.types.protocols import is_python_method, python
from fewest.compiler.types.sequences.characters import TEXT
from fewest.compiler.types.sequences.spans import span
from fewest.compiler.types.sequences.tuples import TupleType, items_of

SPECIFICATION = r"(?:(?P<filler>.)?(?P<align>[<>]))?(?P<plus>\+)?(?P<zeros>0)?(?P<width>\d*)(?P<kind>[sdbxo]?)"
PERCENT_FIELD = r"(%\+?0?\d*[srdi%]|%)"
BASES = {"": 10, "d": 10, "b": 2, "o": 8, "x": 16}
EMPTY = const("")


def text_of(b: Builder, pieces: Sequence[Value]) -> Value:
    return joined(b, [piece for piece in pieces if piece != EMPTY] or [EMPTY])


def field(b: Builder, value: Value, conversion: str, specification: Value) -> Value:
    if conversion:
        value = b.run({"s": str, "r": repr, "a": ascii}[conversion], value)
    return b.run(format, value, specification)


def _own_text(b: Builder, value: Value, name: str, *args: Value) -> Value | None:
    """By the class's own method, if that is the user's or has a translation."""
    if lookup(value.cls, name) in IMPLEMENTATIONS:
        return b.run_natively(lookup(value.cls, name), value, *args)
    if not is_python_method(value.cls, name) or lookup(value.cls, name).__module__ in ("enum", "dataclasses"):
        return None
    if not lookup(value.cls, name).__code__.co_filename.endswith(("<string>", "reprlib.py", "dataclasses.py")):
        return dispatch(b, b.run(lookup(value.cls, name), value, *args), lambda result: _checked(b, result))
    return None


def _checked(b: Builder, result: Value) -> Value:
    if is_object(result):
        return objects.unbox(b, result.reg, TEXT)
    return result if result.cls is str else b.trip(Cause.UNSUPPORTED)


@implements(str)
@primitive
def _str(b: Builder, value: Value) -> Value | None:
    if value.cls is str:
        return value
    if lookup(value.cls, "__str__") is object.__str__:
        return _repr(b, value)
    return _own_text(b, value, "__str__")


@implements(repr)
@primitive
def _repr(b: Builder, value: Value) -> Value | None:
    return _own_text(b, value, "__repr__")


@implements(int.__repr__)
@outlined
def _int_text(self: int) -> str:
    return chr(48 + operator.index(self)) if 0 <= self < 10 else _number(operator.index(self), 10, "", 0)


@implements(bool.__repr__, type(None).__repr__)
def _singleton_text(self: bool | None) -> str:
    return "None" if self is None else "True" if self else "False"


@implements(str.__repr__)
@outlined
def _quoted(self: str) -> str:
    is_plain = all(" " <= letter <= "~" and letter != "'" and letter != "\\" for letter in text(self))
    return "'" + text(self) + "'" if is_plain else python(str.__repr__, self)


@implements(list.__repr__)
@outlined
def _list_text(self: list[Any]) -> str:
    return "[" + ", ".join([repr(item) for item in span(self)]) + "]"


@implements(tuple.__repr__)
@outlined
def _tuple_text(self: tuple[Any, ...]) -> str:
    return "(" + ", ".join([repr(item) for item in span(self)]) + (",)" if len(span(self)) == 1 else ")")


@implements(dict.__repr__)
@outlined
def _dict_text(self: dict[Any, Any]) -> str:
    return "{" + ", ".join([f"{key!r}: {value!r}" for key, value in dict.items(self)]) + "}"


@implements(format)
@primitive
def _format(b: Builder, value: Value, specification: Value = EMPTY) -> Value | None:
    if own := _own_text(b, value, "__format__", specification):
        return own
    if specification == EMPTY and (value.cls in (str, int) or lookup(value.cls, "__format__") is object.__format__):
        return b.run(str, value)
    parts = is_const(specification) and re.fullmatch(SPECIFICATION, specification.obj, re.DOTALL)
    if not parts or value.cls not in (int, str) or (parts["zeros"] and (parts["align"] or value.cls is str)):
        return None
    width = const(int(parts["width"] or 0))
    if value.cls is int and parts["kind"] != "s":
        zeros = width if parts["zeros"] else const(0)
        written = b.run(_number, value, const(BASES[parts["kind"]]), const(parts["plus"] or ""), zeros)
    elif value.cls is str and parts["kind"] in "s" and not parts["plus"]:
        written = value
    else:
        return None
    pad = str.ljust if (parts["align"] or "><"[value.cls is str]) == "<" else str.rjust
    return b.run(pad, written, width, const(parts["filler"] or " ")) if width.obj and not parts["zeros"] else written


def _number(number: int, base: int, plus: str, width: int) -> str:
    written = digits(abs(number), base)
    if number < 0:
        written = "-" + written
    elif plus:
        written = plus + written
    return written.zfill(width) if width else written


@inlined
def _prefixed(prefix: str, base: int, number: int) -> str:
    return ("-" if number < 0 else "") + prefix + digits(abs(number), base)


for _function, _prefix, _base in ((bin, "0b", 2), (oct, "0o", 8), (hex, "0x", 16)):
    implements(_function)(
        primitive(lambda b, number, *, p=_prefix, n=_base: b.run(_prefixed, const(p), const(n), integer(b, number)))
    )


@inlined
def count_ones(write: Any, number: Any) -> int:
    """`bin(number).count("1")`, by whatever goes under the name of `bin`."""
    return number.bit_count() if write is bin and type(number) is int else write(number).count("1")


@implements(str.format)
@union_primitive
def _fill_in(b: Builder, template: Value, /, *args: Value, **keywords: Value) -> Value | None:
    if not is_const(template):
        return None
    try:
        parts = [*Formatter().parse(template.obj)]
    except ValueError:
        return None
    names = [name for _, name, _, _ in parts if name is not None]
    given: dict[Any, Value] = {str(position): arg for position, arg in enumerate(args)} | keywords
    keys = iter(names if any(names) else map(str, range(len(names))))
    chosen = [None if name is None else given.get(next(keys)) for _, name, _, _ in parts]
    for (_, name, specification, conversion), value in zip(parts, chosen, strict=True):
        if name is not None and (value is None or "{" in (specification or "") or (conversion or "s") not in "sra"):
            return None
    pieces = []
    for (literal, _, specification, conversion), value in zip(parts, chosen, strict=True):
        pieces += [const(literal), field(b, value, conversion or "", const(specification)) if value else EMPTY]
    return text_of(b, pieces)


def _fits_field(field: str, value: Value) -> bool:
    return field in ("%s", "%r") or (field[-1] in "di" and value.cls is int)


@implements(str.__mod__)
@primitive
def _interpolate(b: Builder, template: Value, operand: Value) -> Value | None:
    operand = b.lift(operand) if operand.cls is tuple else operand
    if not is_const(template) or (issubclass(operand.cls, (tuple, dict)) and not isinstance(operand.type, TupleType)):
        return None
    values = items_of(operand) if isinstance(operand.type, TupleType) else [operand]
    parts = re.split(PERCENT_FIELD, template.obj)
    fields = [part for part in parts[1::2] if part != "%%"]
    if len(fields) != len(values) or not all(map(_fits_field, fields, values)):
        return None
    rest, pieces = iter(values), []
    for position, part in enumerate(parts):
        if position % 2 == 0 or part == "%%":
            pieces.append(const("%" if position % 2 else part))
        else:
            conversion, specification = (part[-1], "") if part[-1] in "sr" else ("", part[1:-1])
            pieces.append(field(b, next(rest), conversion, const(specification)))
    return text_of(b, pieces)
