"""What one would use without fewest. Each function takes one search, and returns its least cost, or None.

Each is given the same move function as fewest, in the way that suits it best, and is spared making the path.
"""

from heapq import heappop, heappush
from itertools import count
from math import inf


def _goal_test(goal):
    return goal if callable(goal) else lambda state: state == goal


def _has_costs(start, moves):
    return 3 in [len(step) for step in moves(start)]  # to the end, as a generator may have a move to undo


def _priced(start, moves):
    """A function that gives each next state with its cost."""
    if _has_costs(start, moves):
        return lambda state, _=None: ((child, cost) for _, child, cost in moves(state))
    return lambda state, _=None: ((child, 1) for _, child in moves(state))


def loop(start, moves, goal, heuristic=None):
    """Breadth-first search or A*, as written by hand."""
    if heuristic or _has_costs(start, moves):
        return _best_first(start, moves, _goal_test(goal), heuristic)
    return _breadth_first(start, moves, _goal_test(goal))


def _breadth_first(start, moves, is_goal):
    seen, layer, depth = {start}, [start], 0
    while layer:
        following = []
        for state in layer:
            if is_goal(state):
                return depth
            for _, child in moves(state):
                if child not in seen:
                    seen.add(child)
                    following.append(child)
        layer, depth = following, depth + 1
    return None


def _best_first(start, moves, is_goal, heuristic):
    """Of equal priorities it takes the deepest and then the newest, as fewest does."""
    has_costs, newest = _has_costs(start, moves), count(0, -1)
    best, heap = {start: 0}, [(0, 0, next(newest), start)]
    while heap:
        _, negated, _, state = heappop(heap)
        if (cost := -negated) > best[state]:
            continue
        if is_goal(state):
            return cost
        for step in moves(state):
            child, total = step[1], cost + (step[2] if has_costs else 1)
            if total < best.get(child, inf):
                best[child] = total
                heappush(heap, (total + heuristic(child) if heuristic else total, -total, next(newest), child))
    return None


def nographs(start, moves, goal, heuristic=None):
    import nographs

    is_goal = _goal_test(goal)
    if heuristic:
        search = nographs.TraversalAStar(_priced(start, moves)).start_from(heuristic, start)
        return next((search.path_length for state in search if is_goal(state)), None)
    if _has_costs(start, moves):
        search = nographs.TraversalShortestPaths(_priced(start, moves)).start_from(start)
        return next((search.distance for state in search if is_goal(state)), None)
    search = nographs.TraversalBreadthFirst(lambda state, _: (child for _, child in moves(state))).start_from(start)
    return next((search.depth for state in search if is_goal(state)), None)


def networkx(start, moves, goal, heuristic=None):
    """Edges are made when networkx asks for them, which is quicker than building the graph first."""
    import networkx

    is_goal, priced, end = _goal_test(goal), _priced(start, moves), object()

    class Edges(dict):
        def __missing__(self, state):
            return {end: 0} if is_goal(state) else dict(priced(state))

    def weight(state, child, cost):
        return cost

    def estimate(state, _):
        return 0 if state is end else heuristic(state)

    graph = networkx.DiGraph()
    graph.add_nodes_from([start, end])
    graph._adj = Edges()
    if heuristic:
        return networkx.astar_path_length(graph, start, end, estimate, weight)
    if _has_costs(start, moves):
        return networkx.dijkstra_path_length(graph, start, end, weight)
    return next((depth - 1 for depth, layer in enumerate(networkx.bfs_layers(graph, [start])) if end in layer), None)
