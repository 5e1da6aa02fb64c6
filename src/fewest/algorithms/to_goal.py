"""The cost to a goal from every state that can be reached."""

from math import inf

from fewest.algorithms.report import EXHAUSTED, PAUSED, Report
from fewest.algorithms.shared import begin_links
from fewest.algorithms.workspace import Workspace


def costs_to_goal(search: Workspace) -> Report:
    """Visit every state breadth-first, and then follow the moves back from the goals by Dijkstra's algorithm.

    Each move leaves a link: (parent, cost, the position of the child's previous link). Position 0 ends a chain.
    A state's entry in `parents` is the next on its way to a goal. `ordered` lists those that have one, nearest first.
    """
    to_goal, parents, frontier, queue = search.to_goal, search.parents, search.heap, search.queue
    links, newest_link, start = search.links, search.newest_link, search.start
    if not search.has_begun:
        begin_links(search)
    expanded, generated = search.expanded, search.generated
    while queue:
        if expanded >= search.pause_at:
            return search.report(PAUSED, start, 0, expanded, generated)
        state = queue.popleft()
        expanded += 1
        if search.is_goal(state):
            to_goal[state], parents[state], search.pushed = 0, state, search.pushed + 1
            frontier.push((0, 0, search.pushed, 0, state))
        for step in search.moves(state):
            generated += 1
            child = step[1]
            previous = newest_link.get(child, -1)
            if previous < 0:
                previous = 0
                queue.append(child)
            links.append((state, 1 if len(step) == 2 else search.cost(step), previous))
            newest_link[child] = generated
    budget = search.pause_at - expanded  # a state is not counted as expanded a second time
    while frontier:
        if budget <= 0:
            return search.report(PAUSED, start, 0, expanded, generated)
        _, _, _, remaining, state = frontier.pop_least()
        if remaining > to_goal[state]:
            continue  # a cheaper path has replaced this entry
        search.ordered.append(state)
        position, budget = newest_link[state], budget - 1
        while position:
            parent, cost, position = links[position]
            if remaining + cost < to_goal.get(parent, inf):
                to_goal[parent], parents[parent], search.pushed = remaining + cost, state, search.pushed + 1
                frontier.push((remaining + cost, 0, search.pushed, remaining + cost, parent))
    return search.report(EXHAUSTED, start, inf, expanded, generated)
