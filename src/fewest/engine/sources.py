"""Where compiled kernels are kept. This module is cheap to import, unlike Numba."""

import hashlib
import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import platformdirs

ENGINE = Path(__file__).parent
ALGORITHMS = ENGINE.parent / "algorithms"


def kernel_folder(function: Callable[..., Any]) -> Path:
    """Numba watches only a kernel's own file, and so misses changes to its helpers. This name covers those too."""
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("fewest-kernels", appauthor=False)
    return Path(root) / _fingerprint(Path(function.__code__.co_filename).parent)


def is_compiled(function: Callable[..., Any]) -> bool:
    return any(kernel_folder(function).glob(f"*.{function.__name__}-*.nbc"))


@cache
def _fingerprint(folder: Path) -> str:
    sources = [*folder.glob("*.py"), ENGINE / "jit.py", ENGINE / "intrinsics.py"]
    if folder == ALGORITHMS:
        sources += ENGINE.glob("*.py")
    text = b"".join(source.read_bytes() for source in sorted(sources))
    return f"{folder.name}-{sys.implementation.cache_tag}-{hashlib.sha256(text).hexdigest()[:16]}"
