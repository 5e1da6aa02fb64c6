"""Finds states that a search has merged, and follows them to see whether they part ways."""

from collections import deque
from collections.abc import Callable, Iterator
from math import inf
from time import thread_time
from typing import Any

from fewest.problem import State
from fewest.search.checks import why_unhashable
from fewest.search.merging import Merging, Pair, is_same
from fewest.search.spot_checks.budget import Budget

# Far beyond the search's own states, a step may take any time: think of a number that is squared by each.
FOLLOWING_SECONDS = 0.05


def check_merges(merging: Merging, states: list[State], kept_for: Callable[[State], State], budget: Budget) -> None:
    """`states` are a sample of the search, and `kept_for` gives the one that it holds in place of another."""
    pairs: list[Pair] = []
    for pair in _merged(merging, states, kept_for, budget):
        pairs += merging.check(*pair)
        budget.spend(2)
    # Depth first, since a dropped fuel gauge or clock makes no difference until it runs out.
    seen, deadline = set[Any](), thread_time() + FOLLOWING_SECONDS
    while pairs and budget and thread_time() < deadline:
        if _is_new(pair := pairs.pop(), seen):
            pairs += merging.check(*pair)
            budget.spend(2)


def sweep_merges(merging: Merging, start: State, seconds: float, budget: Budget) -> None:
    """Goes over a small space again, following one pair to each key: a dropped flag may matter in just one place."""
    followed, deadline = set[Any](), thread_time() + seconds
    for merged in _merged(merging, [start], lambda state: state, budget, deadline):
        pairs = [merged]
        while pairs and thread_time() < deadline:
            if _is_new(merging.key((pair := pairs.pop())[0]), followed):
                pairs += merging.check(*pair)


def _merged(
    merging: Merging, states: list[State], kept_for: Callable[[State], State], budget: Budget, deadline: float = inf
) -> Iterator[Pair]:
    """It goes on from `states`, as a search may hold few, and leaves half of the budget."""
    first = {merging.key(state): state for state in states}
    waiting, seen = deque(first.values()), set[Any]()
    while waiting and budget.has_half and thread_time() < deadline:
        conduct = merging.conduct(waiting.popleft())
        budget.spend(1, steps=len(children := conduct.children if conduct else []))
        for child in children:
            if not budget.has_half or not _is_new(child, seen):
                continue
            if (key := merging.key(child)) not in first:
                first[key] = kept_for(child)
                waiting.append(first[key])
            if not is_same(first[key], child):
                yield first[key], child


def _is_new(item: Any, seen: set[Any]) -> bool:
    """What cannot be hashed always is; the budget ends any circle."""
    if why_unhashable(item):
        return True
    is_new = item not in seen
    seen.add(item)
    return is_new
