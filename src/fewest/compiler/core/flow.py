"""Branches and loops, and the merging of variables where paths meet."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NoReturn

from fewest.compiler.core.builder import Builder, Variable
from fewest.compiler.core.facts import Point
from fewest.compiler.core.unions import UnionType, common, convert, join
from fewest.compiler.core.values import NONE, Type, Unusable, Value, is_const, regs_of, split
from fewest.compiler.ir.function import Block, Unreachable

RESULT: Variable = Point(), "result"
LOST = Value(
    Unusable("a function or iterator that changes from one turn of a loop to the next", "make a list of an iterator")
)


class Junction:
    """A point ahead that several paths lead to, each with a value."""

    def __init__(self, b: Builder) -> None:
        self._b = b
        self._paths: list[tuple[Block, dict[Variable, Value]]] = []

    def arrive(self, block: Block, value: Value = NONE) -> None:
        self._paths.append((block, {**self._b.variables, RESULT: value}))

    def jump(self, value: Value = NONE) -> NoReturn:
        self.arrive(self._b.block, value)
        raise Unreachable

    def jump_unless(self, bit: str, value: Value = NONE) -> None:
        self._b.block, leaving = self._b.fork(bit)
        self.arrive(leaving, value)

    def follow(self, path: Callable[[], Value | None]) -> None:
        """Translate `path`, and lead here from its end, if that can be reached."""

        def lead() -> None:
            value = path()
            self.arrive(self._b.block, value or NONE)

        self._b.attempt(lead)

    def close(self) -> Value:
        """Go on from here. A variable that only some paths set is dropped."""
        b = self._b
        if not self._paths:
            raise Unreachable
        b.block, merged = self._paths[0]
        b.variables = self._merge() if len(self._paths) > 1 else merged
        return b.variables.pop(RESULT)

    def _merge(self) -> dict[Variable, Value]:
        b, (first, *others) = self._b, [variables for _, variables in self._paths]
        merged, types = {}, {}
        for name, value in first.items():
            for other in others:
                if other.get(name) is not value and other.get(name) != value:
                    if all(name in each for each in others):
                        types[name] = common(b, [value.type, *(each[name].type for each in others)])
                    break
            else:
                merged[name] = value
        entry = _Entry(b, types)
        for b.block, b.variables in self._paths:
            b.attempt(entry.lead)
        return merged | entry.enter()


class _Entry:
    """A block at which these variables take their values from whichever path led there."""

    def __init__(self, b: Builder, types: dict[Variable, Type]) -> None:
        self._b, self._block, self._is_reached, self.types = b, b.new_block(), False, types
        self._leaves = [leaf for each in types.values() for leaf in each.leaves]
        self._sources: list[list[str]] = [[] for _ in self._leaves]

    def lead(self) -> None:
        b = self._b
        values = [convert(b, b.variables.get(name, LOST), each) for name, each in self.types.items()]
        for source, register in zip(self._sources, regs_of(values), strict=True):
            source.append(f"[{register}, {b.block.name}]")
        b.jump(self._block)
        self._is_reached = True

    def enter(self) -> dict[Variable, Value]:
        if not self._is_reached:
            raise Unreachable
        self._b.block = self._block
        registers = [*map(self._b.phi, self._leaves, self._sources)]
        return dict(zip(self.types, split(self.types.values(), registers), strict=True))


def branch(
    b: Builder, test: Value, if_true: Callable[[], Value | None], if_false: Callable[[], Value | None] = lambda: None
) -> Value:
    """`test` is a bool."""
    if is_const(test):
        return (if_true() if test.obj else if_false()) or NONE
    return _paths(b, [*zip(b.fork(test.reg), (if_true, if_false), strict=True)])


def cases(b: Builder, number: str, paths: Mapping[int, Callable[[], Value | None]]) -> Value:
    return _paths(b, [*zip(b.switch(number, [*paths]), paths.values(), strict=True)])


def _paths(b: Builder, paths: list[tuple[Block, Callable[[], Value | None]]]) -> Value:
    junction, variables = Junction(b), b.variables
    for b.block, path in paths:
        b.variables = dict(variables)
        junction.follow(path)
    return junction.close()


def dispatch(b: Builder, value: Value, handle: Callable[[Value], Value | None]) -> Value:
    """Translate `handle` for each type that `value` may have."""
    if not isinstance(value.type, UnionType):
        return handle(value) or NONE
    options = split(value.type.options, value.regs[1:])
    return cases(b, value.reg, {tag: partial(handle, option) for tag, option in enumerate(options)})


def dispatch_all(b: Builder, values: list[Value], handle: Callable[[list[Value]], Value]) -> Value:
    for position, value in enumerate(values):
        if isinstance(value.type, UnionType):
            before, after = values[:position], values[position + 1 :]
            return dispatch(b, value, lambda option: dispatch_all(b, [*before, option, *after], handle))  # noqa: B023
    return handle(values)


def loop(b: Builder, body: Callable[[Junction], object]) -> None:
    """Repeat `body`, until it leaves through the junction that it is given."""
    fact = b.point(loop).fact(loop, {})
    carried: dict[Variable, Type] = dict(fact.value)
    for name in (*b.frame.changing, *carried):
        if name in b.variables:
            carried[name] = _widened(b, carried.get(name), b.variables[name].type)
    entry, done = _Entry(b, {name: each for name, each in carried.items() if name in b.variables}), Junction(b)
    entry.lead()
    b.variables |= entry.enter()
    before = dict(b.variables)

    def turn() -> None:
        body(done)
        wider = dict(carried)
        for name, value in before.items():
            if (now := b.variables.get(name, LOST)) is not value and now != value:
                wider[name] = _widened(b, _widened(b, carried.get(name), value.type), now.type)
        if wider == carried:
            entry.lead()
        else:
            fact.value = wider
            b.function.invalidate()

    b.attempt(turn)
    done.close()


def _widened(b: Builder, known: Type | None, seen: Type) -> Type:
    seen = seen.general(b) if seen.is_storable else LOST.type
    return seen if known is None else join(b, known, seen)
