"""The exceptions that fewest raises."""

from typing import Any


class Explained(Exception):
    """`str()` of one of these is the very text that it was given, so a `Message` keeps its code."""

    def __str__(self) -> str:
        return self.args[0] if len(self.args) == 1 and isinstance(self.args[0], str) else super().__str__()


class InputError(Explained, ValueError):
    """The input cannot be used; the message names the cause."""


class CompileError(InputError):
    """A problem cannot run on the native engine; the message names the line and the reason."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a search. It still ends the program unless caught.

    `result` is what the call would have returned had a limit stopped it there. From `solutions` it is one `Result`,
    and `solutions` holds the rest.
    """

    solutions: Any = None

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.result,), vars(self)
