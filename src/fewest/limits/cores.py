"""How many cores there are to use."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from math import ceil

OWN_GROUPS, ALL_GROUPS = "/proc/self/cgroup", "/sys/fs/cgroup"


@cache
def cores() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([allowed, *map(ceil, _quotas())])


def _quotas() -> Iterator[float]:
    """In cores, of a container or service on Linux: its control group's and those above, in versions 2 and 1."""
    paths = [line.rpartition(":")[2].rstrip("/").split("/") for line in _words(OWN_GROUPS)]
    for group in {"/".join(path[:depth]) for path in paths for depth in range(1, len(path) + 1)}:
        older = f"{ALL_GROUPS}/cpu{group}/cpu.cfs"
        match _words(f"{ALL_GROUPS}{group}/cpu.max") or _words(f"{older}_quota_us") + _words(f"{older}_period_us"):
            case [quota, period] if quota.isdigit():
                yield int(quota) / int(period)


def _words(path: str) -> list[str]:
    with suppress(OSError), open(path, errors="replace") as file:  # noqa: PTH123 - pathlib is slow to import
        return file.read().split()
    return []
