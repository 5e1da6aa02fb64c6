"""Ufuncs and operators, which work item by item on arrays and scalars."""

import operator
from enum import IntEnum
from typing import Any

import numpy as np

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.registry import implements, method, primitive
from fewest.compiler.core.values import Value, const
from fewest.compiler.prelude.ndarrays.indexing import overwrite_all
from fewest.compiler.prelude.ndarrays.making import as_array, on_array, scalar_class
from fewest.compiler.types.numeric.integers import integer
from fewest.compiler.types.numeric.scalars import COMPARISONS, INTEGERS, SCALARS, is_scalar, resolved
from fewest.compiler.types.sequences.arrays import built, form_of, is_array, like, paired

BINARY: dict[str, Any] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "truediv": np.true_divide,
    "floordiv": np.floor_divide,
    "mod": np.remainder,
    "lshift": np.left_shift,
    "rshift": np.right_shift,
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
}
UNARY: dict[str, Any] = {"neg": np.negative, "abs": np.absolute, "invert": np.invert}


def _operands(b: Builder, values: tuple[Value, ...]) -> list[Value] | None:
    found = [value if is_scalar(b, value) else as_array(b, value) for value in values]
    return None if None in found else [*filter(None, found)]


def _class_of(operand: Value) -> Any:
    return form_of(operand).scalar if is_array(operand) else operand.cls


def _item_by_item(b: Builder, scalar: Any, operands: list[Value], combine: Any) -> Value:
    arrays = [*filter(is_array, operands)]
    return like(b, built(b, const(scalar), *paired(b, operands, combine)), *arrays) if arrays else combine(b, operands)


def _apply(b: Builder, ufunc: Any, *values: Value) -> Value | None:
    if ufunc in COMPARISONS:  # to which an IntEnum's class makes no difference
        values = tuple(integer(b, each) if issubclass(each.cls, IntEnum) else each for each in values)
    operands = _operands(b, values)
    if not operands or not (loop := resolved(ufunc, [*map(_class_of, operands)])):
        return None
    return _item_by_item(b, loop.output, operands, loop.emit)


def _ufunc(ufunc: Any) -> Any:
    return primitive(lambda b, *values: _apply(b, ufunc, *values))


def _operator(ufunc: Any, *, is_reflected: bool = False) -> Any:
    def emit(b: Builder, *operands: Value) -> Value | None:
        may_repeat_a_list = not is_array(operands[0]) and operands[-1].cls in (list, tuple)
        return None if may_repeat_a_list else _apply(b, ufunc, *(operands[::-1] if is_reflected else operands))

    return primitive(emit)


def _in_place(ufunc: Any) -> Any:
    def emit(b: Builder, array: Value, other: Value) -> Value | None:
        result = _apply(b, ufunc, array, other)
        if not result or result.type != array.type:
            return None
        overwrite_all(b, array, result)
        return array

    return primitive(emit)


for _each in vars(np).values():
    if isinstance(_each, np.ufunc) and _each.nout == 1 and not _each.signature:
        implements(_each)(_ufunc(_each))
for _cls in (np.ndarray, *SCALARS):
    for _name, _each in (BINARY | UNARY | {op.__name__: each for each, op in COMPARISONS.items()}).items():
        method(f"__{_name}__", _cls)(_operator(_each))
    for _name, _each in BINARY.items():
        method(f"__r{_name}__", _cls)(_operator(_each, is_reflected=True))
for _name, _each in BINARY.items():
    method(f"__i{_name}__", np.ndarray)(_in_place(_each))


@on_array(np.ndarray.__pow__)
@primitive
def _square(b: Builder, array: Value, exponent: Value) -> Value | None:
    is_square = exponent == const(2) and form_of(array).scalar is not np.bool_
    return _apply(b, np.square, array) if is_square else None


@method("__pow__", *INTEGERS, np.float64)
@primitive
def _power(b: Builder, base: Value, exponent: Value) -> Value | None:
    """Between scalars NumPy calls the C library, as Python does, and not the ufunc."""
    loop = is_scalar(b, base) and is_scalar(b, exponent) and resolved(np.power, [base.cls, exponent.cls])
    return loop._replace(function=operator.pow).emit(b, [base, exponent]) if loop else None


method("__rpow__", *INTEGERS, np.float64)(primitive(lambda b, exponent, base: _power(b, base, exponent)))


@implements(np.where)
@primitive
def _where(b: Builder, test: Value, *choices: Value) -> Value | None:
    if not choices:
        return b.run_natively(np.nonzero, test)
    operands = _operands(b, (test, *choices))
    if not operands or len(operands) != 3 or not is_array(operands[0]):
        return None
    zeros = [_class_of(each)(0) for each in operands[1:]]
    scalar = scalar_class(const(np.where(True, *zeros).dtype.type))
    return scalar and _item_by_item(b, scalar, operands, lambda b, items: b.run(_either, *items))


def _either(test: Any, one: Any, other: Any) -> Any:
    return one if test else other
