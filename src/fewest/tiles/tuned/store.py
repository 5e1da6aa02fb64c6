"""The cache folder: files that are versioned, checked, written atomically, and never more than 2 GB together."""

from __future__ import annotations

import os
import re
import struct
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fewest.wholefile import is_draft, replacing

if TYPE_CHECKING:
    from fewest.tiles.tuned.kernels.records import Array
from fewest.folders import cache_folder

VERSION = 2
CAPACITY_BYTES = 2 * 10**9
OWN_FILE = re.compile(r"\d+x\d+-[a-z]+(-[0-9a-f]+)+\.v\d+\.fewest(\.partial)?")
HEADER = struct.Struct("<8sQL")  # the magic word, then the size and the checksum of the data
MAGIC = b"fewest\0" + bytes([VERSION])
BLOCK_BYTES = 1 << 26
DISK_SHARE = 0.5  # of the free space, at most, for one file
LOCK_NAME = "fewest-tables.lock"
LOCK_POLL_SECONDS = 0.05


def folder() -> Path:
    return Path(cache_folder())


def path_of(name: str) -> Path:
    return folder() / f"{name}.v{VERSION}.fewest"


def has(name: str) -> bool:
    return os.path.isfile(path_of(name))  # noqa: PTH113 - unlike `Path.is_file`, it takes a closed folder for an empty one


def own_files() -> list[tuple[Path, os.stat_result]]:
    """The files that fewest wrote, of any version, the least recently used first. Others may share the folder."""
    files = []
    for path in folder().glob("*.fewest*"):
        with suppress(OSError):  # another process has just removed it
            if (OWN_FILE.fullmatch(path.name) or is_draft(path)) and path.is_file():
                files.append((path, path.stat()))
    return sorted(files, key=lambda file: file[1].st_mtime)


def read(name: str, allocate: Callable[[int], Array]) -> Array | None:
    """The data in a buffer from `allocate`, or None if it is missing or damaged.

    It is read and not mapped, so that a later change to the file cannot reach a search.
    """
    with suppress(OSError, struct.error), path_of(name).open("rb") as file:
        magic, size, checksum = HEADER.unpack(file.read(HEADER.size))
        if magic != MAGIC or HEADER.size + size != os.fstat(file.fileno()).st_size:
            return None
        data = allocate(size)
        if file.readinto(data.data) == size and _checksum(name, data) == checksum:
            with suppress(OSError):
                os.utime(path_of(name))
            return data
    return None


def write(name: str, data: memoryview, poll: Callable[[], object]) -> None:
    """Keep the data if the disk allows. The caller holds the lock."""
    with suppress(OSError):  # a full or read-only disk means working from memory
        if _make_room(HEADER.size + len(data)):
            with replacing(path_of(name), durable=False) as file:
                file.write(HEADER.pack(MAGIC, len(data), _checksum(name, data)))
                for start in range(0, len(data), BLOCK_BYTES):
                    poll()
                    file.write(data[start : start + BLOCK_BYTES])


@contextmanager
def locked(poll: Callable[[], object]) -> Iterator[None]:
    """Keep other builders out, so that no table is built twice. Where no lock can be made, nothing can be written."""
    from filelock import FileLock, Timeout

    with ExitStack() as held:
        with suppress(OSError):
            folder().mkdir(parents=True, exist_ok=True)
            lock = FileLock(folder() / LOCK_NAME)
            while not lock.is_locked:
                poll()
                with suppress(Timeout):
                    held.enter_context(lock.acquire(timeout=LOCK_POLL_SECONDS))
        yield


def _make_room(size: int) -> bool:
    """Remove what a killed build left, and the least recently used files, until `size` more bytes fit."""
    import shutil

    if size > CAPACITY_BYTES or size > shutil.disk_usage(folder()).free * DISK_SHARE:
        return False
    files = own_files()
    total = size + sum(status.st_size for _, status in files)
    for path, status in files:
        if total > CAPACITY_BYTES or is_draft(path):
            path.unlink(missing_ok=True)
            total -= status.st_size
    return True


def _checksum(name: str, data: Any) -> int:
    """It covers the name too, so that one table cannot pass for another."""
    return zlib.crc32(data, zlib.crc32(name.encode()))
