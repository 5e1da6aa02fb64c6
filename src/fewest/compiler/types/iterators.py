"""Generators and other iterators. They never exist at run time: their loop is emitted where they are consumed."""

import operator
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeAlias

from fewest.compiler.core import order
from fewest.compiler.core.builder import Builder
from fewest.compiler.core.flow import Junction, loop
from fewest.compiler.core.order import Bit, Careless
from fewest.compiler.core.registry import implements, inlined, primitive, union_primitive
from fewest.compiler.core.unions import UnionType, options_of
from fewest.compiler.core.values import (
    Consumer,
    Puller,
    Type,
    Unsupported,
    Value,
    const,
    is_const,
    leaves_of,
    regs_of,
    split,
)
from fewest.compiler.ir.runtime import Cause
from fewest.compiler.loading.support import MISSING, lookup
from fewest.compiler.types import objects
from fewest.compiler.types.numeric.integers import SMALL, integer, small
from fewest.compiler.types.objects import is_object
from fewest.compiler.types.protocols import (
    AnyIterator,
    binary,
    by_next,
    count,
    is_python_method,
    iterable,
    iterate,
    puller,
    same,
)
from fewest.compiler.types.sequences.shuffled import as_bit, collect, mind_order_if, with_order
from fewest.compiler.types.sequences.tuples import tuple_of

# Each gets the builder, and the values that the iterator was made from.
Runner: TypeAlias = Callable[[Builder, list[Value], Consumer], object]
Opener: TypeAlias = Callable[[Builder, list[Value]], Puller | None]
Counter: TypeAlias = Callable[[Builder, list[Value]], Value | None]


USED = -1


class Drained:
    """An iterator whose items have all been made, so that a container can keep it."""

    def __init__(self, items: tuple[Any, ...]) -> None:
        self.items, self.position = items, 0

    def __iter__(self) -> "Drained":
        return self

    def __next__(self) -> Any:
        if self.position == len(self.items):
            raise StopIteration
        self.position += 1
        return self.items[self.position - 1]


class IteratorType(Type):
    """A pointer to the version of its sources or to `USED`, and the values that it was made from."""

    cls, is_storable = AnyIterator, False
    is_detached = False  # whether nothing that happens before it is read can change its items

    def __init__(
        self,
        sources: Sequence[Type],
        run: Runner | None,
        open: Opener | None,
        count: Counter | None,
        minds_changes: bool,
    ) -> None:
        super().__init__(object())
        self.sources, self._run, self._open, self._count, self._minds_changes = sources, run, open, count, minds_changes
        self.leaves = ("ptr", *leaves_of(sources))
        self.is_mergeable = all(source.is_mergeable for source in sources)

    @property
    def family(self) -> Hashable:
        return self

    def iterate(self, b: Builder, value: Value, consume: Consumer) -> bool:
        if self._run:
            self._use(b, value)
            self._run(b, self._values(value), consume)
        return bool(self._run)

    def puller(self, b: Builder, value: Value) -> Puller | None:
        pull = self._open and self._open(b, self._values(value))
        if pull:
            self._use(b, value)
        return pull

    def count(self, b: Builder, value: Value) -> Value | None:
        return self._count and self._count(b, self._values(value))

    def box(self, b: Builder, value: Value) -> str:
        """Python gets the items all at once, which is the same unless making them changes something."""
        before = b.mutations
        items = collect(b, value)
        if b.mutations != before:
            raise Unsupported("giving Python a generator that changes something does not compile", "make it a list")
        return objects.new(b, "PyObject_GetIter", f"ptr {objects.box(b, items)}")

    def stored(self, b: Builder, value: Value) -> Value:
        return b.run(Drained, collect(b, value)) if self.is_detached else value

    def _values(self, value: Value) -> list[Value]:
        return split(self.sources, value.regs[1:])

    def stamp(self, b: Builder, sources: list[Value]) -> str:
        total = "0"
        for source in sources if self._minds_changes else ():
            if isinstance(source.type, UnionType):
                version = source.type.select(
                    b, source, lambda each: small(each.type.version(b, each) or "0"), SMALL
                ).reg
                total = b.emit(f"add i64 {total}, {version}")
            elif own := source.type.version(b, source):
                total = b.emit(f"add i64 {total}, {own}")
        return total

    def _use(self, b: Builder, value: Value) -> None:
        """Reading it a second time, or after a dict that it is over has been resized, is left to Python."""
        stamp = self.stamp(b, self._values(value))
        b.guard(b.emit(f"icmp eq i64 {b.emit(f'load i64, ptr {value.reg}')}, {stamp}"), Cause.UNSUPPORTED)
        b.do(f"store i64 {USED}, ptr {value.reg}")


class CursorType(Type):
    """What `iter` gives for a container. It can be read bit by bit, as its position is kept on the stack."""

    cls, is_storable, is_mergeable = AnyIterator, False, False  # its registers are not among its leaves

    def __init__(self, b: Builder, pull: Puller) -> None:
        super().__init__(object())
        self._pull, self._is_open = pull, b.slot("i1", "true")

    def puller(self, b: Builder, value: Value) -> Puller:
        def pull(done: Junction) -> Value:
            """Once it has ended it stays so, even if its list grows."""
            done.jump_unless(b.emit(f"load i1, ptr {self._is_open}"))
            b.do(f"store i1 false, ptr {self._is_open}")
            item = self._pull(done)
            b.do(f"store i1 true, ptr {self._is_open}")
            return item

        b.mutations += 1
        order.mind_turns(b)
        return pull


def iterator(
    b: Builder,
    sources: list[Value],
    run: Runner | None = None,
    open: Opener | None = None,
    count: Counter | None = None,
    *,
    minds_changes: bool = True,
) -> Value:
    """It `minds_changes` if Python begins the loops over its sources at once, and not when it is first read."""
    made = IteratorType([source.type for source in sources], run, open, count, minds_changes)
    return Value(made, (b.slot("i64", made.stamp(b, sources)), *regs_of(sources)))


def begun(b: Builder, source: Value) -> Value:
    """Python calls a class's own `__iter__`, or finds that it has none, when an iterator over it is made."""
    if lookup(source.cls, "__iter__") is MISSING and not isinstance(source.type, UnionType):
        return iterable(b, source)
    has_own = is_python_method(source.cls, "__iter__") and not issubclass(source.cls, type)
    return iterable(b, source) if has_own else source


def is_iterator(value: Value) -> bool:
    return isinstance(value.type, (IteratorType, CursorType))


@union_primitive
def may_be_read_on(b: Builder, source: Value) -> Value:
    """If so, it matters how many of its items are taken."""
    return const(is_object(source) or not source.type.is_mergeable)


@union_primitive
def is_detached(b: Builder, source: Value) -> Value:
    return const(isinstance(source.type, IteratorType) and source.type.is_detached)


@primitive
def detached(b: Builder, source: Value) -> Value:
    """Marks an iterator that was just made, over what cannot change."""
    assert isinstance(source.type, IteratorType)
    source.type.is_detached = True
    return source


@implements(iter)
@primitive
def _iter(b: Builder, source: Value) -> Value:
    if is_iterator(source):
        return source
    if is_python_method(source.cls, "__iter__") and not (is_const(source) and issubclass(source.cls, type)):
        return b.run(lookup(source.cls, "__iter__"), source)
    if getattr(b.node, "is_assigned", False) and (pull := puller(b, source)):
        return Value(CursorType(b, pull))
    return iterator(
        b,
        [source],
        lambda b, sources, consume: iterate(b, sources[0], consume),
        lambda b, sources: puller(b, sources[0]),
        lambda b, sources: count(b, sources[0]),
    )


@implements(next)
@union_primitive
def _next(b: Builder, source: Value, default: Value | None = None) -> Value | None:
    if is_python_method(source.cls, "__next__"):
        source = b.run(by_next, source)
    if not is_iterator(source) and not all(isinstance(each, IteratorType) for each in options_of(source.type)):
        return None
    found, is_shuffled = Junction(b), b.point(next).fact(next, False)
    if b.read(is_shuffled):
        return b.run(_sole_item, source, default or const(MISSING))

    def take(item: Value, bit: Bit) -> None:
        if bit:
            is_shuffled.revise(True)
        found.jump(item)

    def exhaust() -> Value:
        with b.framed(weight=1000):  # the body leaves at once, so is not worth unrolling
            iterate(b, source, Careless(take))
        return default or b.throw(StopIteration)

    found.follow(exhaust)
    return found.close()


@inlined
def _sole_item(source: Any, default: Any) -> Any:
    """The first of shuffled items is Python's only if no other follows."""
    found = MISSING
    for item, is_shuffled in with_order(source):
        if found is not MISSING:
            mind_order_if(is_shuffled and not same(item, found))
        else:
            found = item
        if not is_shuffled:
            break
    if found is MISSING and default is MISSING:
        raise StopIteration
    return default if found is MISSING else found


@union_primitive
def shuffled_stream(b: Builder, truth: Value, source: Value) -> Value:
    """The items of an iterator, which are shuffled if `truth` is."""

    def run(b: Builder, sources: list[Value], consume: Consumer) -> None:
        iterate(b, sources[1], order.under(b, as_bit(sources[0]), consume))

    return iterator(b, [truth, source], run) if as_bit(truth) else source


@implements(enumerate)
@union_primitive
def _enumerate(b: Builder, iterable: Value, start: Value = const(0)) -> Value:  # noqa: B008
    first = start if is_const(start) and start.cls is int else integer(b, start)

    def numberer(b: Builder, first: Value) -> Callable[[Value], Value]:
        slot = b.slot("i64", "0")

        def number(item: Value) -> Value:
            position = b.emit(f"load i64, ptr {slot}")
            b.guard(b.emit(f"icmp ult i64 {position}, {1 << 32}"), Cause.LIMIT)
            b.do(f"store i64 {b.emit(f'add nuw nsw i64 {position}, 1')}, ptr {slot}")
            counted = Value(SMALL, (position,))
            return tuple_of([counted if first == const(0) else binary(b, operator.add, counted, first), item])

        return number

    def run(b: Builder, sources: list[Value], consume: Consumer) -> None:
        number = numberer(b, sources[1])
        iterate(b, sources[0], lambda item: consume(number(item)))

    def open(b: Builder, sources: list[Value]) -> Puller | None:
        pull, number = puller(b, sources[0]), numberer(b, sources[1])
        return pull and (lambda done: number(pull(done)))

    return iterator(b, [begun(b, iterable), first], run, open, lambda b, sources: count(b, sources[0]))


@implements(zip)
@union_primitive
def zipped(b: Builder, *sources: Value, strict: Value = const(False)) -> Value | None:  # noqa: B008
    if not sources or not is_const(strict):
        return None

    def open(b: Builder, sources: list[Value]) -> Puller | None:
        if not all(can_pull(b, source) for source in sources):
            return None
        pulls: list[Any] = [puller(b, source) for source in sources]
        return lambda done: tuple_of(_pull_all(b, pulls, done, is_strict=strict.obj))

    def run(b: Builder, sources: list[Value], consume: Consumer) -> None:
        pulls: list[Any] = [puller(b, source) for source in sources]
        if all(pulls):
            loop(b, lambda done: consume(tuple_of(_pull_all(b, pulls, done, is_strict=strict.obj))))
        else:
            _zip_with_generator(b, sources, pulls, consume, is_strict=strict.obj)

    def shortest(b: Builder, sources: list[Value]) -> Value | None:
        counts: list[Any] = [count(b, source) for source in sources]
        return b.run(min, tuple_of(counts)) if all(counts) else None

    return iterator(b, [begun(b, source) for source in sources], run, open, shortest)


def can_pull(b: Builder, source: Value) -> bool:
    """Tried where it cannot run, since opening an iterator uses it up."""
    current, b.block, found = b.block, b.new_block(), []
    variables = dict(b.variables)
    b.attempt(lambda: found.append(puller(b, source)))
    b.block, b.variables = current, variables
    return any(found)


def _pull_all(b: Builder, pulls: list[Puller], done: Junction, *, is_strict: bool) -> list[Value]:
    if not is_strict:
        return [pull(done) for pull in pulls]
    first_ended, uneven = Junction(b), Junction(b)
    items = [pull(uneven if position else first_ended) for position, pull in enumerate(pulls)]
    resumed = b.block, b.variables

    def check_the_rest() -> None:
        first_ended.close()
        for pull in pulls[1:]:
            ended = Junction(b)
            b.attempt(lambda: (pull(ended), uneven.jump()))  # noqa: B023
            ended.close()
        done.jump()

    b.attempt(check_the_rest)
    b.attempt(lambda: (uneven.close(), b.throw(ValueError)))
    b.block, b.variables = resumed
    return items


def _zip_with_generator(
    b: Builder, sources: list[Value], pulls: list[Any], consume: Consumer, *, is_strict: bool
) -> None:
    """The one generator drives the loop. Where it is not the first, it is asked for one item too many."""
    if pulls.count(None) > 1:
        raise Unsupported("zipping two generator functions does not compile", "make one of them a list")
    position, done, before = pulls.index(None), Junction(b), b.mutations
    others = pulls[:position] + pulls[position + 1 :]
    changes_something = b.point(zip).fact(zip, False)
    is_read_on = any(may_be_read_on(b, source).obj for source in sources[:position])
    if position and (b.read(changes_something) or b.frame.handlers or is_read_on):
        raise Unsupported("zipping this generator does not compile", "put it first")
    uneven = Junction(b) if is_strict else done

    def step(item: Value) -> None:
        nonlocal before
        items = [pull(uneven) for pull in others]
        if b.mutations != before:
            changes_something.revise(True)
        try:
            consume(tuple_of([*items[:position], item, *items[position:]]))
        finally:
            before = b.mutations

    def exhaust() -> None:
        iterate(b, sources[position], step)
        if b.mutations != before:
            changes_something.revise(True)
        for pull in others if is_strict else ():
            ended = Junction(b)
            b.attempt(lambda: (pull(ended), uneven.jump()))  # noqa: B023
            ended.close()

    done.follow(exhaust)
    if is_strict:
        b.attempt(lambda: (uneven.close(), b.throw(ValueError)))
    done.close()
