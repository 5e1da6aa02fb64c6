"""The library's own machine code. A helper process builds it, tries it on a known problem, and leaves it in the cache.

So code that is ready has already run on this kind of machine, and if it crashed there, only the helper died of it.
This module is cheap to import, and starts no process until asked to.
"""

import atexit
import marshal
import os
from contextlib import suppress
from typing import TYPE_CHECKING

from fewest.compiler.ir.linking import processor
from fewest.diskcache import KERNELS
from fewest.engine.sources import PACKAGE, version_of
from fewest.errors import CompileError
from fewest.forks import ForkSafeLock, around_fork

if TYPE_CHECKING:
    from fewest.compiler.helper import Helper

BUILDER = "fewest.engine.building"
USUAL_BUILD_SECONDS, LONGEST_BUILD_SECONDS = 3, 10
FAILED_BUILD_SECONDS = 100  # that searches must lose before one waits again for a build that has failed

_helpers: dict["Build", "Helper"] = {}
_lock = ForkSafeLock()


class Build:
    """It is made by `tried_code(*arguments)` in the module `maker` of `building/`, and rests on the `sources`."""

    def __init__(self, title: str, sources: list[str], maker: str, *arguments: str) -> None:
        self._title, self._call = title, (maker, arguments)
        self._sources = [*sources, os.path.join(PACKAGE, "engine", "building", f"{maker}.py")]
        self.code = b""
        self.is_wanted_at_exit = False

    @property
    def name(self) -> str:
        return f"{self._title}-{version_of(*self._sources)}"

    def is_ready(self) -> bool:
        """Whether there is `code`. While a helper works, this costs next to nothing."""
        if self in _helpers:
            with suppress(CompileError):  # `wait` reports it
                self._receive(0)
        elif not self.code:
            self.code = bytes(KERNELS.read(self.name) or self.code)
        return bool(self.code)

    def obstacle(self) -> str:
        """Why no run will find the code ready, if that is so."""
        if not KERNELS.is_unsafe():
            return ""
        return f"machine code is not kept in {KERNELS.folder()}, as other users can write to that folder"

    def start(self) -> None:
        """Unless the code is ready or on its way. Raises `CompileError`."""
        if self.is_ready():
            return
        if not processor():
            raise CompileError("llvmlite is not installed, or there is too little memory to load it")
        from fewest.compiler.helper import Helper

        with _lock:
            if not self.code and self not in _helpers:
                helper = Helper(BUILDER, "numba", "llvmlite", "numpy")
                helper.submit(marshal.dumps((version_of(*self._sources), self._sources, *self._call)))
                _helpers[self] = helper

    def wait(self, timeout: float | None = None) -> bool:
        """Start if need be, and say whether the code is ready in time. Raises `CompileError` if the build fails."""
        self.start()
        self._receive(timeout)
        return bool(self.code)

    def settle(self, seconds_lost: float, seconds_left: float) -> None:
        """End the build that a search began. Scripts that are always quicker than it would never get their code, so
        once searches have lost as much time for want of it as a build takes, first wait for it."""
        try:
            if seconds_lost and not self.is_ready() and self._tally(seconds_lost) >= USUAL_BUILD_SECONDS:
                patience = min(max(seconds_left, 0), LONGEST_BUILD_SECONDS)
                if not self.wait(patience) and patience == LONGEST_BUILD_SECONDS:
                    self._tally(-FAILED_BUILD_SECONDS)  # or on a slow machine every search would wait in vain
        except CompileError:
            self._tally(-FAILED_BUILD_SECONDS)
        finally:
            self.cancel()

    def cancel(self) -> None:
        """A later build starts from the beginning."""
        with _lock:
            helper = _helpers.pop(self, None)
        if helper:
            helper.close()

    def _receive(self, timeout: float | None) -> None:
        helper = _helpers.get(self)
        try:
            if helper and (code := helper.reply(timeout)):
                self.code = code
                self.cancel()
                KERNELS.write(self.name, code)
        except CompileError:
            if _helpers.get(self) is helper:  # or else another search has ended it
                raise

    def _tally(self, seconds: float) -> float:
        """The total of all processes. Two that add to it at once may lose a little, which only puts off the wait."""
        name = f"{self.name}-wanted"
        total = seconds + float(KERNELS.read(name) or 0)
        return total if KERNELS.write(name, str(total).encode()) else 0  # where nothing is kept, no wait would pay


def end_all() -> None:
    for build in [*_helpers]:
        is_awaited = build.is_wanted_at_exit and not KERNELS.is_unsafe()
        with suppress(CompileError, KeyboardInterrupt):
            build._receive(None if is_awaited else 0)
        build.cancel()


atexit.register(end_all)
around_fork(after_in_child=_helpers.clear)  # it has neither the threads that receive them nor the right to end them
