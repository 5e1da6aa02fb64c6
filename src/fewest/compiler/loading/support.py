"""What compiled code calls in Python, and the markers in its tables. Loading it then needs no translator."""

import gc
import operator
from collections.abc import Iterable
from enum import Enum
from functools import cache, lru_cache
from types import BuiltinFunctionType, FunctionType, ModuleType, NoneType
from typing import Any

from fewest.compiler.errors import FallBack
from fewest.compiler.ir.runtime import EXACT_COST_BITS

SLOT = type(slice.start)
IMMUTABLE = (int, float, complex, str, bytes, NoneType, range, tuple, frozenset)
NEVER_COPIED = (type, Enum, FunctionType, BuiltinFunctionType, ModuleType)


class Singleton:
    """Each subclass has one instance, which therefore always stays a constant."""

    only: "Singleton"

    def __init__(self) -> None:
        type(self).only = self

    def __reduce__(self) -> Any:
        return sentinel, (type(self).__name__,)


@cache
def sentinel(name: str) -> Any:
    return type(name, (Singleton,), {})()


def lookup(cls: type, name: str) -> Any:
    """A class's attribute as Python finds it for an instance, or `MISSING`."""
    for base in cls.__mro__:
        if name in base.__dict__:
            return base.__dict__[name]
    return MISSING


def own_attribute(obj: Any, name: str) -> Any:
    """From the instance's dict or slots, or `MISSING`."""
    if type(slot := lookup(type(obj), name)) is SLOT:
        try:
            return slot.__get__(obj)
        except AttributeError:
            return MISSING
    return object.__getattribute__(obj, "__dict__").get(name, MISSING) if type(obj).__dictoffset__ else MISSING


@lru_cache(maxsize=256)
def slot_names(cls: type) -> list[str]:
    return [name for base in cls.__mro__ for name, found in vars(base).items() if type(found) is SLOT]


def attributes_of(obj: Any) -> dict[str, Any]:
    """Its own dict, which must not be changed, or a copy with its slots too."""
    own = object.__getattribute__(obj, "__dict__") if type(obj).__dictoffset__ else {}
    if not (slots := slot_names(type(obj))):  # type: ignore[arg-type]
        return own
    return own | {name: found for name in slots if (found := own_attribute(obj, name)) is not MISSING}


def is_in_order(names: Iterable[str], order: Iterable[str]) -> bool:
    left = iter(order)
    return all(name in left for name in names)


def is_unchanging(cls: type) -> bool:
    """Whatever its parts may do."""
    return issubclass(cls, IMMUTABLE) or getattr(getattr(cls, "__dataclass_params__", None), "frozen", False)


def has_shared_parts(root: Any, skips_links: bool = False) -> bool:
    """Whether an object that can change stands twice within it, or else within what is packed of a node."""
    level, seen = gc.get_referents(root) if skips_links else [root], set[int]()
    skipped = (*NEVER_COPIED, type(root)) if skips_links else NEVER_COPIED
    while level:  # a whole level at a time, and each class once, as a state may have thousands of parts
        followed = {cls for cls in {*map(type, level)} if not issubclass(cls, skipped)}
        changing = {cls for cls in followed if not is_unchanging(cls)}
        found, known = [id(obj) for obj in level if type(obj) in changing], len(seen)
        seen.update(found)
        if len(seen) < known + len(found):
            return True
        level = gc.get_referents(*[obj for obj in level if type(obj) in followed])
    return False


class Handles:
    """Numbers the objects that states hold."""

    def __init__(self) -> None:
        self.objects: list[Any] = []
        self._numbers: dict[Any, int] = {}

    def number(self, obj: Any) -> int:
        """Equal objects may yet differ, as Decimal("1.0") and Decimal("1.00") do."""
        look = None if lookup(type(obj), "__repr__") is object.__repr__ else repr(obj)
        number = self._numbers.setdefault((type(obj), look, obj), len(self.objects))
        if number == len(self.objects):
            self.objects.append(obj)
        return number


class Finder(dict[Any, int]):
    """The number of each member of a choice: a string by value, any other by its id. It can be saved."""

    def __init__(self, members: dict[int, Any]) -> None:
        super().__init__({obj if type(obj) is str else id(obj): number for number, obj in members.items()})
        self._members = members

    def __reduce__(self) -> Any:
        return Finder, (self._members,)


class Raised(Singleton):
    """In a table, stands for an exception."""

    error: type = Exception

    def __init__(self, error: type) -> None:
        super().__init__()
        self.error = error

    def __reduce__(self) -> Any:
        return raised, (self.error,)


@cache
def raised(error: Any) -> Any:
    return type("raised", (Raised,), {})(error)


def filled(base: Any, cls: type, items: Iterable[Any]) -> Any:
    """Without running a subclass's own methods."""
    if base is frozenset:
        return frozenset.__new__(cls, items)
    container = base.__new__(cls)
    base.__init__(container, items)
    return container


def from_bytes(data: bytes) -> int:
    return int.from_bytes(data, "little", signed=True)


def to_bytes(number: int, size: int) -> bytes:
    return operator.index(number).to_bytes(size, "little", signed=True)


MISSING = sentinel("missing")


def exact_cost(cost: Any) -> float:
    """A cost or an estimate, as compiled code holds it."""
    plain = cost.item() if getattr(cost, "shape", None) == () else cost
    if type(plain) is float or (isinstance(plain, int) and plain.bit_length() <= EXACT_COST_BITS):
        return float(plain)
    remedy = "divide them all by a common factor" if isinstance(plain, int) else "scale them all to ints"
    raise FallBack(f"a cost or estimate of {cost!r} cannot be held exactly in a float; {remedy}")
