"""What the page needs of anything that it shows."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from fewest.algorithms.catalog import CATALOG, INFORMED
from fewest.limits.limiter import Limits
from fewest.problem import Problem
from fewest.result import Result
from fewest.search.options import can_go_backward
from fewest.show.languages import WRITTEN
from fewest.show.presenter import Presenter
from fewest.web.searches import Record

TAUGHT = ("astar", "greedy", "idastar", "bfs", "dfs", "iddfs", "dijkstra", "bidirectional")


class Subject(ABC):
    puzzle: Any
    presenter: Presenter
    heuristics: Sequence[str]  # the default first
    is_admissible = True

    @abstractmethod
    def problem(self, heuristic: str | None = None) -> Problem: ...

    @abstractmethod
    def facts(self) -> Record:
        """What is known without a search. `fields` are those of the question, in their usual form."""

    def identity(self) -> str:
        """The same for two questions just if they describe one puzzle."""
        return repr(self.puzzle)

    def algorithms(self) -> list[str]:
        has_way_back = can_go_backward(self.problem())
        return [name for name in TAUGHT if has_way_back or "backward" not in CATALOG[name].needs]

    def verdict(self, result: Result) -> Record:
        """How a search ended. With estimates that overestimate, an informed search proves nothing."""
        is_misled = not self.is_admissible and result.algorithm in INFORMED
        fields = {name: getattr(result, name) for name in ("status", "cost", "algorithm", "expanded")}
        return fields | {
            "length": len(result.moves),
            "optimal": result.optimal and not is_misled,
            "lower_bound": 0 if is_misled else result.lower_bound,
            "reason": {code: language.translate(result.reason) for code, language in WRITTEN.items()},
        }


class Playable(Subject):
    """A puzzle. The page knows a move as a list of numbers, which it keeps in the address."""

    seconds: float  # for a solve

    @abstractmethod
    def solve(self, limits: Limits) -> Result: ...

    @abstractmethod
    def numbered_moves(self, result: Result) -> list[Any]: ...
