"""Lists the paths of a graph that repeat no node, cheapest first, by Yen's method with Lawler's saving.

A path is built from its end backwards, as the search has found the least cost *to* each node. Costs are counted as the
excess over that least cost, so the best way back is the one with no excess, and finding it seldom takes a search.
"""

from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from itertools import accumulate, count
from math import inf
from typing import Any, NamedTuple

from fewest.costs import exceeds
from fewest.problem import Cost

SOURCE, SINK = object(), object()  # before every start, and after every goal


class Arrival(NamedTuple):
    """A move into a node."""

    excess: Cost
    parent: Any
    edge: Any


Arrivals = Callable[[Any], list[Arrival]]


class _Share(NamedTuple):
    """The paths that end with the first `fixed` arrivals of `path`, and take none of `banned` before those."""

    cost: Cost  # the least among them, or a bound on that
    age: int
    is_exact: bool  # if so, `path` is the cheapest
    path: list[Arrival]
    fixed: int
    banned: tuple[Arrival, ...]


def ranked_paths(arrivals: Arrivals, bound: Cost, on_step: Callable[[], None]) -> Iterator[list[Arrival]]:
    """Each path of cost up to `bound`, from `SINK` back to `SOURCE`. `on_step` may end the work by raising."""
    ages = count(0, -1)  # among ties the newest comes first, as it has the least left to search
    shares = [_Share(0, next(ages), False, [], 0, ())]
    while shares and not exceeds(shares[0].cost, bound):
        on_step()
        least, _, is_exact, path, fixed, banned = heappop(shares)
        if not is_exact:
            if not (path := _completed(path[:fixed], banned, arrivals, on_step)):
                continue
            if exceeds(cost := sum(arrival.excess for arrival in path), least):
                heappush(shares, _Share(cost, next(ages), True, path, fixed, banned))
                continue
        yield path
        nodes = [SINK, *(arrival.parent for arrival in path)]
        depths, costs = dict(zip(nodes, count())), [*accumulate((arrival.excess for arrival in path), initial=0)]
        for depth in range(fixed, len(path)):
            taken = (*banned, path[depth]) if depth == fixed else (path[depth],)
            for other in arrivals(nodes[depth]):
                if depths.get(other.parent, inf) > depth and not _is_among(other, taken):
                    heappush(shares, _Share(costs[depth] + other.excess, next(ages), False, path, depth, taken))
                    break


def _completed(
    path: list[Arrival], banned: tuple[Arrival, ...], arrivals: Arrivals, on_step: Callable[[], None]
) -> list[Arrival]:
    """`path` with the cheapest way on to `SOURCE`, by Dijkstra's algorithm; or nothing, if there is no way."""
    closed, ages = {arrival.parent for arrival in path}, count(0, -1)
    node, cost, trail = path[-1].parent if path else SINK, 0, None
    frontier: list[tuple[Cost, int, Any]] = []
    while node is not SOURCE:
        on_step()
        closed.add(node)
        for arrival in reversed(arrivals(node)):
            if arrival.parent not in closed and not (trail is None and _is_among(arrival, banned)):
                heappush(frontier, (cost + arrival.excess, next(ages), (arrival, trail)))
        while node in closed:
            if not frontier:
                return []
            cost, _, trail = heappop(frontier)
            node = trail[0].parent
    rest = []
    while trail:
        arrival, trail = trail
        rest.append(arrival)
    return path + rest[::-1]


def _is_among(arrival: Arrival, others: tuple[Arrival, ...]) -> bool:
    return id(arrival) in map(id, others)  # moves may be of any type, and need not compare
