"""Counts and lists the paths through a graph that repeat no node, without recursion.

Nodes are numbered from 0. `children[node]` has an entry for each edge, and a path ends at a node with no children.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeAlias

Edges: TypeAlias = list[list[int]]
Paced: TypeAlias = Callable[[Iterable[Any]], Iterable[Any]]  # passes items on, and raises when a limit is reached


def count_paths(children: Edges, start: int, paced: Paced) -> tuple[int, set[int]]:
    """Their number, and the nodes that they pass.

    Linear in the edges where there is no cycle. Every node must be reachable from `start`, and lead to an end.
    """
    passed = set()
    parent_counts = [0] * len(children)
    for targets in paced(children):
        for child in targets:
            parent_counts[child] += 1
    parent_counts[start] += 1
    ways: dict[int, int] = {}  # from a node to an end. Counts can be huge, so each is dropped after its last use.

    def use(node: int) -> int:
        parent_counts[node] -= 1
        return ways[node] if parent_counts[node] else ways.pop(node)

    for group in _cycle_groups(children, start, paced):
        if len(group) == 1:
            ways[group[0]] = sum(map(use, children[group[0]])) if children[group[0]] else 1
            passed.add(group[0])
            continue
        index = {node: position for position, node in enumerate(group)}
        exits = [sum(use(child) for child in children[node] if child not in index) for node in paced(group)]
        inner = [[index[child] for child in children[node] if child in index] for node in paced(group)]
        for targets in inner:
            for position in targets:
                parent_counts[group[position]] -= 1
        for entry in filter(parent_counts.__getitem__, group):
            ways[entry], seen = _ways_out(inner, exits, index[entry], paced)
            passed.update(node for position, node in enumerate(group) if seen >> position & 1)
    return ways[start], passed


def list_paths(edges_from: Callable[[int], list[Any]], start: int) -> Iterator[list[Any]]:
    """Each path as its edges, in their order. An edge is a tuple that starts with its child."""
    path: list[Any] = []
    if not edges_from(start):
        yield path
    untried, on_path = [iter(edges_from(start))], {start}
    dead_ends: set[int] = set()  # cut off by the path itself; trying one twice could take exponential time
    fruitful = 0  # how many of the path's edges have led to an end
    while untried:
        edge = next(untried[-1], None)
        if edge is None:
            untried.pop()
            if not path:
                return
            on_path.remove(node := path.pop()[0])
            if fruitful > len(path):
                fruitful, dead_ends = len(path), set()
            else:
                dead_ends.add(node)
        elif edge[0] not in on_path and edge[0] not in dead_ends:
            path.append(edge)
            on_path.add(edge[0])
            untried.append(iter(following := edges_from(edge[0])))
            if not following:
                fruitful = len(path)
                yield path


def _ways_out(inner: Edges, exits: list[int], entry: int, paced: Paced) -> tuple[int, int]:
    """Their number, and a bit for each node that they pass.

    No quick method is known where there are cycles. Paths that have seen the same nodes are extended together.
    """
    total, passed, paths = 0, 0, {(entry, 1 << entry): 1}
    while paths:
        longer: dict[tuple[int, int], int] = defaultdict(int)
        for (node, seen), count in paced(paths.items()):
            if exits[node]:
                total, passed = total + count * exits[node], passed | seen
            for child in inner[node]:
                if not seen >> child & 1:
                    longer[child, seen | 1 << child] += count
        paths = longer
    return total, passed


def _cycle_groups(children: Edges, start: int, paced: Paced) -> Iterator[list[int]]:
    """The strongly connected components, each after all that it leads to, by Gabow's path-based method."""
    unseen, finished = -1, len(children)
    position = [unseen] * len(children)  # in `pending`
    pending, group_starts, calls = [start], [0], [(start, iter(children[start]))]
    position[start] = 0
    for _ in paced(iter(calls.__len__, 0)):
        node, untried = calls[-1]
        for child in untried:
            if position[child] == unseen:
                position[child] = len(pending)
                group_starts.append(len(pending))
                pending.append(child)
                calls.append((child, iter(children[child])))
                break
            while position[child] < group_starts[-1]:
                group_starts.pop()
        else:
            calls.pop()
            if position[node] == group_starts[-1]:
                group = pending[group_starts.pop() :]
                del pending[-len(group) :]
                for member in group:
                    position[member] = finished
                yield group
