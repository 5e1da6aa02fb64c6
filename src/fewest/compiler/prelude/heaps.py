"""`heapq` and `bisect`. A heap's list is seen by its user, so its items move exactly as Python moves them."""

import bisect
import heapq
from typing import Any

from fewest.compiler.core.registry import implements, inlined, outlined
from fewest.compiler.types.containers import overwrite, writable
from fewest.compiler.types.iterators import may_be_read_on
from fewest.compiler.types.numeric.numbers import unsupported_unless
from fewest.compiler.types.protocols import same
from fewest.compiler.types.sequences.spans import at


@outlined
def _rise(heap: Any, top: int, position: int) -> None:
    item = at(heap, position)
    while position > top and item < at(heap, position - 1 >> 1):
        overwrite(heap, position, at(heap, position - 1 >> 1))
        position = position - 1 >> 1
    overwrite(heap, position, item)


@outlined
def _sink(heap: Any, top: int) -> None:
    """All the way down, and then back up to its place."""
    item, position = at(heap, top), top
    while (child := 2 * position + 1) < len(heap):
        if child + 1 < len(heap) and not at(heap, child) < at(heap, child + 1):
            child += 1
        overwrite(heap, position, at(heap, child))
        position = child
    overwrite(heap, position, item)
    _rise(heap, top, position)


@inlined
def _require_list(heap: Any) -> None:
    """Python passes over a subclass's methods."""
    unsupported_unless(type(heap) is list)


@implements(heapq.heappush)
@inlined
def _push(heap: Any, item: Any) -> None:
    _require_list(heap)
    list.append(heap, item)
    _rise(heap, 0, len(heap) - 1)


@implements(heapq.heappop)
@inlined
def _pop(heap: Any) -> Any:
    _require_list(heap)
    last = list.pop(heap)
    return _replace(heap, last) if heap else last


@implements(heapq.heapreplace)
@inlined
def _replace(heap: Any, item: Any) -> Any:
    _require_list(heap)
    least, heap[0] = heap[0], item
    _sink(heap, 0)
    return least


@implements(heapq.heappushpop)
@inlined
def _push_and_pop(heap: Any, item: Any) -> Any:
    _require_list(heap)
    return _replace(heap, item) if heap and heap[0] < item else item


@implements(heapq.heapify)
def _make_heap(heap: Any) -> None:
    _require_list(heap)
    writable(heap)
    for position in range(len(heap) // 2 - 1, -1, -1):
        _sink(heap, position)


@implements(heapq.nsmallest)
@inlined
def _least(n: int, iterable: Any, key: Any = None) -> Any:
    return _first_few(n, iterable, key, False)


@implements(heapq.nlargest)
@inlined
def _greatest(n: int, iterable: Any, key: Any = None) -> Any:
    return _first_few(n, iterable, key, True)


@inlined
def _first_few(n: int, iterable: Any, key: Any, reverse: bool) -> Any:
    """Python keeps ties in their order only if they are also equal."""
    unsupported_unless(n > 0 or not may_be_read_on(iterable))
    ranked = [(item if key is None else key(item), item) for item in iterable]
    ranked.sort(key=lambda entry: entry[0], reverse=reverse)
    for position in range(1, len(ranked)):
        one, other = ranked[position - 1][0], ranked[position][0]
        unsupported_unless(bool(other < one if reverse else one < other) or same(one, other))
    return [item for _, item in ranked[: max(n, 0)]]


def _bisect(items: Any, wanted: Any, low: int, high: int | None, key: Any, goes_last: bool) -> int:
    unsupported_unless(low >= 0 and (high is None or high >= 0))
    end = len(items) if high is None else high
    while low < end:
        middle = (low + end) // 2
        item = items[middle] if key is None else key(items[middle])
        if not wanted < item if goes_last else item < wanted:
            low = middle + 1
        else:
            end = middle
    return low


@implements(bisect.bisect_left)
@inlined
def _first_place(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> int:
    return _bisect(a, x, lo, hi, key, False)


@implements(bisect.bisect_right)
@inlined
def _last_place(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> int:
    return _bisect(a, x, lo, hi, key, True)


@implements(bisect.insort_left)
@inlined
def _insert_first(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> None:
    a.insert(_bisect(a, x if key is None else key(x), lo, hi, key, False), x)


@implements(bisect.insort_right)
@inlined
def _insert_last(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> None:
    a.insert(_bisect(a, x if key is None else key(x), lo, hi, key, True), x)
