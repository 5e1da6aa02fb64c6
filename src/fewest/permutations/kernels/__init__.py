"""The machine code for permutation puzzles. It serves them all, so it is built once after installing."""

import os

from fewest.engine.array_kernels import KernelSet


def _kernels(known_problem: str, caller: str) -> KernelSet:
    source = os.path.join(os.path.dirname(os.path.dirname(__file__)), caller)  # noqa: PTH118, PTH120
    return KernelSet(f"fewest.permutations.known_problems:{known_problem}", [source])


MEETING = _kernels("meeting", "meeting.py")
SWEEPING = _kernels("sweeping", "sweeping.py")
