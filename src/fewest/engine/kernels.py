"""The machine code of each algorithm, and loading it."""

from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any, NamedTuple, TypeAlias

from fewest.engine.builds import Build
from fewest.errors import CompileError

Function: TypeAlias = Callable[..., Any]  # an algorithm's
Kernel: TypeAlias = Callable[[int, int | bytes, int], int]


class Kernels(NamedTuple):
    """Each takes the address of a struct and two words, and runs without the GIL."""

    run: Kernel
    assist: Kernel
    insert_all: Kernel
    add: Kernel
    look_up: Kernel
    gather: Kernel
    walk_back: Kernel


_builds: dict[tuple[Function, bool], Build] = {}
_loaded: dict[Build, tuple[Any, object]] = {}  # with the library, which must stay alive


def build_of(function: Function, optimises: bool = False) -> Build:
    if (function, optimises) not in _builds:
        name, file = function.__name__, function.__code__.co_filename
        if function.__module__ == "__main__":  # the helper would have to run the program
            raise CompileError(f"the algorithm {name} must be in a module of its own")
        variant = ["optimising"] if optimises else []
        build = Build("_".join([name, *variant]), [file], "algorithms", function.__module__, file, name, *variant)
        _builds.setdefault((function, optimises), build)
    return _builds[function, optimises]


def load(function: Function, optimises: bool = False) -> Kernels:
    return linked_kernels(build_of(function, optimises), Kernels)


def linked_kernels(build: Build, kind: Any) -> Any:
    """A named tuple of this kind. The build must be ready. Raises `CompileError`."""
    if build not in _loaded:
        from ctypes import PYFUNCTYPE, c_int64, c_void_p

        from fewest.compiler.ir.linking import Library

        # This kind of call raises what a callback has left pending. The kernel itself lets go of the GIL.
        signature, library = PYFUNCTYPE(c_int64, c_void_p, c_void_p, c_int64), Library(build.code)
        _loaded.setdefault(build, (kind(*(signature(library.address(name)) for name in kind._fields)), library))
    return _loaded[build][0]


@cache
def parts_of(function: Callable[..., Any]) -> list[Any]:
    """It and the functions that it calls, however indirectly."""
    parts: list[Any] = [function]
    for part in parts:  # the list grows as it is read
        called = (part.__globals__.get(name) for name in part.__code__.co_names)
        parts += [other for other in called if isinstance(other, FunctionType) and other not in parts]
    return parts
