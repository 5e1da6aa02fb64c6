"""The machine code of each algorithm: whether it is ready, building it in the background, and loading it.

This module is cheap to import. It starts no process, and loads no LLVM, until asked to.
"""

import atexit
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.util import source_hash
from math import ceil
from types import FunctionType
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from fewest.algorithms.workspace import Algorithm
from fewest.engine.sources import PACKAGE, kernel_folder, make_folder
from fewest.errors import CompileError
from fewest.folders import is_private

if TYPE_CHECKING:
    from fewest.compiler.helper import Helper

BUILDER = "fewest.engine.building"
BUILDER_FILE = os.path.join(PACKAGE, "engine", "building", "object_code.py")
CHECKSUM_BYTES = 8
USUAL_BUILD_SECONDS, LONGEST_BUILD_SECONDS = 2.5, 10
TALLIES_PER_SECOND = 100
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
    if build := _builds.get(text):
        with suppress(CompileError):  # `wait` reports it
            _accept(text, build.reply(0) or b"")
    elif is_private(os.path.dirname(path := path_of(text))):
        with suppress(OSError), open(path, "rb") as file:
            _accept(text, file.read())
    return text in _object_code


def start_building(text: Algorithm) -> None:
    """Unless the kernels are ready or on their way. Raises `CompileError`."""
    with _lock:
        if not is_ready(text) and text not in _builds:
            from fewest.compiler.helper import Helper

            path = os.path.abspath(path_of(text))
            build = Helper(BUILDER, "numba", "llvmlite", "numpy")
            build.submit(os.fsencode(f"{text.__module__} {text.__name__} {path}"))
            _builds[text] = build
            with suppress(OSError):
                make_folder(os.path.dirname(path))


def wait(text: Algorithm, timeout: float | None = None) -> bool:
    """Start building if need be, and say whether the kernels are ready in time. Raises `CompileError` if it fails."""
    start_building(text)
    if text not in _object_code and (build := _builds.get(text)):
        try:
            if (content := build.reply(timeout)) is not None and not _accept(text, content):
                raise CompileError("fewest has changed since it was imported")
        except CompileError:
            if _builds.get(text) is build:  # or else another search has ended it
                raise
    return text in _object_code


def settle(text: Algorithm, seconds_lost: float, seconds_left: float) -> None:
    """End the build that a search began. Scripts that are always quicker than it would never get their kernels, so once
    searches have lost as much time for want of them as a build takes, first wait for it."""
    try:
        with suppress(OSError, CompileError):
            if seconds_lost and not is_ready(text) and _tally(text, seconds_lost) >= USUAL_BUILD_SECONDS:
                wait(text, min(max(seconds_left, 0), LONGEST_BUILD_SECONDS))
    finally:
        with _lock:
            if build := _builds.pop(text, None):
                build.close()


def _tally(text: Algorithm, seconds: float) -> float:
    """The total of all processes. It is the length of a file, as appending needs no lock."""
    with open(f"{path_of(text)}.wanted", "ab") as file:
        file.write(bytes(ceil(min(seconds, USUAL_BUILD_SECONDS) * TALLIES_PER_SECOND)))
        return file.tell() / TALLIES_PER_SECOND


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


def path_of(text: Algorithm) -> str:
    return os.path.join(kernel_folder(text, BUILDER_FILE), f"{text.__name__}.o")


def sealed(text: Algorithm, object_code: bytes) -> bytes:
    """With a checksum in front, which also tells the code of one algorithm or version from another's."""
    folder, name = os.path.split(path_of(text))
    return source_hash(f"{os.path.basename(folder)} {name}".encode() + object_code) + object_code


def _accept(text: Algorithm, content: bytes) -> bool:
    if is_whole := bool(content) and content == sealed(text, content[CHECKSUM_BYTES:]):
        _object_code[text] = content[CHECKSUM_BYTES:]
    return is_whole


def _forget_builds() -> None:
    """A forked process has neither the threads that receive them nor the right to end them."""
    global _lock
    _lock = threading.Lock()
    _builds.clear()


atexit.register(cancel)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_builds)
