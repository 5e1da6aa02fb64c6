"""Numba decorators for the library's own kernels, with a disk cache that cannot go stale."""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core.caching import CompileResultCacheImpl, FunctionCache, IndexDataCacheFile

Function = TypeVar("Function", bound=Callable[..., Any])

# Without Numba's runtime there are no reference counts to keep, and a cached kernel loads without the compiler.
# The price is that a kernel cannot allocate or return an array: its caller passes every array in.
OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
NATIVE_FOLDER = Path(__file__).parent


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    dispatcher = numba.njit(function, nogil=True, **OPTIONS)
    with suppress(RuntimeError):  # no folder is writable, so it compiles in each process
        dispatcher._cache = _SourceKeyedCache(function)
    return dispatcher


def inline(function: Function) -> Function:
    """Compile a helper of kernels. LLVM inlines it, so that naming a step costs nothing."""
    return numba.njit(function, forceinline=True, no_cpython_wrapper=True, **OPTIONS)


@cache
def _fingerprint(folder: Path) -> str:
    sources = sorted({*folder.glob("*.py"), *NATIVE_FOLDER.glob("*.py")})
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()


class _SourceKeyedCache(FunctionCache):  # type: ignore[misc]
    """Numba watches only a kernel's own file. This watches its whole folder and `native`, where its helpers live."""

    _impl_class = CompileResultCacheImpl

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        folder = Path(str(sys.modules[function.__module__].__file__)).parent
        self._cache_file = IndexDataCacheFile(self._cache_path, self._impl.filename_base, _fingerprint(folder))

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba would first register its whole library with the compiler, which is most of a warm start.
        with suppress(Exception):  # a damaged file is compiled afresh
            saved = self._cache_file.load(self._index_key(signature, context.codegen()))
            if saved and saved[0] == self._label(signature):
                return self._impl.rebuild(context, saved[1])
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not self._impl.check_cachable(compiled):
            return
        key = self._index_key(signature, compiled.codegen)
        with suppress(OSError):  # a full disk only costs the next start some time
            self._cache_file.save(key, (self._label(signature), self._impl.reduce(compiled)))

    def _label(self, signature: Any) -> Any:
        """Writes are not locked, so two processes may pick one data file. The label shows whose code it holds."""
        return self._cache_file._source_stamp, str(signature), self._index_key(signature, _CODEGEN)[1:]


_CODEGEN = numba.core.registry.cpu_target.target_context.codegen()
