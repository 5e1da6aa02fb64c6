"""How compiled code hands a search back."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fewest.problem import State

if TYPE_CHECKING:  # every search imports this module
    from fewest.compiler.ir.runtime import Policy


class FallBack(Exception):
    """The compiled search cannot go on, so the interpreter must run it; the message says why."""


class PythonRaised(FallBack):
    """One of the user's functions has. The interpreter will come to the same exception, with its own traceback."""


class Unsuited(FallBack):
    """The cause lies in the functions themselves, so the next search is spared the attempt."""


class Outgrown(FallBack):
    """The code rests on a bet that this search has lost. Translated again, with these, it can go on."""

    def __init__(self, reason: str, policy: Policy, examples: list[State]) -> None:
        super().__init__(reason)
        self.policy, self.examples = policy, examples

    def is_like(self, other: Outgrown) -> bool:
        """If so, translating again has not helped."""
        return self.policy == other.policy and self.examples == other.examples


class TooLarge(Exception):
    """The tables hold so many items that converting them does not pay yet."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.size = size
