"""A river crossing as users hold it: the model, with what the modules that read the model make of it."""

from typing import TYPE_CHECKING

from fewest.messages import Message
from fewest.problem import Problem
from fewest.river.model import Boat, Breach, Kind, Model, Rule
from fewest.river.problems import Problems
from fewest.river.wording import broken_goal

if TYPE_CHECKING:
    from fewest.river.presenter import RiverPresenter
    from fewest.show.languages import Language

__all__ = ["Boat", "Breach", "Kind", "Puzzle", "Rule"]  # pickles name them in this module


class Puzzle(Model):
    """Everyone must reach the bank where they end. Rules apply after each crossing, so `start` may break them."""

    __slots__ = ()

    def problem(self) -> Problem:
        """The puzzle as plain functions, with every state and move that it has."""
        return Problems(self).whole

    def unsolvable_reason(self) -> Message | None:
        """The rule that the goal itself breaks, if any. Every other obstacle takes a search to find."""
        breach = None if self.is_goal(self.start) else self.breach_on_banks(self.goal)
        return broken_goal(self, breach.rule) if breach and breach.rule else None

    def presenter(self, language: "Language") -> "RiverPresenter":
        """What puts it in words and pictures."""
        from fewest.river.presenter import RiverPresenter

        return RiverPresenter(self, language)
