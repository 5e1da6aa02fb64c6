"""Holds a census to the promise of `backward=moves`."""

from typing import Any

from fewest.problem import NO_GOAL
from fewest.search.run import Run
from fewest.search.spot_checks.budget import FEWEST_EXPANSIONS, Budget
from fewest.search.spot_checks.keyed import KeyedView
from fewest.search.spot_checks.moves import check_backward
from fewest.search.spot_checks.sampling import CALLS_PER_EXPANSION, FIRST_LOOK, SpotChecks


class UndoingChecks(SpotChecks):
    """A move that cannot be undone may lead back to a layer that was dropped, and the count would then never end."""

    _due = FIRST_LOOK

    def look(self, run: Run[Any]) -> None:
        super().look(run)
        if run.is_over or run.work.expanded >= self._due:
            self._due, view = 2 * run.work.expanded, KeyedView(self._problem)
            budget = Budget(CALLS_PER_EXPANSION * FEWEST_EXPANSIONS, run.work, self._limiter)
            states = [view.problem.start, *map(view.keyed, run.engine.spread(FEWEST_EXPANSIONS // 2))]
            # A search between two ends would not mind a one-way move into its start.
            check_backward(view.problem._replace(start=NO_GOAL, goal=NO_GOAL), states, budget)
