"""A* that goes on past the first goal, and keeps every cheapest way into each state."""

from math import inf

from fewest.algorithms.containers import OpenHeap
from fewest.algorithms.counting import Counting, count_ways
from fewest.algorithms.record import BY_HEAP, Algorithm
from fewest.algorithms.report import EXHAUSTED, FOUND, PAUSED, Report
from fewest.costs import PRECISION
from fewest.problem import Problem


class AllCheapest(Counting):
    heap: OpenHeap


def all_cheapest(search: AllCheapest) -> Report:
    """Expand every state whose f is no more than the cheapest solution's cost, and list the `goals`.

    Each move that was as cheap a way into its child as any known leaves a link.
    With a `quota`, every move leaves a link, and it ends once it has a goal and has expanded that many states.
    Once it has ended, giving it a `stage` has it count the solutions.
    """
    if search.stage:
        return count_ways(search)
    costs, frontier, start = search.costs, search.heap, search.start
    links, newest_link, goals = search.links, search.newest_link, search.goals
    quota = search.settings.quota
    if not search.has_begun:
        links.append((start, 0, 0))
        for state in search.starts():
            costs[state], newest_link[state] = 0, 0
            frontier.push((search.estimate(state), 0, 0, 0, state))
    best, expanded, generated = search.best, search.expanded, search.generated
    while frontier:
        if expanded >= search.pause_at:
            return search.report(PAUSED, start, min(best, frontier[0][0]), expanded, generated)
        if quota > 0 and len(goals) > 0 and (expanded >= quota or frontier[0][0] == inf):
            return search.report(FOUND, start, frontier[0][0], expanded, generated)
        f, _, _, g, state = frontier.pop_least()
        if not quota and f > best and (f - best) * PRECISION > best:
            break
        if g > costs[state]:
            continue  # a cheaper path has replaced this entry
        if search.is_goal(state):
            search.best = best = min(best, g)
            goals.append(state)
            continue
        expanded += 1
        for step in search.moves(state):
            generated += 1
            child, child_g = step[1], g + (1 if len(step) == 2 else search.cost(step))
            known_g = costs.get(child, inf)
            if child_g < known_g:
                costs[child] = child_g
                frontier.push((child_g + search.estimate(child), child_g, generated, child_g, child))
            elif child_g == inf or (not quota and (child_g - known_g) * PRECISION > known_g):
                continue
            links.append((state, child_g, newest_link[child] if known_g < inf else 0))
            newest_link[child] = len(links) - 1
    return search.report(FOUND if goals else EXHAUSTED, start, inf if quota else best, expanded, generated)


def named_for(problem: Problem) -> Algorithm[AllCheapest]:
    name = "astar" if problem.heuristic else "dijkstra"
    return Algorithm(name, all_cheapest, uses=("heuristic",), is_complete=True, is_bounding=True, order=BY_HEAP)
