"""The ways in which a translation ends early."""

from typing import Self

from fewest.errors import CompileError


class Unsupported(CompileError):
    """Code outside the subset. Where it only computes a value, that matters only if the value is needed."""

    def __init__(self, what: str, advice: str = "") -> None:
        super().__init__(what, advice)
        self.what, self.advice = what, advice
        self.location = ""  # filled in by the innermost line of the user's that is being translated
        self.escaped = False  # from the operation that raised it, into the user's code around that

    def at(self, location: str) -> Self:
        self.location = self.location or location
        return self

    def __str__(self) -> str:
        return f"{self.location}{': ' if self.location else ''}{self.what}{'; ' if self.advice else ''}{self.advice}"


class SideEffect(Unsupported):
    """Code that may change something outside the function, so it can never be skipped."""


class TextNeeded(Unsupported):
    """The digits of a number were left out, as nearly all are for labels, but these are used."""


class Unreachable(Exception):
    """The code being translated has jumped away or tripped; nothing follows on this path."""


class Restart(Exception):
    """An assumption was wrong and has been corrected on its `Place`."""


class NeedsWiderInts(Exception):
    """A constant or a state does not fit the integers that this translation uses."""


class TooMuchCode(Exception):
    """Unrolling has made more code than LLVM compiles quickly."""
