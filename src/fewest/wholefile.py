"""Writing a file so that it is always whole: the old content, or the new."""

import os
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import BinaryIO

IS_WINDOWS = os.name == "nt"
PAUSE_SECONDS = (0.01, 0.03, 0.1, 0.3, 0.6)


@contextmanager
def replacing(target: Path, *, durable: bool = True) -> Iterator[BinaryIO]:
    """A draft that takes the target's place if the block ends well. Two writers of one file each have their own.

    A file that is checked when read, and can be made again, need not be `durable` against a power cut.
    """
    draft = companion(target, f"-{os.urandom(8).hex()}")
    try:
        with draft.open("xb") as file:
            if not IS_WINDOWS and target.exists():  # there, a read-only draft could not be removed
                draft.chmod(target.stat().st_mode)
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        _replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)


def _replace(draft: Path, target: Path) -> None:
    """Windows refuses while anyone has either file open, as a virus scanner or another reader does for a moment."""
    for pause in PAUSE_SECONDS if IS_WINDOWS else ():
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    draft.replace(target)


def write_whole(target: Path, content: bytes) -> None:
    with replacing(target) as file:
        file.write(content)


def remove_drafts(target: Path) -> None:
    """Those that a killed writer left."""
    for draft in target.parent.glob(companion(target, "-*").name):
        with suppress(OSError):
            draft.unlink()


def is_draft(name: str) -> bool:
    return fnmatchcase(name, ".fewest-????????-*")


def companion(target: Path, suffix: str) -> Path:
    """A hidden file beside the target, whose own name may already be as long as a name can be."""
    return target.with_name(f".fewest-{zlib.crc32(os.fsencode(target.name)):08x}{suffix}")
