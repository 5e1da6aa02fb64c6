"""Makes machine code of a translation."""

import ctypes

import llvmlite.binding as llvm

from fewest.compiler.assembly import Cause, Trip
from fewest.compiler.drafts import Translation

SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64, ctypes.c_void_p)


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
        return Trip(Cause.NO_ROOM, "") if status == -1 else self.translation.trips[-2 - status]
