"""Optimises LLVM's assembly and makes object code of it. It runs as a `Helper` process."""

import llvmlite.binding as llvm

from fewest.errors import CompileError


def object_code(assembly: str, triple: str = "") -> bytes:
    target, module = target_machine(1, triple), llvm.parse_assembly(assembly)
    module.triple, module.data_layout = target.triple, str(target.target_data)
    return optimised_object(module, target, speed_level=1, unrolls=True)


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
    module: llvm.ModuleRef,
    target: llvm.TargetMachine,
    speed_level: int,
    *,
    unrolls: bool = False,
    vectorises: bool = False,
) -> bytes:
    module.verify()
    options = llvm.create_pipeline_tuning_options(speed_level=speed_level)
    options.loop_vectorization = options.slp_vectorization = vectorises
    options.loop_unrolling = unrolls
    passes = llvm.create_pass_builder(target, options)
    passes.getModulePassManager().run(module, passes)
    return target.emit_object(module)


if __name__ == "__main__":
    from fewest.compiler.helper import serve

    serve(lambda assembly: object_code(assembly.decode()))
