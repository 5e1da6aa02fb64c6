"""An algorithm that the package does not have: it expands the oldest and the newest open state by turns."""

from fewest.algorithms.containers import NumberTable, OpenQueue, OpenStack, StateList
from fewest.algorithms.record import Algorithm
from fewest.algorithms.report import EXHAUSTED, FOUND, PAUSED, Report
from fewest.algorithms.workspace import Paths


class ByTurns(Paths):
    queue: OpenQueue
    stack: OpenStack
    depths: NumberTable
    visited: StateList
    is_stacks_turn: bool = False


def by_turns(search: ByTurns) -> Report:
    if not search.has_begun:
        for state in search.starts():
            search.parents[state], search.depths[state] = state, 0
            search.queue.append(state)
    expanded, generated = search.expanded, search.generated
    while len(search.queue) + len(search.stack) > 0:
        if expanded >= search.pause_at:
            return search.report(PAUSED, search.start, expanded, expanded, generated)
        takes_newest = len(search.queue) == 0 or (search.is_stacks_turn and len(search.stack) > 0)
        state = search.stack.pop()[0] if takes_newest else search.queue.popleft()
        search.is_stacks_turn = not takes_newest
        if search.is_goal(state):
            return search.report(FOUND, state, expanded, expanded, generated)
        search.visited.append(state)
        expanded += 1
        for step in search.moves(state):
            generated += 1
            child = step[1]
            if child not in search.parents:
                search.parents[child], search.depths[child] = state, search.depths[state] + 1
                if search.depths[child] % 2:
                    search.stack.append((child, 0, 0))
                else:
                    search.queue.append(child)
    return search.report(EXHAUSTED, search.start, expanded, expanded, generated)


BY_TURNS = Algorithm("by turns", by_turns)
