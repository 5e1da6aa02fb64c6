"""Numba only translates each function here. LLVM then optimises them all together, once, and makes the object code."""

from collections.abc import Callable, Collection
from functools import cache
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm
import numba
from numba.core import codegen, typing
from numba.extending import overload

from fewest.engine import primitives
from fewest.engine.kernels import parts_of

# Without Numba's runtime there are no reference counts to keep. The price is that a kernel cannot allocate.
OPTIONS = {
    "_nrt": False,
    "error_model": "numpy",
    "forceinline": True,
    "no_cfunc_wrapper": True,
    "no_cpython_wrapper": True,
    "no_rewrites": True,
}
keeps_optimising = False  # whether this process's build has the functions with that mark
_libraries: list[Any] = []  # one for each function that has been translated


def translated(function: Callable[..., Any], parameters: tuple[Any, ...], returned: Any = None) -> Any:
    """Numba's record of it."""
    register_callees(function)
    signature = returned(*parameters) if returned else parameters
    (compiled,) = numba.njit([signature], **OPTIONS)(function).overloads.values()
    compiled.library._ensure_finalized()
    return compiled


def register_callees(function: Callable[..., Any]) -> None:
    """The functions that it calls need no mark, and LLVM inlines them."""
    for part in parts_of(function)[1:]:
        _register(part)


def linked(assembly: str, entries: Collection[str], machine: llvm.TargetMachine) -> llvm.ModuleRef:
    """With all that has been translated, of which only the `entries` can be seen from outside."""
    module = llvm.parse_assembly(assembly)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    for library in _libraries:
        module.link_in(library._final_module, preserve=True)
    for symbol in (*module.functions, *module.global_variables):
        if not symbol.is_declaration and symbol.name not in entries:
            symbol.linkage = "internal"
    return module


@cache
def _register(function: Callable[..., Any]) -> None:
    if function.__module__ != primitives.__name__:
        body = as_built(function)
        overload(function, jit_options=OPTIONS, strict=False)(lambda *_: body)


def as_built(function: Callable[..., Any]) -> Callable[..., Any]:
    """Itself, or if this build leaves it out, one with the same parameters that gives 0."""
    if keeps_optimising or not hasattr(function, "is_optimising"):
        return function
    parameters = function.__code__.co_varnames[: (count := function.__code__.co_argcount)]
    return FunctionType(_zero.__code__.replace(co_argcount=count, co_nlocals=count, co_varnames=parameters), {})


def _zero() -> int:
    return 0


def _finalize(library: Any) -> None:
    library._finalized = True
    _libraries.append(library)


# Numba would optimise each function and make its machine code, with all that it calls. That is most of its time.
codegen.JITCodeLibrary.finalize = _finalize
codegen.JITCodeLibrary._optimize_functions = lambda library, module: None
codegen.JITCodeLibrary.get_pointer_to_function = lambda library, name: 0
codegen.JITCPUCodegen.set_env = lambda codegen, name, environment: None
# It would also sort every struct's methods again for each attribute that is read.
typing.BaseContext.find_matching_getattr_template = cache(typing.BaseContext.find_matching_getattr_template)
