"""Compiled problems on disk. Whatever goes wrong here only costs time.

A problem is found by its fingerprint, which spares translating it. Object code is found by its assembly, which spares
LLVM when only data has changed.
"""

import io
import os
import sys
from _pickle import Pickler, Unpickler
from contextlib import suppress
from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.util import find_spec, source_hash
from types import FunctionType
from typing import Any

from fewest.compiler.loading.blueprint import Blueprint
from fewest.compiler.loading.fingerprint import Fingerprint
from fewest.compiler.loading.support import Singleton
from fewest.diskcache import PROBLEMS


def load_code(assembly: str) -> bytes | None:
    code = PROBLEMS.read(_name("code", assembly))
    return code and bytes(code)


def save_code(assembly: str, object_code: bytes) -> None:
    PROBLEMS.write(_name("code", assembly), object_code)


def load_problem(found: Fingerprint) -> tuple[bytes, Blueprint] | None:
    if content := PROBLEMS.read(_name("problem", found.digest)):
        with suppress(Exception):  # such as a library that has since been removed
            return _Loader(content, found.objects).load()
    return None


def save_problem(found: Fingerprint, object_code: bytes, blueprint: Blueprint) -> None:
    with suppress(Exception):  # it refers to an object that cannot be found again
        saver = _Saver(content := io.BytesIO(), found.objects)
        saver.dump((object_code, blueprint._replace(objects=tuple(map(saver.referring, blueprint.objects)))))
        PROBLEMS.write(_name("problem", found.digest), content.getvalue())


def _place(number: int) -> Any:
    """In a file, a call of this stands for the user's own object in that place of the fingerprint."""
    raise NotImplementedError


class _Reference:
    def __init__(self, number: int) -> None:
        self._number = number

    def __reduce__(self) -> Any:
        return _place, (self._number,)


class _Saver(Pickler):
    def __init__(self, file: io.BytesIO, objects: list[Any]) -> None:
        super().__init__(file, 5)
        self._places = {id(obj): number for number, obj in enumerate(objects)}

    def referring(self, obj: Any) -> Any:
        """The hook does not see plain containers, which would be copied."""
        return _Reference(self._places[id(obj)]) if id(obj) in self._places else obj

    def reducer_override(self, obj: Any) -> Any:
        if id(obj) in self._places:
            return _place, (self._places[id(obj)],)
        cls: Any = type(obj)
        if isinstance(obj, type) and issubclass(obj, Singleton):
            return type, (obj.only,)
        if isinstance(obj, tuple) and not cls.__dictoffset__:
            return tuple.__new__, (cls, (*obj,))
        module = obj.__module__ if isinstance(obj, (type, FunctionType)) else cls.__module__
        is_named = callable(obj) or any(base.__module__ == "enum" for base in cls.__mro__) or isinstance(obj, Singleton)
        if not module.startswith("fewest.compiler.") and cls.__eq__ is object.__eq__ and not is_named:
            raise TypeError("a copy would be another object")
        if module.partition(".")[0] not in (*sys.stdlib_module_names, "fewest", "numpy", "networkx", "scipy"):
            raise TypeError("the fingerprint does not cover it")
        return NotImplemented


class _Loader(Unpickler):
    def __init__(self, content: bytes, objects: list[Any]) -> None:
        super().__init__(io.BytesIO(content))
        self._objects = objects

    def find_class(self, module: str, name: str) -> Any:
        return self._objects.__getitem__ if (module, name) == (__name__, "_place") else super().find_class(module, name)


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
