"""The same questions put to networkx, which first needs the whole graph."""

from itertools import islice

import networkx as nx


def graph_of(start, moves, key=None):
    graph, states = nx.DiGraph(), [start]
    graph.add_node(start)
    for state in states:
        for _, child, *cost in moves(state):
            if (child := key(child) if key else child) not in graph:
                states.append(child)
            graph.add_edge(state, child, weight=cost[0] if cost else 1)
    return graph


def distance_to_any(starts, moves, goals):
    layers = nx.bfs_layers(graph_of(starts[0], moves), starts)
    return next(depth for depth, layer in enumerate(layers) if not goals.isdisjoint(layer))


def distances(start, moves, most):
    return nx.single_source_shortest_path_length(graph_of(start, moves), start, most)


def costs(start, moves, most=None):
    return nx.single_source_dijkstra_path_length(graph_of(start, moves), start, most)


def nearest(start, moves, heuristic):
    graph = graph_of(start, moves)
    return nx.shortest_path(graph, start, min(graph, key=heuristic))[-1]


def toward(start, moves, goal):
    found = nx.single_target_shortest_path_length(graph := graph_of(start, moves), goal)
    return max(found.values()), len(graph) - len(found)


def count_solutions(start, moves, goal):
    ways = {}
    for state, parents in nx.predecessor(graph_of(start, moves), start).items():
        ways[state] = sum(map(ways.get, parents)) or 1
    return ways[goal]


def cheapest(start, moves, goal, count):
    paths = islice(nx.shortest_simple_paths(graph := graph_of(start, moves), start, goal, "weight"), count)
    return [nx.path_weight(graph, path, "weight") for path in paths]
