"""The helper process that builds an algorithm's kernels."""

import gc
import os
from importlib import import_module

from fewest.compiler.helper import serve
from fewest.engine.kernels import name_of
from fewest.errors import CompileError


def build(request: bytes) -> bytes:
    from fewest.engine.building.object_code import object_code  # slow, so the watch on the parent starts first

    module, function, name = request.decode().split()
    text = getattr(import_module(module), function)
    if name_of(text) != name:
        raise CompileError("fewest has changed since it was imported")
    return object_code(text)


if __name__ == "__main__":
    gc.disable()
    os.chdir(os.sep)  # Windows would not remove the user's folder while this stands in it
    serve(build)
