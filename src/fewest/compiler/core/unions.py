"""Values that may be of several classes, and the joining and converting of types."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.values import NEVER, NONE, POINTER, Const, Consumer, Type, Unusable, Value, leaves_of, split
from fewest.compiler.ir.function import Block, Unreachable

if TYPE_CHECKING:
    from fewest.compiler.core.bits import Reader, Writer

MOST_OPTIONS = 16


class UnionType(Type):
    """A tag, then the registers of every option side by side."""

    cls = type("union", (), {})

    def __init__(self, options: tuple[Type, ...]) -> None:
        super().__init__(options, parts=options)
        self.options, self.leaves = options, ("i64", *leaves_of(options))

    def parts(self, b: Builder) -> Sequence[Type]:
        return self.options

    def general(self, b: Builder) -> Type:
        return common(b, [option.general(b) for option in self.options])

    def accepts(self, other: Type) -> bool:
        if not isinstance(other, UnionType) or len(self.options) != len(other.options):
            return False
        return all(ours.accepts(theirs) for ours, theirs in zip(self.options, other.options, strict=True))

    def holding(self, tag: int, value: Value) -> Value:
        regs = [str(tag)]
        for position, option in enumerate(self.options):
            regs += value.regs if position == tag else ["undef"] * len(option.leaves)
        return Value(self, tuple(regs))

    def select(self, b: Builder, value: Value, handle: Callable[[Value], Value], result: Type) -> Value:
        """`handle` the option that the value has. It must set no variable, and give a value of the result's type."""
        return select(b, value.reg, [partial(handle, each) for each in split(self.options, value.regs[1:])], result)

    def each_part(self, b: Builder, value: Value, each: Consumer) -> None:
        self.select(b, value, lambda option: (each(option), NONE)[1], NONE.type)

    def box(self, b: Builder, value: Value) -> str:
        return self.select(b, value, lambda option: Value(POINTER, (option.type.box(b, option),)), POINTER).reg

    def pack(self, b: Builder, value: Value, bits: Writer) -> None:
        bits.put(value.reg)
        self.each_part(b, value, lambda option: option.type.pack(b, option, bits.part(option.type.family)))

    def unpack(self, b: Builder, bits: Reader) -> Value:
        def option(tag: int) -> Value:
            return convert(b, self.options[tag].unpack(b, bits.part(self.options[tag].family)), self)

        return select(b, bits.take(), [partial(option, tag) for tag in range(len(self.options))], self)

    def rebuilt(self, b: Builder, value: Value, change: Callable[[Value], Value]) -> Value:
        return self.select(b, value, lambda option: convert(b, change(option), self), self)


def select(b: Builder, number: str, cases: Sequence[Callable[[], Value]], result: Type) -> Value:
    """The value of one of the cases, which set no variable."""
    ends: list[tuple[Block, Value]] = []

    def finish(case: Callable[[], Value]) -> None:
        value = case()
        ends.append((b.block, value))

    for block, case in zip(b.switch(number, range(len(cases))), cases, strict=True):
        b.block = block
        b.attempt(partial(finish, case))
    if not ends:
        raise Unreachable
    after = b.new_block()
    for b.block, _ in ends:
        b.jump(after)
    b.block = after
    sources = [[f"[{value.regs[n]}, {block.name}]" for block, value in ends] for n in range(len(result.leaves))]
    return Value(result, tuple(map(b.phi, result.leaves, sources)))


def options_of(type_: Type) -> tuple[Type, ...]:
    return type_.options if isinstance(type_, UnionType) else () if type_ is NEVER else (type_,)


def union_of(options: Sequence[Type]) -> Type:
    if len(options) > MOST_OPTIONS:
        return Unusable(f"a value of more than {MOST_OPTIONS} possible classes")
    return NEVER if not options else options[0] if len(options) == 1 else UnionType(tuple(options))


def join(b: Builder, left: Type, right: Type) -> Type:
    """A type that holds the values of both. It equals `left` if that already does."""
    if left == right or right is NEVER:
        return left
    if left is NEVER:
        return right
    if not (left.is_mergeable and right.is_mergeable):
        return Unusable("choosing between iterators", "make lists of them")
    if left.absorbs or right.absorbs:
        if left.absorbs == right.absorbs:
            return left.join(b, right)
        return left if left.absorbs > right.absorbs else right
    options: dict[Hashable, Type] = {option.family: option for option in options_of(left)}
    for option in options_of(right):
        ours = options.setdefault(option.family, option)
        if ours != option:
            ours, theirs = held(b, ours), held(b, option)
            if ours.family != theirs.family or ours.family != option.family:  # a constant that only Python can hold
                del options[option.family]
                return common(b, [*options.values(), ours, theirs, *(o for o in options_of(right) if o != option)])
            options[option.family] = joined = ours if ours == theirs else ours.join(b, theirs)
            if joined.absorbs:
                return joined
    return union_of([*options.values()])


def common(b: Builder, types: Iterable[Type]) -> Type:
    joined: Type = NEVER
    for each in types:
        joined = join(b, joined, each)
    return joined


def held(b: Builder, type_: Type) -> Type:
    """The type of a constant once it is in registers."""
    return b.unit.type_of(b, type_.handle) if isinstance(type_, Const) else type_


def convert(b: Builder, value: Value, target: Type) -> Value:
    """It trips if the value does not fit, which one of a narrower type always does."""
    source = value.type
    if source is target or target.accepts(source):
        return Value(target, value.regs)
    if target.absorbs:
        return target.convert(b, value)
    if isinstance(source, UnionType):
        return source.select(b, value, lambda option: convert(b, option, target), target)
    for tag, option in enumerate(options_of(target)):
        if option.family == source.family:
            if isinstance(target, UnionType):
                return target.holding(tag, convert(b, value, option))
            if isinstance(target, Const):
                b.misfit()
            return convert(b, b.lift(value), target) if isinstance(source, Const) else target.convert(b, value)
    if isinstance(source, Const) and (lifted := b.lift(value)).type.family != source.family:
        return convert(b, lifted, target)
    return b.unit.cast(b, value, target)


def covering(b: Builder, state: Type, child: Type) -> Type:
    """See `Type.covering`."""
    options: dict[Hashable, Type] = {option.family: option for option in options_of(state)}
    is_sure = not isinstance(child, UnionType) or not options or state == NONE.type
    for option in options_of(child):
        if option.family in options:
            if options[option.family] != option:
                options[option.family] = held(b, options[option.family]).covering(b, held(b, option))
        elif not options or (is_sure and b.unit.is_known(option)):
            options[option.family] = option.general(b)
    return union_of([*options.values()])


def holds_itself(b: Builder, type_: Type) -> bool:
    return any(holds(b, part, type_.accepts) for part in type_.parts(b))


def holds(b: Builder, type_: Type, test: Callable[[Any], bool], seen: set[Type] | None = None) -> bool:
    """Whether the type or any within it passes the test."""
    if test(type_):
        return True
    seen = set() if seen is None else seen
    seen.add(type_)
    return any(part not in seen and holds(b, part, test, seen) for part in type_.parts(b))


def within(b: Builder, type_: Type) -> list[Type]:
    """The type, and all those within it."""
    found = [type_]
    for each in found:
        found += (part for part in each.parts(b) if part not in found)
    return found
