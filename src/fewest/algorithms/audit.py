"""Searches for a state that shows a heuristic to be wrong."""

from math import inf

from fewest.algorithms.report import EXHAUSTED, FOUND, PAUSED, Report
from fewest.algorithms.shared import PRECISION, begin_links
from fewest.algorithms.workspace import Workspace


def find_inconsistency(search: Workspace) -> Report:
    """Visit every state, until one is a goal with h above 0 or has a move along which h falls by more than the cost."""
    parents, queue = search.parents, search.queue
    if not search.has_begun:
        for state in search.starts():
            parents[state] = state
            queue.append(state)
    expanded, generated = search.expanded, search.generated
    while queue:
        if expanded >= search.pause_at:
            return search.report(PAUSED, search.start, 0, expanded, generated)
        state = queue.popleft()
        expanded += 1
        h = search.estimate(state)
        most = 0 if search.is_goal(state) else h
        for step in search.moves(state):
            generated += 1
            child = step[1]
            if child not in parents:
                parents[child] = state
                queue.append(child)
            most = min(most, search.cost(step) + search.estimate(child))
        if h > most and (h - most >= 1 or (h - most) * PRECISION > most):
            return search.report(FOUND, state, 0, expanded, generated)
    return search.report(EXHAUSTED, search.start, 0, expanded, generated)


def find_overestimate(search: Workspace) -> Report:
    """Visit every state, until one has a path to a goal that costs less than its h. That cost is the last `priority`.

    Each move leaves a link: (parent, cost, the position of the child's previous link). Position 0 ends a chain.
    Dijkstra's algorithm follows them back from the goals whenever the work has doubled, as the space may be endless.
    """
    to_goal, frontier, queue, start = search.to_goal, search.heap, search.queue, search.start
    links, newest_link = search.links, search.newest_link
    if not search.has_begun:
        begin_links(search)
    expanded, generated = search.expanded, search.generated
    while queue or frontier:
        while queue and expanded <= search.round_end:
            if expanded >= search.pause_at:
                return search.report(PAUSED, start, inf, expanded, generated)
            state = queue.popleft()
            expanded += 1
            least = 0 if search.is_goal(state) else inf
            for step in search.moves(state):
                generated += 1
                child, cost = step[1], search.cost(step)
                if child not in newest_link:
                    newest_link[child] = 0
                    queue.append(child)
                links.append((state, cost, newest_link[child]))
                newest_link[child] = generated
                if child in to_goal:
                    least = min(least, cost + to_goal[child])
            if least < inf:
                to_goal[state], search.pushed = least, search.pushed + 1
                frontier.push((least, 0, search.pushed, least, state))
        while frontier:
            if expanded >= search.pause_at:
                return search.report(PAUSED, start, inf, expanded, generated)
            _, _, _, remaining, state = frontier.pop_least()
            if remaining > to_goal[state]:
                continue  # a cheaper path has replaced this entry
            h = search.estimate(state)
            if h > remaining and (h - remaining >= 1 or (h - remaining) * PRECISION > remaining):
                return search.report(FOUND, state, remaining, expanded, generated)
            expanded += 1
            position = newest_link[state]
            while position:
                parent, cost, position = links[position]
                if remaining + cost < to_goal.get(parent, inf):
                    to_goal[parent], search.pushed = remaining + cost, search.pushed + 1
                    frontier.push((remaining + cost, 0, search.pushed, remaining + cost, parent))
        search.round_end = 2 * expanded
    return search.report(EXHAUSTED, start, inf, expanded, generated)
