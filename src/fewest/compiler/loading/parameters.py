"""The small numbers that a goal or heuristic closes over, such as a target's coordinates.

Where they differ from one search to the next they are data in the context, so that one compilation serves them all.
"""

from collections.abc import Iterator
from contextlib import suppress
from types import FunctionType
from typing import Any, TypeAlias

from fewest.compiler.ir.runtime import MOST_PARAMETERS, SMALL_BITS
from fewest.problem import Problem

Source: TypeAlias = int | tuple[int, int]  # the id of a cell, or that of a function with the position of a default


class Parameters:
    def __init__(self, problem: Problem | None = None) -> None:
        self.numbers: list[int] = []
        self.shapes: dict[Source, Any] = {}  # a number's position, or a tuple of shapes
        for function in (problem.goal, problem.heuristic) if problem else ():
            for source, value in _sources(function) if isinstance(function, FunctionType) else ():
                if source not in self.shapes and len(self.numbers) + _count(value) <= MOST_PARAMETERS:
                    self.shapes[source] = self._shape(value)

    def _shape(self, value: Any) -> Any:
        if type(value) is tuple:
            return tuple(map(self._shape, value))
        self.numbers.append(value)
        return len(self.numbers) - 1


def _sources(function: FunctionType) -> Iterator[tuple[Source, Any]]:
    for position, default in enumerate(function.__defaults__ or ()):
        yield (id(function), position), default
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # it is empty
            yield id(cell), cell.cell_contents


def _count(value: Any) -> int:
    """Too many, for anything but small integers and tuples of them."""
    if type(value) is tuple and len(value) <= MOST_PARAMETERS:
        return sum(map(_count, value))
    return 1 if type(value) is int and value.bit_length() < SMALL_BITS else MOST_PARAMETERS + 1
