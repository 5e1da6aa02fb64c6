"""Translates one entry until its assumptions hold, and makes machine code of it."""

import ctypes
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import llvmlite.binding as llvm

from fewest.native.compiler.assembly import INT_WIDTHS, Trip
from fewest.native.compiler.builder import Builder, Effort
from fewest.native.compiler.calls import call
from fewest.native.compiler.entries import Entry
from fewest.native.compiler.outside import Outside
from fewest.native.compiler.place import Place
from fewest.native.compiler.refusal import NeedsWiderInts, Restart, TooMuchCode, Unreachable, Unsupported
from fewest.native.compiler.shapes import Shape
from fewest.native.compiler.tables import Tables

EFFORTS = (Effort(256, 6_000), Effort(32, 8_000), Effort(4, 12_000), Effort(1, 60_000))
MOST_TRANSLATIONS = 300
SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64, ctypes.c_void_p)


class Translation(NamedTuple):
    assembly: str
    trips: list[Trip]
    int_bits: int
    outside: Outside
    tables: Tables


class Compiled:
    """One function in machine code, which lives as long as this object."""

    def __init__(self, translation: Translation) -> None:
        self.translation = translation
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        target = llvm.Target.from_default_triple().create_target_machine(
            cpu=llvm.get_host_cpu_name(), features=llvm.get_host_cpu_features().flatten(), opt=1, jit=True
        )
        module = llvm.parse_assembly(translation.assembly)
        module.triple, module.data_layout = target.triple, str(target.target_data)
        module.verify()
        options = llvm.create_pipeline_tuning_options(speed_level=2)
        options.loop_vectorization = options.slp_vectorization = options.loop_unrolling = False  # loops here are short
        passes = llvm.create_pass_builder(target, options)
        passes.getModulePassManager().run(module, passes)
        self._engine = llvm.create_mcjit_compiler(module, target)
        self.address: int = self._engine.get_function_address("entry")
        self.call = SIGNATURE(self.address)

    def trip(self, status: int) -> Trip:
        return self.translation.trips[-1 - status]


def translate(entry: Entry, shape: Shape, subject: Any, least_int_bits: int = 64) -> Translation:
    """With the narrowest integers that hold its constants, and as much unrolling as LLVM can take in quickly."""
    outside = Outside()
    for int_bits in (bits for bits in INT_WIDTHS if bits >= least_int_bits):
        tables = Tables(int_bits)
        with suppress(NeedsWiderInts):
            for effort in EFFORTS:
                with suppress(TooMuchCode):
                    b = _settle(partial(Builder, int_bits, Place(), effort, tables, outside), entry, shape, subject)
                    return Translation(b.text("entry"), [*b.trips], int_bits, outside, tables)
            raise Unsupported("the function is too large to compile", "simplify it")
    raise Unsupported(f"an integer needs more than {INT_WIDTHS[-1]} bits", "split it into a tuple of smaller ones")


def _settle(new_builder: partial[Builder], entry: Entry, shape: Shape, subject: Any) -> Builder:
    for _ in range(MOST_TRANSLATIONS):
        b = new_builder()
        b.call = partial(call, b)
        try:
            with suppress(Unreachable):
                status = entry(b, shape, subject)
                b.block.end = f"ret i64 {status}"
        except Restart:
            continue
        except (Unsupported, AssertionError, ValueError):
            if not b.revised:  # otherwise it may come of an assumption that has since been corrected
                raise
        if not b.revised:
            return b
    raise Unsupported("a value keeps changing its form, as a tuple nested ever deeper does", "use a flat tuple or list")
