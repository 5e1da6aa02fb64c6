"""Finds keys in dicts and sets."""

from math import prod
from typing import Any

import numpy as np

from fewest.compiler.assembly import Cause
from fewest.compiler.builder import Builder
from fewest.compiler.flow import over_unions
from fewest.compiler.folding import fold
from fewest.compiler.prelude import containers, hashing
from fewest.compiler.records import field_names, items_of
from fewest.compiler.sequences import CHANGEABLE, base_of, element, stored_item, view
from fewest.compiler.storage import lift
from fewest.compiler.values import Const, Fixed, Int, Value, cannot

MOST_COMPARED_KEYS = 6
BOX_CELLS_PER_KEY = 16
SMALL_BOX_CELLS = 1 << 16


@over_unions
def raw(b: Builder, container: Value) -> Value:
    """The same storage, as a list."""
    if not base_of(container):
        raise cannot("taking the items of", container)
    lifted: Any = lift(b, container)
    return type(lifted)(**vars(lifted) | {"cls": list})


@over_unions
def locate(b: Builder, container: Value, key: Value) -> Value:
    """The position of a key in a dict or set, or -1."""
    if is_unhashable(key):
        b.trip(Cause.RAISES)
    if not isinstance(container, Const):
        return b.run(
            containers.key_position if base_of(container) is dict else containers.position, raw(b, container), key
        )
    keys = b.tables.derived(container.obj, "keys", lambda: tuple(container.obj))
    if not b.outside.is_inert(keys, only_equality=True):
        raise cannot("a key with its own __eq__ in a", container)

    def position(wanted: Any) -> int:
        return b.tables.derived(keys, "positions", lambda: {key: n for n, key in enumerate(keys)}).get(wanted, -1)

    if folded := fold(b, position, [key], {}, makes_new=False):
        return folded
    if len(keys) <= MOST_COMPARED_KEYS:
        return b.run(containers.position, Const(keys), key)
    key_kind = b.tables.item_kind(keys)
    are_points = _is_point(key_kind) and _is_point(key) and _outline(key_kind) == _outline(key)
    if are_points and (box := b.tables.derived(keys, "box", lambda: _box(keys))):
        coordinates = raw(b, key) if isinstance(key, Fixed) else Fixed(tuple, (key,))
        return b.run(hashing.position_in_box, coordinates, *map(Const, box))
    buckets = b.tables.derived(keys, "buckets", lambda: _buckets(keys))
    return b.run(hashing.position_by_digest, key, Const(keys), *map(Const, buckets))


def value_at(b: Builder, mapping: Value, position: Value) -> Value:
    if isinstance(mapping, Const):
        return element(b, Const(b.tables.derived(mapping.obj, "values", lambda: tuple(mapping.obj.values()))), position)
    return element(b, stored_item(b, view(b, mapping), position), Const(1))


def is_unhashable(key: Value) -> bool:
    return base_of(key) in CHANGEABLE or (isinstance(key, Fixed) and any(map(is_unhashable, key.items)))


def _is_point(value: Value) -> bool:
    """An integer, or a few of them as a tuple or a string."""
    parts = value.items if isinstance(value, Fixed) and base_of(value) in (tuple, str) else [value]
    return all(isinstance(part, Int) or (isinstance(part, Const) and type(part.obj) is int) for part in parts)


def _outline(point: Value) -> tuple[type | None, int]:
    return base_of(point), len(point.items) if isinstance(point, Fixed) else 1


def _box(keys: tuple[Any, ...]) -> tuple[Any, ...] | None:
    points = np.array([items_of(key) if isinstance(key, (tuple, str)) else (key,) for key in keys], object)
    lows, highs = [*map(int, points.min(axis=0))], [*map(int, points.max(axis=0))]
    sizes = [high - low + 1 for low, high in zip(lows, highs, strict=True)]
    if prod(sizes) > max(SMALL_BOX_CELLS, BOX_CELLS_PER_KEY * len(keys)):
        return None
    positions = np.full(sizes, -1, np.int32)
    positions[tuple((points - np.array(lows, object)).astype(np.int64).T)] = np.arange(len(keys))
    return tuple(lows), tuple(sizes), positions.ravel()


def _buckets(keys: tuple[Any, ...]) -> tuple[Any, ...]:
    count = 2 * len(keys) + 1
    buckets = np.array([hashing.digest(key, _fields) for key in keys]) % count
    return np.concatenate([[0], np.cumsum(np.bincount(buckets, minlength=count))]), np.argsort(buckets)


def _fields(obj: Any) -> Any:
    return items_of(obj) if type(obj) is tuple or field_names(type(obj)) else ()
