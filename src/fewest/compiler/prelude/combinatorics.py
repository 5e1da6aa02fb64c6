"""`itertools`."""

import itertools
import operator
from collections.abc import Iterator
from typing import Any

from fewest.compiler.core import order
from fewest.compiler.core.builder import Builder
from fewest.compiler.core.order import Careless
from fewest.compiler.core.registry import implements, inlined, primitive, union_primitive
from fewest.compiler.core.values import Unsupported, Value, const, is_const
from fewest.compiler.loading.support import MISSING
from fewest.compiler.types.iterators import is_detached, iterator, shuffled_stream
from fewest.compiler.types.numeric.numbers import unsupported_unless
from fewest.compiler.types.protocols import iterate, never_caught, same
from fewest.compiler.types.sequences.lists import is_row
from fewest.compiler.types.sequences.shuffled import collect, is_shuffled, loose, may_be_shuffled, shuffled_if
from fewest.compiler.types.sequences.spans import at
from fewest.compiler.types.sequences.tuples import tuple_of

ENDLESS = 1 << 61


@implements(itertools.count)
@inlined
def _count(start: Any = 0, step: Any = 1) -> Any:
    unsupported_unless(type(start) is int and type(step) is int)
    return (start + turn * step for turn in range(ENDLESS))


@implements(itertools.repeat)
@inlined
def _repeat(item: Any, times: int = ENDLESS) -> Any:
    return (item for _ in range(times))


@implements(itertools.cycle)
@inlined
def _cycle(source: Any) -> Any:
    if not is_row(source) and not isinstance(source, range):
        return _cycle_lazily(source)
    items = tuple(source)
    unsupported_unless(len(items) > 0 or not isinstance(source, (list, bytearray)))
    return (_unchanged(source, items, turn % len(items)) for turn in range(ENDLESS if items else 0))


def _cycle_lazily(source: Any) -> Iterator[Any]:
    items = []
    for item in source:
        items.append(item)
        yield item
    while items:
        yield from items


@inlined
def _unchanged(source: Any, items: Any, position: int) -> Any:
    """An item of a snapshot of the source, where Python would read the source itself."""
    if isinstance(source, (list, bytearray)):
        unsupported_unless(len(source) == len(items) and same(at(source, position), at(items, position)))
    return at(items, position)


@implements(itertools.chain)
@inlined
def _chain(*sources: Any) -> Any:
    return flattened(sources)


@implements(itertools.chain.from_iterable)
def flattened(sources: Any) -> Iterator[Any]:
    for source in sources:
        yield from source


@implements(itertools.islice)
@inlined
def _slice(source: Any, *bounds: Any) -> Any:
    limits = slice(*bounds)
    start, stop, step = limits.start or 0, ENDLESS if limits.stop is None else limits.stop, limits.step or 1
    unsupported_unless(0 <= start <= stop and step > 0 and limits.step != 0)
    return _sliced(source, start, stop, step)


def _sliced(source: Any, start: int, stop: int, step: int) -> Iterator[Any]:
    if stop:
        for position, item in enumerate(source):
            if position >= start and (position - start) % step == 0:
                yield item
            if position + 1 == stop:
                return


@implements(itertools.accumulate)
def _accumulate(iterable: Any, func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    so_far = MISSING if initial is None else initial
    if initial is not None:
        yield initial
    for item in iterable:
        so_far = item if so_far is MISSING else so_far + item if func is None else func(so_far, item)
        yield so_far


@implements(itertools.pairwise)
def _pairwise(source: Any) -> Iterator[Any]:
    before = MISSING
    for item in source:
        if before is not MISSING:
            yield before, item
        before = item


@implements(itertools.starmap)
@inlined
def _starmap(function: Any, rows: Any) -> Any:
    return (function(*row) for row in rows)


@implements(itertools.compress)
@inlined
def _compress(source: Any, selectors: Any) -> Any:
    return (item for item, is_selected in zip(source, selectors) if is_selected)  # noqa: B905


@implements(itertools.filterfalse)
@inlined
def _filter_false(test: Any, source: Any) -> Any:
    return (item for item in source if not (item if test is None else test(item)))


@implements(itertools.takewhile)
def _take_while(test: Any, source: Any) -> Iterator[Any]:
    for item in source:
        if not test(item):
            return
        yield item


@implements(itertools.dropwhile)
def _drop_while(test: Any, source: Any) -> Iterator[Any]:
    is_dropping = True
    for item in source:
        is_dropping = is_dropping and bool(test(item))
        if not is_dropping:
            yield item


@implements(itertools.groupby)
@inlined
def _group_by(iterable: Any, key: Any = None) -> Any:
    """For what can be read ahead. A group that outlives its turn cannot be kept in a container."""
    unsupported_unless(is_row(iterable) or is_detached(iterable))
    return _groups(iterable, key)


def _groups(source: Any, key: Any) -> Iterator[Any]:
    """Python reads each item and its key only when it must, so both are checked again at those times."""
    items = _without_effects(tuple, source)
    keys = items if key is None else tuple(_without_effects(key, item) for item in items)

    def read(position: int) -> Any:
        item = _unchanged(source, items, position)
        unsupported_unless(start <= position and (key is None or same(never_caught(key, item), at(keys, position))))
        return item

    start = 0
    for end in range(1, len(items) + 1):
        if end == len(items) or not same(at(keys, start), at(keys, end)):
            yield at(keys, start), (read(position) for position in range(start, end))
            for position in range(start, min(end + 1, len(items))):
                read(position)
            start = end


@union_primitive
def _without_effects(b: Builder, function: Value, item: Value) -> Value:
    before, result = b.mutations, never_caught(b, function, item)
    if b.mutations != before:
        raise Unsupported("groupby with a function that changes something does not compile", "write a loop")
    return result


@implements(itertools.zip_longest)
def _zip_longest(first: Any, second: Any, *, fillvalue: Any = None) -> Iterator[Any]:
    unsupported_unless(type(first) in (str, tuple, list) and type(second) in (str, tuple, list))
    sizes = len(first), len(second)
    for n in range(max(sizes)):
        yield first[n] if n < sizes[0] else fillvalue, second[n] if n < sizes[1] else fillvalue
        unsupported_unless((len(first), len(second)) == sizes)


@implements(itertools.product)
@union_primitive
def _product(b: Builder, *sources: Value, repeat: Value = const(1)) -> Value | None:  # noqa: B008
    pools = [source if is_const(source) else b.run(_snapshot, source) for source in sources]
    if not is_const(repeat) or len(pools) * repeat.obj > 4:
        return b.run(product_of, b.run(operator.mul, tuple_of([b.run(tuple, pool) for pool in pools]), repeat))

    def run(b: Builder, pools: list[Value], consume: Any) -> None:
        def from_pool(chosen: list[Value], consume: Any) -> None:
            if len(chosen) == len(pools):
                consume(tuple_of(chosen))
            else:
                take = Careless(lambda item, bit: from_pool([*chosen, item], order.under(b, bit, consume)))
                iterate(b, pools[len(chosen)], take)

        with b.framed(weight=b.frame.weight * 4):
            from_pool([], consume)

    return iterator(b, pools * repeat.obj, run) if repeat.obj >= 0 else None


@inlined
def _snapshot(source: Any) -> Any:
    return source if isinstance(source, range) else tuple(source)


def product_of(pools: Any) -> Iterator[Any]:
    positions = [0] * len(pools)
    turning = 0 if all(pools) else -1
    while turning >= 0:
        yield tuple(at(pool, position) for pool, position in zip(pools, positions, strict=False))
        turning = len(pools) - 1
        while turning >= 0 and positions[turning] == len(pools[turning]) - 1:
            positions[turning] = 0
            turning -= 1
        if turning >= 0:
            positions[turning] += 1


@inlined
def _chosen(pool: Any, positions: Any, size: int) -> Any:
    return collect(at(pool, at(positions, position)) for position in range(size))


def _checked_size(size: int) -> int:
    unsupported_unless(size >= 0)
    return operator.index(size)


@implements(itertools.combinations)
@inlined
def _combinations(iterable: Any, r: int) -> Any:
    pool = tuple(iterable)
    return _as_shuffled_as(pool, _pairs(loose(pool)) if _is_two(r) else _selections(loose(pool), _checked_size(r), 1))


@implements(itertools.combinations_with_replacement)
@inlined
def _combinations_with_replacement(iterable: Any, r: int) -> Any:
    pool = tuple(iterable)
    return _as_shuffled_as(pool, _selections(loose(pool), _checked_size(r), 0))


@inlined
def _as_shuffled_as(pool: Any, selections: Any) -> Any:
    """Each keeps the order of the pool."""
    if not may_be_shuffled(pool):
        return selections
    marked = (shuffled_if(is_shuffled(pool) and len(each) > 1, each) for each in selections)
    return shuffled_stream(is_shuffled(pool), marked)


@primitive
def _is_two(b: Builder, size: Value) -> Value:
    return const(size == const(2))


def _pairs(pool: Any) -> Iterator[Any]:
    for first in range(len(pool)):
        for second in range(first + 1, len(pool)):
            yield at(pool, first), at(pool, second)


def _selections(pool: Any, size: int, gap: int) -> Iterator[Any]:
    """The positions rise by at least `gap`."""
    positions = [position * gap for position in range(size)]
    turning = 0 if not size or (size - 1) * gap < len(pool) else -1
    while turning >= 0:
        yield _chosen(pool, positions, size)
        turning = size - 1
        while turning >= 0 and at(positions, turning) == len(pool) - 1 - (size - 1 - turning) * gap:
            turning -= 1
        if turning >= 0:
            first = at(positions, turning) + 1
            for position in range(turning, size):
                positions[position] = first + (position - turning) * gap


@implements(itertools.permutations)
@inlined
def _permutations(iterable: Any, r: int | None = None) -> Any:
    pool = tuple(iterable)
    items, size = loose(pool), len(pool) if r is None else _checked_size(r)
    return shuffled_stream(is_shuffled(pool), _ordered_pairs(items) if _is_two(r) else _arrangements(items, size))


def _ordered_pairs(pool: Any) -> Iterator[Any]:
    for first in range(len(pool)):
        for second in range(len(pool)):
            if first != second:
                yield at(pool, first), at(pool, second)


def _arrangements(pool: Any, size: int) -> Iterator[Any]:
    """In the order of their positions. Reversing the unused ones skips the arrangements that differ only there."""
    positions = [*range(len(pool))]
    turning = 0 if size <= len(pool) else -1
    while turning >= 0:
        yield _chosen(pool, positions, size)
        _reverse_from(positions, size)
        turning = len(pool) - 2
        while turning >= 0 and positions[turning] > positions[turning + 1]:
            turning -= 1
        if turning >= 0:
            larger = len(pool) - 1
            while positions[larger] < positions[turning]:
                larger -= 1
            positions[turning], positions[larger] = positions[larger], positions[turning]
            _reverse_from(positions, turning + 1)


def _reverse_from(items: list[int], first: int) -> None:
    last = len(items) - 1
    while first < last:
        items[first], items[last] = items[last], items[first]
        first, last = first + 1, last - 1
