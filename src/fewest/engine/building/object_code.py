"""Numba translates each method; LLVM then optimises them all together, once, and makes the object code."""

import inspect
from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm
import numba
from numba.core import codegen
from numba.extending import register_jitable

from fewest.algorithms.workspace import Algorithm
from fewest.compiler.ir.backend import optimised_object, target_machine
from fewest.engine import columns, lookahead, registry
from fewest.engine.building.instructions import CALL_PYTHON
from fewest.engine.building.struct_types import numba_type, register_methods
from fewest.engine.jit import INLINE_OPTIONS
from fewest.engine.kernels import Kernels, parts_of
from fewest.engine.workspace import NativeWorkspace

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


def object_code(text: Algorithm) -> bytes:
    libraries = _keep_numba_from_llvm()
    register_methods()
    for helper in parts_of(text)[1:]:
        register_jitable(no_rewrites=True, **INLINE_OPTIONS)(helper)
    entries = [_entry("run", text), *(_entry(function.__name__, function) for function in SHARED_KERNELS)]
    module = llvm.parse_assembly("".join([DECLARATIONS, CALL_PYTHON, *entries]))
    machine = target_machine(speed_level=2)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    for library in libraries:
        module.link_in(library._final_module)
    for symbol in (*module.functions, *module.global_variables):
        if not symbol.is_declaration and symbol.name not in Kernels._fields:
            symbol.linkage = "internal"
    return optimised_object(module, machine, speed_level=2)


def _entry(name: str, function: Callable[..., Any]) -> str:
    """The assembly of the C function through which Python calls this one."""
    *annotations, _ = inspect.get_annotations(function).values()
    annotations = [NativeWorkspace] if name == "run" else annotations
    signature = numba.int64(*map(numba_type, annotations))
    (compiled,) = numba.njit(signature, no_rewrites=True, **INLINE_OPTIONS)(function).overloads.values()
    compiled.library._ensure_finalized()
    kinds = ["i64" if annotation is int else "ptr" for annotation in annotations]
    parameters = [f"{kind} %p{number}" for number, kind in enumerate([*kinds, "i64", "i64"][:3])]
    return ENTRY.format(
        name=name,
        function=compiled.fndesc.llvm_func_name,
        parameters=", ".join(parameters[: len(kinds)]),
        three_parameters=", ".join(parameters),
    )


def _keep_numba_from_llvm() -> list[Any]:
    """Numba would optimise each method and make its machine code, with all that it calls. That is most of its time.

    Returns the list to which it will now merely add each method's library.
    """
    libraries: list[Any] = []

    def finalize(library: Any) -> None:
        library._finalized = True
        libraries.append(library)

    codegen.JITCodeLibrary.finalize = finalize
    codegen.JITCodeLibrary._optimize_functions = lambda library, module: None
    codegen.JITCodeLibrary.get_pointer_to_function = lambda library, name: 0
    codegen.JITCPUCodegen.set_env = lambda codegen, name, environment: None
    return libraries
