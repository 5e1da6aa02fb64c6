"""The helper process of a `Build`."""

import gc
import marshal
import os
from importlib import import_module

from fewest.compiler.helper import serve
from fewest.compiler.ir.linking import Library
from fewest.engine.sources import version_of
from fewest.errors import CompileError


def build(request: bytes) -> bytes:
    version, sources, maker, arguments = marshal.loads(request)
    if version_of(*sources) != version:
        raise CompileError("fewest has changed since it was imported")
    return import_module(f"fewest.engine.building.{maker}").tried_code(*arguments)


if __name__ == "__main__":
    gc.disable()
    Library.is_quiet = False
    os.chdir(os.sep)  # Windows would not remove the user's folder while this stands in it
    os.environ["FEWEST_CACHE"] = os.devnull  # a known problem neither reads what is cached nor leaves anything
    serve(build)
