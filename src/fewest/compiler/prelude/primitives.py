"""The operations that the prelude needs and Python lacks. They have meaning only in translated code."""

from typing import Any, NamedTuple


class Primitive(NamedTuple):
    name: str


raw: Any = Primitive("raw")  # raw(container): its storage, as a list of items, code points or (key, value) pairs
recast: Any = Primitive("recast")  # recast(items, cls): the inverse of `raw`
push: Any = Primitive("push")  # push(items, item)
shrink: Any = Primitive("shrink")  # shrink(items, front, back): drop that many items from each end
locate: Any = Primitive("locate")  # locate(dict or set, key): the key's position, or -1
value_at: Any = Primitive("value_at")  # value_at(dict, position)
fields: Any = Primitive("fields")  # fields(value): a tuple's or record's items, else ()
rankable: Any = Primitive("rankable")  # rankable(value): the value, if such values are totally ordered
fused: Any = Primitive("fused")  # fused(a, b, c): a * b + c, rounded once
