"""Complex numbers, as two floats."""

import operator
import sys
from collections.abc import Sequence
from typing import Any

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.registry import describes, implements, inlined, primitive
from fewest.compiler.core.values import Type, Value, plain
from fewest.compiler.types import objects
from fewest.compiler.types.numeric.floats import FLOAT, as_float, c_hypot
from fewest.compiler.types.numeric.integers import MIXER
from fewest.compiler.types.sequences.tuples import CompositeType, items_of
from fewest.compiler.types.survey import Survey

NUMBERS = (int, float, complex)
MIXES_WITHOUT_WIDENING = sys.version_info >= (3, 14)  # a real operand is no longer given an imaginary part of 0


class ComplexType(CompositeType):
    def literal(self, b: Builder, obj: Any) -> Value:
        return self.holding([FLOAT.literal(b, part) for part in (obj.real, obj.imag)])

    def box(self, b: Builder, value: Value) -> str:
        return objects.new(b, "PyComplex_FromDoubles", *(f"double {register}" for register in value.regs))

    def unbox(self, b: Builder, pointer: str) -> Value:
        real, imaginary = (
            objects.api(b, "double", f"PyComplex_{n}AsDouble", f"ptr {pointer}") for n in ("Real", "Imag")
        )
        b.expect(b.emit(f"fcmp ord double {real}, {imaginary}"))
        return Value(self, (real, imaginary))

    def hash(self, b: Builder, value: Value) -> str:
        real, imaginary = (FLOAT.hash(b, part) for part in items_of(value))
        return b.emit(f"add i64 {real}, {b.emit(f'mul i64 {imaginary}, {MIXER >> 20 | 1}')}")


COMPLEX = ComplexType(complex, (FLOAT, FLOAT))


@describes(complex)
def _describe(survey: Survey, numbers: Sequence[Any]) -> Type | None:
    if any(map(operator.ne, numbers, numbers)):
        return objects.SHARED_OBJECT
    return COMPLEX if type(numbers[0]) is complex else None


@implements(complex)
@primitive
def _new(b: Builder, real: Value, imag: Value | None = None) -> Value | None:
    if imag is None and real.cls is complex:
        return real
    parts = [as_float(b, real), as_float(b, imag) if imag else FLOAT.literal(b, 0.0)]
    return COMPLEX.holding(parts) if all(parts) else None


implements(complex.real)(primitive(lambda b, number: items_of(plain(b, number))[0]))
implements(complex.imag)(primitive(lambda b, number: items_of(plain(b, number))[1]))


@implements(complex.__add__, complex.__radd__)
@inlined
def _add(self: complex, other: Any) -> Any:
    if not isinstance(other, NUMBERS):
        return NotImplemented
    if MIXES_WITHOUT_WIDENING and not isinstance(other, complex):
        return complex(self.real + other, self.imag)
    return complex(self.real + complex(other).real, self.imag + complex(other).imag)


@implements(complex.__sub__)
@inlined
def _subtract(self: complex, other: Any) -> Any:
    if not isinstance(other, NUMBERS):
        return NotImplemented
    return complex(self.real - complex(other).real, self.imag - complex(other).imag)


@implements(complex.__rsub__)
@inlined
def _subtract_from(self: complex, other: Any) -> Any:
    return _subtract(complex(other), self) if isinstance(other, NUMBERS) else NotImplemented


@implements(complex.__mul__, complex.__rmul__)
@inlined
def _multiply(self: complex, other: Any) -> Any:
    if not isinstance(other, NUMBERS):
        return NotImplemented
    if MIXES_WITHOUT_WIDENING and not isinstance(other, complex):
        return complex(self.real * other, self.imag * other)
    real, imaginary = complex(other).real, complex(other).imag
    return complex(self.real * real - self.imag * imaginary, self.real * imaginary + self.imag * real)


@implements(complex.__eq__)
@inlined
def _equal(self: complex, other: Any) -> Any:
    if not isinstance(other, NUMBERS):
        return NotImplemented
    return self.real == complex(other).real and self.imag == complex(other).imag


@implements(complex.__ne__)
@inlined
def _unequal(self: complex, other: Any) -> Any:
    return not _equal(self, other) if isinstance(other, NUMBERS) else NotImplemented


@implements(complex.__neg__)
def _negative(self: complex) -> complex:
    return complex(-self.real, -self.imag)


@implements(complex.conjugate)
def _conjugate(self: complex) -> complex:
    return complex(self.real, -self.imag)


@implements(complex.__bool__)
def _is_nonzero(self: complex) -> bool:
    return self.real != 0 or self.imag != 0


@implements(complex.__abs__)
def _absolute(self: complex) -> float:
    return c_hypot(self.real, self.imag)
