"""Keeps the order of a set, which is not Python's, from deciding which steps come out.

Items are *shuffled* if their order is that of a set of several. A bit in a register says so, and `None` stands for a
bit that is never set. Whatever takes items in order trips if they are shuffled, unless it is `Careless`.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.values import Consumer, Value
from fewest.compiler.ir.runtime import Cause, Context

Bit: TypeAlias = str | None


class Careless:
    """A consumer that takes items in any order. It is told of each whether it may have come out of turn."""

    def __init__(self, take: Callable[[Value, Bit], object]) -> None:
        self.take = take

    def __call__(self, item: Value) -> object:
        return self.take(item, None)


def of_set(b: Builder, size: str) -> str:
    return b.all_of(_is_minded(b), b.emit(f"icmp sgt i64 {size}, 1"))


def _is_minded(b: Builder) -> str:
    """Not by a heuristic: any order gives an estimate that it could have given, and the steps stay the same."""
    return b.emit(f"icmp eq i64 {b.read_context(Context.IGNORES_ORDER)}, 0")


def either(b: Builder, one: Bit, other: Bit) -> Bit:
    return b.any_of(one, other) if one and other else one or other


def mind(b: Builder, is_shuffled: Bit) -> None:
    """What follows depends on the order."""
    if is_shuffled:
        b.guard(b.negated(b.all_of(is_shuffled, _is_minded(b))), Cause.ORDER)


def under(b: Builder, is_shuffled: Bit, consume: Consumer) -> Consumer:
    """The consumer, for items that may be shuffled."""
    if is_shuffled and isinstance(consume, Careless):
        return Careless(lambda item, is_late: consume.take(item, either(b, is_shuffled, is_late)))
    mind(b, is_shuffled)
    return consume


def around(consume: Consumer, wrapper: Callable[[Consumer, Value], object]) -> Consumer:
    """`wrapper(consume, item)`, which is as careless as `consume` is."""
    if isinstance(consume, Careless):
        return Careless(lambda item, bit: wrapper(lambda each: consume.take(each, bit), item))
    return lambda item: wrapper(consume, item)


class Turn(NamedTuple):
    """Of a loop over items that may be shuffled. It may change only what it has made, or what it accumulates."""

    is_shuffled: str
    floor: str  # of the arena: all below it is older than the turn
    accumulations: Any = ()  # statements


def begin_turn(b: Builder, is_shuffled: Bit, accumulations: Any = ()) -> None:
    """It lasts until the frame is restored."""
    if is_shuffled:
        floor = b.emit(f"select i1 {is_shuffled}, ptr {b.read_context(Context.TOP, 'ptr')}, ptr {b.floor()}")
        b.frame = b.frame._replace(turns=(*b.frame.turns, Turn(is_shuffled, floor, accumulations)))


def mind_turns(b: Builder) -> None:
    """What follows is done in each turn of the loops around it, and depends on their order."""
    for turn in b.frame.turns:
        mind(b, turn.is_shuffled)
