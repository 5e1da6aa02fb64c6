"""The outside objects that compiled code writes to. It works on copies, which are carried back for Python."""

import gc
from collections import deque
from contextlib import suppress
from types import CellType, FunctionType, ModuleType
from typing import Any

from fewest.compiler.errors import FallBack
from fewest.compiler.loading.outlines import base_of
from fewest.compiler.loading.support import MISSING, attributes_of, own_attribute

READ_STALE = "is changed, and also read by way of another object"


class Column:
    """One variable, in each of some namespaces, cells, classes or instances. With no name, it holds them themselves."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.owners: list[Any] = []

    def value_in(self, owner: Any) -> Any:
        if not self.name:
            return owner
        if type(owner) is CellType:
            with suppress(ValueError):
                return owner.cell_contents
        if type(owner) is dict or isinstance(owner, type):
            return (owner if type(owner) is dict else vars(owner)).get(self.name, MISSING)
        return own_attribute(owner, self.name)

    def values(self) -> list[Any]:
        return [*map(self.value_in, self.owners)]

    def assign(self, values: list[Any]) -> None:
        for owner, value in zip(self.owners, values, strict=True) if self.name else ():
            if value is MISSING:
                continue
            if type(owner) is dict:
                owner[self.name] = value
            elif type(owner) is CellType:
                owner.cell_contents = value
            else:
                (type if isinstance(owner, type) else object).__setattr__(owner, self.name, value)


class Originals:
    """Which copy is of which object. So an object that stands twice has one copy, and is changed where it is."""

    def __init__(self) -> None:
        self.constants: list[Any] = []  # that the code takes never to change
        self.shown: list[Any] = []  # that Python looks into for the code, which must not change at any depth
        self.columns: list[Column] = []
        self._constant_ids: set[int] | None = None  # once the tables have been linked
        self._addresses: dict[int, tuple[int, int]] = {}  # by id, with the number of the copy's type
        self._objects: dict[int, Any] = {}  # by address

    def constant_ids(self) -> set[int]:
        return {*map(id, self.constants), *_reached(self.shown)}

    def stale_variables(self, constant_ids: set[int]) -> list[str]:
        """Those that the code sets in its copy, while the original is looked at."""

        def is_seen(owner: Any) -> bool:
            return id(owner) in constant_ids or id(namespace_of(owner)) in constant_ids

        return [column.name for column in self.columns if column.name and any(map(is_seen, column.owners))]

    def start_afresh(self) -> None:
        if self._constant_ids is None:
            self._constant_ids = self.constant_ids()
            if stale := self.stale_variables(self._constant_ids):
                raise FallBack(f"{stale[0]} {READ_STALE}")
        self._addresses, self._objects = {}, {}

    def address_of(self, obj: Any, type_number: int) -> int:
        """0 if it has no copy yet."""
        address, held_as = self._addresses.get(id(obj), (0, type_number))
        if held_as != type_number:
            raise TypeError
        return address

    def note(self, obj: Any, type_number: int, address: int) -> bool:
        """And say whether the copy must stay as it is, since the code also reads the object as a constant."""
        if self._constant_ids is None:
            self.constants.append(obj)
            return False
        self._addresses[id(obj)], self._objects[address] = (address, type_number), obj
        return id(obj) in self._constant_ids

    def updated(self, address: int, made: Any) -> Any:
        """The original of this copy, now like the object that has been made of it. Or else that object."""
        original = self._objects.setdefault(address, made)
        if original is not made:
            _refill(original, made)
        return original


def namespace_of(obj: Any) -> Any:
    """The dict that holds its attributes, or else the object itself."""
    is_instance = type(obj).__dictoffset__ and not issubclass(type(obj), (type, FunctionType))
    return object.__getattribute__(obj, "__dict__") if is_instance else obj


def _reached(roots: list[Any]) -> set[int]:
    """The ids of these, and of all the data that they hold."""
    seen: set[int] = set()
    level = roots
    while new := {id(obj): obj for obj in level if id(obj) not in seen}:
        seen.update(new)
        level = [part for obj in new.values() for part in _parts(obj)]
    return seen


def _parts(obj: Any) -> Any:
    cls = type(obj)
    if issubclass(cls, type):
        return obj.__mro__
    if issubclass(cls, (FunctionType, ModuleType)):
        return ()
    if cls.__name__ == "ndarray":  # which tells the collector of nothing
        return (obj.base, *obj.flat) if obj.dtype == object else (obj.base,)
    return gc.get_referents(obj)


def _refill(original: Any, made: Any) -> None:
    """Without running a subclass's own methods."""
    base = base_of(original)
    if base is None:
        for name, value in attributes_of(made).items():
            object.__setattr__(original, name, value)
        return
    base.clear(original)
    if base in (list, deque, bytearray):
        base.extend(original, base.__iter__(made))
    else:
        base.update(original, dict.items(made) if base is dict else made)
