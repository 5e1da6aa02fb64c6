"""The machine code of each algorithm: whether it is ready, building it in the background, and loading it.

This module is cheap to import. It starts no process, and loads no LLVM, until asked to.
"""

import atexit
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.util import find_spec, source_hash
from types import FunctionType
from typing import Any, NamedTuple, TypeAlias

from fewest.algorithms.workspace import Algorithm
from fewest.engine.sources import PACKAGE, kernel_folder, make_folder
from fewest.errors import CompileError
from fewest.folders import is_private

BUILDER = "fewest.engine.building"
BUILDER_FILE = os.path.join(PACKAGE, "engine", "building", "object_code.py")
CHECKSUM_BYTES = 8
LONGEST_BUILD_SECONDS = 10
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
_builds: dict[Algorithm, "_Build"] = {}
_lock = threading.Lock()


def is_ready(text: Algorithm) -> bool:
    """Whether `load` can be called. While a build runs, this costs next to nothing."""
    if text not in _object_code and text not in _builds and is_private(os.path.dirname(path := path_of(text))):
        with suppress(OSError), open(path, "rb") as file:
            _accept(text, file.read())
    return text in _object_code


def start_building(text: Algorithm) -> None:
    """Unless the kernels are ready or on their way. The build ends with this process, if not before."""
    with _lock:
        if not is_ready(text) and text not in _builds:
            _builds[text] = _Build(text)


def wait(text: Algorithm, timeout: float | None = None) -> bool:
    """Start building if need be, and say whether the kernels are ready in time. Raises `CompileError` if it fails."""
    if text not in _object_code:
        start_building(text)
        if (build := _builds.get(text)) and build.ended.wait(timeout) and build.failure:
            raise CompileError(f"the search's kernels could not be built: {build.failure}")
    return text in _object_code


def settle(text: Algorithm, seconds_left: float) -> None:
    """End the build that a search began. If an earlier search cut it short too, first wait for it, or scripts that are
    always a little quicker than the build would never get their kernels."""
    try:
        if text not in _object_code:
            with suppress(OSError, CompileError):
                if os.path.exists(mark := f"{path_of(text)}.wanted"):
                    wait(text, min(max(seconds_left, 0), LONGEST_BUILD_SECONDS))
                else:
                    make_folder(os.path.dirname(mark))
                    open(mark, "wb").close()
    finally:
        with _lock:
            if build := _builds.pop(text, None):
                build.kill()


def cancel() -> None:
    """End every build. A later one starts from the beginning."""
    with _lock:
        while _builds:
            _builds.popitem()[1].kill()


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
    if is_whole := content == sealed(text, content[CHECKSUM_BYTES:]):
        _object_code[text] = content[CHECKSUM_BYTES:]
    return is_whole


class _Build:
    """The child saves the kernels and also sends them here, so that a cache that cannot be written only costs time."""

    def __init__(self, text: Algorithm) -> None:
        self.ended, self.failure = threading.Event(), ""
        self._process: Any = None
        try:
            self._process = _start_builder(text)
            threading.Thread(target=self._receive, args=(text,), daemon=True).start()
        except (OSError, RuntimeError) as error:
            self.kill()
            self.failure = str(error)
            self.ended.set()

    def kill(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()

    def disown(self) -> None:
        if self._process:
            self._process.stdin.close()

    def _receive(self, text: Algorithm) -> None:
        with self._process as process:
            output = process.stdout.readall()
            process.wait()  # before its stdin is closed, which would tell it that this process has ended
        if process.returncode > 0:
            self.failure = output[-300:].decode(errors="replace")
        elif not _accept(text, output) and text in _builds:
            self.failure = (
                "the process was killed" if process.returncode else "fewest has changed since it was imported"
            )
        self.ended.set()


def _start_builder(text: Algorithm) -> Any:
    from subprocess import DEVNULL, PIPE, Popen

    if getattr(sys, "frozen", False) or not sys.executable:  # then it is the user's own program, if anything
        raise RuntimeError("there is no Python interpreter to run")
    specs = filter(None, map(find_spec, ("fewest", "numba", "llvmlite", "numpy")))
    roots = dict.fromkeys(os.path.dirname(os.path.dirname(spec.origin)) for spec in specs if spec.origin)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    environment |= {"PYTHONPATH": os.pathsep.join(roots), "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-P", "-m", BUILDER, text.__module__, text.__name__, path_of(text)]
    # In a session of its own, it is spared a Ctrl-C that this process may well survive.
    return Popen(command, 0, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=environment, start_new_session=True)


def _forget_builds() -> None:
    """A forked process has neither the threads that receive them nor the right to end them."""
    global _lock
    _lock = threading.Lock()
    while _builds:
        _builds.popitem()[1].disown()


atexit.register(cancel)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_builds)
