"""The algorithms that users can ask for by name."""

from typing import Any, Literal, TypeAlias

from fewest.algorithms.astar import ANYTIME, ASTAR, DIJKSTRA, GREEDY
from fewest.algorithms.beam import BEAM
from fewest.algorithms.bfs import BFS
from fewest.algorithms.bidirectional import BIDIRECTIONAL
from fewest.algorithms.dfs import DFS
from fewest.algorithms.idastar import IDASTAR, IDDFS
from fewest.algorithms.record import Algorithm

AlgorithmName: TypeAlias = Literal[
    "auto", "bfs", "dfs", "iddfs", "dijkstra", "astar", "idastar", "bidirectional", "greedy", "beam", "anytime"
]
_ALL: list[Algorithm[Any]] = [BFS, DFS, IDDFS, DIJKSTRA, ASTAR, IDASTAR, BIDIRECTIONAL, GREEDY, BEAM, ANYTIME]
CATALOG = {algorithm.name: algorithm for algorithm in _ALL}
ALGORITHMS = ("auto", *CATALOG)
INFORMED = tuple(name for name, algorithm in CATALOG.items() if "heuristic" in algorithm.uses)
