"""Object code for the platforms on which these tests do not run."""

import math
import struct

import llvmlite.binding as llvm
import pytest

from fewest.compiler.ir.backend import object_code
from fewest.compiler.ir.runtime import Policy
from fewest.compiler.translation import translate
from fewest.problem import Problem

RELOCATIONS, WHOLE_ADDRESS, WHOLE_DISTANCE = 4, 1, 24  # ELF's SHT_RELA, R_X86_64_64 and R_X86_64_PC64
TABLE = [*range(100)]


def moves(n):
    yield "on", TABLE[n] + int(math.sqrt(n * 1.5)) + len(str([n]))


def code_for(triple):
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    try:
        llvm.Target.from_triple(triple)
    except RuntimeError:
        pytest.skip("this build of LLVM lacks the processor")
    return object_code(translate(Problem(0, moves, 9), [0], Policy())[0], triple)


def test_code_for_windows_can_be_placed_anywhere():
    code = code_for("x86_64-pc-windows-msvc")
    assert code.startswith(b"\x7fELF")
    first, size, count = struct.unpack_from("<40xQ10xHH", code)
    kinds = set()
    for section in range(count):
        kind, start, length = struct.unpack_from("<4xI16xQQ", code, first + section * size)
        if kind == RELOCATIONS:
            kinds |= {each for (each,) in struct.iter_unpack("<8xI12x", code[start : start + length])}
    assert WHOLE_ADDRESS in kinds and kinds <= {WHOLE_ADDRESS, WHOLE_DISTANCE}


def test_code_for_macos_has_its_format_and_its_names():
    code = code_for("arm64-apple-darwin23.0.0")
    assert code.startswith(b"\xcf\xfa\xed\xfe")
    assert b"_moves\0" in code and b"_PyGILState_Ensure\0" in code
