"""Small graphs as problems, and naive searches to hold the real ones to."""

from functools import cache
from math import inf
from random import Random

ALGORITHMS = [
    "auto",
    "bfs",
    "dfs",
    "iddfs",
    "dijkstra",
    "astar",
    "idastar",
    "bidirectional",
    "greedy",
    "beam",
    "anytime",
]

# The road map of Russell and Norvig's "Artificial Intelligence: A Modern Approach", with its straight-line distances.
ROADS = """Arad Zerind 75, Arad Sibiu 140, Arad Timisoara 118, Zerind Oradea 71, Oradea Sibiu 151, Timisoara Lugoj 111,
Lugoj Mehadia 70, Mehadia Drobeta 75, Drobeta Craiova 120, Craiova Rimnicu 146, Craiova Pitesti 138, Sibiu Fagaras 99,
Sibiu Rimnicu 80, Rimnicu Pitesti 97, Fagaras Bucharest 211, Pitesti Bucharest 101, Bucharest Giurgiu 90,
Bucharest Urziceni 85, Urziceni Hirsova 98, Hirsova Eforie 86, Urziceni Vaslui 142, Vaslui Iasi 92, Iasi Neamt 87"""
TO_BUCHAREST = {
    "Arad": 366, "Bucharest": 0, "Craiova": 160, "Drobeta": 242, "Eforie": 161, "Fagaras": 176, "Giurgiu": 77,
    "Hirsova": 151, "Iasi": 226, "Lugoj": 244, "Mehadia": 241, "Neamt": 234, "Oradea": 380, "Pitesti": 100,
    "Rimnicu": 193, "Sibiu": 253, "Timisoara": 329, "Urziceni": 80, "Vaslui": 199, "Zerind": 374,
}  # fmt: skip


class Graph:
    """Edges are (source, target, cost). A move is the number of its edge, so that parallel edges differ."""

    def __init__(self, edges):
        self.edges = list(edges)

    @classmethod
    def parse(cls, text):
        """From words such as "SA 1, AG 2"."""
        return cls((ends[0], ends[1], int(cost)) for ends, cost in map(str.split, text.split(",")))

    def functions(self):
        """`moves` and `backward`, as closures over tables."""
        return _moves(self.edges), _moves([(target, source, cost) for source, target, cost in self.edges])

    def distances_from(self, *sources, count_moves=False):
        """By Bellman and Ford's method, which has no queue to get wrong."""
        distances, changed = dict.fromkeys(sources, 0), True
        while changed:
            changed = False
            for source, target, cost in self.edges:
                through = distances.get(source, inf) + (1 if count_moves else cost)
                if through < distances.get(target, inf):
                    distances[target], changed = through, True
        return distances

    def distances_to(self, *goals):
        return Graph((target, source, cost) for source, target, cost in self.edges).distances_from(*goals)

    def simple_paths(self, start, goals):
        """(cost, moves) for each way to a goal that repeats no state and passes no other goal."""
        paths = [(0, (), (start,))]
        while paths:
            total, moves, states = paths.pop()
            if states[-1] in goals:
                yield total, moves
                continue
            for move, (source, target, cost) in enumerate(self.edges):
                if source == states[-1] and target not in states:
                    paths.append((total + cost, (*moves, move), (*states, target)))

    def check_path(self, result, start, goals):
        taken = [self.edges[move] for move in result.moves]
        assert result.states == [start] + [target for _, target, _ in taken]
        assert result.states[:-1] == [source for source, _, _ in taken]
        assert result.states[-1] in goals
        assert result.cost == sum(cost for _, _, cost in taken)


def _moves(edges):
    table = {state: [] for edge in edges for state in edge[:2]}
    for move, (source, target, cost) in enumerate(edges):
        table[source].append((move, target, cost))

    def moves(state):
        if state in table:
            yield from table[state]

    return moves


def romania():
    roads = [(one, other, int(length)) for one, other, length in map(str.split, ROADS.split(","))]
    return Graph(roads + [(other, one, length) for one, other, length in roads])


COST_KINDS = {"unit": (1,), "whole": (1, 2, 3, 7), "free": (0, 0, 1, 2), "halves": (0.5, 1.0, 1.5, 2.25)}


def random_graph(seed, costs, size=12, first=0):
    """States `first` to `first + size - 1`, with loops, parallel edges and parts that cannot be reached."""
    random, states = Random(seed), range(first, first + size)
    edges = range(random.randint(size, 3 * size))
    return Graph((random.choice(states), random.choice(states), random.choice(costs)) for _ in edges)


def admissible_estimates(graph, goals, states, seed):
    """Seldom consistent: each is 0, the true cost, or about half of it."""
    random, true = Random(seed), graph.distances_to(*goals)
    return {state: random.choice([0, true.get(state, 9), true.get(state, 9) // 2]) for state in states}


class Family:
    """Many random graphs side by side behind one set of functions, so that they are compiled only once.

    Each case is (graph, start, goals). The state after a start is a goal, and in every third graph so is the next.
    """

    SIZE = 10

    def __init__(self, costs, count=60):
        self.cases, self.whole = [], Graph([])
        goals, estimates, guesses, random = set(), {}, {}, Random(0)
        for seed in range(count):
            start = seed * self.SIZE
            graph, states = random_graph(seed, costs, self.SIZE, start), range(start, start + self.SIZE)
            own_goals = [start + 1] if seed % 3 else [start + 1, start + 2]
            self.cases.append((graph, start, own_goals))
            self.whole.edges += graph.edges
            goals.update(own_goals)
            estimates |= admissible_estimates(graph, own_goals, states, seed)
            true = graph.distances_to(*own_goals)
            guesses |= {state: true.get(state, 30) + random.choice([0] * 12 + [-1, 1]) for state in states}
        self.moves, self.backward = self.whole.functions()
        self.is_goal = lambda state: state in goals
        self.heuristic = lambda state: estimates[state]
        self.guess = lambda state: guesses[state]  # nearly exact, but now and then too high or too low


@cache
def family(kind):
    return Family(COST_KINDS[kind])


def count_up(n):
    """An endless space."""
    yield "add 1", n + 1
    yield "double", 2 * n


def grid(size):
    """Moves right and up within a square."""

    def moves(at):
        x, y = at
        if x < size:
            yield "right", (x + 1, y)
        if y < size:
            yield "up", (x, y + 1)

    return moves


def interrupt_after(expansions):
    """A progress callback that stands in for Ctrl-C."""

    def callback(progress):
        if progress.expanded >= expansions:
            raise KeyboardInterrupt

    return callback


@cache
def sliding(rows, cols):
    """The moves of a sliding-tile puzzle, as a user would write them."""
    cells = range(rows * cols)
    near = [[b for b in cells if abs(a // cols - b // cols) + abs(a % cols - b % cols) == 1] for a in cells]

    def slide(board):
        blank = board.index(0)
        for cell in near[blank]:
            after = list(board)
            after[blank], after[cell] = board[cell], 0
            yield board[cell], tuple(after)

    return slide
