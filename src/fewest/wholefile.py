"""Writing a user's file so that it is always whole: the old content, or the new."""

import os
import zlib
from contextlib import suppress
from pathlib import Path


def write_whole(target: Path, content: bytes) -> None:
    """Each call has a draft of its own, so two writers of one file cannot mix their content."""
    draft = target.with_name(_draft_prefix(target) + os.urandom(8).hex())
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def remove_drafts(target: Path) -> None:
    """Those that a killed writer left."""
    for draft in target.parent.glob(f"{_draft_prefix(target)}*"):
        with suppress(OSError):
            draft.unlink()


def _draft_prefix(target: Path) -> str:
    """The name itself may already be as long as a name can be."""
    return f".fewest-{zlib.crc32(os.fsencode(target.name)):08x}-"
