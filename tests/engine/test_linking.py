import ctypes
import math

import llvmlite.binding as llvm
import psutil
import pytest

from fewest.compiler.ir import backend, linking
from fewest.compiler.ir.linking import Library, LinkError
from fewest.compiler.types.numeric.floats import C_FUNCTIONS
from fewest.errors import CompileError

REAL_FUNCTION = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_double)


def calling(name, **options):
    """Object code in which `f` calls this function, and one of Python's own."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    module = llvm.parse_assembly(f"""
        @ballast = global [100000 x i8] c"{"x" * 100000}"
        declare double @{name}(double)
        declare i32 @Py_IsInitialized()
        define double @f(double %x) {{
            call i32 @Py_IsInitialized()
            %y = call double @{name}(double %x)
            ret double %y
        }}""")
    return llvm.Target.from_default_triple().create_target_machine(**options).emit_object(module)


@pytest.mark.parametrize("options", [{"jit": True}, {"reloc": "pic", "codemodel": "small"}])
def test_symbols_come_from_the_process(options):
    library = Library(calling("cos", **options))
    assert REAL_FUNCTION(library.address("f"))(1) == math.cos(1)


def test_a_helper_lets_llvm_name_the_missing_symbol(capfd, monkeypatch):
    monkeypatch.setattr(Library, "is_quiet", False)
    with pytest.raises(LinkError):
        Library(calling("no_such_import")).address("f")
    assert "no_such_import" in capfd.readouterr().err


def test_a_failed_link_raises_and_prints_nothing(capfd):
    with pytest.raises(LinkError):
        Library(calling("no_such_import")).address("f")
    with pytest.raises(LinkError, match="no_such_export"):
        Library(calling("cos")).address("no_such_export")
    with pytest.raises(LinkError):
        Library(b"not object code")
    assert capfd.readouterr().err == ""


def test_a_dropped_library_gives_its_memory_back():
    code, process = calling("cos"), psutil.Process()
    Library(code).address("f")
    before = process.memory_info().rss
    for _ in range(300):
        Library(code).address("f")
    assert process.memory_info().rss - before < 30 * len(code)


def test_windows_takes_its_maths_from_the_library_that_python_uses(monkeypatch):
    class Runtime(dict):
        def __missing__(self, name):
            return twice

    twice = REAL_FUNCTION(lambda x: 2 * x)
    monkeypatch.setattr(linking, "MATH_LIBRARY", "ucrtbase")
    monkeypatch.setattr(ctypes, "CDLL", {"ucrtbase": Runtime()}.get)
    library = Library(calling("sin"))
    assert REAL_FUNCTION(library.address("f"))(4) == 8
    assert {*C_FUNCTIONS} <= {*linking.MATH_FUNCTIONS}


def test_there_is_no_machine_code_for_windows_on_arm():
    with pytest.raises(CompileError, match="Windows on this processor"):
        backend.object_code("", "aarch64-pc-windows-msvc")
