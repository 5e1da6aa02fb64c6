"""Subscripts, `in`, unpacking, and the functions of the `operator` module."""

import functools
import operator
from collections.abc import Sequence
from typing import Any

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.flow import dispatch
from fewest.compiler.core.registry import implements, inlined, primitive, union_primitive
from fewest.compiler.core.values import NONE, NOT_IMPLEMENTED, Value, const, is_const
from fewest.compiler.ir.runtime import Cause
from fewest.compiler.loading import readers
from fewest.compiler.types.choices import ChoiceType, each_member
from fewest.compiler.types.iterators import may_be_read_on
from fewest.compiler.types.numeric.integers import negation, small
from fewest.compiler.types.numeric.numbers import ARITHMETIC, COMPARISONS
from fewest.compiler.types.objects import is_object
from fewest.compiler.types.protocols import binary, identical, in_place, same, special, truth
from fewest.compiler.types.sequences import shuffled, spans
from fewest.compiler.types.sequences.lists import list_of
from fewest.compiler.types.sequences.shuffled import any_order, row_of
from fewest.compiler.types.sequences.tuples import TupleType, items_of, tuple_of

MOST_ITEMS_IN_REGISTERS = 8


def _subscript(function: Any, name: str) -> Any:
    def emit(b: Builder, target: Value, *operands: Value) -> Value:
        def on(option: Value) -> Value:
            if is_object(option) or option.cls is type:
                return b.unit.fold(b, function, [option, *operands]) or b.unit.call_out(
                    b, function, [option, *operands]
                )
            return special(b, option, name, *operands) or b.throw(TypeError)

        return dispatch(b, target, on)

    return implements(function)(union_primitive(emit))


get_item = _subscript(operator.getitem, "__getitem__")
set_item = _subscript(operator.setitem, "__setitem__")
delete_item = _subscript(operator.delitem, "__delitem__")


@implements(operator.contains)
@union_primitive
def contains(b: Builder, container: Value, item: Value) -> Value:
    def look_in(option: Value) -> Value:
        if is_object(option):
            return b.unit.call_out(b, operator.contains, [option, item])
        return truth(b, special(b, option, "__contains__", item) or b.run(search, option, item))

    return dispatch(b, container, look_in)


@inlined
def search(items: Any, wanted: Any) -> bool:
    for item in any_order(items):  # noqa: SIM110
        if same(item, wanted):
            return True
    return False


def unpacked(b: Builder, value: Value, count: int, star: int | None) -> list[Value]:
    """The items for `count` targets, of which the one at `star` takes a list of the rest."""
    if is_const(value) and value.cls in (tuple, list, str) and star is None:
        b.unit.outside.pin(value.handle, deeply=False)
        items = [b.unit.outside_value(b, item) for item in value.handle]
        return items if len(items) == count else b.throw(ValueError)
    row = row_of(b, value)
    size = spans.length(b, row)
    if may_be_read_on(b, value).obj and star is None:  # Python stops at the first item too many
        b.guard(b.emit(f"icmp sle i64 {size}, {count}"), Cause.RAISES)
    if size.isdigit() and not (int(size) == count if star is None else int(size) >= count - 1):
        b.throw(ValueError)
    if not size.isdigit():
        b.check(
            b.emit(f"icmp eq i64 {size}, {count}" if star is None else f"icmp sge i64 {size}, {count - 1}"), ValueError
        )
    if star is None:
        return [spans.item_at(b, row, str(position)) for position in range(count)]
    ends = [
        str(int(size) - n) if size.isdigit() else b.emit(f"sub i64 {size}, {n}")
        for n in range(count - star - 1, -1, -1)
    ]
    if isinstance(row.type, TupleType):
        middle = spans.copied(b, tuple_of(items_of(row)[star : int(ends[0])]))
    else:
        middle = spans.concatenate(b, tuple, [spans.part(b, row, const(star), small(ends[0]))])
    before, after = ([spans.item_at(b, row, each) for each in part] for part in (map(str, range(star)), ends[:-1]))
    return [*before, list_of(b, const(list), middle), *after]


def joined(b: Builder, pieces: Sequence[Value]) -> Value:
    """Strings, bytes or tuples, end to end."""
    if len(pieces) == 1:
        return pieces[0]
    cls = next(base for base in (tuple, str, bytes) if issubclass(pieces[0].cls, base))
    if all(map(is_const, pieces)) and all(piece.cls is cls for piece in pieces):
        return const(
            b.unit.remember((joined, *pieces), lambda: functools.reduce(operator.add, [p.obj for p in pieces]))
        )
    rows = [spans.sequence(b, piece) for piece in pieces]
    if all(isinstance(row.type, TupleType) for row in rows):
        items = [item for row in rows for item in items_of(row)]
        if len(items) <= MOST_ITEMS_IN_REGISTERS:
            return tuple_of(items)
    return shuffled.joined(b, rows) if cls is tuple else spans.concatenate(b, cls, rows)


@inlined
def merge_mapping(target: Any, source: Any) -> None:
    if not hasattr(source, "keys"):
        raise TypeError
    target.update(source)


def _unary(name: str) -> Any:
    return primitive(lambda b, operand: special(b, operand, name) or b.throw(TypeError))


for _name in ("neg", "pos", "invert", "abs"):
    implements(getattr(operator, _name))(_unary(f"__{_name}__"))
implements(abs)(_unary("__abs__"))
for _name in ARITHMETIC + COMPARISONS:
    _op = getattr(operator, f"__{_name}__")
    implements(_op)(union_primitive(lambda b, left, right, *, op=_op: binary(b, op, left, right)))
for _name in ARITHMETIC:
    _op = getattr(operator, f"__{_name}__")
    implements(getattr(operator, f"i{_name}"))(
        union_primitive(lambda b, left, right, *, op=_op: in_place(b, op, left, right))
    )
implements(operator.truth)(union_primitive(truth))
implements(operator.not_)(union_primitive(lambda b, value: negation(b, truth(b, value))))
implements(operator.is_)(union_primitive(identical))
implements(operator.is_not)(union_primitive(lambda b, left, right: negation(b, identical(b, left, right))))


@implements(bool)
@union_primitive
def _bool(b: Builder, value: Value = NONE) -> Value:
    return truth(b, value)


@implements(object.__eq__, type(None).__eq__)
@primitive
def _is_itself(b: Builder, one: Value, other: Value) -> Value:
    return identical(b, one, other) if one.cls is other.cls else NOT_IMPLEMENTED


@implements(object.__ne__, type(None).__ne__)
@inlined
def _differs(self: Any, other: Any) -> Any:
    cls: Any = type(self)
    is_equal = cls.__eq__(self, other)
    return NotImplemented if is_equal is NotImplemented else not is_equal


implements(*(getattr(object, f"__{name}__") for name in ("lt", "le", "gt", "ge")))(
    primitive(lambda b, one, other: NOT_IMPLEMENTED)
)


@implements(operator.itemgetter.__call__, operator.attrgetter.__call__)
@union_primitive
def _get(b: Builder, getter: Value, source: Value) -> Value | None:
    if isinstance(getter.type, ChoiceType):
        return each_member(b, getter, lambda member: _get(b, member, source))
    keys = const(b.unit.outside.read(getter.cls.__name__, readers.getter_keys, getter.obj)).obj
    if getter.cls is operator.itemgetter:
        found = [get_item(b, source, const(key)) for key in keys]
    else:
        found = [
            functools.reduce(lambda v, name: b.run(getattr, v, const(name)), key.split("."), source) for key in keys
        ]
    return found[0] if len(found) == 1 else tuple_of(found)


@implements(operator.itemgetter)
@inlined
def _item_getter(key: Any) -> Any:
    return lambda source: source[key]
