"""How much memory a search may take before the system, or its container, would kill it."""

import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

SAFE_SHARE = 0.75
RESERVE_SHARE = 0.15  # of the allowance; left alone even when other programs, or other searches, take memory meanwhile
CGROUP_ROOT = Path("/sys/fs/cgroup")
CGROUP_MEMBERSHIP = Path("/proc/self/cgroup")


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

    def spare(self) -> float:
        spare = self.allowance - max(0, self.resident() - self.baseline)
        if self._automatic:
            return min(spare, _free_within(self._containers) - self.allowance * RESERVE_SHARE)
        return spare


class _Container(NamedTuple):
    """A control group with a limit. psutil knows nothing of these, and reports the host's memory."""

    statistics: Path
    limit: int
    held: tuple[str, ...]  # the statistics of the memory that cannot be given back, unlike cached files

    def headroom(self) -> int:
        used = 0
        with suppress(OSError):  # some sandboxes show the limit alone
            amounts = dict(line.split() for line in self.statistics.read_text().splitlines())
            used = sum(int(amounts.get(name, 0)) for name in self.held)
        return self.limit - used


def free_memory() -> int:
    """The bytes that this process can still get."""
    return _free_within(list(_containers()))


def _free_within(containers: list[_Container]) -> int:
    headrooms = [*map(_Container.headroom, containers), *_address_space_headroom()]
    return max(0, min([psutil.virtual_memory().available, *headrooms]))


def _containers() -> Iterator[_Container]:
    """Each enclosing control group, of either version, that has a limit."""
    groups = CGROUP_MEMBERSHIP.read_text().splitlines() if CGROUP_MEMBERSHIP.exists() else []
    for _, controllers, name in (group.split(":", 2) for group in groups):
        if controllers == "":
            root, limit_file, held = CGROUP_ROOT, "memory.max", ("anon", "shmem")
        elif "memory" in controllers.split(","):
            root, limit_file, held = CGROUP_ROOT / "memory", "memory.limit_in_bytes", ("total_rss", "total_shmem")
        else:
            continue
        own = Path(name.lstrip("/"))
        for folder in (root / part for part in (own, *own.parents)):
            with suppress(OSError, ValueError):  # a group without a limit has no file, the word "max" or a huge number
                if (limit := int((folder / limit_file).read_text())) < 1 << 60:
                    yield _Container(folder / "memory.stat", limit, held)


def _address_space_headroom() -> Iterator[int]:
    """What `ulimit -v` leaves, on the systems that enforce it."""
    if hasattr(psutil, "RLIMIT_AS"):
        process = psutil.Process()
        limit, _ = process.rlimit(psutil.RLIMIT_AS)
        if limit != psutil.RLIM_INFINITY:
            yield limit - process.memory_info().vms
