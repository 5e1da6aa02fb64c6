"""`hash`. Within a `__hash__` that compiled code calls, any hash will do. Elsewhere it must be CPython's own."""

import operator
import sys
from typing import Any

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.registry import implements, outlined, primitive
from fewest.compiler.core.unions import UnionType, holds
from fewest.compiler.core.values import NEVER, Type, Value
from fewest.compiler.loading.support import lookup
from fewest.compiler.types.numeric.integers import INT, index
from fewest.compiler.types.protocols import hashed, is_python_method, may_use_own_hash
from fewest.compiler.types.sequences.spans import span

MODULUS = sys.hash_info.modulus
# Those of xxHash, by which tuples are hashed, as signed numbers.
PRIME_1, PRIME_2, PRIME_5 = 11400714785074694791 - 2**64, 14029467366897019727 - 2**64, 2870177450012600261
LENGTH_MASK, IN_PLACE_OF_ERROR = PRIME_5 ^ 3527539, 1546275796


@implements(hash)
@primitive
def _hash(b: Builder, value: Value) -> Value | None:
    def is_left_to_python(part: Type) -> bool:
        is_known = isinstance(part, UnionType) or lookup(part.cls, "__hash__") in (int.__hash__, tuple.__hash__)
        return part is not NEVER and not is_known

    if may_use_own_hash(b):
        return hashed(b, value)
    if is_python_method(value.cls, "__hash__") and value.cls.__module__ != "fractions":
        return b.run(_own_hash, value)
    if holds(b, b.lift(value).type, is_left_to_python):
        return None
    return b.run(_tuple_hash if issubclass(value.cls, tuple) else _integer_hash, value)


def _own_hash(value: Any) -> int:
    cls: Any = type(value)
    number = operator.index(cls.__hash__(value))
    return number if number != -1 and -sys.maxsize - 1 <= number <= sys.maxsize else _integer_hash(number)


def _integer_hash(value: int) -> int:
    number = operator.index(value)
    rest = number % MODULUS if number >= 0 else -(-number % MODULUS)
    return -2 if rest == -1 else _as_word(rest)


@outlined
def _tuple_hash(items: tuple[Any, ...]) -> int:
    so_far = PRIME_5
    for item in span(items):
        so_far = _round(so_far, hash(item))
    total = _wrapping_sum(so_far, len(span(items)) ^ LENGTH_MASK)
    return IN_PLACE_OF_ERROR if total == -1 else total


@primitive
def _as_word(b: Builder, number: Value) -> Value:
    return Value(INT, (index(b, number),))


@primitive
def _wrapping_sum(b: Builder, one: Value, other: Value) -> Value:
    return Value(INT, (b.emit(f"add i64 {index(b, one)}, {index(b, other)}"),))


@primitive
def _round(b: Builder, so_far: Value, part: Value) -> Value:
    total = _wrapping_sum(b, so_far, Value(INT, (b.emit(f"mul i64 {index(b, part)}, {PRIME_2}"),))).reg
    rotated = b.external("i64", "llvm.fshl.i64", f"i64 {total}", f"i64 {total}", "i64 31")
    return Value(INT, (b.emit(f"mul i64 {rotated}, {PRIME_1}"),))
