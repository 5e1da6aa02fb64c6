"""The sets of kernels that the tiles have."""

from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np

from fewest.engine.array_kernels import Kernel, KernelSet


def _kernels(known_problem: str, *sources: str) -> KernelSet:
    paths = [str(Path(__file__).parent / source) for source in sources]
    return KernelSet(f"fewest.tiles.known_problems:{known_problem}", paths)


# The sources are the kernels' callers, which decide the types of their arguments.
SEARCHING = _kernels("searching", "tuned/tasks.py")
SURVEYING = _kernels("surveying", "tuned/surveying.py")  # only a collection needs these, so a first run does not wait
SHORTENING = _kernels("shortening", "approximate/widening.py", "approximate/deepening.py")


def interpreted(function: Any) -> Any:
    """A twin of the function that calls the Python text of any kernels, and so waits for no compiler."""
    function = function.function if isinstance(function, Kernel) else function
    names = dict(function.__globals__)
    for name in names.keys() & set(function.__code__.co_names):
        value = names[name]
        if value is np.uint64 or value is np.uint16:  # casts that only help the compiler
            names[name] = int
        elif isinstance(value, Kernel) or (isinstance(value, FunctionType) and value.__module__.startswith("fewest.")):
            names[name] = interpreted(value)
    return FunctionType(function.__code__, names, argdefs=function.__defaults__)
