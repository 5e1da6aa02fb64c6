"""What is kept between runs: files that are checked when read, written whole, and removed when room is needed.

Whatever goes wrong here only costs time.
"""

import os
import re
import stat
import struct
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from fewest.wholefile import is_draft, replacing

VERSION = 2
OWN_FILE = re.compile(r"\w+(-\w+)+\.v\d+\.fewest(\.partial)?|[0-9a-f]{32}\.(problem|code)")  # of any release
HEADER = struct.Struct("<8sQL")  # the magic word, then the size and the checksum of the data
MAGIC = b"fewest\0" + bytes([VERSION])
BLOCK_BYTES = 1 << 26
DISK_SHARE = 0.5  # of the free space, at most, for one file
LOCK_NAME, LOCK_POLL_SECONDS = "fewest-tables.lock", 0.05


class CachedFile(NamedTuple):
    path: Path
    size: int  # in bytes


class DiskCache(NamedTuple):
    """A name is a few words with hyphens between. It must change with anything that the data rests on."""

    variable: str  # of the environment, which may name another folder
    usual_folder: str  # in the platform's folder of caches
    subfolder: str
    most_bytes: int
    most_files: int = 2000
    holds_code: bool = True

    def folder(self) -> Path:
        return Path(os.path.expanduser(os.environ.get(self.variable) or _usual(self.usual_folder)), self.subfolder)  # noqa: PTH111

    def path_of(self, name: str) -> Path:
        return self.folder() / f"{name}.v{VERSION}.fewest"

    def has(self, name: str) -> bool:
        return os.path.isfile(self.path_of(name))  # noqa: PTH113 - it takes a closed folder for an empty one

    def is_unsafe(self) -> bool:
        """Machine code is taken only from a folder that no other user can write to."""
        if self.holds_code and os.name != "nt":
            with suppress(OSError):
                status = self.folder().stat()
                return status.st_uid not in (0, os.getuid()) or bool(status.st_mode & (stat.S_IWGRP | stat.S_IWOTH))
        return False

    def read(self, name: str, allocate: Callable[[int], Any] | None = None) -> Any:
        """The data, as bytes or in a buffer from `allocate`. None if it is missing or damaged.

        It is read and not mapped, so that a later change to the file cannot reach a search.
        """
        with suppress(OSError, struct.error), (path := self.path_of(name)).open("rb") as file:
            magic, size, checksum = HEADER.unpack(file.read(HEADER.size))
            if self.is_unsafe() or magic != MAGIC or HEADER.size + size != os.fstat(file.fileno()).st_size:
                return None
            data = allocate(size) if allocate else file.read(size)
            if (file.readinto(data) if allocate else len(data)) == size and _checksum(name, data) == checksum:
                with suppress(OSError):
                    os.utime(path)
                return data
        return None

    def write(self, name: str, data: bytes | memoryview, poll: Callable[[], object] = lambda: None) -> bool:
        """Says whether the data could be kept."""
        with suppress(OSError):
            self._make_folder()
            if not self.is_unsafe() and self._make_room(HEADER.size + len(data)):
                with replacing(self.path_of(name), durable=False) as file:
                    file.write(HEADER.pack(MAGIC, len(data), _checksum(name, data)))
                    for start in range(0, len(data), BLOCK_BYTES):
                        poll()
                        file.write(data[start : start + BLOCK_BYTES])
                return True
        return False

    def files(self) -> list[CachedFile]:
        """Those that fewest wrote, the least recently used first. Others may share the folder."""
        found = []
        with suppress(OSError), os.scandir(self.folder()) as entries:
            for entry in entries:
                with suppress(OSError):  # another process has just removed it
                    if (OWN_FILE.fullmatch(entry.name) or is_draft(entry.name)) and entry.is_file():
                        found.append((entry.stat().st_mtime, CachedFile(Path(entry), entry.stat().st_size)))
        return [file for _, file in sorted(found)]

    @contextmanager
    def locked(self, poll: Callable[[], object]) -> Iterator[None]:
        """Keep other builders out, so that nothing large is built twice, and remove what a killed one left."""
        from filelock import FileLock, Timeout

        with ExitStack() as held:
            with suppress(OSError):  # where no lock can be made, nothing can be written
                self._make_folder()
                lock = FileLock(self.folder() / LOCK_NAME)
                while not lock.is_locked:
                    poll()
                    with suppress(Timeout):
                        held.enter_context(lock.acquire(timeout=LOCK_POLL_SECONDS))
                for draft in (file.path for file in self.files() if is_draft(file.path.name)):
                    draft.unlink(missing_ok=True)
            yield

    def _make_folder(self) -> None:
        self.folder().mkdir(0o700 if self.holds_code else 0o777, parents=True, exist_ok=True)

    def _make_room(self, size: int) -> bool:
        from shutil import disk_usage

        if size > min(self.most_bytes, disk_usage(self.folder()).free * DISK_SHARE):
            return False
        files = self.files()
        total = size + sum(file.size for file in files)
        while total > self.most_bytes or len(files) >= self.most_files:
            oldest = files.pop(0)
            oldest.path.unlink(missing_ok=True)
            total -= oldest.size
        return True


TABLES = DiskCache("FEWEST_CACHE", "fewest", "", most_bytes=2 * 10**9, holds_code=False)
PROBLEMS = DiskCache("FEWEST_CACHE", "fewest", "problems", most_bytes=200 * 10**6)
KERNELS = DiskCache("NUMBA_CACHE_DIR", "fewest-kernels", "machine-code", most_bytes=50 * 10**6)


def _usual(name: str) -> str:
    from platformdirs import user_cache_dir

    with suppress(RuntimeError):  # this user has no home
        if os.path.isabs(folder := user_cache_dir(name, appauthor=False)):  # noqa: PTH117
            return folder
    return os.devnull  # which can hold nothing: a cache never goes in the working folder


def _checksum(name: str, data: Any) -> int:
    """It covers the name too, so that one file cannot pass for another."""
    return zlib.crc32(data, zlib.crc32(name.encode()))
