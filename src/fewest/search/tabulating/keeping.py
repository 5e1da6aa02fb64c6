"""A packed table of any problem on disk. It is named by all that its functions read, so an edit makes it another's."""

from hashlib import sha256
from math import inf
from typing import Any

from fewest.limits.stop import Stop
from fewest.problem import Cost
from fewest.reads import reads_of
from fewest.result import Statistics
from fewest.search.run import Run
from fewest.search.tabulating.collecting import shapes_to_pack
from fewest.search.tabulating.numbering import Diagram
from fewest.search.tabulating.packed import Packed, keep, kept

VERSION = 2  # of the notes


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


def keep_table(name: str, packed: Packed) -> None:
    diagram = packed.numbering
    assert isinstance(diagram, Diagram)
    keep(name, packed.entries, depth=packed.depth, diagram=[diagram.alphabet, diagram.edges, diagram.size])


def find_kept(name: str | None, pattern: Any) -> Kept | None:
    if not (found := name and kept(name)):
        return None
    entries, notes = found
    shape = next(each for each in shapes_to_pack(pattern) if each.depth == notes["depth"])
    return Kept(Packed(shape, diagram := Diagram(*notes["diagram"]), entries, count=diagram.size))
