"""Describes the packing of a type of state, in the terms of `fewest.engine.packing`.

Each case follows that type's `unpack`. A type that has none here is kept in a checkpoint as Python's values.
"""

from collections.abc import Hashable
from typing import Any

from fewest.compiler.core.bits import ITEMS
from fewest.compiler.core.builder import Builder
from fewest.compiler.core.unions import UnionType, holds, holds_itself
from fewest.compiler.core.values import NEVER, Const, Type
from fewest.compiler.ir.runtime import LIMB_BITS
from fewest.compiler.loading.blueprint import Schema
from fewest.compiler.types.choices import ChoiceType
from fewest.compiler.types.containers import ContainerType
from fewest.compiler.types.hashed.bitsets import BitSetType
from fewest.compiler.types.instances import InstanceType
from fewest.compiler.types.numeric.floats import FloatType
from fewest.compiler.types.numeric.integers import BoolType, IntType
from fewest.compiler.types.sequences.characters import CHAR
from fewest.compiler.types.sequences.spans import SpanType
from fewest.compiler.types.sequences.tuples import CompositeType

Path = tuple[Hashable, ...]


class _Undescribed(Exception):
    pass


def schema_of(b: Builder, state: Type) -> Schema | None:
    if holds(b, state, lambda part: holds_itself(b, part)):
        return None
    describer = _Describer(b)
    try:
        return Schema(describer.describe(state, ()), describer.fields, describer.constants)
    except _Undescribed:
        return None


class _Describer:
    def __init__(self, b: Builder) -> None:
        self._b = b
        self.fields: list[int] = []
        self.constants: list[tuple[int, range | None]] = []

    def describe(self, type_: Type, path: Path) -> list[Any]:
        b, name = self._b, getattr(getattr(type_, "cls", None), "__qualname__", "")
        match type_:
            case Const():
                return ["choice", None, self._constants(type_.handle, None)]
            case ChoiceType():
                return ["choice", self._field(path), self._members(type_)]
            case IntType() if type_.cls is int:
                return ["int", self._field(path)] if type_.is_one_field(b) else self._wide(path, type_.width)
            case BoolType() if type_.cls is bool:
                return ["bool", self._field(path)]
            case FloatType() if type_.cls is float:
                return ["float", self._field(path), ["int", self._field((*path, int))], self._wide((*path, float), 64)]
            case BitSetType(item=ChoiceType() as item):
                return ["bits", self._wide(path, len(item.numbers), is_signed=False), self._members(item)]
            case BitSetType():
                return [
                    "bits",
                    self._wide(path, type_.width, is_signed=False),
                    "letter" if type_.item == CHAR else "int",
                ]
            case UnionType():
                tag = self._field(path)
                return ["union", tag, [self.describe(option, (*path, option.family)) for option in type_.options]]
            case CompositeType() if issubclass(type_.cls, tuple) or type_.cls is complex:
                return ["record", name, [self.describe(item, (*path, at)) for at, item in enumerate(type_.items)]]
            case SpanType() if type_.cls in (str, bytes) or issubclass(type_.cls, tuple):
                return self._row(name, type_, path)
            case ContainerType() if type_.cls in (list, set, frozenset, dict):
                return self._row(name, type_.span_type(b), path)
            case InstanceType():
                mask, attributes = self._field(path), type_.attributes(b).items()
                return ["instance", name, mask, [[key, self.describe(item, (*path, key))] for key, item in attributes]]
        if type_ == CHAR:
            return ["letter", self._field(path)]
        raise _Undescribed

    def _row(self, name: str, span: SpanType, path: Path) -> list[Any]:
        size = ["int", self._field(path)] if span.size is None else span.size
        item = ["record", "tuple", []] if span.item is NEVER else self.describe(span.item, (*path, ITEMS))
        return ["row", name, size, item]

    def _wide(self, path: Path, bits: int, *, is_signed: bool = True) -> list[Any]:
        return ["wide", [self._field((*path, start)) for start in range(0, bits, LIMB_BITS)], bits * is_signed]

    def _field(self, path: Path) -> int:
        self.fields.append(self._b.unit.field(path, None))
        return len(self.fields) - 1

    def _members(self, choice: ChoiceType) -> int:
        return self._constants(choice.by_number(self._b), choice.numbers)

    def _constants(self, held: object, positions: range | None) -> int:
        self.constants.append((self._b.unit.number_of(held), positions))
        return len(self.constants) - 1
