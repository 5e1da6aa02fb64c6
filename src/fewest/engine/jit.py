"""Numba decorators for the kernels of sliding tiles, with a disk cache that cannot go stale."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile

from fewest.diskcache import KERNELS
from fewest.engine.sources import kernel_folder, make_folder

Function = TypeVar("Function", bound=Callable[..., Any])

# Without Numba's runtime there are no reference counts to keep, and a cached kernel loads without the compiler.
# The price is that a kernel cannot allocate or return an array: its caller passes every array in.
OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
INLINE_OPTIONS = {**OPTIONS, "forceinline": True, "no_cpython_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    dispatcher = numba.njit(function, nogil=True, **OPTIONS)
    with suppress(RuntimeError):  # no folder is writable, so it compiles in each process
        dispatcher._cache = _SourceKeyedCache(function)
    return dispatcher


def inline(function: Function) -> Function:
    """Compile a helper of kernels. LLVM inlines it, so that naming a step costs nothing."""
    return numba.njit(function, **INLINE_OPTIONS)


def spliced(function: Function) -> Function:
    """A large helper with one caller. Numba copies it there, so LLVM does not optimise it once more on its own."""
    return numba.njit(function, inline="always", **OPTIONS)


class _SourceKeyedCache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._folder = kernel_folder(function)
        self._cache_file = IndexDataCacheFile(self._folder, self._impl.filename_base, Path(self._folder).name)

    def load_overload(self, signature: Any, context: Any) -> Any:
        if KERNELS._replace(subfolder=f"../{Path(self._folder).name}").is_unsafe():
            return None
        # Numba would first register its whole library with the compiler, which is most of a warm start.
        with suppress(Exception):  # a damaged file is compiled afresh
            key = self._index_key(signature, context.codegen())
            saved_key, code = self._cache_file.load(key)
            if saved_key == key:  # writes are not locked, so two processes may have picked one file
                return self._impl.rebuild(context, code)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not self._impl.check_cachable(compiled):
            return
        key = self._index_key(signature, compiled.codegen)
        with suppress(Exception):  # a full disk or a damaged index only costs the next start some time
            make_folder(self._folder)
            self._cache_file.save(key, (key, self._impl.reduce(compiled)))
