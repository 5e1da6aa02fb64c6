"""Classes whose fields are shared with kernels, and whose `@native` methods become part of them."""

from collections.abc import Callable
from typing import Annotated, Any, ClassVar, TypeAlias, TypeVar

from fewest.engine.arrays import FLOAT, ID, WORD, address_of

Function = TypeVar("Function", bound=Callable[..., Any])

# In a kernel these fields are bare pointers, with no length and no checks.
Words: TypeAlias = Annotated[Any, WORD]
Ids: TypeAlias = Annotated[Any, ID]
Floats: TypeAlias = Annotated[Any, FLOAT]

PADDING = 8  # cells on each side, so that structs that two threads write never share a cache line


def native(method: Function) -> Function:
    """Marks a method that runs in kernels. It is inlined, so that naming a step costs nothing."""
    method.is_inlined = True  # type: ignore[attr-defined]
    return method


def outlined(method: Function) -> Function:
    """Marks a method that runs in kernels, and is too large or too rarely run to be copied into each caller."""
    method.is_inlined = False  # type: ignore[attr-defined]
    return method


class Struct:
    """In a kernel, a pointer to 8-byte cells: the Python object, then each field. All fields start as 0.

    A subclass's annotations are its fields: int, float, an array alias from above, or another `Struct`.
    """

    fields: ClassVar[dict[str, Any]] = {}

    def __init__(self) -> None:
        cells = memoryview(bytearray(8 * (1 + len(self.fields) + 2 * PADDING)))[8 * PADDING :]
        self._words, self._floats, self.address = cells.cast("q"), cells.cast("d"), address_of(cells)
        self._words[0] = id(self)

    def __init_subclass__(cls) -> None:
        cls.fields = cls.fields | cls.__annotations__
        for cell, (name, annotation) in enumerate(cls.fields.items(), 1):
            kind = _Int if annotation is int else _Float if annotation is float else _Pointer
            setattr(cls, name, kind(name, cell))

    def refer(self, name: str, other: "Struct") -> None:
        """Set a field for kernels alone, without keeping `other` alive: a cycle would hold on to gigabytes."""
        self._words[vars(type(self))[name].cell] = other.address


class _Field:
    def __init__(self, name: str, cell: int) -> None:
        self.name, self.cell = name, cell


class _Int(_Field):
    def __get__(self, struct: Struct, owner: type) -> int:
        return struct._words[self.cell]

    def __set__(self, struct: Struct, value: int) -> None:
        struct._words[self.cell] = value


class _Float(_Field):
    def __get__(self, struct: Struct, owner: type) -> float:
        return struct._floats[self.cell]

    def __set__(self, struct: Struct, value: float) -> None:
        struct._floats[self.cell] = value


class _Pointer(_Field):
    """Python reads it from the instance's dict, which also keeps it alive."""

    def __set__(self, struct: Struct, value: Any) -> None:
        struct._words[self.cell] = address_of(value) if type(value) is memoryview else value.address
        struct.__dict__[self.name] = value
