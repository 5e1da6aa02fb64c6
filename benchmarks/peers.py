"""Other Python search libraries, each given a problem in the way that suits it best. own_problems.py runs these."""

from math import isqrt


def prepare(library, name, problem):
    """A function that solves the problem. Importing the library is left out of its time."""
    return {"loops": loops, "nographs": nographs, "networkx": networkx, "didppy": didppy}[library](name, problem)


def loops(name, problem):
    import loops

    return lambda: loops.run(problem)[0]


def nographs(name, problem):
    import nographs

    def solve():
        if problem.heuristic:
            search = nographs.TraversalAStar(lambda state, _: ((child, 1) for _, child in problem.moves(state)))
            search.start_from(problem.heuristic, problem.start).go_to(problem.goal)
            return search.path_length
        search = nographs.TraversalBreadthFirst(lambda state, _: (child for _, child in problem.moves(state)))
        search.start_from(problem.start).go_to(problem.goal)
        return search.depth

    return solve


def networkx(name, problem):
    import networkx

    class Neighbours(dict):
        """Makes each state's edges when they are asked for, so that the graph need not be built first."""

        def __missing__(self, state):
            return {child: {} for _, child in problem.moves(state)}

    graph = networkx.DiGraph()
    graph.add_nodes_from([problem.start, problem.goal])
    graph._adj = Neighbours()

    def solve():
        if problem.heuristic:
            path = networkx.astar_path(graph, problem.start, problem.goal, lambda state, _: problem.heuristic(state))
            return len(path) - 1
        return next(
            depth for depth, layer in enumerate(networkx.bfs_layers(graph, [problem.start])) if problem.goal in layer
        )

    return solve


def didppy(name, problem):
    """It cannot call a Python function, so each problem is written again in its modelling language."""
    import didppy

    model = didppy.Model()
    (_model_tiles if name.startswith("fifteen") else _model_river)(didppy, model, problem)
    return lambda: didppy.CAASDy(model, quiet=True).search().cost


def _add_move(didppy, model, preconditions, effects):
    cost = 1 + didppy.IntExpr.state_cost()
    model.add_transition(didppy.Transition(name="move", cost=cost, preconditions=preconditions, effects=effects))


def _model_tiles(didppy, model, problem):
    count, width = len(problem.start), isqrt(len(problem.start))
    kind = model.add_object_type(number=count)
    cells = [model.add_element_var(object_type=kind, target=tile) for tile in problem.start]

    def apart(one, other):
        return abs(one // width - other // width) + abs(one % width - other % width)

    for blank in range(count):
        for other in (cell for cell in range(count) if apart(cell, blank) == 1):
            _add_move(didppy, model, [cells[blank] == 0], [(cells[blank], cells[other]), (cells[other], 0)])
    model.add_base_case([cell == tile for cell, tile in zip(cells, problem.goal, strict=True)])
    distance = model.add_int_table(
        [[apart(tile, cell) if tile else 0 for tile in range(count)] for cell in range(count)]
    )
    model.add_dual_bound(sum(distance[position, cell] for position, cell in enumerate(cells)))


def _model_river(didppy, model, problem):
    all_sheep, all_wolves, _ = problem.start
    sheep, wolves, boat_here = (model.add_int_var(target=int(value)) for value in problem.start)
    for here, sign in ((1, -1), (0, 1)):
        for load in ((2, 0), (1, 0), (1, 1), (0, 2), (0, 1)):
            s, w = sheep + sign * load[0], wolves + sign * load[1]
            safe = [(s == 0) | (s >= w), (s == all_sheep) | (all_sheep - s >= all_wolves - w)]
            within = [s >= 0, w >= 0, s <= all_sheep, w <= all_wolves]
            _add_move(
                didppy, model, [boat_here == here, *within, *safe], [(sheep, s), (wolves, w), (boat_here, 1 - here)]
            )
    model.add_base_case([sheep == 0, wolves == 0, boat_here == 0])
