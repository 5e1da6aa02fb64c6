"""One of a closed set of constants, such as an enum's members, some names, or the objects in a table.

It is held as a number. An operation on it is made by Python, once for each member, and looked up in the results.
"""

import gc
from collections.abc import Callable, Hashable, Sequence
from enum import Enum
from functools import partial
from math import prod
from types import ModuleType
from typing import Any

from fewest.compiler.core import unions
from fewest.compiler.core.bits import Reader, Writer
from fewest.compiler.core.builder import Builder
from fewest.compiler.core.flow import cases, dispatch
from fewest.compiler.core.outside import is_built_in, is_own
from fewest.compiler.core.unions import join
from fewest.compiler.core.values import (
    FALSE,
    NONE,
    Const,
    Keywords,
    Type,
    Unsupported,
    Unusable,
    Value,
    const,
    is_const,
)
from fewest.compiler.ir.runtime import Context
from fewest.compiler.loading import readers
from fewest.compiler.loading.outlines import is_importable
from fewest.compiler.loading.support import MISSING, Finder, Raised, lookup, own_attribute
from fewest.compiler.types import objects
from fewest.compiler.types.numeric.integers import INT, boolean
from fewest.compiler.types.protocols import freeze, hash_of, hashed
from fewest.compiler.types.sequences import spans
from fewest.compiler.types.sequences.shuffled import collect
from fewest.compiler.types.sequences.spans import SpanType
from fewest.compiler.types.survey import Survey

MOST_CASES = 48  # for which code is repeated
LONGEST_LITERAL = 80
MOST_PAIRS = 4096
MOST_GROWTHS, MOST_REACHED, MOST_NODES = 3, 100_000, 4096
BASES = (str, int, float, tuple, frozenset, set, list, dict)


class Numbering:
    """The objects of one class that the program knows. Strings go by value, and all others by identity."""

    def __init__(self, cls: type) -> None:
        self.cls = cls
        self.objects: list[Any] = []
        self._numbers: dict[Hashable, int] = {}

    def add(self, obj: Any) -> int:
        number = self._numbers.setdefault(obj if self.cls is str else id(obj), len(self.objects))
        if number == len(self.objects):
            self.objects.append(obj)
        return number

    def find(self, obj: Any) -> int:
        return self._numbers.get(obj if self.cls is str else id(obj), -1)


class ChoiceType(Type):
    leaves = ("i64",)

    def __init__(self, numbering: Numbering, domain: frozenset[int]) -> None:
        super().__init__(numbering, domain)
        self.cls, self.numbering, self.domain = numbering.cls, numbering, domain

    @property
    def numbers(self) -> range:
        return range(min(self.domain), max(self.domain) + 1)

    @property
    def members(self) -> dict[int, Any]:
        return {number: self.numbering.objects[number] for number in sorted(self.domain)}

    @property
    def equals_by_number(self) -> bool:
        return self.cls is str or lookup(self.cls, "__eq__") is object.__eq__ or self._is_enum_of_builtin()

    def _is_enum_of_builtin(self) -> bool:
        return issubclass(self.cls, Enum) and hasattr(lookup(self.cls, "__eq__"), "__objclass__")

    def general(self, b: Builder) -> Type:
        return self.join(b, choice_of(b, [*self.cls])) if issubclass(self.cls, Enum) and len(self.cls) else self

    def join(self, b: Builder, other: Any) -> Type:
        if isinstance(other, ChoiceType):
            return self if other.domain <= self.domain else ChoiceType(self.numbering, self.domain | other.domain)
        contents = self.contents_type(b)
        if isinstance(contents, ChoiceType):
            return Unusable(f"mixing a constant {self.cls.__name__} with a new one", "make it a dataclass")
        return join(b, other, contents)

    def accepts(self, other: Type) -> bool:
        return isinstance(other, ChoiceType) and self.cls is other.cls and other.domain <= self.domain

    def convert(self, b: Builder, value: Value) -> Value:
        return self.unbox(b, objects.box(b, value))

    def is_canonical(self, b: Builder) -> bool:
        return self.equals_by_number

    def literal(self, b: Builder, obj: Any) -> Value:
        return Value(self, (str(self.numbering.add(obj)),))

    def contents_type(self, b: Builder) -> Type:
        """What its members would be held as if they were made at run time."""
        members = [*self.members.values()]
        return b.unit.remember((Survey, self), lambda: Survey(b, of_contents=True).of(members))

    def contents(self, b: Builder, value: Value) -> Value:
        if self.cls is str and len(self.domain) == 1 and len(name := self.padded()[0]) <= LONGEST_LITERAL:
            return _spelt_out(b, name, self.contents_type(b))
        if b.unit.outside.writes.has_variables_in(self.cls):
            raise self.lacks("copying, or mixing with new ones, a shared and changing", "give it a copy() method")
        return self._look_up(b, value, ChoiceType.contents, lambda obj: obj, self.contents_type(b))

    def plain(self, b: Builder, value: Value) -> Value:
        if self.cls is str:
            return self.contents(b, value)
        for base in BASES:
            if issubclass(self.cls, base):
                inner = tabulate(b, readers.built_in_value, [const(base), value])
                assert inner
                return inner.type.plain(b, inner)
        return value

    def by_number(self, b: Builder) -> tuple[Any, ...]:
        return b.unit.remember((ChoiceType.box, self), lambda: (*self.numbering.objects[: max(self.domain) + 1],))

    def box(self, b: Builder, value: Value) -> str:
        return objects.tuple_item(b, b.unit.pointer_to(b, self.by_number(b)), value.reg)

    def unbox(self, b: Builder, pointer: str) -> Value:
        finder = b.unit.remember((Finder, self), lambda: Finder(self.members))
        key = pointer if self.cls is str else objects.new(b, "PyLong_FromVoidPtr", f"ptr {pointer}")
        number = objects.api(b, "ptr", "PyDict_GetItem", f"ptr {b.unit.pointer_to(b, finder)}", f"ptr {key}")
        b.expect(b.emit(f"icmp ne ptr {number}, null"))
        return Value(self, (objects.as_i64(b, number),))

    def is_one_field(self, b: Builder) -> bool:
        return True

    def pack(self, b: Builder, value: Value, bits: Writer) -> None:
        bits.put(b.emit(f"sub i64 {value.reg}, {min(self.domain)}"), (len(self.numbers) - 1).bit_length())

    def unpack(self, b: Builder, bits: Reader) -> Value:
        return Value(self, (b.emit(f"add i64 {bits.take()}, {min(self.domain)}"),))

    def hash(self, b: Builder, value: Value) -> str:
        if not issubclass(self.cls, BASES):
            if lookup(self.cls, "__eq__") is not object.__eq__:
                raise self.lacks("hashing")
            return value.reg
        if len(self.domain) == 1:
            return hash_of(b, self.plain(b, value))

        def all_hashes(b: Builder) -> Value:
            size = str(len(self.numbers))
            table = SpanType(tuple, INT, len(self.numbers))
            start = spans.allocate(b, table.item, size)

            def add(position: str) -> None:
                member = Value(self, (b.emit(f"add i64 {position}, {min(self.domain)}"),))
                spans.store(b, table.item, start, position, hashed(b, self.plain(b, member)))

            b.repeat(size, add)
            return table.value(start, size)

        return spans.item_at(b, b.unit.precomputed(b, (hash, self), all_hashes), self.position(b, value)).reg

    def identity(self, b: Builder, value: Value, other: Value) -> Value:
        if self.cls is str:
            return super().identity(b, value, other)
        if result := compare_numbers(b, value, other):
            return result
        made = other if isinstance(value.type, ChoiceType) else value
        return made.type.identity(b, value, other)

    def attribute(self, b: Builder, value: Value, name: str, otherwise: Callable[[], Value]) -> Value:
        if (self.cls, name) in b.unit.outside.writes.variables:
            return b.unit.variable(b, name, own_attribute, value, name, otherwise)
        found = tabulate(b, own_attribute, [value, const(name)])
        assert found
        return dispatch(b, found, lambda option: otherwise() if option.type == Const(MISSING) else option)

    def set_attribute(self, b: Builder, value: Value, name: str, item: Value) -> None:
        if issubclass(self.cls, (type, ModuleType)):
            each_member(b, value, lambda owner: b.unit.set_variable(b, own_attribute, owner.handle, name, item))
        else:
            b.unit.set_variable(b, own_attribute, value, name, item)

    def call(self, b: Builder, value: Value, args: list[Value], keywords: Keywords) -> Value | None:
        if callable(getattr(lookup(self.cls, "__call__"), "__objclass__", None)):
            return each_member(b, value, lambda member: b.call(member, args, keywords))
        return None

    def position(self, b: Builder, value: Value) -> str:
        return b.emit(f"sub i64 {value.reg}, {min(self.domain)}")

    def _look_up(self, b: Builder, value: Value, key: Hashable, function: Callable[[Any], Any], item: Type) -> Value:
        rows = b.unit.remember((key, self), lambda: (*map(function, self.padded()),))
        return spans.item_at(b, table(b, rows, item), self.position(b, value))

    def padded(self) -> list[Any]:
        """A member for each of `numbers`."""
        members = self.members
        first = members[min(self.domain)]
        return [members.get(number, first) for number in self.numbers]


def _spelt_out(b: Builder, text: str, type_: Type) -> Value:
    """In the code itself, which spares converting it for each search."""
    if len(text) == 1:
        return Value(type_, (str(ord(text)),))
    name, letters = f"@{b.unit.name((str, text))}.text", ", ".join(f"i32 {ord(letter)}" for letter in text)
    b.declarations.add(f"{name} = internal constant [{len(text)} x i32] [{letters}]")
    return Value(type_, (name,))


def choice_of(b: Builder, members: Sequence[Any]) -> ChoiceType:
    cls = type(members[0])
    numbering: Numbering = b.unit.remember((Numbering, cls), lambda: Numbering(cls))
    for member in {id(member): member for member in members}.values():
        if cls is str:
            b.unit.outside.pin(member)
        elif not (is_own(member) or is_own(cls) or is_importable(member) or is_built_in(member)):
            b.unit.outside.meet(member, cls.__name__)
    # Sorted, so that the code does not depend on the order of a set.
    return ChoiceType(numbering, frozenset(map(numbering.add, sorted({*members}) if cls is str else members)))


def compare_numbers(b: Builder, one: Value, other: Value) -> Value | None:
    """Whether two choices or constants of one class are the same member."""
    if not all(is_const(each) or isinstance(each.type, ChoiceType) for each in (one, other)):
        return None
    if is_const(one):
        one, other = other, one
    choice: Any = one.type
    if not is_const(other):
        return boolean(b.emit(f"icmp eq i64 {one.reg}, {other.reg}"))
    number = choice.numbering.find(other.obj)
    return boolean(b.emit(f"icmp eq i64 {one.reg}, {number}")) if number in choice.domain else FALSE


def each_member(b: Builder, value: Value, handle: Callable[[Value], Value | None]) -> Value:
    """Translate `handle` for each constant that the value may be."""

    def split(option: Value) -> Value | None:
        if is_const(option):
            return handle(option)
        if not isinstance(option.type, ChoiceType) or len(option.type.domain) > MOST_CASES:
            raise Unsupported(
                "choosing among many names or functions at run time does not compile", "look the values up in a dict"
            )
        return cases(b, option.reg, {n: partial(handle, const(obj)) for n, obj in option.type.members.items()})

    return dispatch(b, value, split)


def show(b: Builder, *values: Value) -> None:
    """Python looks into the outside objects that these may hold. That matters only if the code writes to some."""
    outside = b.unit.outside
    for value in values if outside.writes else ():
        for part in unions.within(b, value.type):
            if isinstance(part, Const):
                outside.show(part.handle)
            elif isinstance(part, ChoiceType):
                outside.show(*part.members.values())


def table(b: Builder, rows: Any, item: Type) -> Value:
    """A constant span of a container's items. The container must be the same one in each translation."""
    return constant(b, rows, SpanType(tuple, item, len(rows)), as_tuple=True)


def constant(b: Builder, obj: Any, type_: Type, *, as_tuple: bool = False) -> Value:
    if b.unit.outside.writes.reaches(obj):  # a loop over it sees the items that it has at first
        copy = b.unit.outside_value(b, obj)
        return unions.convert(b, collect(b, copy) if as_tuple and copy.cls is not tuple else copy, type_)

    def convert(b: Builder) -> Value:
        b.unit.converted.append((obj, type_))
        if b.unit.has_effects:
            b.write_context(Context.IS_CARRYING, "1")
        b.unit.tables[number := b.unit.number_of(obj)] = b.unit.outside.name_of(obj)
        b.write_context(Context.MISFIT_FIELD, str(number))
        pointer = b.unit.pointer_to(b, obj)
        pointer = objects.new(b, "PySequence_Tuple", f"ptr {pointer}") if as_tuple else pointer
        freeze(b, value := objects.unbox(b, pointer, type_), lasts=True)
        return value

    return b.unit.precomputed(b, (Const(obj), type_), convert)


def tabulate(
    b: Builder, function: Any, args: list[Value], accepts: Callable[[list[Any]], bool] = lambda results: True
) -> Value | None:
    """`function(*args)`, where each argument is a constant or a choice. None if the results are not accepted."""
    choices: list[tuple[ChoiceType, Value]] = [(arg.type, arg) for arg in args if isinstance(arg.type, ChoiceType)]
    if len(choices) > 1 and prod(len(choice.numbers) for choice, _ in choices) > MOST_PAIRS:
        return None

    def compute() -> tuple[tuple[Any, ...], Type] | None:
        outside = b.unit.outside
        columns = [(*arg.type.padded(),) if isinstance(arg.type, ChoiceType) else (arg.handle,) for arg in args]
        name = args[-1].handle if function in (getattr, own_attribute) else outside.name_of(*(c[0] for c in columns))
        rows = outside.read(name, readers.outcomes, function, *columns, accepts=are_accepted)
        if rows is MISSING:
            return None
        results = [*rows]
        if len(choices) == 1 and (later := _later_results(b, function, args)) and accepts(later):
            results += later
        first = Const(rows[0])
        if all(Const(row) == first for row in results):
            outside.pin(rows, deeply=False)
            return rows, first
        outside.spend(rows)
        return rows, Survey(b).of(results)

    def are_accepted(rows: tuple[Any, ...]) -> bool:
        return accepts([row for row in rows if not isinstance(row, Raised)])

    found = b.unit.remember((tabulate, function, *(arg.type for arg in args)), compute)
    if found is None:
        return None
    rows, item = found
    result, position = b.unit.outside_value(b, item.handle) if isinstance(item, Const) else NONE, "0"
    if not isinstance(item, Const):
        for choice, value in choices:
            scaled = b.emit(f"mul i64 {position}, {len(choice.numbers)}")
            position = b.emit(f"add i64 {scaled}, {choice.position(b, value)}")
        result = spans.item_at(b, table(b, rows, item), position)
    if not any(isinstance(row, Raised) for row in rows):
        return result
    return dispatch(b, result, lambda each: b.throw(each.obj.error) if issubclass(each.cls, Raised) else each)


def _later_results(b: Builder, function: Any, args: list[Value]) -> list[Any]:
    """Along a chain of links, a choice gains one member in each translation. So once it keeps growing, look ahead."""
    choice = next(arg.type for arg in args if isinstance(arg.type, ChoiceType))
    key = _later_results, function, *(arg.type if is_const(arg) else choice.numbering for arg in args)
    earlier = b.unit.remember(key, list)
    earlier.append(choice.domain)
    if sum(domain < choice.domain for domain in earlier) < MOST_GROWTHS:
        return []
    roots = [*choice.members.values(), *(arg.handle for arg in args if is_const(arg))]
    members = reachable_nodes(roots, choice.cls)
    results = (readers.outcome(function, *(arg.handle if is_const(arg) else each for arg in args)) for each in members)
    return [result for result in results if not isinstance(result, Raised)]


def reachable_nodes(roots: Sequence[Any], cls: type) -> list[Any]:
    """Those of this class among the data that the roots hold, and that it holds."""
    found, seen, nodes = [*roots], {*map(id, roots)}, []
    for obj in found:
        if type(obj) is cls:
            nodes.append(obj)
        if len(nodes) > MOST_NODES and cls is not str:  # describing them would take longer than a search of them
            raise Unsupported(f"a large graph of {cls.__name__} objects does not compile", "number its nodes")
        if len(found) < MOST_REACHED and not (callable(obj) or isinstance(obj, ModuleType)):
            parts = {id(part): part for part in gc.get_referents(obj) if id(part) not in seen}
            seen.update(parts)
            found += parts.values()
    return nodes
