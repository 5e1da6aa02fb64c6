"""The cost to a goal from every state that can be reached, to which any heuristic is held."""

from math import inf

from fewest.algorithms.containers import (
    CostTable,
    Handle,
    LinkList,
    NumberTable,
    OpenHeap,
    OpenQueue,
    StateList,
)
from fewest.algorithms.record import BY_NUMBER, Algorithm
from fewest.algorithms.report import EXHAUSTED, FOUND, PAUSED, Report
from fewest.algorithms.workspace import Paths
from fewest.costs import overestimates
from fewest.problem import Cost

NEVER = 1 << 62


class ToGoal(Paths):
    """A state's entry in `parents` is the next on its way to a goal."""

    queue: OpenQueue
    links: LinkList  # for each move: its parent, its cost, and the position of the child's previous link, or 0
    newest_link: NumberTable
    goals: StateList
    round_end: int = 0  # in expansions
    heap: OpenHeap
    pushed: int = 0
    to_goal: CostTable
    ordered: StateList  # those that can reach a goal, nearest first


def costs_to_goal(search: ToGoal) -> Report:
    """Visit every state breadth-first, and then follow the moves back from the goals by Dijkstra's algorithm.

    `FOUND` is a state whose h exceeds the cost of a way from it, which is the priority. As the space may be endless,
    with a `quota` the moves are also followed back after that many expansions, and again whenever they have doubled.
    """
    if not search.has_begun:
        search.round_end = search.settings.quota or NEVER
        search.links.append((search.start, 0, 0))
        for state in search.starts():
            search.newest_link[state] = 0
            search.queue.append(state)
    if not search.heap and _link_moves(search):
        _start_from_goals(search)
    to_goal, frontier, links = search.to_goal, search.heap, search.links
    budget = search.pause_at - search.expanded  # a state is not counted as expanded a second time
    while frontier and budget > 0:
        _, _, _, remaining, state = frontier.pop_least()
        if remaining > to_goal[state]:
            continue  # a cheaper path has replaced this entry
        if overestimates(search.estimate(state), remaining):
            return search.report(FOUND, state, remaining, search.expanded, search.generated)
        search.ordered.append(state)
        position, budget = search.newest_link[state], budget - 1
        while position:
            parent, cost, position = links[position]
            if remaining + cost < to_goal.get(parent, inf):
                _open(search, parent, remaining + cost, state)
    event = PAUSED if len(search.queue) + len(frontier) else EXHAUSTED
    return search.report(event, search.start, 0, search.expanded, search.generated)


def _link_moves(search: ToGoal) -> bool:
    """Whether it has come to the end of a round."""
    queue, links, newest_link = search.queue, search.links, search.newest_link
    expanded, generated = search.expanded, search.generated
    while queue and expanded < search.round_end and expanded < search.pause_at:
        state = queue.popleft()
        expanded += 1
        if search.is_goal(state):
            search.goals.append(state)
        for step in search.moves(state):
            generated += 1
            child = step[1]
            previous = newest_link.get(child, -1)
            if previous < 0:
                previous = 0
                queue.append(child)
            links.append((state, 1 if len(step) == 2 else search.cost(step), previous))
            newest_link[child] = generated
    search.expanded, search.generated = expanded, generated
    return len(queue) == 0 or expanded >= search.round_end


def _start_from_goals(search: ToGoal) -> None:
    search.round_end = 2 * search.expanded
    search.to_goal.clear()
    search.ordered.clear()
    for position in range(len(search.goals)):
        _open(search, search.goals[position], 0, search.goals[position])


def _open(search: ToGoal, state: Handle, remaining: Cost, following: Handle) -> None:
    search.to_goal[state], search.parents[state], search.pushed = remaining, following, search.pushed + 1
    search.heap.push((remaining, 0, search.pushed, remaining, state))


TO_GOAL = Algorithm("dijkstra", costs_to_goal, uses=("heuristic",), order=BY_NUMBER)
