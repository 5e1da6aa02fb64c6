"""How much memory a search may take before the system, or its container, would kill it."""

import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

SAFE_SHARE = 0.75
RESERVE_SHARE = 0.05  # left alone even when other programs, or other searches, take memory meanwhile
CGROUP_ROOT = Path("/sys/fs/cgroup")
CGROUP_MEMBERSHIP = Path("/proc/self/cgroup")


class MemoryGauge:
    """Measures this process's growth against an allowance: `limit` bytes, or if infinite a share of what is free."""

    def __init__(self, limit: float) -> None:
        self._process = psutil.Process()
        self._baseline = self._process.memory_info().rss
        self._automatic = limit == math.inf
        self.allowance = free_memory() * SAFE_SHARE if self._automatic else limit

    def spare(self) -> float:
        spare = self.allowance - max(0, self._process.memory_info().rss - self._baseline)
        if self._automatic:
            return min(spare, psutil.virtual_memory().available - self.allowance * RESERVE_SHARE)
        return spare


def free_memory() -> int:
    """The bytes that this process can still get."""
    return max(0, min([psutil.virtual_memory().available, *_container_headroom(), *_address_space_headroom()]))


def _container_headroom() -> Iterator[int]:
    """psutil reports the host's memory, so a container's limit is read from each enclosing control group."""
    groups = CGROUP_MEMBERSHIP.read_text().splitlines() if CGROUP_MEMBERSHIP.exists() else []
    for _, controllers, name in (group.split(":", 2) for group in groups):
        if controllers == "":
            root, limit, used = CGROUP_ROOT, "memory.max", "anon"
        elif controllers == "memory":
            root, limit, used = CGROUP_ROOT / "memory", "memory.limit_in_bytes", "total_rss"
        else:
            continue
        own = Path(name.lstrip("/"))
        for folder in (root / part for part in (own, *own.parents)):
            with suppress(OSError, ValueError):  # a group without a limit has no file, or the word "max"
                usage = dict(line.split() for line in (folder / "memory.stat").read_text().splitlines())
                yield int((folder / limit).read_text()) - int(usage[used])


def _address_space_headroom() -> Iterator[int]:
    """What `ulimit -v` leaves, on the systems that enforce it."""
    if hasattr(psutil, "RLIMIT_AS"):
        process = psutil.Process()
        limit, _ = process.rlimit(psutil.RLIMIT_AS)
        if limit != psutil.RLIM_INFINITY:
            yield limit - process.memory_info().vms
