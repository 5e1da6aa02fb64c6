"""The file from which a killed search goes on. It is JSON, so loading it runs no code."""

import hashlib
import json
import os
import warnings
from contextlib import ExitStack, suppress
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from fewest.errors import InputError
from fewest.messages import Message
from fewest.wholefile import companion, remove_drafts, write_whole

OPENING_BYTES = 64
SAVE_SECONDS = 1.0
SAVE_SHARE = 0.02  # of the time, at most, for a search so large that saving is slow


class Format(NamedTuple):
    name: str  # starts with "fewest"
    version: int  # that is written; every earlier one must still be understood
    subject: str  # the key of the digest that tells one problem from another
    other_subject: Message  # "other boards", as in "is a checkpoint for other boards"


class CheckpointFile:
    """Locked from opening to `close`. `progress` holds what was saved, or nothing; change it, and then `save`."""

    def __init__(self, path: str | os.PathLike[str], kind: Format, subject: object) -> None:
        """`subject` describes the problem in JSON's terms. A file for another one is refused, and left untouched."""
        self._path, self._kind = Path(os.path.realpath(path)), kind
        self._header = {"format": kind.name, "version": kind.version, kind.subject: _digest(subject)}
        self._due = 0.0
        with ExitStack() as held:
            try:
                self._lock(held)
                self.progress: dict[str, Any] = self._read()
                remove_drafts(self._path)
                self._write()
            except OSError as error:
                raise InputError(self._unwritable(error)) from None
            self.close = held.pop_all().close

    @property
    def is_due(self) -> bool:
        return perf_counter() >= self._due

    def save(self) -> None:
        try:
            self._write()
        except OSError as error:  # the search is worth more than its checkpoint
            warnings.warn(self._unwritable(error), stacklevel=1)

    def for_other_subject(self, other: Message | None = None) -> InputError:
        """The refusal, for a search that can tell only from `progress` that the file is not its own."""
        other = other or self._kind.other_subject
        return self._refusal(Message("checkpoint-for-other", "is a checkpoint for {other}", other=other))

    def _lock(self, held: ExitStack) -> None:
        """The system lets go of the lock if the process is killed."""
        if self._path.exists() and not self._path.is_file():  # saving would replace a device or a pipe
            raise self._unreadable(Message("not-a-plain-file", "it is not a plain file"))
        self._path.parent.stat()  # or the lock would make a mistyped folder
        lock_path = companion(self._path, ".lock")
        try:
            held.enter_context(FileLock(lock_path, blocking=False, thread_local=False))
        except Timeout:
            raise self._refusal(Message("checkpoint-in-use", "is in use by another search")) from None
        held.callback(_remove, lock_path)  # while it is held: whoever opened it meanwhile then tries a new one

    def _read(self) -> dict[str, Any]:
        kind = self._kind
        try:
            if not self._path.exists() or not self._path.stat().st_size:
                return {}
            with self._path.open("rb") as file:
                opening = file.read(OPENING_BYTES)  # some other file may be huge
                saved = json.loads(opening + file.read()) if b'"fewest ' in opening else None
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
            fault = Message("checkpoint-for-other", "is a checkpoint for {other}", other=kind.other_subject)
        elif saved.get("checksum") != _digest(saved.get("progress")):
            fault = Message("checkpoint-damaged", "is a damaged checkpoint")
        else:
            return saved["progress"]
        raise self._refusal(fault)

    def _write(self) -> None:
        began = perf_counter()
        self._due = began + SAVE_SECONDS
        saved = self._header | {"checksum": _digest(self.progress), "progress": self.progress}
        write_whole(self._path, json.dumps(saved).encode())
        self._due = max(self._due, began + (perf_counter() - began) / SAVE_SHARE)

    def _refusal(self, fault: Message) -> InputError:
        return InputError(
            Message("checkpoint-refused", "{path} {fault}; it was left as it is", path=str(self._path), fault=fault)
        )

    def _unreadable(self, cause: str | None) -> InputError:
        path = str(self._path)
        return InputError(
            Message("checkpoint-unreadable", "cannot read the checkpoint {path}: {cause}", path=path, cause=cause)
        )

    def _unwritable(self, error: OSError) -> Message:
        path, cause = str(self._path), error.strerror
        return Message("checkpoint-unwritable", "cannot write the checkpoint {path}: {cause}", path=path, cause=cause)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def _remove(lock_path: Path) -> None:
    with suppress(OSError):  # Windows refuses, and there the lock removes its own file
        lock_path.unlink()
