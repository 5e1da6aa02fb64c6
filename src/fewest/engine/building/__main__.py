"""Usage: MODULE FUNCTION FILE. Saves an algorithm's kernels, and writes them, or else what went wrong, to stdout."""

import gc
import os
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from threading import Thread

from fewest.engine.kernels import sealed
from fewest.engine.sources import make_folder
from fewest.wholefile import write_whole


def build(module: str, function: str, file: str) -> bytes:
    from fewest.engine.building.object_code import object_code  # slow, so the watch on the parent starts first

    text = getattr(import_module(module), function)
    content = sealed(text, object_code(text))
    with suppress(OSError):  # the parent gets it anyway
        make_folder(str(Path(file).parent))
        write_whole(Path(file), content)
    return content


def _die_with_parent() -> None:
    """The parent holds the other end of stdin, which the system closes however that process ends."""
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    gc.disable()
    os.umask(0o022)
    Thread(target=_die_with_parent, daemon=True).start()
    with os.fdopen(os.dup(1), "wb") as parent:
        os.dup2(2, 1)  # so that nothing printed gets among the code
        try:
            output, exit_code = build(*sys.argv[1:]), 0
        except Exception as error:
            output, exit_code = f"{type(error).__name__}: {error}".encode(errors="replace"), 1
        parent.write(output)
    os._exit(exit_code)  # tearing Numba down would take a while
