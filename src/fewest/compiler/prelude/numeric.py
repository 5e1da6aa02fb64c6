"""Arithmetic built-ins and `math`."""

import math
import operator
from typing import Any

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.registry import implements, inlined, primitive
from fewest.compiler.core.values import Value, const
from fewest.compiler.prelude.text import parse_integer, text
from fewest.compiler.types.numeric.floats import as_float, fused, natural_log
from fewest.compiler.types.numeric.integers import integer, is_integer
from fewest.compiler.types.numeric.numbers import unsupported_unless
from fewest.compiler.types.protocols import special
from fewest.compiler.types.sequences.shuffled import mind_order_if, with_order

SAFE_MAGNITUDES = 1e-100, 1e100  # whose squares neither overflow nor lose bits
GRAIN, LARGEST_SUMMED = 2.0**-10, 2.0**22  # two million multiples of the one, below the other, add up exactly


@implements(int)
@primitive
def _int(b: Builder, value: Value, base: Value | None = None) -> Value | None:
    if issubclass(value.cls, str):
        return b.run(parse_integer, text(b, value), base or const(10))
    result = None if base else special(b, value, "__int__")
    return result and integer(b, result)


@implements(float)
@primitive
def _float(b: Builder, value: Value) -> Value | None:
    if value.cls.__module__ == "numpy":
        return as_float(b, b.lift(value))
    return special(b, value, "__float__")


def _by_method(name: str) -> Any:
    return primitive(lambda b, value, *args: special(b, value, name, *args))


implements(round)(_by_method("__round__"))
implements(math.floor)(_by_method("__floor__"))
implements(math.ceil)(_by_method("__ceil__"))
implements(math.trunc)(_by_method("__trunc__"))
implements(int.__round__, int.numerator, int.real)(primitive(lambda b, number: integer(b, number)))
implements(int.denominator)(primitive(lambda b, number: const(1)))
implements(int.imag)(primitive(lambda b, number: const(0)))
implements(float.real)(as_float)
implements(float.imag)(primitive(lambda b, number: const(0.0)))


@implements(pow)
def _power(base: Any, exp: Any, mod: int | None = None) -> Any:
    if mod is None:
        return base**exp
    unsupported_unless(isinstance(base, int) and isinstance(exp, int) and isinstance(mod, int))
    unsupported_unless(exp >= 0 and mod != 0)
    result, base = 1 % mod, operator.index(base) % mod
    while exp:
        result = result * base % mod if exp & 1 else result
        base, exp = base * base % mod, exp >> 1
    return result


@implements(divmod)
@primitive
def _divide(b: Builder, left: Value, right: Value) -> Value | None:
    are_numbers = all(
        each.cls in (int, bool, float) or (is_integer(each) and each.cls.__module__ == "numpy")
        for each in (left, right)
    )
    return b.run(_quotient_and_remainder, left, right) if are_numbers else None


@inlined
def _quotient_and_remainder(left: Any, right: Any) -> tuple[Any, Any]:
    return left // right, left % right


@implements(math.gcd)
def _gcd(*numbers: int) -> int:
    result = 0
    for number in numbers:
        other = abs(operator.index(number))
        while other:
            result, other = other, result % other
    return result


@implements(math.lcm)
def _lcm(*numbers: int) -> int:
    result = 1
    for number in numbers:
        result = abs(result // _gcd(result, number) * operator.index(number)) if result and number else 0
    return result


@implements(math.isqrt)
def _integer_root(number: int) -> int:
    root = int(math.sqrt(operator.index(number)))
    return root - 1 if root * root > number else root


@implements(math.perm, math.factorial)
def _arrangements(total: int, chosen: int | None = None) -> int:
    count = total if chosen is None else chosen
    if total < 0 or count < 0:
        raise ValueError
    return math.prod(range(total, total - count, -1)) if count <= total else 0


@implements(math.comb)
def _selections(total: int, chosen: int) -> int:
    if total < 0 or chosen < 0:
        raise ValueError
    result = 1
    for taken in range(chosen):
        result = result * (operator.index(total) - taken) // (taken + 1)
    return result


@implements(math.log)
def _logarithm(number: float, base: float | None = None) -> float:
    return natural_log(number) if base is None else natural_log(number) / natural_log(base)


@implements(math.isinf)
def isinf(number: float) -> bool:
    return abs(as_float(number)) == math.inf


@implements(math.isnan)
def _is_nan(number: float) -> bool:
    return as_float(number) != as_float(number)


@implements(math.isfinite)
def _is_finite(number: float) -> bool:
    return not isinf(number)


@implements(math.hypot)
def _hypotenuse(*coordinates: float) -> float:
    return length_of(coordinates)


def length_of(coordinates: Any) -> float:
    """Python rounds this correctly, so the sum of squares is carried in two floats and the root corrected once."""
    total = error = 0.0
    for coordinate in coordinates:
        x = abs(as_float(coordinate))
        unsupported_unless(not x or SAFE_MAGNITUDES[0] < x < SAFE_MAGNITUDES[1])
        square = x * x
        total, lost = _add_exactly(total, square)
        error += lost + fused(x, x, -square)
    root = math.sqrt(total)
    return root + (fused(-root, root, total) + error) / (2 * root) if root else root


@implements(math.dist)
def _distance(one: Any, other: Any) -> float:
    return length_of([as_float(p) - as_float(q) for p, q in zip(one, other, strict=True)])


@inlined
def compensated_sum(items: Any, start: Any = 0) -> Any:
    """`sum` from Python 3.12 on, which keeps the rounding error of each addition of two floats."""
    if isinstance(start, (str, bytes)):
        raise TypeError
    total, error = start, 0.0
    for item, is_shuffled in with_order(items):
        if is_shuffled:
            mind_order_if(not adds_exactly(total, item))
        if type(total) is float and type(item) is float:
            total, lost = _add_exactly(total, item)
            error += lost
        else:
            unsupported_unless(not error)  # Python's versions differ here
            total = total + item
    return total + error if type(total) is float else total


@inlined
def adds_exactly(total: Any, item: Any) -> bool:
    """If so, a sum is the same in any order."""
    if isinstance(total, (float, complex)) or isinstance(item, (float, complex)):
        return _is_round(total.real) and _is_round(total.imag) and _is_round(item.real) and _is_round(item.imag)
    return is_rational(item)


@inlined
def is_rational(number: Any) -> bool:
    return isinstance(number, int) or hasattr(number, "denominator")


@inlined
def _is_round(number: Any) -> bool:
    return bool(abs(number) < LARGEST_SUMMED and int(number / GRAIN) == number / GRAIN)


def _add_exactly(left: float, right: float) -> tuple[float, float]:
    total = left + right
    if isinf(total):
        return total, 0.0
    return total, (left - total) + right if abs(left) >= abs(right) else (right - total) + left
