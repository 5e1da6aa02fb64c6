"""The helper process that builds an algorithm's kernels. It saves them, and also sends them to its parent."""

import gc
import os
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from fewest.compiler.helper import serve
from fewest.engine.kernels import sealed
from fewest.wholefile import write_whole


def build(request: bytes) -> bytes:
    from fewest.engine.building.object_code import object_code  # slow, so the watch on the parent starts first

    module, function, file = os.fsdecode(request).split(" ", 2)
    text = getattr(import_module(module), function)
    content = sealed(text, object_code(text))
    with suppress(OSError):  # a cache that cannot be written only costs time
        write_whole(Path(file), content)
    return content


if __name__ == "__main__":
    gc.disable()
    os.umask(0o022)
    os.chdir(os.sep)  # Windows would not remove the user's folder while this stands in it
    serve(build)
