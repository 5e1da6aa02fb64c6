"""Reading the text files that users bring, in Unicode or in Windows' Western encoding."""

import os
from pathlib import Path
from typing import BinaryIO
from unicodedata import normalize

from fewest.errors import InputError
from fewest.messages import Message

MAX_BYTES = 64_000_000
# The first that fits is taken. The library's own ranking prefers cp1252 to UTF-8 that has a symbol such as □.
ENCODINGS = ["utf_32", "utf_16", "utf_8", "cp1252", "utf_16_le"]
MOST_NOISE = 3.0  # loose enough for a drawn board, but not for the zero bytes of UTF-16


def read_text(source: str | os.PathLike[str] | bytes | BinaryIO, *, max_bytes: int = MAX_BYTES) -> str:
    """The text of a path, of bytes or of a binary stream such as `sys.stdin.buffer`.

    Accents are joined to their letters, so that two names that look the same are the same.
    """
    name = os.fspath(source) if isinstance(source, str | os.PathLike) else Message("file-input", "the input")
    try:
        if isinstance(source, str | os.PathLike):
            with Path(source).open("rb") as file:
                data = file.read(max_bytes + 1)
        else:
            data = source if isinstance(source, bytes) else source.read(max_bytes + 1)
    except (OSError, ValueError) as error:
        is_missing = isinstance(error, FileNotFoundError)
        cause = Message("file-missing", "No such file or directory") if is_missing else getattr(error, "strerror", None)
        raise InputError(
            Message("file-unreadable", "cannot read {name}: {cause}", name=name, cause=cause or str(error))
        ) from None
    if len(data) > max_bytes:
        raise InputError(
            Message("file-too-large", "{name} is larger than the limit of {size:g} MB", name=name, size=max_bytes / 1e6)
        )
    from charset_normalizer import from_bytes

    fitting = from_bytes(data, cp_isolation=ENCODINGS, threshold=MOST_NOISE)
    text = min(fitting, key=lambda match: ENCODINGS.index(match.encoding), default=None)
    if text is None:
        raise InputError(Message("file-not-text", "{name} is not a text file; save it as plain text or CSV", name=name))
    return normalize("NFC", str(text))
