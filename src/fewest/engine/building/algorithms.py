"""The object code of an algorithm, with the engine's `@native` methods and its other kernels."""

import inspect
import sys
from collections.abc import Callable
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from itertools import starmap
from pkgutil import resolve_name
from typing import Any

import numba

from fewest.compiler.ir.backend import optimised_object, target_machine
from fewest.engine import columns, kernels, lookahead, registry
from fewest.engine.building import numba_front
from fewest.engine.building.instructions import CALL_PYTHON
from fewest.engine.building.numba_front import linked, translated
from fewest.engine.building.struct_types import numba_type, register_methods
from fewest.engine.workspace import struct_for

TRIAL = "fewest.search.trial:run"  # it takes a whole search, and so belongs above the engine
SHARED_KERNELS: list[Callable[..., int]] = [
    lookahead.assist,
    registry.insert_all,
    registry.add,
    registry.look_up,
    registry.gather,
    columns.walk_back,
]
DECLARATIONS = """
declare ptr @PyEval_SaveThread()
declare void @PyEval_RestoreThread(ptr)
"""
# Numba's functions return a status, which is not 0 if a callback has raised. Python finds that exception by itself.
ENTRY = """
declare i32 @"{function}"(ptr, ptr, {parameters})
define i64 @{name}({three_parameters}) {{
    %result = alloca i64
    %unused = alloca ptr
    %thread = call ptr @PyEval_SaveThread()
    call i32 @"{function}"(ptr %result, ptr %unused, {parameters})
    call void @PyEval_RestoreThread(ptr %thread)
    %word = load i64, ptr %result
    ret i64 %word
}}
"""


def tried_code(module: str, file: str, name: str, variant: str = "") -> bytes:
    function, numba_front.keeps_optimising = getattr(_imported(module, file), name), bool(variant)
    entries = {"run": function} | {shared.__name__: shared for shared in SHARED_KERNELS}
    object_code = object_code_of(entries)
    kernels.build_of(function).code = kernels.build_of(function, optimises=True).code = object_code  # for the trial
    kernels.load(function)
    resolve_name(TRIAL)(function)
    return object_code


def object_code_of(entries: dict[str, Callable[..., Any]]) -> bytes:
    machine = target_machine(speed_level=2)
    register_methods()
    whole = linked("".join([DECLARATIONS, CALL_PYTHON, *starmap(_entry, entries.items())]), entries, machine)
    return optimised_object(whole, machine, speed_level=2)


def _imported(name: str, file: str) -> Any:
    """An algorithm from outside the package is not on this process's path."""
    if name.startswith("fewest."):
        return import_module(name)
    spec = spec_from_file_location(name, file)
    assert spec and spec.loader
    sys.modules[name] = module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _entry(name: str, function: Callable[..., Any]) -> str:
    """The assembly of the C function through which Python calls this one."""
    annotations = [struct_for(function)] if name == "run" else [*inspect.get_annotations(function).values()][:-1]
    compiled = translated(function, tuple(map(numba_type, annotations)), numba.int64)
    kinds = ["i64" if annotation is int else "ptr" for annotation in annotations]
    parameters = [f"{kind} %p{number}" for number, kind in enumerate([*kinds, "i64", "i64"][:3])]
    return ENTRY.format(
        name=name,
        function=compiled.fndesc.llvm_func_name,
        parameters=", ".join(parameters[: len(kinds)]),
        three_parameters=", ".join(parameters),
    )
