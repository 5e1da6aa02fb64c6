"""Optimises LLVM's assembly and makes object code of it. It runs as a `Helper` process."""

from functools import cache

import llvmlite.binding as llvm

from fewest.compiler.ir.inlining import with_inlining
from fewest.errors import CompileError


def object_code(assembly: str, triple: str = "") -> bytes:
    """A search waits for this. These few passes take a tenth of the time of `-O1`, and searches run as fast."""
    target, module = target_machine(1, triple), llvm.parse_assembly(with_inlining(assembly))
    module.triple, module.data_layout = target.triple, str(target.target_data)
    module.verify()
    _skip_fine_tuning()
    passes = llvm.create_new_module_pass_manager()
    passes.add_always_inliner_pass()
    passes.add_global_dead_code_eliminate_pass()
    passes.add_sroa_pass()
    passes.add_simplify_cfg_pass()
    passes.add_instruction_combine_pass()
    passes.add_loop_rotate_pass()
    passes.add_simplify_cfg_pass()
    passes.run(module, llvm.create_pass_builder(target, llvm.create_pipeline_tuning_options(speed_level=1)))
    return target.emit_object(module)


@cache
def _skip_fine_tuning() -> None:
    """In this whole process. These passes take a sixth of the time, and searches gain next to nothing by them."""
    for option in ("-enable-misched=false", "-enable-post-misched=false", "-disable-lsr", "-disable-cgp"):
        llvm.set_option("fewest", option)


def target_machine(speed_level: int, triple: str = "", *, is_tuned: bool = False) -> llvm.TargetMachine:
    """For any processor of this family, since machines of several models may share a cache, or else tuned to this one.

    Windows gets what Numba gives it: ELF, with whole addresses. Its linker puts each section anywhere, and ends the
    process if a COFF file's are out of order.
    """
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple = triple or llvm.get_process_triple()
    is_windows = "windows" in triple
    if is_windows and not triple.startswith("x86_64"):
        raise CompileError("there is no machine code for Windows on this processor")  # its addresses reach only 4 GB
    any_model = "x86-64-v2" if triple.startswith("x86_64") else ""
    return llvm.Target.from_triple(f"{triple}-elf" if is_windows else triple).create_target_machine(
        cpu=llvm.get_host_cpu_name() if is_tuned else any_model,
        features=_host_features() if is_tuned else "",
        opt=speed_level,
        reloc="static" if is_windows else "pic",
        codemodel="large" if is_windows else "small",
    )


def _host_features() -> str:
    try:
        return llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot tell on every system
        return ""


def optimised_object(
    module: llvm.ModuleRef, target: llvm.TargetMachine, speed_level: int, *, vectorises: bool = False
) -> bytes:
    """With one of LLVM's whole pipelines, for the library's kernels."""
    module.verify()
    options = llvm.create_pipeline_tuning_options(speed_level=speed_level)
    options.loop_vectorization = options.slp_vectorization = options.loop_unrolling = vectorises
    passes = llvm.create_pass_builder(target, options)
    passes.getModulePassManager().run(module, passes)
    return target.emit_object(module)


if __name__ == "__main__":
    from fewest.compiler.helper import serve

    serve(lambda assembly: object_code(assembly.decode()))
