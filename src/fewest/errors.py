"""The exceptions that fewest raises."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fewest.result import Result


class InputError(ValueError):
    """The input cannot be used; the message names the cause."""


class CompileError(InputError):
    """A problem cannot run on the native engine; the message names the line and the reason."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a search. It still ends the program unless caught, and `result` holds the best so far."""

    def __init__(self, result: Result) -> None:
        super().__init__()
        self.result = result
