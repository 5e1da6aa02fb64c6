"""Branches and loops, and the merging of variables where paths meet."""

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any, NoReturn, TypeVar, cast

from fewest.compiler.assembly import Block, Cause
from fewest.compiler.builder import Builder, Variable
from fewest.compiler.kinds import common_kind, join, kind_of
from fewest.compiler.place import OUTSIDE
from fewest.compiler.refusal import Restart, SideEffect, TextNeeded, Unreachable, Unsupported
from fewest.compiler.storage import convert
from fewest.compiler.values import NONE, Const, Int, Leaf, Opaque, Union, Value, filled, leaves

Operation = TypeVar("Operation", bound=Callable[..., Any])
RESULT = Variable(None, OUTSIDE, "result")


class Junction:
    """A point ahead that several paths lead to, each with a value."""

    def __init__(self, b: Builder) -> None:
        self._b = b
        self._paths: list[tuple[Block, dict[Variable, Value]]] = []

    def jump(self, value: Value = NONE) -> NoReturn:
        self._paths.append((self._b.block, {**self._b.variables, RESULT: value}))
        raise Unreachable

    def follow(self, path: Callable[[], Value | None]) -> None:
        """Translate `path`, and lead here from its end, if that can be reached."""
        with suppress(Unreachable):
            self.jump(path() or NONE)

    def close(self) -> Value:
        """Go on from here. A variable that only some paths set is dropped."""
        b, paths = self._b, self._paths
        if not paths:
            raise Unreachable
        b.block, merged = paths[0]
        if len(paths) > 1:
            merged = self._merge()
        b.variables = merged
        return merged.pop(RESULT)

    def _merge(self) -> dict[Variable, Value]:
        b, (first, *others) = self._b, [variables for _, variables in self._paths]
        merged = {name: value for name, value in first.items() if all(name in other for other in others)}
        kinds = {
            name: common_kind([value, *(other[name] for other in others)])
            for name, value in merged.items()
            if any(other[name] is not value and other[name] != value for other in others)
        }
        target = b.new_block()
        sources = _blank_sources(kinds)
        for b.block, b.variables in self._paths:
            _lead(b, target, kinds, sources)
        b.enter(target)
        return merged | _phis(b, kinds, sources)


def _blank_sources(kinds: dict[Variable, Value]) -> list[list[str]]:
    return [[] for kind in kinds.values() for _ in leaves(kind)]


def _lead(b: Builder, target: Block, kinds: dict[Variable, Value], sources: list[list[str]]) -> None:
    values = [convert(b, b.variables[name], kind) for name, kind in kinds.items()]
    for source, leaf in zip(sources, (leaf for value in values for leaf in leaves(value)), strict=True):
        source.append(f"[{leaf.reg}, {b.block.name}]")
    b.jump(target)


def _phis(b: Builder, kinds: dict[Variable, Value], sources: list[list[str]]) -> dict[Variable, Value]:
    remaining = iter(sources)

    def phi(leaf: Leaf) -> str:
        return b.phi(b.type_name(leaf), next(remaining))

    return {name: filled(kind, phi) for name, kind in kinds.items()}


def branch(
    b: Builder, test: Value, if_true: Callable[[], Value | None], if_false: Callable[[], Value | None] = lambda: None
) -> Value:
    """`test` is a constant or an integer."""
    if isinstance(test, Const):
        return (if_true() if test.obj else if_false()) or NONE
    junction, blocks, variables = Junction(b), (b.new_block(), b.new_block()), b.variables
    b.fork(nonzero(b, test), *blocks)
    for block, path in zip(blocks, (if_true, if_false), strict=True):
        b.enter(block)
        b.variables = dict(variables)
        junction.follow(path)
    return junction.close()


def require(b: Builder, test: Value, cause: Cause = Cause.RAISES) -> None:
    if not isinstance(test, Const):
        b.guard(nonzero(b, test), cause)
    elif not test.obj:
        b.trip(cause)


def nonzero(b: Builder, test: Value) -> str:
    assert isinstance(test, Int)
    return b.emit(f"icmp ne {b.int} {test.reg}, 0")


def loop(b: Builder, body: Callable[[], object]) -> None:
    """Repeat `body` for ever; it leaves through a `Junction`, which the caller closes next."""
    carried = b.place.carried
    kinds = {
        name: join(carried[name.place, name.name], kind_of(value))
        for name, value in b.variables.items()
        if (name.place, name.name) in carried
    }
    header, sources = b.new_block(), _blank_sources(kinds)
    _lead(b, header, kinds, sources)
    b.enter(header)
    b.variables |= _phis(b, kinds, sources)
    before = dict(b.variables)
    b.loops += (header,)
    try:
        body()
    except Unreachable:
        return
    finally:
        b.loops = b.loops[:-1]
    for name, value in before.items():
        now = b.variables.get(name, value)
        if now is not value and now != value and (kind := join(kind_of(value), kind_of(now))) != kinds.get(name):
            carried[name.place, name.name] = join(carried.get((name.place, name.name), kind), kind)
            b.revised = True
    if not b.revised:
        _spend_a_turn(b)
        _lead(b, header, kinds, sources)


def _spend_a_turn(b: Builder) -> None:
    left = b.emit(f"sub i64 {b.emit(f'load i64, ptr {b.turns_left}')}, 1")
    b.do(f"store i64 {left}, ptr {b.turns_left}")
    b.guard(b.emit(f"icmp sgt i64 {left}, 0"), Cause.SLOW)


def dispatch(b: Builder, value: Value, handle: Callable[[Value], Value | None]) -> Value:
    """Translate `handle` for each kind that `value` may have. Where some fail, such as None + 1, those trip."""
    if not isinstance(value, Union):
        return handle(value) or NONE
    junction, variables, gates = Junction(b), b.variables, [b.new_block() for _ in value.options]
    cases = " ".join(f"{b.int} {number}, label {gate.name}" for number, gate in enumerate(gates))
    b.block.end = f"switch {b.int} {value.tag.reg}, label {b.new_block().name} [{cases}]"
    failures = []
    for gate, option in zip(gates, value.options, strict=True):
        b.enter(gate)
        b.jump(body := b.new_block())
        b.enter(body)
        b.variables = dict(variables)
        try:
            junction.follow(lambda: handle(option))  # noqa: B023
        except (SideEffect, TextNeeded):
            raise
        except Unsupported as failure:
            failures.append(failure)
            b.enter(gate)
            junction.follow(lambda: b.trip(Cause.UNCOMMON))
    if failures and len(failures) == len(gates):
        raise failures[-1]
    return junction.close()


def over_unions(operation: Operation) -> Operation:
    """Lets an operation on `(builder, *operands)` assume that no operand is a `Union`."""

    @wraps(operation)
    def dispatching(b: Builder, *operands: Any) -> Any:
        for position, operand in enumerate(operands):
            if isinstance(operand, Union):
                before, after = operands[:position], operands[position + 1 :]
                return dispatch(b, operand, lambda option: dispatching(b, *before, option, *after))  # noqa: B023
        return operation(b, *operands)

    return cast(Operation, dispatching)


def if_needed(
    b: Builder, operation: Callable[[], Value], *, is_text: bool = False, has_iterators: bool = False
) -> Value:
    """Translate an operation that changes nothing. If it cannot be, the error waits until its value is needed."""
    place, block = b.place, b.block
    if place.failure:
        return Opaque(place.failure, is_text)
    try:
        return operation()
    except Unsupported as error:
        if error.escaped or isinstance(error, SideEffect):
            raise
        if b.block is block and block.end == "unreachable" and not has_iterators:
            return Opaque(error.at(place.location), is_text)
        if not b.revised:
            place.failure = error.at(place.location)
        raise Restart from None  # the code so far is half made
