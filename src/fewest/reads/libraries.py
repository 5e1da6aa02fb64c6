"""What is known of library code, which is not followed. Any other package is followed like the user's own code."""

import builtins
import os
import sys
import time
from collections.abc import Callable
from importlib import import_module
from operator import attrgetter
from types import BuiltinFunctionType, WrapperDescriptorType
from typing import Any

# Their results depend on their arguments alone, but for `IMPURE`.
PURE = {
    *("abc", "array", "base64", "binascii", "bisect", "builtins", "cmath", "collections", "contextlib", "copy"),
    *("copyreg", "dataclasses", "datetime", "decimal", "difflib", "enum", "fractions", "functools", "graphlib"),
    *("hashlib", "heapq", "itertools", "json", "math", "numbers", "operator", "re", "reprlib", "statistics"),
    *("string", "struct", "textwrap", "types", "typing", "unicodedata", "zlib", "md5", "sha1", "sha2", "blake2"),
    *("networkx", "numpy", "pandas", "scipy"),
}
IMPURE = {
    *("__import__", "eval", "exec", "globals", "hash", "id", "input", "locals", "open"),
    *("now", "today", "utcnow", "fromtimestamp", "getcontext", "localcontext"),
    *("fromfile", "fromregex", "genfromtxt", "io", "load", "loadtxt", "memmap", "random", "readwrite"),
}
# These get at attributes that the code does not name.
REFLECTIVE = {
    *("__dict__", "__getattribute__", "__getstate__", "__reduce__", "__reduce_ex__", "asdict", "astuple"),
    *("attrgetter", "dir", "getattr", "hasattr", "methodcaller", "vars"),
}
CLOCKS = [
    getattr(time, name + unit) for name in ("time", "perf_counter", "monotonic", "process_time") for unit in ("", "_ns")
]
# Nothing that goes into these comes out again.
SINK_MODULES = {"logging", "loguru", "structlog", "tqdm", "warnings"}
SINK_QUERIES = {"disabled", "getEffectiveLevel", "isEnabledFor", "level", "locked"}  # but for these
OWN_SEARCHES = ("fewest.search.exploring", "fewest.engine")  # a finished search is full of timings and addresses
STANDARD_FOLDERS = os.__file__.removesuffix("os.py"), f"{sys.base_prefix}\\DLLs"  # the second is Windows'
NATIVE_METHODS = (BuiltinFunctionType, WrapperDescriptorType)
IS_HEAP_TYPE, IS_IMMUTABLE_TYPE = 1 << 9, 1 << 8  # a class statement sets only the first of these flags


def is_library(module: str | None) -> bool:
    """A script of the user's may have the name of a standard module."""
    package = (module or "").partition(".")[0]
    if package == "fewest":
        return str(module).startswith(OWN_SEARCHES)
    return (package in sys.stdlib_module_names or package in PURE or package in SINK_MODULES) and is_installed(package)


def is_installed(module: str) -> bool:
    file = getattr(sys.modules.get(module), "__file__", None)
    return not file or file.startswith(STANDARD_FOLDERS) or "-packages" in file


def is_library_class(kind: type) -> bool:
    """One that a library makes for the user may bear the library's name."""
    is_made_later = is_written_in_python(kind) and not hasattr(sys.modules.get(kind.__module__), kind.__name__)
    return is_library(kind.__module__) and not is_made_later


def is_written_in_python(kind: type) -> bool:
    is_native = any(type(vars(kind).get(name)) in NATIVE_METHODS for name in ("__new__", "__init__"))
    return kind.__flags__ & (IS_HEAP_TYPE | IS_IMMUTABLE_TYPE) == IS_HEAP_TYPE and not is_native


def is_pure(module: str, name: str) -> bool:
    package, *inner = module.split(".")
    is_reader = package in ("networkx", "pandas") and name.startswith("read_")
    return package.lstrip("_") in PURE and not is_reader and IMPURE.isdisjoint([*inner, *name.split(".")])


def version_of(module: str) -> str:
    package = sys.modules.get(module.partition(".")[0])
    return str(getattr(package, "__dict__", {}).get("__version__", ""))  # asking for it makes some packages warn


def _decimal_context() -> object:
    context = sys.modules["decimal"].getcontext()
    traps = sorted(signal.__name__ for signal, is_set in context.traps.items() if is_set)
    return context.prec, context.rounding, context.Emin, context.Emax, context.clamp, traps


FILE_READERS = {
    *("dbm", "gzip", "io", "ntpath", "os", "pathlib", "posixpath", "shelve", "sqlite3"),
    *("fromfile", "genfromtxt", "load", "loadtxt", "memmap", "readwrite"),
}
# What holds for a whole process: words in the names of what depends on each, and how to read it.
SETTINGS: dict[str, tuple[set[str], Callable[[], object]]] = {
    "decimal.getcontext()": ({"decimal"}, _decimal_context),
    "time.tzname": ({"datetime", "time"}, lambda: (time.tzname, time.timezone, time.altzone)),
    "calendar.firstweekday()": ({"calendar"}, lambda: import_module("calendar").firstweekday()),
    "locale.getlocale()": ({"locale"}, lambda: import_module("locale").setlocale(import_module("locale").LC_ALL)),
    "sys.getrecursionlimit()": ({"getrecursionlimit"}, sys.getrecursionlimit),
    "os.getcwd()": (FILE_READERS, os.getcwd),
}


def state_of_sink(sink: Any) -> object:
    """What `SINK_QUERIES` depend on."""
    if hasattr(sink, "getEffectiveLevel"):
        logger = getattr(sink, "logger", sink)  # of an adapter
        return {
            "own": logger.level,
            "level": logger.getEffectiveLevel(),
            "off": logger.disabled,
            "all": logger.manager.disable,
        }
    return sink.locked() if hasattr(sink, "locked") else None


def hidden_attributes(value: Any) -> dict[str, Callable[[Any], object]]:
    """Those that its digest leaves out, each with the way to read what it depends on."""
    if type(value).__module__ == "numpy" and hasattr(value, "base"):
        return {"base": attrgetter("base")}  # the rest of the array that it is a view of
    return dict.fromkeys(sorted(SINK_QUERIES), state_of_sink) if is_sink(value) else {}


def is_clock(value: Any) -> bool:
    return any(value is clock for clock in CLOCKS)


def is_sink(value: Any) -> bool:
    """A logger, a progress bar, a lock or the terminal, or a method of one."""
    kind = type(value)
    if any(value is sink for sink in (builtins.print, time.sleep, sys.stdout, sys.stderr)):
        return True
    if kind.__name__ in ("method", "builtin_function_or_method"):
        return is_sink(value.__self__) if type(value.__self__).__name__ != "module" else False
    module = value.__module__ if kind.__name__ == "function" else kind.__module__
    if module == "_thread":
        return kind.__name__ in ("lock", "RLock")
    return is_library(module) and module.partition(".")[0] in SINK_MODULES
