"""Turns what a translation has read into guards, which also find the objects that its code refers to."""

import io
import operator
import types
from collections import defaultdict, deque
from collections.abc import Sequence
from contextlib import suppress
from enum import Enum
from pickle import Pickler
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any

from fewest.compiler.core.outside import Outside, Read, is_built_in, is_own
from fewest.compiler.loading import guards, readers
from fewest.compiler.loading.guards import Guard, Place
from fewest.compiler.loading.outlines import contents, is_atom, is_importable, is_library, named, outline
from fewest.compiler.loading.support import Singleton, lookup
from fewest.problem import Problem

MOST_SEARCHED = 500_000  # objects, for one that came in within a table or a state
VALUES = (tuple, frozenset, str, bytes)


class Unguarded(Exception):
    """The code rests on an object that another search could not find."""


def guards_of(outside: Outside, problem: Problem, objects: Sequence[Any]) -> tuple[Guard, ...] | None:
    """The last guard finds a list like `objects`. None if the code can serve this search only."""
    writer = _Writer(outside, problem)
    try:
        for each in outside.reads:
            writer.add_read(each)
        writer.finish([*objects])
    except (Unguarded, RecursionError):
        return None
    return (*writer.guards,)


class _Writer:
    def __init__(self, outside: Outside, problem: Problem) -> None:
        self.guards: list[Guard] = []
        self._outside, self._problem = outside, problem
        self._found: list[Any] = [problem]
        self._places = {id(problem): Place(0)}  # of the objects whose outlines are guarded
        self._copies: dict[int, Place] = {}  # of those that the translation made
        self._ways: dict[int, Place] = {}  # of those that only lead to another
        self._unwritten = {id(each): each for each in outside.reads}
        self._sources: dict[int, list[Read]] = defaultdict(list)  # by result
        for each in outside.reads:
            self._sources[id(each.result)].append(each)
        self._classes = [*outside.classes]
        self._search = _Search()
        self._outlined: list[Any] = []  # since the last search

    def add_read(self, read: Read) -> None:
        if not self._unwritten.pop(id(read), None):
            return
        if read.reader in (readers.cell, readers.default) and self._is_part_of_library(read.operands[0]):
            self._outside.met.pop(id(read.result), None)
            return
        operands = [self._operand(each) for each in (read.reader, *read.operands)]
        self._note(read.name, self._add(read.name, guards.read, operands, [read.result]))

    def _is_part_of_library(self, function: FunctionType) -> bool:
        """Such as a method of `Fraction`. The library's version stands for its variables."""
        return id(function) not in self._places and is_library(function)

    def finish(self, objects: list[Any]) -> None:
        for cls in self._outside.classes:
            self.place_of(cls)
        pickled, parts = self._pickled(objects)
        distinct = [place for place in self._places.values() if not isinstance(self._found[place], VALUES)]
        self._add("which objects are one and the same", guards.are_distinct, distinct, [True])
        self._add("a constant", guards.remade, [pickled, *parts], [objects])

    def _add(self, name: str, function: Any, operands: Sequence[Any], items: Sequence[Any]) -> list[Place]:
        """A guard, and the places of the objects that it finds."""
        expected, others = guards.divided(items)
        self.guards.append(Guard(name, function, (*operands,), expected))
        self._found += others
        return [*map(Place, range(len(self._found) - len(others), len(self._found)))]

    def _note(self, name: str, places: list[Place]) -> None:
        """Guard the outlines of the objects in these places, and the items of those that are pinned."""
        waiting = deque((name, place) for place in places)
        while waiting:
            name, place = waiting.popleft()
            obj = self._found[place]
            if (first := self._places.setdefault(id(obj), place)) != place:
                self._add(name, guards.are_one, [place, first], [True])
                continue
            self._outlined.append(obj)
            name = obj.__qualname__ if isinstance(obj, (type, FunctionType)) else name
            is_pinned = id(obj) in self._outside.pinned
            for function in (outline, contents) if is_pinned else (outline,):
                waiting += ((name, part) for part in self._add(name, function, [place], function(obj)))

    def _operand(self, obj: Any) -> Any:
        if is_atom(obj) or is_built_in(obj) or (is_own(obj) and type(obj) is FunctionType):
            return obj
        if id(obj) in self._places or self._is_outside(obj):
            return self.place_of(obj)
        if id(obj) not in self._copies:
            pickled, parts = self._pickled(obj)
            (self._copies[id(obj)],) = self._add("a constant", guards.remade, [pickled, *parts], [obj])
        return self._copies[id(obj)]

    def _pickled(self, obj: Any) -> tuple[bytes, list[Place]]:
        pickler = _Pickler(data := io.BytesIO(), self)
        try:
            pickler.dump(obj)
        except Exception as error:
            raise Unguarded from error
        return data.getvalue(), [*pickler.parts]

    def must_be_found(self, obj: Any) -> bool:
        return not is_atom(obj) and (id(obj) in self._places or self._is_outside(obj))

    def _is_outside(self, obj: Any) -> bool:
        """Otherwise a copy will do, or its name."""
        cls = type(obj)
        if id(obj) in self._outside.met and not isinstance(obj, Enum):
            return True
        if isinstance(obj, (type, FunctionType)):
            return not (is_own(obj) or is_importable(obj) or (isinstance(obj, type) and issubclass(obj, Singleton)))
        if is_own(cls) or isinstance(obj, (Singleton, Enum, tuple, MethodType, BuiltinFunctionType, type(...))):
            return False
        has_identity = lookup(cls, "__eq__") is object.__eq__ and not callable(obj) and obj is not NotImplemented
        return has_identity or not is_library(cls)

    def place_of(self, obj: Any) -> Place:
        """If no guard has found it yet, it is sought by name, in later reads, in classes, and in other objects."""
        if id(obj) not in self._places and isinstance(obj, (type, ModuleType)):
            self._seek_by_name(obj)
        for read in self._sources.get(id(obj), ()):
            if id(obj) not in self._places and all(is_atom(each) or id(each) in self._places for each in read.operands):
                self.add_read(read)
        if id(obj) not in self._places:
            self._place_classes()
        if id(obj) not in self._places:
            self._search.start_from(self._outlined)
            self._outlined.clear()
            self._note(self._outside.name_of(obj), [self._way_to(obj, self._search.holders(obj, self._problem))])
        return self._places[id(obj)]

    def _place_classes(self) -> None:
        """Those of states and tables, whose methods may be what is sought. A later read may find the others."""
        while self._classes:
            with suppress(Unguarded):
                self.place_of(self._classes.pop())

    def _seek_by_name(self, obj: Any) -> None:
        way: list[Any]
        if isinstance(obj, ModuleType):
            way = [readers.module, obj.__name__]
        elif named(obj.__module__, obj.__qualname__) is obj:
            way = [named, obj.__module__, obj.__qualname__]
        elif name := next((name for name, each in vars(types).items() if each is obj), None):
            way = [named, "types", name]
        elif instance := next((place for place in self._places.values() if type(self._found[place]) is obj), None):
            way = [type, instance]
        else:
            return
        self._note(obj.__name__, self._add(obj.__name__, guards.read, way, [obj]))

    def _way_to(self, obj: Any, holders: dict[int, tuple[Any, tuple[Any, ...], int]]) -> Place:
        """Any way will do: converting a table or a state checks that it holds the very object."""
        if id(obj) in self._places:
            return self._places[id(obj)]
        if id(obj) not in self._ways:
            holder, parts, position = holders[id(obj)]
            name = self._outside.name_of(holder, obj)
            if id(parts) not in self._ways:
                way = [readers.parts_of, self._way_to(holder, holders)]
                (self._ways[id(parts)],) = self._add(name, guards.read, way, [parts])
            way = [operator.getitem, self._ways[id(parts)], position]
            (self._ways[id(obj)],) = self._add(name, guards.read, way, [obj])
        return self._ways[id(obj)]


class _Search:
    """Breadth first through items and attributes. It goes on from where it stopped."""

    def __init__(self) -> None:
        self._holders: dict[int, tuple[Any, tuple[Any, ...], int]] = {}
        self._waiting: deque[Any] = deque()
        self._seen: set[int] = set()

    def start_from(self, roots: list[Any]) -> None:
        self._waiting += (root for root in roots if id(root) not in self._seen)
        self._seen.update(map(id, roots))

    def holders(self, wanted: Any, problem: Problem) -> dict[int, tuple[Any, tuple[Any, ...], int]]:
        """For each object on the way: what holds it, the parts of that, and its position among them."""
        self.start_from([problem])
        while id(wanted) not in self._holders:
            if not self._waiting or len(self._seen) > MOST_SEARCHED:
                raise Unguarded
            parts = readers.parts_of(holder := self._waiting.popleft())
            for position, part in enumerate(parts):
                if id(part) not in self._seen and not is_atom(part):
                    self._holders[id(part)] = holder, parts, position
                    self._seen.add(id(part))
                    self._waiting.append(part)
        return self._holders


class _Pickler(Pickler):
    def __init__(self, file: io.BytesIO, writer: _Writer) -> None:
        super().__init__(file, 5)
        self._writer = writer
        self.parts: dict[Place, int] = {}

    def persistent_id(self, obj: Any) -> int | None:
        if not self._writer.must_be_found(obj):
            return None
        return self.parts.setdefault(self._writer.place_of(obj), len(self.parts))

    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, type) and issubclass(obj, Singleton):
            return type, (obj.only,)
        if isinstance(obj, tuple) and not isinstance(obj, Enum):  # its class may take other arguments
            return tuple.__new__, (type(obj), (*tuple.__iter__(obj),))
        return NotImplemented
