"""Local lists, sets and dicts.

Each is taken to be as constant as a tuple until the code is seen to change it. From then on, all that are made at that
site get a header in scratch memory, which their aliases share.
"""

import operator
from dataclasses import replace
from typing import Any

from fewest.compiler.builder import Builder
from fewest.compiler.flow import branch
from fewest.compiler.kinds import item_kind, join, kind_of
from fewest.compiler.numbers import calculate, integer
from fewest.compiler.place import OUTSIDE, Place
from fewest.compiler.refusal import Restart, SideEffect
from fewest.compiler.storage import copy_items, item_address, lift, load, store, stride
from fewest.compiler.values import Const, Fixed, Int, Mutable, Pointer, Span, Value, cannot, pair

HEADER = pair(Pointer(), Int(), Int())  # where the items start, how many there are, and how many there is room for
SPARE_ITEMS = 16


def fresh(b: Builder, contents: Fixed | Span, cls: type, site: Place | None = None) -> Value:
    """A new list, set or dict. `contents` must not be the storage of another that can change."""
    site = site or b.place
    if not site.mutated:
        return replace(contents, cls=cls, sites=frozenset({site}))
    b.effects.born(site)
    kind = _admit(b, site, item_kind(contents))
    size = len(contents.items) if isinstance(contents, Fixed) else contents.size
    length = Const(size) if size is not None else contents.length  # type: ignore[union-attr]
    room = integer(b, calculate(b, operator.add, length, Const(SPARE_ITEMS if site.resized else 0)))
    header = Pointer(b.allocate("1", stride(b, HEADER)))
    start = Pointer(b.allocate(room.reg, stride(b, kind)))
    copy_items(b, start, contents, kind)
    _set_header(b, header, start, length, room)
    return Mutable(cls, header, site, None if site.resized else size)


def current(b: Builder, container: Mutable) -> Span:
    """The items as they are now. The span is valid only until the container next changes."""
    b.effects.read(container.site)
    kind = item_kind(container)
    if container.site.resized:
        start, length, _ = _header(b, container)
    else:  # the items follow the header, and LLVM does better for knowing it
        start = Pointer(b.offset(container.header.reg, "1", stride(b, HEADER)))
        length = _header(b, container)[1] if container.size is None else Int(str(container.size))
    return Span(container.cls, start, length, kind, container.size)


def changeable(b: Builder, value: Value, *, resize: bool = False) -> Mutable:
    if isinstance(value, Mutable) and (value.site.resized or not resize):
        b.effects.change(value.site)
        return value
    container = lift(b, value)
    sites = {container.site} if isinstance(container, Mutable) else getattr(container, "sites", {OUTSIDE})
    if OUTSIDE in sites:
        raise SideEffect("this changes an object that outlives the call", "change a copy, or return the new value")
    if not sites:
        raise cannot("changing a", value)
    for site in sites:
        site.mutated, site.resized = True, site.resized or resize
    raise Restart


def put(b: Builder, container: Mutable, index: Value, item: Value) -> None:
    kind = _admit(b, container.site, kind_of(item))
    store(b, item_address(b, current(b, container).start, integer(b, index).reg, kind), item, kind)


def push(b: Builder, value: Value, item: Value) -> None:
    container = changeable(b, value, resize=True)
    kind = _admit(b, container.site, kind_of(item))
    start, length, room = _header(b, container)

    def grow() -> Value:
        larger = integer(b, calculate(b, operator.add, calculate(b, operator.add, room, room), Const(SPARE_ITEMS)))
        moved = Pointer(b.allocate(larger.reg, stride(b, kind)))
        copy_items(b, moved, Span(list, start, length, kind), kind)
        return pair(moved, larger)

    storage: Any = branch(b, calculate(b, operator.lt, length, room), lambda: pair(start, room), grow)
    store(b, item_address(b, storage.items[0], length.reg, kind), item, kind)
    _set_header(b, container.header, storage.items[0], calculate(b, operator.add, length, Const(1)), storage.items[1])


def shrink(b: Builder, value: Value, front: Value, back: Value) -> None:
    container = changeable(b, value, resize=True)
    start, length, room = _header(b, container)
    first = item_address(b, start, integer(b, front).reg, item_kind(container))
    length = calculate(b, operator.sub, calculate(b, operator.sub, length, front), back)
    _set_header(b, container.header, first, length, calculate(b, operator.sub, room, front))


def _admit(b: Builder, site: Place, kind: Value) -> Value:
    wider = join(site.item, kind) if site.item else kind
    if wider != site.item:
        site.item, b.revised = wider, True
    return wider


def _header(b: Builder, container: Mutable) -> Any:
    return load(b, container.header, HEADER).items  # type: ignore[attr-defined]


def _set_header(b: Builder, header: Pointer, start: Value, length: Value, room: Value) -> None:
    store(b, header, pair(start, length, room), HEADER)
