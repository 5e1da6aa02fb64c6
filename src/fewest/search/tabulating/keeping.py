"""A packed table of any problem on disk. It is named by all that its functions read, so an edit makes it another's."""

from hashlib import sha256
from math import inf
from typing import Any

from fewest.limits.stop import Stop
from fewest.problem import Cost
from fewest.reads import reads_of
from fewest.result import Statistics
from fewest.search.run import Run
from fewest.search.tabulating.collecting import restored, shape_of
from fewest.search.tabulating.packed import Packed, kept

VERSION = 1  # of the numberings


def name_of(**roots: Any) -> str | None:
    """None if something that they read cannot be compared."""
    reads = reads_of(roots)
    if not all(exact for exact, _ in reads.digests.values()):
        return None
    digests = sorted((name, exact) for name, (exact, _) in reads.digests.items())
    return f"patterns-{sha256(repr((VERSION, reads.python, digests)).encode()).hexdigest()[:32]}"


class Kept:
    """The specialist that only has to load it."""

    def __init__(self, packed: Packed) -> None:
        self._packed = packed

    def is_better(self, run: Run[Any]) -> bool:
        return True

    def kernels(self) -> None:
        return None

    def table(self, workers: int, work: Statistics) -> tuple[Packed, Cost, Stop]:
        work.engine_reason = "the table was found on disk"
        return self._packed, inf, Stop()


def find_kept(name: str | None, pattern: Any) -> Kept | None:
    found = kept(name) if name else None
    return Kept(restored(shape_of(pattern), *found)) if found else None
