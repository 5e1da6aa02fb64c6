"""The built-ins over iterables, and `itertools`."""

from collections.abc import Iterator
from typing import Any

from fewest.compiler.prelude.primitives import rankable
from fewest.compiler.values import UNBOUND

ABSENT = object()


def sum_(items: Any, start: Any = 0) -> Any:
    for item in items:
        start = start + item
    return start


def prod(items: Any, *, start: Any = 1) -> Any:
    for item in items:
        start = start * item
    return start


def reduce(function: Any, items: Any, initial: Any = ABSENT) -> Any:
    result, started = UNBOUND if initial is ABSENT else initial, initial is not ABSENT
    for item in items:
        result, started = function(result, item) if started else item, True
    return result


def any_(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


def all_(items: Any) -> bool:
    return not any_(not item for item in items)


def any_of_set(items: Any) -> bool:
    """Python may take a set's items in another order, so each one is tried for an exception."""
    return sum_(bool(item) for item in items) > 0


def all_of_set(items: Any) -> bool:
    return not any_of_set(not item for item in items)


def extreme(is_better: Any, items: Any, *, key: Any = None, default: Any = ABSENT) -> Any:
    best = best_rank = UNBOUND
    found = False
    for item in items:
        rank = rankable(item if key is None else key(item))
        if not found or is_better(rank, best_rank):
            best, best_rank, found = item, rank, True
    return best if found or default is ABSENT else default


def sorted_(items: Any, *, key: Any = None, reverse: bool = False) -> list[Any]:
    result = list(items)
    result.sort(key=key, reverse=reverse)
    return result


def next_(items: Any, default: Any = ABSENT) -> Any:
    for item in items:
        return item
    if default is ABSENT:
        raise StopIteration
    return default


def iter_(items: Any) -> Iterator[Any]:
    return (item for item in items)


def reversed_(items: Any) -> Iterator[Any]:
    return (items[index] for index in range(len(items) - 1, -1, -1))


def enumerate_(iterable: Any, start: int = 0) -> Iterator[Any]:
    for item in iterable:
        yield start, item
        start += 1


def zip_(before: Any, lazy: Any, after: Any, strict: bool) -> Iterator[Any]:
    """`before` and `after` hold sequences. As in Python, `lazy` is not read once one before it has run out."""
    index = 0
    if not strict and _any_ended(before, index):
        return
    for item in lazy:
        if _any_ended(after, index):
            if strict:
                raise ValueError
            return
        yield *[items[index] for items in before], item, *[items[index] for items in after]
        index += 1
        if not strict and _any_ended(before, index):
            return
    if strict and any_(index < len(items) for items in before + after):
        raise ValueError


def _any_ended(sequences: Any, index: int) -> bool:
    return any_(index >= len(items) for items in sequences)


def map_(function: Any, first: Any, *others: Any) -> Iterator[Any]:
    return starmap(function, zip(first, *others, strict=False)) if others else (function(item) for item in first)


def filter_(test: Any, items: Any) -> Iterator[Any]:
    return (item for item in items if (item if test is None else test(item)))


def starmap(function: Any, rows: Any) -> Iterator[Any]:
    return (function(*row) for row in rows)


def chain(*iterables: Any) -> Iterator[Any]:
    return flatten(iterables)


def flatten(iterables: Any) -> Iterator[Any]:
    return (item for items in iterables for item in items)


def count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    while True:
        yield start
        start = start + step


def repeat(item: Any, times: int) -> Iterator[Any]:
    return (item for _ in range(times))


def cycle(items: Any) -> Iterator[Any]:
    pool = tuple(items)
    while pool:
        yield from pool


def islice(items: Any, *bounds: Any) -> Iterator[Any]:
    start, stop = (0, *bounds)[-2:] if len(bounds) < 3 else bounds
    if start < 0 or (stop is not None and stop < start):
        raise ValueError
    if stop == 0:
        return
    for index, item in enumerate(items):
        if index >= start:
            yield item
        if index + 1 == stop:
            return


def takewhile(test: Any, items: Any) -> Iterator[Any]:
    for item in items:
        if not test(item):
            return
        yield item


def accumulate(items: Any) -> Iterator[Any]:
    total: Any = UNBOUND
    started = False
    for item in items:
        total, started = total + item if started else item, True
        yield total


def pairwise(items: Any) -> Iterator[Any]:
    previous, started = UNBOUND, False
    for item in items:
        if started:
            yield previous, item
        previous, started = item, True


def product(*iterables: Any, repeat: int = 1) -> Iterator[Any]:
    return _products(tuple([tuple(items) for items in iterables]) * repeat, ())


def _products(pools: tuple[Any, ...], chosen: tuple[Any, ...]) -> Iterator[Any]:
    if pools:
        for item in pools[0]:
            yield from _products(pools[1:], (*chosen, item))
    else:
        yield chosen


def permutations(iterable: Any, r: int | None = None) -> Iterator[Any]:
    pool = tuple(iterable)
    return _choices(pool, len(pool) if r is None else r, None, ())


def combinations(iterable: Any, r: int) -> Iterator[Any]:
    return _choices(tuple(iterable), r, 1, ())


def combinations_with_replacement(iterable: Any, r: int) -> Iterator[Any]:
    return _choices(tuple(iterable), r, 0, ())


def _choices(pool: tuple[Any, ...], size: int, gap: int | None, chosen: tuple[int, ...]) -> Iterator[Any]:
    """Each index is at least `gap` past the one before; with no gap, it is any that has not been chosen."""
    if size < 0:
        raise ValueError
    if len(chosen) == size:
        yield tuple([pool[index] for index in chosen])
        return
    for index in range(chosen[-1] + gap if chosen and gap is not None else 0, len(pool)):
        if gap is not None or index not in chosen:
            yield from _choices(pool, size, gap, (*chosen, index))
