"""Optimises LLVM's assembly and makes object code of it. It runs as a `Helper` process."""

import llvmlite.binding as llvm


def object_code(assembly: str) -> bytes:
    """For any processor of this family, since machines of several models may share a cache."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_default_triple().create_target_machine(
        cpu="x86-64-v2" if llvm.get_process_triple().startswith("x86_64") else "", opt=1, reloc="pic", codemodel="small"
    )
    module = llvm.parse_assembly(assembly)
    module.triple, module.data_layout = target.triple, str(target.target_data)
    return optimised_object(module, target, speed_level=1)


def optimised_object(module: llvm.ModuleRef, target: llvm.TargetMachine, speed_level: int) -> bytes:
    module.verify()
    options = llvm.create_pipeline_tuning_options(speed_level=speed_level)
    options.loop_vectorization = options.slp_vectorization = options.loop_unrolling = False  # loops here are short
    passes = llvm.create_pass_builder(target, options)
    passes.getModulePassManager().run(module, passes)
    return target.emit_object(module)


if __name__ == "__main__":
    from fewest.compiler.helper import serve

    serve(lambda assembly: object_code(assembly.decode()))
