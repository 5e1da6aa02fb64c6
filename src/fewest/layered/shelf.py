"""Keeps bytes in memory while there is room, and after that in the scratch folder.

Those files have no name, so the system removes each once nothing is kept in it, or the process ends in any way.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf
from threading import Lock
from typing import IO, Protocol

from fewest.layered.blocks import Bytes, Kept
from fewest.limits.limiter import LimitReached
from fewest.messages import Message
from fewest.problem import FileName

LEAST_FILE_BYTES, FILES_PER_DOUBLING = 32 << 20, 16  # files grow with the search, so that few are open


@contextmanager
def on_disk(folder: FileName) -> Iterator[None]:
    """A full or failing disk is a limit."""
    try:
        yield
    except OSError as error:
        where, cause = os.fspath(folder), error.strerror
        raise LimitReached(
            Message("scratch-failed", "cannot keep states in {folder}: {cause}", folder=where, cause=cause)
        ) from None


class File(Protocol):
    def read(self, start: int, size: int) -> bytearray: ...


class Extent:
    """A part of a file."""

    __slots__ = ("file", "size", "start")

    def __init__(self, file: File, start: int, size: int) -> None:
        self.file, self.start, self.size = file, start, size

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, part: slice) -> Bytes:
        first, end, _ = part.indices(self.size)
        return self.file.read(self.start + first, end - first) if end > first else b""


def read_from(file: IO[bytes], start: int, size: int) -> bytearray:
    file.seek(start)
    if file.readinto(data := bytearray(size)) != size:  # type: ignore[attr-defined]
        raise OSError(0, "a file has been cut short")
    return data


class _ScratchFile:
    def __init__(self, folder: FileName) -> None:
        import tempfile  # it takes some MB, which a search with no disk may need

        self._folder, self._lock, self.size = folder, Lock(), 0
        self._file = tempfile.TemporaryFile(prefix="fewest-", dir=folder, buffering=0)  # noqa: SIM115

    def __del__(self) -> None:
        if hasattr(self, "_file"):
            self._file.close()

    def append(self, data: Bytes) -> Extent:
        with self._lock:
            extent, left = Extent(self, self.size, len(data)), memoryview(data)
            self._file.seek(self.size)
            while left:
                left = left[self._file.write(left) :]
            self.size += len(data)
        return extent

    def read(self, start: int, size: int) -> bytearray:
        with self._lock, on_disk(self._folder):
            return read_from(self._file, start, size)


class Shelf:
    """What is put on it at about the same time should be dropped so too, as it may share a file."""

    def __init__(self, folder: FileName | None) -> None:
        self._folder, self._written, self._lock = folder, 0, Lock()
        self._file: _ScratchFile | None = None
        self.room = inf  # in memory

    def free_bytes(self) -> int:
        import shutil

        assert self._folder
        with on_disk(self._folder):
            return shutil.disk_usage(self._folder).free

    def keep(self, data: Bytes) -> Kept:
        with self._lock:
            if self._folder is None or len(data) <= self.room:
                self.room -= len(data)
                return data
        with on_disk(self._folder):
            return self._file_for(len(data), self._folder).append(data)

    def clear(self) -> None:
        """Leave the files to what is kept in them."""
        self._file, self._written = None, 0

    def _file_for(self, size: int, folder: FileName) -> _ScratchFile:
        with self._lock:
            if not self._file or self._file.size > max(LEAST_FILE_BYTES, self._written / FILES_PER_DOUBLING):
                self._file = _ScratchFile(folder)
            self._written += size
            return self._file
