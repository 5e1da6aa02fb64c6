"""A paused compiled search as the arrays that it holds, which can be written and read at the speed of a disk.

The arrays are named "keys", and "SIDE.CONTAINER.ARRAY" for each that the workspace declares. A table has one, `cells`,
with an item for each state: a state or a number plus 1 in 4 bytes, or a cost negated in a double, and 0 where it has
none. `STORED` has those of the other containers, whose classes say what they mean.
"""

from collections.abc import Callable, Iterable, Iterator
from math import copysign
from typing import Any, NamedTuple

from fewest.algorithms.containers import COST, STATE, Kind
from fewest.costs import plain
from fewest.engine.arrays import FIRST_SIZE, Array, zeros
from fewest.engine.columns import CostColumn, NumberColumn
from fewest.engine.frontiers import RECENT_BITS, Costs, Heap, Numbers, Queue, Stack
from fewest.engine.packing import COST_FORM, Image, Source, Unpacker
from fewest.engine.snapshot import Side, Snapshot
from fewest.engine.store import Store
from fewest.engine.workspace import field_type
from fewest.limits.limiter import Limiter


class Group(NamedTuple):
    """Arrays of one length."""

    arrays: tuple[str, ...]
    used: Callable[[Any], int]
    room: str = ""  # the field that holds their length, if they can grow


class Stored(NamedTuple):
    numbers: tuple[str, ...]
    groups: tuple[Group, ...]


BUCKETS = "f", "depth_rank", "age_rank", "g", "first", "last", "order"
STORED: dict[type, Stored] = {
    Numbers: Stored(("top",), (Group(("items",), len, "room"),)),
    Costs: Stored(("top",), (Group(("items",), len, "room"),)),
    Stack: Stored(("top",), (Group(("states", "costs", "numbers"), len, "room"),)),
    Queue: Stored(
        ("head", "tail", "counts_up"), (Group(("items",), lambda queue: 0 if queue.counts_up else queue.tail, "room"),)
    ),
    Heap: Stored(
        ("buckets", "buckets_used", "free_link", "links_used", "length"),
        (
            Group(BUCKETS, lambda heap: max(1, heap.buckets_used), "bucket_room"),
            Group(("states", "following"), lambda heap: heap.links_used + 1, "link_room"),
            Group(("recent",), lambda heap: 1 << RECENT_BITS),
        ),
    ),
}


def take(store: Store, workspaces: list[Any], kinds: dict[str, Kind]) -> tuple[Image, dict[str, Array]] | None:
    """The arrays are the engine's own. None if its states have no schema, or a container is not among `STORED`."""
    containers = {type(getattr(workspaces[0], name)) for name, kind in kinds.items() if kind.form != "variable"}
    if not containers <= {NumberColumn, CostColumn, *STORED} or not (packing := store.packing()):
        return None
    count, sides = store.registry.size.count, [Side() for _ in workspaces]
    arrays = {"keys": store.registry.keys[: count * packing.words]}
    for side, name, kind in _declared(kinds, len(sides)):
        held = getattr(workspaces[side], name)
        if kind.form == "variable":
            sides[side][name] = held
        elif kind.form == "table":
            arrays[f"{side}.{name}.cells"] = held.cells[:count]
        else:
            numbers, groups = STORED[type(held)]
            sides[side][name] = {number: getattr(held, number) for number in numbers}
            for group in groups:
                arrays |= {f"{side}.{name}.{array}": getattr(held, array)[: group.used(held)] for array in group.arrays}
    sides[0][COST_FORM] = store.cost_form
    return Image(packing, count, sides), arrays


def load(image: Image, source: Source, store: Store, workspaces: list[Any], kinds: dict[str, Kind]) -> None:
    """The store's packing must be like the image's, and the search must not have begun."""
    store.hold_packed(image.packing, image.states, lambda keys: _fill(keys, source("keys")))
    for side, name, kind in _declared(kinds, len(image.sides)):
        if kind.form == "variable":
            setattr(workspaces[side], name, image.sides[side][name])
        elif kind.form == "table":
            _fill(getattr(workspaces[side], name).cells, source(f"{side}.{name}.cells"))
        else:
            _restore(getattr(workspaces[side], name), image.sides[side][name], source, f"{side}.{name}")


def unpacked(
    image: Image, source: Source, kinds: dict[str, Kind], class_named: Callable[[str], Any], limiter: Limiter
) -> Snapshot:
    """For any engine. The way to the nearest state is left out."""
    states = Unpacker(image.packing, class_named).states(b"".join(source("keys")))
    snapshot = Snapshot([*limiter.finishing(states)], [Side() for _ in image.sides], [])
    for side, name, kind in _declared(kinds, len(image.sides)):
        if kind.form == "variable":
            (item,) = _within([image.sides[side][name]], kind, image.states)
        elif kind.form == "table":
            item = _within(_items(b"".join(source(f"{side}.{name}.cells")), kind), kind, image.states)
        else:
            _restore(container := field_type(kind)(limiter), image.sides[side][name], source, f"{side}.{name}")
            item = [*limiter.finishing(container)]
        snapshot.sides[side][name] = item
    return snapshot


def _declared(kinds: dict[str, Kind], sides: int) -> Iterator[tuple[int, str, Kind]]:
    return ((side, name, kind) for side in range(sides) for name, kind in kinds.items())


def _within(items: Iterable[Any], kind: Kind, count: int) -> list[Any]:
    """Iterative deepening may name a state that it has forgotten. Only that there was one counts then."""
    return [0 if (item or 0) >= count else item for item in items] if kind.fields == (STATE,) else [*items]


def _items(cells: bytes, kind: Kind) -> Iterator[Any]:
    if kind.fields == (COST,):
        return (plain(-cell) if cell or copysign(1, cell) < 0 else None for cell in memoryview(cells).cast("d"))
    return (cell - 1 if cell else None for cell in memoryview(cells).cast("I"))


def _restore(container: Any, numbers: dict[str, int], source: Source, name: str) -> None:
    for number, value in numbers.items():
        setattr(container, number, value)
    for group in STORED[type(container)].groups:
        if group.room:
            setattr(container, group.room, room := group.used(container) * 5 // 4 + FIRST_SIZE)
            container.limiter.check(more_bytes=8 * room * len(group.arrays))
        for array in group.arrays:
            if group.room:
                setattr(container, array, zeros(room, getattr(container, array).format))
            _fill(getattr(container, array), source(f"{name}.{array}"))


def _fill(array: Array, pieces: Iterable[bytes]) -> None:
    target, filled = array.cast("B"), 0
    for piece in pieces:
        target[filled : (filled := filled + len(piece))] = piece
