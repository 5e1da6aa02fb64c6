"""Loads object code into this process.

It calls llvmlite's shared library directly. `llvmlite.binding` would do the same, but takes longer to import than many
a compiled search takes to run.
"""

import ctypes
import os
import sys
import weakref
from ctypes import POINTER, byref, c_bool, c_char_p, c_size_t, c_uint8, c_uint64, c_void_p
from functools import cache
from typing import Any

from fewest.compiler.pages import room_to_spare
from fewest.errors import CompileError

OBJECT_CODE, OTHER_LIBRARY = 2, 3  # the kinds of input to a link
THIS_PROCESS, OWN_NAME = b"", b"fewest"
USES_JITLINK = os.name != "nt"  # the older linker may place sections too far apart on ARM, but only it suits Windows
MATH_LIBRARY = "ucrtbase" if os.name == "nt" else None  # CPython's C runtime
MATH_FUNCTIONS = ("sqrt", "exp", "log2", "log10", "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "fmod", "pow")


class LinkError(CompileError):
    """The object code is damaged, or a symbol is missing."""


class Library:
    """Machine code, which lives as long as this object. What it does not define is looked up in the process.

    Each has an ORC JIT of its own. Sharing one would keep a little of every file that it ever held.
    """

    is_quiet = True  # LLVM names a missing symbol only on the standard error stream, which a helper may write to

    def __init__(self, object_code: bytes) -> None:
        self._jit = _checked(_llvm().LLVMPY_CreateLLJITCompiler, None, self.is_quiet, USES_JITLINK)
        self._trackers: list[int] = []
        weakref.finalize(self, _dispose, self._jit, self._trackers).atexit = False  # a thread may still run the code
        code, process = _Input(OBJECT_CODE, object_code, len(object_code)), _Input(OTHER_LIBRARY, THIS_PROCESS, 0)
        inputs = (_Input * 2)(code, process)
        imports = (_Symbol * len(symbols := _own_math()))(*symbols)
        arguments = self._jit, OWN_NAME, inputs, len(inputs), imports, len(imports), None, 0
        self._trackers.append(_checked(_llvm().LLVMPY_LLJIT_Link, *arguments))

    def address(self, name: str) -> int:
        """Of a function or variable that the code defines. The first call resolves all that the code refers to."""
        address = c_uint64()
        self._trackers.append(_checked(_llvm().LLVMPY_LLJITLookup, self._jit, OWN_NAME, name.encode(), byref(address)))
        return address.value


@cache
def processor() -> str:
    """Its model and features, or nothing where there is no LLVM to tell."""
    name, features = c_char_p(), c_char_p()
    try:
        _llvm().LLVMPY_GetHostCPUName(byref(name))
    except (ImportError, OSError):
        return ""
    _llvm().LLVMPY_GetHostCPUFeatures(byref(features))
    return repr((name.value, sorted((features.value or b"").split(b","))))


def _own_math() -> list["_Symbol"]:
    """On Windows, any DLL that happens to be loaded might supply these, and round otherwise than Python does."""
    if not MATH_LIBRARY:
        return []
    library = ctypes.CDLL(MATH_LIBRARY)
    return [_Symbol(name.encode(), ctypes.cast(library[name], c_void_p).value) for name in MATH_FUNCTIONS]


class _Input(ctypes.Structure):
    _fields_ = (("kind", c_uint8), ("content", c_char_p), ("size", c_size_t))


class _Symbol(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("address", c_uint64))


def _dispose(jit: int, trackers: list[int]) -> None:
    for tracker in reversed(trackers):
        _llvm().LLVMPY_LLJIT_Dylib_Tracker_Dispose(tracker, byref(c_char_p()))
    _llvm().LLVMPY_LLJITDispose(jit)


def _checked(function: Any, *arguments: Any) -> int:
    message = c_char_p()
    if handle := function(*arguments, byref(message)):
        return handle
    text = (message.value or b"").decode(errors="replace")
    _llvm().LLVMPY_DisposeString(message)
    raise LinkError(f"machine code could not be linked ({text})")


@cache
def _llvm() -> ctypes.CDLL:
    """These calls keep the GIL, which is all the locking that they need."""
    from llvmlite import utils

    folder = sys.modules["llvmlite"].__path__[0]
    with room_to_spare():
        llvm = ctypes.PyDLL(os.sep.join([folder, "binding", utils.get_library_name()]))  # noqa: PTH118
    error, array = POINTER(c_char_p), (c_void_p, c_size_t)
    signatures: dict[str, tuple[Any, ...]] = {
        "CreateLLJITCompiler": (c_void_p, c_void_p, c_bool, c_bool, error),
        "LLJIT_Link": (c_void_p, c_void_p, c_char_p, *array, *array, *array, error),
        "LLJITLookup": (c_void_p, c_void_p, c_char_p, c_char_p, POINTER(c_uint64), error),
        "LLJIT_Dylib_Tracker_Dispose": (c_bool, c_void_p, error),
        "LLJITDispose": (None, c_void_p),
        "GetHostCPUName": (None, error),
        "GetHostCPUFeatures": (c_bool, error),
        "DisposeString": (None, c_char_p),
    }
    for name, (result, *parameters) in signatures.items():
        function = getattr(llvm, f"LLVMPY_{name}")
        function.restype, function.argtypes = result, parameters
    llvm.LLVMPY_InitializeNativeTarget()
    llvm.LLVMPY_InitializeNativeAsmPrinter()
    return llvm
