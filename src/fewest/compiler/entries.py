"""The functions that a compiled search calls. Each reads a packed state, and wraps one of the user's functions."""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from fewest.compiler.assembly import Cause
from fewest.compiler.builder import Builder
from fewest.compiler.comparisons import truth
from fewest.compiler.flow import branch, dispatch, require
from fewest.compiler.iteration import iterate
from fewest.compiler.numbers import Number, as_float, calculate, guard_between, integer
from fewest.compiler.packing import Key, pack, unpack
from fewest.compiler.sequences import base_of, element, length
from fewest.compiler.shapes import Shape, words
from fewest.compiler.storage import lift
from fewest.compiler.values import Const, Float, Int, Value, cannot

Entry: TypeAlias = Callable[[Builder, Shape, Any], str]  # returns the register of the status
EXACT_COSTS = 1 << 52  # a compiled search adds costs as floats, and the sum of two such integers is exact


def expand(b: Builder, shape: Shape, moves: Any) -> str:
    """Write each step as its cost and then its child's words. The status is their number."""
    count = b.variable("i64", "0")

    def write_step(step: Value) -> None:
        if base_of(step) not in (tuple, list):
            raise cannot("a step that is a", step)
        size = length(b, step)
        is_priced = calculate(b, operator.eq, size, Const(3))
        branch(b, is_priced, lambda: None, lambda: require(b, calculate(b, operator.eq, size, Const(2))))
        cost = branch(b, is_priced, lambda: _amount(b, element(b, step, Const(2))), lambda: Const(1.0))
        require(b, calculate(b, operator.ge, cost, Const(0.0)))
        pack(b, child := Key(b, words(shape)), shape, element(b, step, Const(1)))
        written = b.emit(f"load i64, ptr {count}")
        b.guard(b.emit(f"icmp slt i64 {written}, %room"), Cause.NO_ROOM)
        row = b.offset("%out", written, 8 * (1 + words(shape)))
        b.do(f"store double {lift(b, cost).reg}, ptr {row}")  # type: ignore[attr-defined]
        child.save(b.offset(row, "1", 8))
        b.do(f"store i64 {b.emit(f'add i64 {written}, 1')}, ptr {count}")

    iterate(b, b.run(moves, _state(b, shape)), lambda step: dispatch(b, step, write_step))  # type: ignore[arg-type]
    return b.emit(f"load i64, ptr {count}")


def test_goal(b: Builder, shape: Shape, is_goal: Any) -> str:
    """The status is 1 for a goal, else 0."""
    passed = truth(b, b.run(is_goal, _state(b, shape)))
    return b.word(integer(b, passed).reg)


def estimate(b: Builder, shape: Shape, heuristic: Any) -> str:
    """Write the heuristic's value."""
    b.do(f"store double {_amount(b, b.run(heuristic, _state(b, shape))).reg}, ptr %out")
    return "0"


def repack(b: Builder, shape: Shape, old_shape: Shape) -> str:
    """Rewrite `room` keys of an older shape."""

    def repack_one(index: str) -> None:
        state = unpack(b, Key(b, words(old_shape), b.offset("%key", b.word(index), 8 * words(old_shape))), old_shape)
        pack(b, key := Key(b, words(shape)), shape, state)
        key.save(b.offset("%out", b.word(index), 8 * words(shape)))
        b.free_scratch()

    b.repeat(b.resize("%room", 64, b.int_bits), repack_one)
    return "0"


def _state(b: Builder, shape: Shape) -> Value:
    return unpack(b, Key(b, words(shape), "%key"), shape)


def _amount(b: Builder, value: Value) -> Any:
    """A cost or an estimate, as a float."""

    def convert(option: Value) -> Value:
        number = lift(b, option)
        if not isinstance(number, Number):
            raise cannot("a cost or estimate that is a", option)
        if isinstance(number, Int):
            guard_between(b, number.reg, -EXACT_COSTS, EXACT_COSTS, Cause.INEXACT)
        return Float(as_float(b, number))

    return dispatch(b, value, convert)
