"""The best solution and the highest bound, over the searches of one problem."""

from dataclasses import replace

from fewest.costs import exceeds
from fewest.problem import Cost
from fewest.result import Result

SUMMED = ("expanded", "generated", "seconds", "setup_seconds")


class BestSoFar:
    def __init__(self, result: Result | None = None, floor: Cost = 0) -> None:
        """No cost is below the `floor`."""
        self.result = result  # None until one is noted
        self._discredit, self._floor = "", floor

    def note(self, latest: Result) -> Result:
        """What all the searches show together. The work adds up, and the reason and the engine are the latest's."""
        best, both = self.result, latest
        if best is not None:
            is_better = not best or (latest and (latest.cost, not latest.optimal) < (best.cost, not best.optimal))
            sums = {name: getattr(best, name) + getattr(latest, name) for name in SUMMED}
            both = replace(latest if is_better else best, stored=max(best.stored, latest.stored), **sums)
            both.engine, both.engine_reason, both.reason = latest.engine, latest.engine_reason, latest.reason
            if both.status != "unsolvable":
                both.lower_bound = max(bound for bound in (best.lower_bound, latest.lower_bound) if bound is not None)
        if self._discredit:
            both.optimal, both.assumes, both.lower_bound, both.reason = False, "", self._floor, self._discredit
            both.status = "solved" if both else "stopped"
        elif both and not exceeds(both.cost, both.lower_bound):
            both.optimal, both.lower_bound, both.reason = True, both.cost, ""
        self.result = both
        return both

    def discredit(self, reason: str) -> None:
        """What the bounds rest on was found wrong, so none counts, from any search."""
        assert self.result is not None
        self._discredit, latest, self.result = reason, self.result, None
        self.note(latest)
