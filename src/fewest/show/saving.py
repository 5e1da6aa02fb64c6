"""Write a result to a file. Every command imports this, so the code that draws is imported only when it is used."""

import os
from importlib import import_module
from pathlib import Path

from fewest.errors import InputError
from fewest.messages import Message
from fewest.show.languages import written
from fewest.show.presenter import Draw, presenter_of
from fewest.show.text import Answer

WRITERS = {".html": "page", ".htm": "page", ".svg": "svg", ".gif": "gif", ".dot": "dot", ".gv": "dot"}


def save(result: Answer, path: str | os.PathLike[str], *, lang: str = "en", draw: Draw | None = None) -> None:
    """Write a player (.html), the steps (.svg), an animation (.gif) or the state graph (.dot).

    A file that is already there is replaced only once the new one is whole.
    """
    presenter, target = presenter_of(result.puzzle, written(lang), draw), check_destination(path)
    write(target, import_module(f"fewest.show.{WRITERS[target.suffix.lower()]}").render(result, presenter))


def write(target: Path, content: str | bytes) -> None:
    from fewest.wholefile import write_whole

    try:
        write_whole(target.resolve(), content.encode() if isinstance(content, str) else content)
    except OSError as error:
        failure = Message("save-failed", "cannot save {path}: {cause}", path=target, cause=error.strerror)
        raise InputError(failure) from None


def check_destination(path: str | os.PathLike[str]) -> Path:
    """Refuse a path that `save` could not use. It is cheap, so that a caller can ask before a long search."""
    target = Path(path).expanduser()
    if target.suffix.lower() not in WRITERS:
        raise InputError(
            Message("save-suffix", "cannot save {path}: the name must end in .html, .svg, .gif or .dot", path=target)
        )
    if target.is_dir():
        raise InputError(Message("save-is-folder", "cannot save {path}: it is a folder", path=target))
    if not target.parent.is_dir():
        raise InputError(
            Message(
                "save-no-folder", "cannot save {path}: there is no folder {folder}", path=target, folder=target.parent
            )
        )
    if not os.access(target if target.exists() else target.parent, os.W_OK):
        raise InputError(Message("save-forbidden", "cannot save {path}: it may not be written", path=target))
    return target


def check_lesson_destination(path: str | os.PathLike[str]) -> Path:
    if WRITERS.get(Path(path).suffix.lower()) != "page":
        raise InputError(Message("save-lesson", "cannot save {path}: a trace's name must end in .html", path=path))
    return check_destination(path)
