"""How many cores there are to use."""

import os
from collections.abc import Iterator
from functools import cache
from math import ceil

from fewest.limits import cgroups


@cache
def cores() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([allowed, *map(ceil, _quotas())])


def _quotas() -> Iterator[float]:
    """In cores."""
    for group in cgroups.folders("cpu"):
        match cgroups.words(f"{group}/cpu.max", f"{group}/cpu.cfs_quota_us", f"{group}/cpu.cfs_period_us"):
            case [quota, period] if quota.isdigit():
                yield int(quota) / int(period)
