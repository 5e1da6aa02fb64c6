"""Optimises LLVM's assembly and makes object code of it. It runs as a process of its own: see `helper.py`."""

import os
import sys
import threading
from queue import SimpleQueue

import llvmlite.binding as llvm

SIZE_BYTES = 8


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


def _listen(requests: "SimpleQueue[bytes]") -> None:
    """The parent's end of the pipe closes when it exits or is killed, and this process ends with it."""
    while size := sys.stdin.buffer.read(SIZE_BYTES):
        requests.put(sys.stdin.buffer.read(int.from_bytes(size, "little")))
    os._exit(1)


def main() -> None:
    requests: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests,), daemon=True).start()
    try:
        status, reply = 0, object_code(requests.get().decode())
    except RuntimeError as error:
        status, reply = 1, str(error).encode()
    sys.stdout.buffer.write(reply)
    sys.stdout.buffer.flush()
    os._exit(status)


if __name__ == "__main__":
    main()
