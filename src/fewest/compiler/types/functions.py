"""Bound methods, `functools.partial`, and keyword arguments."""

from collections.abc import Hashable, Sequence
from functools import partial
from types import BuiltinMethodType, MethodDescriptorType, MethodType, MethodWrapperType, WrapperDescriptorType
from typing import Self

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.registry import implements, union_primitive
from fewest.compiler.core.values import Const, Keywords, Type, Value, const, regs_of
from fewest.compiler.types import objects
from fewest.compiler.types.sequences.tuples import CompositeType, items_of, tuple_of

NO_KEYWORDS = const({})
BOUND_CLASSES = {MethodDescriptorType: BuiltinMethodType, WrapperDescriptorType: MethodWrapperType}


class NamedType(CompositeType):
    """Its last parts have names."""

    def __init__(self, cls: type, items: tuple[Type, ...], names: tuple[str, ...] = ()) -> None:
        super().__init__(cls, items)
        self.names = names
        self._key, self._hash = (*self._key, names), hash((self._key, names))

    def like(self, items: Sequence[Type]) -> Self:
        return type(self)(self.cls, tuple(items), self.names)

    @property
    def family(self) -> Hashable:
        return self.cls, len(self.items), self.names


class KeywordsType(NamedType):
    """A `**keywords` parameter. It can be passed on, or read as a dict."""

    def plain(self, b: Builder, value: Value) -> Value:
        pairs = [tuple_of([const(name), item]) for name, item in zip(self.names, items_of(value), strict=True)]
        freeze_shallowly(b, made := b.run(dict, tuple_of(pairs)))
        return made

    def box(self, b: Builder, value: Value) -> str:
        return objects.box(b, self.plain(b, value))


def freeze_shallowly(b: Builder, value: Value) -> None:
    value.type.freeze(b, value, lambda item: None)


def keywords_of(keywords: Keywords) -> Value:
    values = [*keywords.values()]
    made = KeywordsType(dict, tuple(value.type for value in values), (*keywords,))
    return Value(made, regs_of(values)) if keywords else NO_KEYWORDS


class PartialType(NamedType):
    """The function, its first arguments, and then the values of the keywords."""

    @property
    def family(self) -> Hashable:
        """Joining the methods of two classes would lose which one goes with which instance."""
        return super().family, self.items[0] if isinstance(self.items[0], Const) else None

    def general(self, b: Builder) -> Type:
        function, *rest = self.items
        return self.like(
            [function if isinstance(function, Const) else function.general(b), *(each.general(b) for each in rest)]
        )

    def call(self, b: Builder, value: Value, args: list[Value], keywords: Keywords) -> Value:
        function, first, named = self._split(value)
        return b.call(function, [*first, *args], named | keywords)

    def box(self, b: Builder, value: Value) -> str:
        function, first, named = self._split(value)
        return objects.call(b, const(partial), [function, *first], named)

    def _split(self, value: Value) -> tuple[Value, list[Value], Keywords]:
        function, *rest = items_of(value)
        cut = len(rest) - len(self.names)
        return function, rest[:cut], dict(zip(self.names, rest[cut:], strict=True))


def bound(function: Value, owner: Value) -> Value:
    return PartialType.of(BOUND_CLASSES.get(function.cls, MethodType), [function, owner])


@implements(partial)
@union_primitive
def _partial(b: Builder, function: Value, /, *args: Value, **keywords: Value) -> Value:
    values = [function, *args, *keywords.values()]
    return Value(PartialType(partial, tuple(value.type for value in values), (*keywords,)), regs_of(values))
