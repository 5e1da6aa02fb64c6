"""The version of a build: it changes with anything that the machine code rests on."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import find_spec, source_hash

from fewest.compiler.ir.linking import processor

PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
IMPORT = re.compile(rb"\nfrom fewest([\w.]*) import (\([^)]*|.*)")


@cache
def version_of(*sources: str) -> str:
    """Of these files with all that they import, and of Python, the compilers and the processor."""
    texts = sorted(_with_imports([*sources]).values())
    platform = [sys.version, sys.platform, EXTENSION_SUFFIXES[0], processor()]
    return source_hash(b"\0".join([*texts, *_versions(), *map(str.encode, platform)])).hex()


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


@cache
def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read()
