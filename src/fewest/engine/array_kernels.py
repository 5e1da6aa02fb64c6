"""Kernels over NumPy arrays, numbers and named tuples of those, as the sliding tiles have.

A flat `memoryview` arrives as a bare pointer, so a caller can do without NumPy.

A kernel and the functions that it calls are plain Python, which cannot allocate: its caller passes every array in. It
runs without the GIL. It is compiled for the types with which a known problem first calls it, in a helper process.
"""

import marshal
from collections.abc import Callable
from ctypes import PYFUNCTYPE, py_object
from typing import Any, ClassVar, TypeVar

from fewest.compiler.ir.linking import Library
from fewest.engine.builds import Build
from fewest.limits.limiter import SLICE_SECONDS, Limiter, LimitReached

Function = TypeVar("Function", bound=Callable[..., Any])
ENTRY = "entry"


class KernelSet:
    """The kernels that a known problem calls, a function named as `module:name`. Methods raise `CompileError`."""

    compile: ClassVar[Callable[["Kernel", tuple[Any, ...]], bytes] | None] = None  # only the helper can

    def __init__(self, known_problem: str, sources: list[str]) -> None:
        self._build = Build(known_problem.partition(":")[2], sources, "arrays", known_problem)
        self._build.is_wanted_at_exit = True  # or runs under a short time limit would never get their kernels

    def kernel(self, function: Function) -> Function:
        return Kernel(function, self)  # type: ignore[return-value]

    def is_ready(self) -> bool:
        return self._build.is_ready()

    @property
    def version(self) -> str:
        return self._build.name

    def start(self) -> bool:
        """Have them built meanwhile, unless they are ready. Says whether they are."""
        return self._build.wait(0)

    def prepare(self, limiter: Limiter) -> bool:
        """Wait until they are ready, and say whether they had to be built. At a limit, the build goes on."""
        if self.is_ready():
            return False
        try:
            while not self._build.wait(SLICE_SECONDS):
                limiter.report(stage="compiling")
                limiter.check()
        except BaseException as cause:
            if not isinstance(cause, LimitReached):
                self._build.cancel()
            raise
        return True

    def object_code(self, kernel: "Kernel", arguments: tuple[Any, ...]) -> bytes:
        if KernelSet.compile:
            return KernelSet.compile(kernel, arguments)
        self.prepare(Limiter(progress=False))
        return marshal.loads(self._build.code)[kernel.function.__name__]


class Kernel:
    """Its first call links it, and waits for its set unless that has been prepared."""

    def __init__(self, function: Callable[..., Any], kernels: KernelSet) -> None:
        self.function, self._kernels = function, kernels
        self._linked: list[tuple[Callable[..., Any], Library]] = []  # threads may each add one, and all stay alive

    def __call__(self, *arguments: Any) -> Any:
        if not self._linked:
            library = Library(self._kernels.object_code(self, arguments))
            self._linked.append((PYFUNCTYPE(py_object, py_object)(library.address(ENTRY)), library))
        return self._linked[0][0](arguments)
