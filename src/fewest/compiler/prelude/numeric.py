"""Arithmetic built-ins and `math`."""

import math
from typing import Any

from fewest.compiler.prelude.primitives import fused

SAFE_MAGNITUDES = 1e-100, 1e100  # whose squares neither overflow nor lose bits


def power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise ArithmeticError
    if exponent == 2:
        return base * base
    result = 1
    while exponent:
        if exponent & 1:
            result *= base
        exponent >>= 1
        if exponent:
            base *= base
    return result


def pow_(base: Any, exponent: Any, modulus: int | None = None) -> Any:
    if modulus is None:
        return base**exponent
    if exponent < 0:
        raise ArithmeticError
    result, base = 1 % modulus, (base | 0) % modulus
    while exponent:
        result = result * base % modulus if exponent & 1 else result
        base, exponent = base * base % modulus, exponent >> 1
    return result


def divmod_(left: Any, right: Any) -> tuple[Any, Any]:
    return left // right, left % right


def float_divmod(left: float, right: float) -> tuple[float, float]:
    remainder = math.fmod(left, right)
    quotient = (left - remainder) / right
    if remainder == 0:
        remainder = math.copysign(0.0, right)
    elif (remainder < 0) != (right < 0):
        remainder += right
        quotient -= 1
    whole = float(math.floor(quotient))
    return (whole + 1 if quotient - whole > 0.5 else whole), remainder


def range_length(start: int, stop: int, step: int) -> int:
    if step == 1:
        return stop - start if stop > start else 0
    length = -((start - stop) // step)
    return length if length > 0 else 0


def gcd(*numbers: int) -> int:
    result = 0
    for number in numbers:
        other = abs(int(number | 0))
        while other:
            result, other = other, result % other
    return result


def lcm(*numbers: int) -> int:
    result = 1
    for number in numbers:
        result = abs(result // gcd(result, number) * int(number)) if result and number else 0
    return result


def isqrt(number: int) -> int:
    root = int(math.sqrt(number | 0))
    return root - 1 if root * root > number else root


def perm(total: int, chosen: int | None = None) -> int:
    count = total if chosen is None else chosen
    if total < 0 or count < 0:
        raise ValueError
    return math.prod(range(total, total - count, -1)) if count <= total else 0


def comb(total: int, chosen: int) -> int:
    if total < 0 or chosen < 0:
        raise ValueError
    result = 1
    for taken in range(chosen):
        result = result * (int(total) - taken) // (taken + 1)
    return result


def log(number: float, base: float) -> float:
    return math.log(number) / math.log(base)


def isinf(number: float) -> bool:
    return abs(float(number)) == math.inf


def isfinite(number: float) -> bool:
    return not isinf(number)


def hypot(*coordinates: float) -> float:
    """Python rounds this correctly, so the sum of squares is carried in two floats and the root corrected once."""
    total = error = 0.0
    for coordinate in coordinates:
        x = abs(float(coordinate))
        if x and not SAFE_MAGNITUDES[0] < x < SAFE_MAGNITUDES[1]:
            raise ArithmeticError
        square = x * x
        total, lost = _add_exactly(total, square)
        error += lost + fused(x, x, -square)
    root = math.sqrt(total)
    return root + (fused(-root, root, total) + error) / (2 * root) if root else root


def dist(one: Any, other: Any) -> float:
    return hypot(*[float(p) - float(q) for p, q in zip(one, other, strict=True)])


def compensated_sum(items: Any, start: Any = 0) -> Any:
    """`sum` from Python 3.12 on, which keeps the rounding error of each addition of two floats."""
    total, error = start, 0.0
    for item in items:
        if type(total) is float and type(item) is float:
            total, lost = _add_exactly(total, item)
            error += lost
        elif type(total) is float and error:
            raise ArithmeticError  # Python's versions differ here
        else:
            total = total + item
    return total + error if type(total) is float else total


def _add_exactly(left: float, right: float) -> tuple[float, float]:
    total = left + right
    if isinf(total):
        return total, 0.0
    return total, (left - total) + right if abs(left) >= abs(right) else (right - total) + left
