"""The file from which a killed search goes on. It is data, so loading it runs no code."""

import hashlib
import json
import os
import weakref
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from fewest.errors import InputError
from fewest.messages import Message
from fewest.wholefile import companion, remove_drafts

OPENING_BYTES = 64
SAVE_SECONDS = 1.0
DAMAGED = Message("checkpoint-damaged", "is a damaged checkpoint")


class Format(NamedTuple):
    name: str  # starts with "fewest"
    version: int  # that is written; every earlier one must still be understood
    subject: str  # the key of the digest that tells one problem from another
    other_subject: Message  # "other boards", as in "is a checkpoint for other boards"


class LockedFile:
    """Locked from opening to `close`. `saved` is its first line, or empty if it is new."""

    def __init__(self, path: str | os.PathLike[str], kind: Format, subject: object) -> None:
        """`subject` describes the problem in JSON's terms. A file for another one is refused, and left untouched."""
        self.path, self._kind = Path(os.path.realpath(path)), kind
        self._header = {"format": kind.name, "version": kind.version, kind.subject: _digest(subject)}
        with ExitStack() as held:
            try:
                self._lock(held)
                self.saved = self._read()
                remove_drafts(self.path)
            except OSError as error:
                raise InputError(self.unwritable(error)) from None
            # Also if Ctrl-C comes before the caller's own block, which would close it.
            self.close = weakref.finalize(self, held.pop_all().close)

    def first_line(self, progress: dict[str, Any]) -> bytes:
        return json.dumps(self._header | {"checksum": _digest(progress), "progress": progress}).encode()

    def unwritable(self, error: Exception) -> Message:
        path, cause = str(self.path), getattr(error, "strerror", None) or DAMAGED
        return Message("checkpoint-unwritable", "cannot write the checkpoint {path}: {cause}", path=path, cause=cause)

    def _lock(self, held: ExitStack) -> None:
        """The system lets go of the lock if the process is killed."""
        if self.path.exists() and not self.path.is_file():  # saving would replace a device or a pipe
            raise self._unreadable(Message("not-a-plain-file", "it is not a plain file"))
        self.path.parent.stat()  # or the lock would make a mistyped folder
        lock_path = companion(self.path, ".lock")
        try:
            held.enter_context(FileLock(lock_path, blocking=False, thread_local=False))
        except Timeout:
            raise refusal(self.path, Message("checkpoint-in-use", "is in use by another search")) from None
        held.callback(_remove, lock_path)  # while it is held: whoever opened it meanwhile then tries a new one

    def _read(self) -> dict[str, Any]:
        kind = self._kind
        try:
            if not self.path.exists() or not self.path.stat().st_size:
                return {}
            with self.path.open("rb") as file:
                opening = file.read(OPENING_BYTES)  # some other file may be huge
                text = (
                    opening + (file.read() if b"\n" in opening else file.readline()) if b'"fewest ' in opening else b""
                )
                saved = json.loads(text)
        except OSError as error:
            raise self._unreadable(error.strerror) from None
        except (ValueError, RecursionError):
            saved = None
        if not isinstance(saved, dict) or "format" not in saved:
            fault = Message("not-a-checkpoint", "is not a checkpoint of fewest")
        elif saved["format"] == kind.name and saved.get("version") not in range(1, kind.version + 1):
            fault = Message(
                "checkpoint-version",
                "is a checkpoint in another version of the format than {version}",
                version=kind.version,
            )
        elif any(saved.get(key) != self._header[key] for key in ("format", kind.subject)):
            fault = is_for(kind.other_subject)
        elif saved.get("checksum") != _digest(saved.get("progress")):
            fault = DAMAGED
        else:
            return saved
        raise refusal(self.path, fault)

    def _unreadable(self, cause: str | None) -> InputError:
        path = str(self.path)
        return InputError(
            Message("checkpoint-unreadable", "cannot read the checkpoint {path}: {cause}", path=path, cause=cause)
        )


def refusal(path: str | Path, fault: Message) -> InputError:
    return InputError(
        Message("checkpoint-refused", "{path} {fault}; it was left as it is", path=str(path), fault=fault)
    )


def is_for(other: Message) -> Message:
    return Message("checkpoint-for-other", "is a checkpoint for {other}", other=other)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def _remove(lock_path: Path) -> None:
    with suppress(OSError):  # Windows refuses, and there the lock removes its own file
        lock_path.unlink()
