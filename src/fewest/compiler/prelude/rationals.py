"""Fractions are translated from their own source, but for their hash, which must agree with the compiler's others."""

from fractions import Fraction
from typing import Any

from fewest.compiler.core.registry import implements
from fewest.compiler.types.protocols import hashed


@implements(Fraction.__hash__)
def _hash(self: Any) -> int:
    if self._denominator == 1:
        return hashed(self._numerator)
    may_equal_a_float = self._denominator.bit_count() == 1
    return hashed(self._numerator / self._denominator if may_equal_a_float else (self._numerator, self._denominator))
