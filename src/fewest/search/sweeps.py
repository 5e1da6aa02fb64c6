"""When a permutation puzzle's states are better visited by rank than stored."""

from typing import Any

from fewest.limits.watch import Watch
from fewest.permutations.ranking import Ranking
from fewest.search.handover import is_wide
from fewest.search.run import Run

# Few of the ranks may be reachable. A pass over this many takes about as long as the interpreter stores one state.
RANKS_A_STATE = 4000


def can_sweep(ranking: Ranking, bytes_a_rank: float, watch: Watch) -> bool:
    return 1 < ranking.size < 1 << 60 and ranking.size * bytes_a_rank < watch.spare_memory()


def is_worth_sweeping(ranking: Ranking, run: Run[Any], depth: float) -> bool:
    return run.work.stored * RANKS_A_STATE >= ranking.size and is_wide(run, depth)
