"""Where compiled kernels are kept: in a folder whose name changes with anything that they rest on.

Every compiled search comes through here, so it does without `pathlib`, `hashlib` and `platformdirs`, which are slow to
import.
"""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import find_spec, source_hash
from typing import Any

from fewest.diskcache import KERNELS

PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
IMPORT = re.compile(rb"\nfrom fewest([\w.]*) import (\([^)]*|.*)")
OWN_FOLDER = re.compile(r"(?P<family>\w+-\w+-\d+)-[0-9a-f]{16}")
VERSIONS_KEPT = 8  # of each family, as several installations may share the cache


def version_of(function: Callable[..., Any], *builders: str) -> str:
    """It covers the function's folder, `builders` and all that those import."""
    return _fingerprint(os.path.dirname(function.__code__.co_filename), *builders)


def kernel_folder(function: Callable[..., Any]) -> str:
    return os.path.join(KERNELS.folder().parent, version_of(function))


def is_compiled(function: Callable[..., Any]) -> bool:
    """Whether Numba has cached this `jit.kernel`."""
    with suppress(OSError):
        names = os.listdir(kernel_folder(function))
        return any(f".{function.__name__}-" in name and name.endswith(".nbc") for name in names)
    return False


def make_folder(folder: str) -> None:
    """Make a `kernel_folder`, and remove the oldest of those that it supersedes."""
    from shutil import rmtree

    root, name = os.path.split(folder)
    os.makedirs(root, mode=0o700, exist_ok=True)
    os.makedirs(folder, mode=0o700, exist_ok=True)
    family = name.rpartition("-")[0]
    matches = (OWN_FOLDER.fullmatch(other) for other in os.listdir(root) if other != name)
    others = [os.path.join(root, match[0]) for match in matches if match and match["family"] == family]
    with suppress(OSError):  # another process is removing them too
        for old in sorted(others, key=os.path.getmtime, reverse=True)[VERSIONS_KEPT - 1 :]:
            rmtree(old, ignore_errors=True)


@cache
def _fingerprint(folder: str, *builders: str) -> str:
    """The processor's model is left out: object code suits any of its family, and Numba's cache has its own check."""
    own = (os.path.join(folder, name) for name in os.listdir(folder) if name.endswith(".py"))
    sources = sorted(_with_imports([*own, *builders]).values())
    platform = [sys.version, sys.platform, EXTENSION_SUFFIXES[0], os.uname().machine if os.name == "posix" else ""]
    digest = source_hash(b"\0".join([*sources, *_versions(), *map(str.encode, platform)]))
    return f"{os.path.basename(folder)}-{sys.implementation.cache_tag}-{digest.hex()}"


def _with_imports(paths: list[str]) -> dict[str, bytes]:
    """The text of these files, and of all in this package that they import from, however indirectly."""
    texts: dict[str, bytes] = {}
    seen: set[tuple[bytes, bytes]] = set()
    for path in paths:  # the list grows as it is read
        if path not in texts:
            texts[path] = _read(path)
            imports = {*IMPORT.findall(b"\n" + texts[path])} - seen
            seen |= imports
            paths += [file for module, names in imports for file in _files_of(module.decode(), names.decode())]
    return texts


def _files_of(module: str, names: str) -> Iterable[str]:
    """For `from fewest{module} import {names}`, where the names may be modules too."""
    stem = PACKAGE + module.replace(".", os.sep)
    if os.path.isfile(f"{stem}.py"):
        return [f"{stem}.py"]
    files = (os.path.join(stem, f"{name}.py") for name in ["__init__", *re.findall(r"\w+", names)])
    return filter(os.path.isfile, files)


def _versions() -> Iterator[bytes]:
    """Read without importing the packages."""
    for package in ("numba", "llvmlite"):
        if (spec := find_spec(package)) and spec.origin:
            yield _read(os.path.join(os.path.dirname(spec.origin), "_version.py"))


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read()
