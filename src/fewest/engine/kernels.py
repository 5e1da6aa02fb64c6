"""The machine code of each algorithm: whether it is ready, building it in the background, and loading it.

This module is cheap to import. It starts no process, and loads no LLVM, until asked to.
"""

import atexit
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from types import FunctionType
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from fewest.algorithms.workspace import Algorithm
from fewest.diskcache import KERNELS
from fewest.engine.sources import PACKAGE, version_of
from fewest.errors import CompileError

if TYPE_CHECKING:
    from fewest.compiler.helper import Helper

BUILDER = "fewest.engine.building"
BUILDER_FILE = os.path.join(PACKAGE, "engine", "building", "object_code.py")
USUAL_BUILD_SECONDS, LONGEST_BUILD_SECONDS = 2.5, 10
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


_object_code: dict[Algorithm, bytes] = {}
_loaded: dict[Algorithm, tuple[Kernels, object]] = {}  # with the library, which must stay alive
_builds: dict[Algorithm, "Helper"] = {}
_lock = threading.Lock()


def is_ready(text: Algorithm) -> bool:
    """Whether `load` can be called. While a build runs, this costs next to nothing."""
    if text in _object_code:
        return True
    if text in _builds:
        with suppress(CompileError):  # `wait` reports it
            _receive(text, 0)
    elif code := KERNELS.read(name_of(text)):
        _object_code[text] = bytes(code)
    return text in _object_code


def start_building(text: Algorithm) -> None:
    """Unless the kernels are ready or on their way. Raises `CompileError`."""
    with _lock:
        if not is_ready(text) and text not in _builds:
            from fewest.compiler.helper import Helper

            build = Helper(BUILDER, "numba", "llvmlite", "numpy")
            build.submit(f"{text.__module__} {text.__name__} {name_of(text)}".encode())
            _builds[text] = build


def wait(text: Algorithm, timeout: float | None = None) -> bool:
    """Start building if need be, and say whether the kernels are ready in time. Raises `CompileError` if it fails."""
    start_building(text)
    if text not in _object_code:
        _receive(text, timeout)
    return text in _object_code


def _receive(text: Algorithm, timeout: float | None) -> None:
    build = _builds.get(text)
    try:
        if build and (code := build.reply(timeout)):
            _object_code[text] = code
            KERNELS.write(name_of(text), code)
    except CompileError:
        if _builds.get(text) is build:  # or else another search has ended it
            raise


def settle(text: Algorithm, seconds_lost: float, seconds_left: float) -> None:
    """End the build that a search began. Scripts that are always quicker than it would never get their kernels, so once
    searches have lost as much time for want of them as a build takes, first wait for it."""
    try:
        with suppress(CompileError):
            if seconds_lost and not is_ready(text) and _tally(text, seconds_lost) >= USUAL_BUILD_SECONDS:
                wait(text, min(max(seconds_left, 0), LONGEST_BUILD_SECONDS))
    finally:
        with _lock:
            if build := _builds.pop(text, None):
                build.close()


def _tally(text: Algorithm, seconds: float) -> float:
    """The total of all processes. Two that add to it at once may lose a little, which only puts off the wait."""
    name = f"{name_of(text)}-wanted"
    total = seconds + float(KERNELS.read(name) or 0)
    return total if KERNELS.write(name, str(total).encode()) else 0  # where nothing can be kept, no wait would pay


def cancel() -> None:
    """End every build. A later one starts from the beginning."""
    with _lock:
        while _builds:
            _builds.popitem()[1].close()


def load(text: Algorithm) -> Kernels:
    """The kernels must be ready."""
    if text not in _loaded:
        from ctypes import PYFUNCTYPE, c_int64, c_void_p

        from fewest.compiler.ir.linking import Library

        # This kind of call raises what a callback has left pending. The kernel itself lets go of the GIL.
        signature, library = PYFUNCTYPE(c_int64, c_void_p, c_void_p, c_int64), Library(_object_code[text])
        _loaded.setdefault(text, (Kernels(*(signature(library.address(name)) for name in Kernels._fields)), library))
    return _loaded[text][0]


@cache
def parts_of(text: Algorithm) -> list[Any]:
    """The algorithm and the functions that it calls, however indirectly."""
    parts: list[Any] = [text]
    for part in parts:  # the list grows as it is read
        called = (part.__globals__.get(name) for name in part.__code__.co_names)
        parts += [function for function in called if isinstance(function, FunctionType) and function not in parts]
    return parts


def name_of(text: Algorithm) -> str:
    return f"{text.__name__}-{version_of(text, BUILDER_FILE)}"


def _forget_builds() -> None:
    """A forked process has neither the threads that receive them nor the right to end them."""
    global _lock
    _lock = threading.Lock()
    _builds.clear()


atexit.register(cancel)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_builds)
