"""The operators and methods of containers. A local set or dict is a list, searched in order."""

from collections import deque
from collections.abc import Iterator
from typing import Any

from fewest.compiler.prelude.iterables import ABSENT
from fewest.compiler.prelude.primitives import locate, push, rankable, raw, recast, shrink, value_at


def same_items(left: Any, right: Any) -> bool:
    return len(left) == len(right) and all(left[index] == right[index] for index in range(len(left)))


def in_order(compare: Any, left: Any, right: Any) -> Any:
    for index in range(min(len(left), len(right))):
        if left[index] != right[index]:
            return compare(left[index], right[index])
    return compare(len(left), len(right))


def position(items: Any, wanted: Any) -> int:
    for index, item in enumerate(items):
        if item == wanted:
            return index
    return -1


def key_position(pairs: Any, wanted: Any) -> int:
    return position((key for key, _ in pairs), wanted)


def in_range(steps: range, number: int) -> bool:
    inside = steps.start <= number < steps.stop if steps.step > 0 else steps.stop < number <= steps.start
    return inside and (number - steps.start) % steps.step == 0


def slice_range(length: int, start: int | None, stop: int | None, step: int | None) -> range:
    stride = 1 if step is None else step
    lowest, highest = (0, length) if stride > 0 else (-1, length - 1)

    def clipped(bound: int | None, default: int) -> int:
        if bound is None:
            return default
        if bound < 0:
            return bound + length if bound + length > lowest else lowest
        return bound if bound < highest else highest

    first, last = (lowest, highest) if stride > 0 else (highest, lowest)
    return range(clipped(start, first), clipped(stop, last), stride)


def index(items: Any, wanted: Any, start: int = 0, stop: int | None = None) -> int:
    for candidate in slice_range(len(items), start, stop, 1):
        if items[candidate] == wanted:
            return candidate
    raise ValueError


def count(items: Any, wanted: Any) -> int:
    return sum(int(item == wanted) for item in items)


def copy(container: Any) -> Any:
    return recast(raw(container)[:], type(container))


def append(items: Any, item: Any) -> None:
    push(items, item)


def appendleft(items: Any, item: Any) -> None:
    insert(items, 0, item)


def extend(items: Any, more: Any) -> None:
    for item in tuple(more) if isinstance(more, (list, deque)) else more:  # a list may be extended by itself
        push(items, item)


def insert(items: Any, where: int, item: Any) -> None:
    target = slice_range(len(items), where, None, 1).start
    push(items, item)
    for slot in range(len(items) - 1, target, -1):
        items[slot] = items[slot - 1]
    items[target] = item


def pop(items: Any, where: int = -1) -> Any:
    item = items[where]
    for slot in range(where + len(items) if where < 0 else where, len(items) - 1):
        items[slot] = items[slot + 1]
    shrink(items, 0, 1)
    return item


def popleft(items: Any) -> Any:
    item = items[0]
    shrink(items, 1, 0)
    return item


def remove(container: Any, item: Any) -> None:
    pop(raw(container), index(raw(container), item))


def clear(container: Any) -> None:
    shrink(container, 0, len(container))


def rotate(items: Any, steps: int = 1) -> None:
    before = tuple(items)
    for slot in range(len(before)):
        items[(slot + steps) % len(before)] = before[slot]


def reverse(items: Any) -> None:
    for slot in range(len(items) // 2):
        items[slot], items[-1 - slot] = items[-1 - slot], items[slot]


def sort(items: Any, *, key: Any = None, reverse: bool = False) -> None:
    """Insertion sort: stable, as Python's is, and the quickest on the short lists that a move makes."""
    ranks = items if key is None else [key(item) for item in items]
    for unsorted in range(1, len(items)):
        slot, item, rank = unsorted, items[unsorted], rankable(ranks[unsorted])
        while slot and (ranks[slot - 1] < rank if reverse else rank < ranks[slot - 1]):
            items[slot], ranks[slot] = items[slot - 1], ranks[slot - 1]
            slot -= 1
        items[slot], ranks[slot] = item, rank


def overwrite_slice(items: Any, start: int | None, stop: int | None, step: int | None, source: Any) -> None:
    if not isinstance(items, list):
        raise TypeError
    slots, replacements = slice_range(len(items), start, stop, step), tuple(source)
    if len(slots) == len(replacements):
        for offset in range(len(replacements)):
            items[slots[offset]] = replacements[offset]
    elif slots.step == 1:
        tail = items[max(slots.start, slots.stop) :]
        shrink(items, 0, len(items) - slots.start)
        extend(items, replacements)
        extend(items, tail)
    else:
        raise ValueError


def distinct(items: Any) -> Any:
    result = recast([], set)
    for item in items:
        add(result, item)
    return raw(result)


def add(members: Any, item: Any) -> None:
    if item not in members:
        push(members, item)


def discard(members: Any, item: Any) -> None:
    if item in members:
        remove(members, item)


def _members(source: Any) -> Any:
    """The items of any iterable, for a set that does not mind their order."""
    return raw(frozenset(source)) if isinstance(source, (set, frozenset)) else source


def _searchable(source: Any) -> Any:
    return source if isinstance(source, (set, frozenset, dict)) else frozenset(source)


def update(members: Any, *others: Any) -> None:
    for other in others:
        for item in _members(other):
            add(members, item)


def difference_update(members: Any, other: Any) -> None:
    for item in _members(other):
        discard(members, item)


def union(members: Any, *others: Any) -> Any:
    result = recast(raw(members)[:], set)
    update(result, *others)
    return recast(raw(result)[:], type(members))


def intersection(members: Any, other: Any) -> Any:
    wanted = _searchable(other)
    return recast([item for item in raw(members) if item in wanted], type(members))


def difference(members: Any, other: Any) -> Any:
    unwanted = _searchable(other)
    return recast([item for item in raw(members) if item not in unwanted], type(members))


def symmetric_difference(members: Any, other: Any) -> Any:
    others = frozenset(other)
    return recast(raw(difference(members, others)) + raw(difference(others, members)), type(members))


def issubset(members: Any, other: Any) -> bool:
    others = _searchable(other)
    return all(item in others for item in raw(members))


def issuperset(members: Any, other: Any) -> bool:
    return issubset(frozenset(other), members)


def isdisjoint(members: Any, other: Any) -> bool:
    return not intersection(members, other)


def sets_in_order(compare: Any, left: Any, right: Any) -> bool:
    smaller, larger = (right, left) if compare(1, 0) else (left, right)
    return compare(len(left), len(right)) and issubset(smaller, larger)


def dict_of(source: Any = ()) -> Any:
    result = recast([], dict)
    merge(result, source)
    return result


def merge(mapping: Any, source: Any) -> None:
    for key, value in source.items() if isinstance(source, dict) else source:
        put(mapping, key, value)


def get(mapping: Any, key: Any, default: Any = None) -> Any:
    found = locate(mapping, key)
    return default if found < 0 else value_at(mapping, found)


def look_up(mapping: Any, key: Any) -> Any:
    found = locate(mapping, key)
    if found < 0:
        raise KeyError
    return value_at(mapping, found)


def put(mapping: Any, key: Any, value: Any) -> None:
    found = locate(mapping, key)
    if found < 0:
        push(mapping, (key, value))
    else:
        raw(mapping)[found] = raw(mapping)[found][0], value


def setdefault(mapping: Any, key: Any, default: Any = None) -> Any:
    if key not in mapping:
        push(mapping, (key, default))
    return mapping[key]


def pop_key(mapping: Any, key: Any, default: Any = ABSENT) -> Any:
    if key in mapping:
        return pop(raw(mapping), locate(mapping, key))[1]
    if default is ABSENT:
        raise KeyError
    return default


def delete(container: Any, key: Any) -> None:
    container.pop(key)


def keys(mapping: Any) -> Iterator[Any]:
    return (key for key in mapping)


def values(mapping: Any) -> Iterator[Any]:
    return (value for _, value in items(mapping))


def items(mapping: Any) -> Iterator[Any]:
    return (raw(mapping)[number] for number, _ in enumerate(mapping))  # the dict itself notices a change of size
