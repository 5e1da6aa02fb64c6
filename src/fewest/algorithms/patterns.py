"""Dijkstra's algorithm over patterns, which are classes of states that are treated as alike."""

from math import inf

from fewest.algorithms.report import EXHAUSTED, PAUSED, Report
from fewest.algorithms.workspace import Workspace


def pattern_distances(search: Workspace) -> Report:
    """Put each pattern in `finished` once its cost is final. A pattern is expanded through one state that has it.

    For each move, `moves` gives two steps: to the child, and then to the child's pattern. The start is both.
    """
    costs, example_of, frontier, finished = search.costs, search.example_of, search.heap, search.finished
    child = start = search.start
    if not search.has_begun:
        costs[start], example_of[start] = 0, start
        frontier.push((0, 0, 0, 0, start))
    expanded, generated = search.expanded, search.generated
    while frontier:
        if expanded >= search.pause_at:
            return search.report(PAUSED, start, frontier[0][0], expanded, generated)
        _, _, _, g, pattern = frontier.pop_least()
        if g > costs[pattern]:
            continue  # a cheaper path has replaced this entry
        expanded += 1
        finished.append(pattern)
        leads_to_pattern = False
        for step in search.moves(example_of[pattern]):
            if leads_to_pattern:
                generated += 1
                child_g = g + (1 if len(step) == 2 else search.cost(step))
                if child_g < costs.get(step[1], inf):
                    costs[step[1]], example_of[step[1]] = child_g, child
                    frontier.push((child_g, 0, generated, child_g, step[1]))
            child, leads_to_pattern = step[1], not leads_to_pattern
    return search.report(EXHAUSTED, start, inf, expanded, generated)
