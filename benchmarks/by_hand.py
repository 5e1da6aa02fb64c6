"""The loops that one would write without fewest, for `questions.py` to time beside it."""

from collections import defaultdict, deque
from heapq import heappop, heappush
from math import inf


def distances(starts, moves, most=inf):
    found, queue = dict.fromkeys(starts, 0), deque(starts)
    while queue:
        state = queue.popleft()
        if (distance := found[state] + 1) > most:
            break
        for _, child in moves(state):
            if child not in found:
                found[child] = distance
                queue.append(child)
    return found


def distance_to_any(starts, moves, goals):
    found, queue = dict.fromkeys(starts, 0), deque(starts)
    while (state := queue.popleft()) not in goals:
        for _, child in moves(state):
            if child not in found:
                found[child] = found[state] + 1
                queue.append(child)
    return found[state]


def count_keys(start, moves, key):
    seen, states = {key(start)}, [start]
    for state in states:
        for _, child in moves(state):
            if (child_key := key(child)) not in seen:
                seen.add(child_key)
                states.append(child)
    return len(seen)


def costs(start, moves, most=inf):
    found, heap = {start: 0}, [(0, start)]
    while heap:
        cost, state = heappop(heap)
        if cost == found[state]:
            for _, child, step in moves(state):
                if cost + step < found.get(child, inf) and cost + step <= most:
                    found[child] = cost + step
                    heappush(heap, (cost + step, child))
    return found


def nearest(start, moves, heuristic):
    found, heap, best = {start: 0}, [(heuristic(start), 0, start)], (inf, None)
    while heap:
        f, cost, state = heappop(heap)
        if cost == found[state]:
            best = min(best, (f - cost, state))
            for _, child in moves(state):
                if cost + 1 < found.get(child, inf):
                    found[child] = cost + 1
                    heappush(heap, (cost + 1 + heuristic(child), cost + 1, child))
    return best[1]


def toward(start, moves, goal):
    """The greatest distance to the goal, and the number of dead ends."""
    parents, states = defaultdict(list, {start: []}), [start]
    for state in states:
        for move, child in moves(state):
            if child not in parents:
                states.append(child)
            parents[child].append((move, state))
    found = distances([goal], parents.__getitem__)
    return max(found.values()), len(states) - len(found)


def count_solutions(start, moves, goal):
    seen, ways = {start}, {start: 1}
    while goal not in ways:
        following = defaultdict(int)
        for state, count in ways.items():
            for _, child in moves(state):
                if child not in seen:
                    following[child] += count
        seen.update(ways := following)
    return ways[goal]


def count_edges(start, moves):
    edges = ((state, move, child, 1) for state in distances([start], moves) for move, child in moves(state))
    return sum(1 for _ in edges)
