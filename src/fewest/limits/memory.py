"""How much memory a search may take before the system, or its container, would kill it."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import psutil

from fewest.limits import cgroups

SAFE_SHARE = 0.75
RESERVE_SHARE = 0.15  # of the allowance; left alone even when other programs, or other searches, take memory meanwhile
# In each version of control groups: the file of the limit, and the statistics of the memory that cannot be given back.
LIMIT_FILES = {"memory.max": ("anon", "shmem"), "memory.limit_in_bytes": ("total_rss", "total_shmem")}


class MemoryGauge:
    """Measures this process's growth against an allowance: `limit` bytes, or if infinite a share of what is free."""

    def __init__(self, limit: float) -> None:
        self._process = psutil.Process()
        self.baseline = self.resident()
        self._automatic = limit == math.inf
        self._containers = list(_containers()) if self._automatic else []
        self.allowance = _free_within(self._containers) * SAFE_SHARE if self._automatic else limit

    def resident(self) -> int:
        return self._process.memory_info().rss

    def used(self) -> int:
        return max(0, self.resident() - self.baseline)

    def spare(self) -> float:
        spare = self.allowance - self.used()
        if self._automatic:
            return min(spare, _free_within(self._containers) - self.allowance * RESERVE_SHARE)
        return spare


class _Container(NamedTuple):
    """A control group with a limit."""

    folder: str
    limit: int
    held: tuple[str, ...]

    def headroom(self) -> int:
        statistics = pairwise(cgroups.words(f"{self.folder}/memory.stat"))  # some sandboxes show none
        return self.limit - sum(int(amount) for name, amount in statistics if name in self.held)


def free_memory() -> int:
    """The bytes that this process can still get."""
    return _free_within(list(_containers()))


def _free_within(containers: list[_Container]) -> int:
    headrooms = [*map(_Container.headroom, containers), *_address_space_headroom()]
    return max(0, min([psutil.virtual_memory().available, *headrooms]))


def _containers() -> Iterator[_Container]:
    for folder in cgroups.folders("memory"):
        for file, held in LIMIT_FILES.items():
            match cgroups.words(f"{folder}/{file}"):
                case [limit] if limit.isdigit() and int(limit) < 1 << 60:  # or else it has none
                    yield _Container(folder, int(limit), held)


def _address_space_headroom() -> Iterator[int]:
    """What `ulimit -v` leaves, on the systems that enforce it."""
    if hasattr(psutil, "RLIMIT_AS"):
        process = psutil.Process()
        limit, _ = process.rlimit(psutil.RLIMIT_AS)
        if limit != psutil.RLIM_INFINITY:
            yield limit - process.memory_info().vms
