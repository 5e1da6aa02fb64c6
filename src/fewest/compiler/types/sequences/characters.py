"""Strings of one character, and how other strings are held: names as a choice, and text as a span of characters."""

from collections.abc import Sequence
from typing import Any

from fewest.compiler.core.bits import Reader, Writer
from fewest.compiler.core.builder import Builder
from fewest.compiler.core.registry import describes, implements, primitive
from fewest.compiler.core.values import Type, Value, plain
from fewest.compiler.ir.runtime import Cause
from fewest.compiler.types import objects
from fewest.compiler.types.choices import choice_of
from fewest.compiler.types.numeric.integers import IntType, integer, within
from fewest.compiler.types.protocols import mixed
from fewest.compiler.types.sequences import spans
from fewest.compiler.types.sequences.spans import SequenceType, SpanType
from fewest.compiler.types.survey import Survey

MOST_NAMES, LONGEST_NAME = 8192, 80
CODE_POINT = IntType(21)


class CharType(SequenceType):
    cls, leaves, size = str, ("i32",), 1

    def span_type(self, b: Builder) -> SpanType:
        return SpanType(str, self, 1)

    def span(self, b: Builder, value: Value) -> Value:
        return self.span_type(b).convert(b, value)

    def item_at(self, b: Builder, value: Value, position: str) -> Value:
        return value

    def write(self, b: Builder, value: Value, item: Type, target: str) -> None:
        spans.store(b, item, target, "0", value)

    def convert(self, b: Builder, value: Value) -> Value:
        text = plain(b, value)
        b.expect(b.emit(f"icmp eq i64 {spans.length(b, text)}, 1"))
        return spans.item_at(b, text, "0")

    def literal(self, b: Builder, obj: Any) -> Value:
        return Value(self, (str(ord(obj)),))

    def box(self, b: Builder, value: Value) -> str:
        return objects.new(b, "PyUnicode_FromOrdinal", f"i32 {value.reg}")

    def unbox(self, b: Builder, pointer: str) -> Value:
        b.expect(b.emit(f"icmp eq i64 {objects.api(b, 'i64', 'PyUnicode_GetLength', f'ptr {pointer}')}, 1"))
        return Value(self, (b.external("i32", "PyUnicode_ReadChar", f"ptr {pointer}", "i64 0"),))

    def is_one_field(self, b: Builder) -> bool:
        return True

    def pack(self, b: Builder, value: Value, bits: Writer) -> None:
        bits.put_letter(value.reg)

    def unpack(self, b: Builder, bits: Reader) -> Value:
        return Value(self, (bits.take_letter(),))

    def hash(self, b: Builder, value: Value) -> str:
        return mixed(b, spans.SEED, b.resize(value.reg, 32, 64))

    def each_part(self, b: Builder, value: Value, each: Any) -> None:
        pass


CHAR = CharType()
TEXT = SpanType(str, CHAR)


@describes(str)
def _describe(survey: Survey, strings: Sequence[Any]) -> Type | None:
    if type(strings[0]) is not str:
        return None
    distinct = {*strings}
    longest = max(map(len, distinct))
    if survey.of_states:
        are_names = len(distinct) <= min(MOST_NAMES, len(strings) // 4) or len(distinct) == 1 or longest <= 1
    else:
        are_names = len(distinct) <= MOST_NAMES and (longest <= LONGEST_NAME or len(distinct) <= 2)
    is_picture = survey.of_table and (survey.depth == 1 or (survey.varies and (survey.depth == 2 or longest == 1)))
    if are_names and not survey.wants_contents and not is_picture:
        return choice_of(survey.b, [*distinct])
    text = spans.describe_rows(survey, str, strings, CHAR)
    return CHAR if {*map(len, distinct)} == {1} else text


@implements(ord)
@primitive
def code_of(b: Builder, text: Value) -> Value | None:
    if not issubclass(text.cls, str):
        return None
    text = plain(b, text)
    if text.type != CHAR:
        b.check(b.emit(f"icmp eq i64 {spans.length(b, text)}, 1"), TypeError)
    return Value(CODE_POINT, (b.resize(spans.item_at(b, text, "0").reg, 32, 64, signed=False),))


@implements(chr)
@primitive
def _character(b: Builder, code: Value) -> Value:
    number = within(b, integer(b, code), 31, Cause.RAISES).reg  # Python's error for more depends on its version
    b.check(b.emit(f"icmp ult i64 {number}, {0x110000}"), ValueError)
    return Value(CHAR, (b.resize(number, 64, 32),))
