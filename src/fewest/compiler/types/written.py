"""Outside variables and containers that the functions write to. Each is an item of a list that lasts: a column."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any

from fewest.compiler.core.builder import Builder
from fewest.compiler.core.cells import Cell
from fewest.compiler.core.facts import Fact
from fewest.compiler.core.outside import CHANGEABLE
from fewest.compiler.core.unions import holds, within
from fewest.compiler.core.unit import Unit
from fewest.compiler.core.values import Type, Unsupported, Value, const
from fewest.compiler.ir.runtime import Context
from fewest.compiler.loading import readers
from fewest.compiler.loading.copies import READ_STALE, Column, Originals, namespace_of
from fewest.compiler.loading.support import is_unchanging, own_attribute
from fewest.compiler.types import objects
from fewest.compiler.types.choices import ChoiceType, table
from fewest.compiler.types.containers import ContainerType, overwrite
from fewest.compiler.types.instances import InstanceType
from fewest.compiler.types.numeric.integers import SMALL, small
from fewest.compiler.types.sequences import spans
from fewest.compiler.types.sequences.lists import ListType
from fewest.compiler.types.survey import Survey

ATTRIBUTE_READERS = (own_attribute, readers.attribute)


class HeldColumn:
    """A cell of the context points to it."""

    def __init__(self, b: Builder, name: str) -> None:
        self.column, self.type, self._cell = Column(name), ListType(list, Cell()), b.unit.reserve(1)
        self._positions: dict[int, int] = {}
        self._line = b.frame.line

    def position_of(self, b: Builder, owner: Value) -> str:
        """Of a constant or a choice."""
        if not isinstance(owner.type, ChoiceType):
            return str(*self._positions_of(b, [owner.handle]))
        choice = owner.type
        rows = b.unit.remember((self, choice), lambda: (*self._positions_of(b, choice.padded()),))
        return spans.item_at(b, table(b, rows, SMALL), choice.position(b, owner)).reg

    def _positions_of(self, b: Builder, owners: Sequence[Any]) -> Iterator[int]:
        new = {id(owner): owner for owner in owners if id(owner) not in self._positions}
        for owner in new.values():
            self._positions[id(owner)] = len(self.column.owners)
            self.column.owners.append(owner)
            b.unit.outside.meet(owner, self.column.name)
        if new:
            values = [*map(self.column.value_in, new.values())]
            b.unit.outside.spend(values)
            self.type.cell.admit(b, Survey(b, of_states=True).of(values))
            self._note_what_lasts(b)
        return (self._positions[id(owner)] for owner in owners)

    def _note_what_lasts(self, b: Builder) -> None:
        for cell in _cells(b, self.type):
            cell.lasts.revise(True)

    def _list(self, b: Builder) -> Value:
        return Value(self.type, (b.read_context(self._cell, "ptr"),))

    def load(self, b: Builder, position: str) -> Value:
        return self.type.item_at(b, self._list(b), position)

    def store(self, b: Builder, position: str, item: Value) -> None:
        b.mutations += 1
        overwrite(b, self._list(b), small(position), item)

    def carry_in(self, b: Builder) -> None:
        b.frame = b.frame._replace(line=self._line)
        if holds(b, self.type, lambda part: _cannot_last(b, part)):
            b.refuse("this keeps an object that cannot be given back to Python", "keep numbers, text or tuples of it")
        self._note_what_lasts(b)
        values = objects.call(b, const(Column.values), [const(self.column)])
        b.write_context(self._cell, objects.unbox(b, values, self.type).reg, "ptr")

    def carry_back(self, b: Builder) -> None:
        objects.call(b, const(Column.assign), [const(self.column), self._list(b)])


def _cannot_last(b: Builder, part: Type) -> bool:
    if part.absorbs or isinstance(part, objects.ObjectType):
        return True
    if isinstance(part, InstanceType):
        return part.is_cut(b)
    return part.is_mutable and not isinstance(part, ContainerType) and not is_unchanging(part.cls)


def _columns(b: Builder) -> Fact:
    return b.unit.point.fact(HeldColumn, {})


def column_of(b: Builder, key: Hashable, name: str) -> HeldColumn:
    if b.unit.is_trial:
        raise Unsupported("Python would not see what compiled code has written", "pass it as an argument")
    columns = _columns(b)
    if key not in columns.value:
        columns.revise(columns.value | {key: HeldColumn(b, name)})
    return columns.value[key]


def outside_value(b: Builder, obj: Any) -> Value:
    """The copy of an object that is written to, or else a constant."""
    if not b.unit.outside.writes.reaches(obj):
        return const(obj)
    column = column_of(b, id(obj), "")
    return column.load(b, column.position_of(b, const(obj)))


def carry_in(b: Builder, *_: Any) -> str:
    for cell in (Context.IS_CARRYING, Context.KEEPS_ARENA):
        b.write_context(cell, "1")
    for column in b.read(_columns(b)).values():
        column.carry_in(b)
    return "0"


def carry_back(b: Builder, *_: Any) -> str:
    for cell in (Context.IS_CARRYING, Context.IGNORES_ORDER):
        b.write_context(cell, "1")
    for column in b.read(_columns(b)).values():
        column.carry_back(b)
    return "0"


def note_written_tables(b: Builder) -> bool:
    """Those with a part that is written to. Says whether others may be, whose parts meet containers that calls make."""
    is_in_doubt = False
    for obj, type_ in b.unit.converted:
        cells = [cell for cell in _cells(b, type_) if cell.is_written]
        if cells and (b.unit.policy.writes_to_tables or not all(cell.is_made for cell in cells)):
            b.unit.outside.writes.add_container(obj)
        else:
            is_in_doubt |= bool(cells)
    return is_in_doubt


def _cells(b: Builder, type_: Type) -> list[Cell]:
    return [part.cell.leader for part in within(b, type_) if isinstance(part, ContainerType)]


def originals_of(unit: Unit) -> Originals:
    """Once all is translated. Raises `Unsupported` if the code takes for a constant what it writes to."""
    outside, originals = unit.outside, unit.remember(Originals, Originals)
    originals.constants += outside.constants()
    originals.constants += (obj for obj in unit.objects if id(obj) in outside.met and isinstance(obj, CHANGEABLE))
    originals.shown = outside.shown()
    originals.columns = [held.column for held in unit.point.fact(HeldColumn, {}).value.values()]
    constant_ids = originals.constant_ids()
    namespace_ids = {id(namespace_of(read.operands[0])) for read in outside.reads if read.reader in ATTRIBUTE_READERS}
    stale = originals.stale_variables(constant_ids)
    read_ids = constant_ids | namespace_ids
    stale += (outside.name_of(obj) for obj in outside.writes.containers.values() if id(obj) in read_ids)
    if stale:
        raise Unsupported(f"{stale[0]} {READ_STALE}", "read it directly, as it is changed")
    return originals
