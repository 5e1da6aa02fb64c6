"""Tuples within tuples to any depth, as in `("+", "x", ("*", 2, "y"))`. Their type holds itself."""

from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import Any

from fewest.compiler.core.bits import Reader, Writer
from fewest.compiler.core.builder import Builder
from fewest.compiler.core.cells import Cell
from fewest.compiler.core.unions import held, options_of
from fewest.compiler.core.values import Type, Value
from fewest.compiler.types.sequences.spans import SequenceType, SpanType
from fewest.compiler.types.survey import Survey

UNEVEN_LEVELS = 3  # from which on tuples are taken for trees


class TreeType(SequenceType):
    cls, leaves, is_tree = tuple, ("ptr", "i64"), True

    def __init__(self) -> None:
        super().__init__()

    def _cell(self, b: Builder) -> Cell:
        return b.unit.remember(TreeType, lambda: Cell(self))

    def parts(self, b: Builder) -> Sequence[Type]:
        return (self._cell(b).read(b),)

    def span_type(self, b: Builder) -> SpanType:
        return SpanType(tuple, *self.parts(b))  # type: ignore[arg-type]

    def span(self, b: Builder, value: Value) -> Value:
        return Value(self.span_type(b), value.regs)

    def length(self, b: Builder, value: Value) -> str:
        return value.regs[1]

    def join(self, b: Builder, other: Any) -> Type:
        for option in options_of(other):
            if option.absorbs or option.cls is not tuple:
                self._cell(b).admit(b, option)
            elif option != self:
                for part in held(b, option).parts(b):
                    self.join(b, part)
        return self

    def convert(self, b: Builder, value: Value) -> Value:
        return Value(self, self.span_type(b).convert(b, value).regs)

    def box(self, b: Builder, value: Value) -> str:
        return self.span_type(b).box(b, self.span(b, value))

    def unbox(self, b: Builder, pointer: str) -> Value:
        return Value(self, self.span_type(b).unbox(b, pointer).regs)

    def pack(self, b: Builder, value: Value, bits: Writer) -> None:
        bits.descend(self, lambda b, bits, value: self.span_type(b).pack(b, self.span(b, value), bits), value)

    def unpack(self, b: Builder, bits: Reader) -> Value:
        return bits.descend(self, lambda b, bits: Value(self, self.span_type(b).unpack(b, bits).regs))

    def rebuilt(self, b: Builder, value: Value, change: Callable[[Value], Value]) -> Value:
        return Value(self, self.span_type(b).rebuilt(b, self.span(b, value), change).regs)


def describe_trees(survey: Survey, rows: Sequence[Any]) -> Type | None:
    if not (survey.of_states and type(rows[0]) is tuple and _is_uneven(rows, UNEVEN_LEVELS)):
        return None
    items = [*rows]
    for item in items:
        items += item if type(item) is tuple else ()
    return TreeType().join(survey.b, survey.of([item for item in items if type(item) is not tuple]))


def _is_uneven(rows: Sequence[Any], levels: int) -> bool:
    """Whether a position holds now a tuple and now something else, and those tuples likewise."""
    for column in zip_longest(*rows, fillvalue=()):
        inner = [item for item in column if type(item) is tuple]
        if any(inner) and len(inner) < len(column) and (levels == 1 or _is_uneven(inner, levels - 1)):
            return True
    return False
