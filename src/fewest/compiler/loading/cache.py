"""Compiled problems on disk. Whatever goes wrong here only costs time.

A problem is found by its functions and its guards, which spares translating it. Object code is found by its assembly,
which spares LLVM when only data has changed.
"""

import marshal
import os
import sys
from _pickle import dumps, loads
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import find_spec, source_hash
from typing import NamedTuple

from fewest.compiler.loading.blueprint import Blueprint
from fewest.compiler.loading.guards import Guard
from fewest.diskcache import PROBLEMS

NOTHING = marshal.dumps([])


class Variant(NamedTuple):
    """What became of some functions, under these guards."""

    guards: tuple[Guard, ...]
    blueprint: Blueprint | None
    code_name: str = ""
    refusal: str = ""


def code_name(assembly: str) -> str:
    return _name("code", assembly)


def load_code(name: str) -> bytes | None:
    code = PROBLEMS.read(name)
    return code and bytes(code)


def save_code(name: str, object_code: bytes) -> None:
    PROBLEMS.write(name, object_code)


def has_variants(functions: str) -> bool:
    return PROBLEMS.has(_name("problem", functions))


def load_variants(functions: str) -> list[Variant]:
    """The newest comes first."""
    variants = []
    for pickled in marshal.loads(PROBLEMS.read(_name("problem", functions)) or NOTHING):
        with suppress(Exception):  # such as a library that has since been removed
            variants.append(loads(pickled))
    return variants


def save_variants(functions: str, variants: Sequence[Variant]) -> None:
    PROBLEMS.write(_name("problem", functions), marshal.dumps([dumps(variant, 5) for variant in variants]))


def _name(kind: str, text: str) -> str:
    data = _versions() + text.encode()
    return kind + "-" + (source_hash(data) + source_hash(data + b"\0")).hex()


@cache
def _versions() -> bytes:
    """Of Python, the platform, LLVM and this compiler. Reading the compiler's files would take too long."""
    compiler, llvmlite = os.path.dirname(os.path.dirname(__file__)), find_spec("llvmlite")
    paths = [llvmlite.origin] if llvmlite and llvmlite.origin else []
    for parent, children, names in os.walk(compiler):
        children[:] = sorted(child for child in children if child != "__pycache__")
        paths += [os.path.join(parent, name) for name in sorted(names) if name.endswith(".py")]
    stamps = [(status.st_size, status.st_mtime_ns) for status in map(os.stat, paths)]
    return repr((sys.version, sys.flags.optimize, EXTENSION_SUFFIXES, stamps)).encode()
