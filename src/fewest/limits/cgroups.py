"""The control groups by which Linux limits a container or a service. psutil knows nothing of these."""

from collections.abc import Iterator
from contextlib import suppress

MEMBERSHIP, ROOT = "/proc/self/cgroup", "/sys/fs/cgroup"


def folders(controller: str) -> Iterator[str]:
    """Of this process's group and of those above it, in versions 1 and 2."""
    for line in words(MEMBERSHIP):
        controllers, _, group = line.partition(":")[2].partition(":")
        if not controllers or controller in controllers.split(","):
            root, parts = f"{ROOT}/{controller}" if controllers else ROOT, group.rstrip("/").split("/")
            yield from (root + "/".join(parts[:depth]) for depth in range(1, len(parts) + 1))


def words(*paths: str) -> list[str]:
    """Of those of these files that there are."""
    found = []
    for path in paths:
        with suppress(OSError), open(path, errors="replace") as file:  # noqa: PTH123 - pathlib is slow to import
            found += file.read().split()
    return found
