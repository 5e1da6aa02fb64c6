"""The page's requests to a warm `fewest serve`. Each includes connecting and reading its JSON, but no drawing."""

import json
import re
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from math import nan
from statistics import median
from time import sleep

from processes import FEWEST, running

from features import IN_PORTUGUESE, Case, Sample, timed
from fewest import river, tiles

ISLAND = """
format = 2
islands = 1
boat.seats = 2
travellers = {{ sheep = {{ count = {sheep} }}, wolves = {{ count = {wolves} }} }}
rules = [{{ alone = "sheep", where = "banks" }}]
"""
ROUNDS, LONG_ROUNDS = 5, 3
LONG_SECONDS = (1.2, 2.5)  # the least and the most that the long solve may take


def measure(case, random):
    with running(FEWEST, "serve", "--port", 0, "--no-open") as server:
        port = int(re.search(r":(\d+)/", server.output)[1])
        samples = [Sample(size, *in_turn(port, *case.prepare(size, random))) for size in case.sizes]
    return [*samples[:-1], samples[-1]._replace(peak=server.peak)]


def in_turn(port, request, solve=None):
    """The median times of a request and of the library's `solve` of the same puzzle, after a round to warm both."""
    rounds = []
    while len(rounds) <= (LONG_ROUNDS if rounds and rounds[-1][0] > 0.5 else ROUNDS):
        answer, asked = request(port)
        result, direct = timed(solve) if solve else (None, nan)
        assert solve is None or (answer["optimal"] and answer["cost"] == result.cost)
        rounds.append((asked, direct))
    asked, direct = map(median, zip(*rounds[1:], strict=True))
    return asked, nan, direct


@contextmanager
def sent(port, name, question):
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("POST", f"/api/{name}", json.dumps(question), {"content-type": "application/json"})
        with connection.getresponse() as response:
            yield response


def asking(name, **question):
    def ask(port):
        with sent(port, name, question) as response:
            *_, answer = map(json.loads, response.read().splitlines())
        assert "error" not in answer, answer
        return answer

    return lambda port: timed(partial(ask, port))


def board_of(cells, random, moves=None):
    side = round(cells**0.5)
    return str(tiles.scramble(side, side, moves=moves, seed=random))


def flock(sheep):
    return {"sheep": sheep, "wolves": sheep - 1, "boat": 2}


def solving_river(sheep, random):
    return asking("solve", **flock(sheep)), partial(river.solve, **flock(sheep))


def solving_board(cells, random):
    board = board_of(cells, random, moves=30 if cells > 16 else None)
    return asking("solve", board=board), partial(tiles.solve, board)


def solving_variant(cells, random, **variant):
    board = board_of(cells, random, moves=20)
    return asking("solve", board=board, **variant), partial(tiles.solve, board, **variant)


def solving_top_row(cells, random):
    side = round(cells**0.5)
    rows = [" ".join(map(str, range(1, side + 1))), *[" ".join("?" * side)] * (side - 1)]
    return solving_variant(cells, random, goal="/".join(rows))


def solving_file(text, sheep, random):
    file = text.format(sheep=sheep, wolves=sheep // 2)
    return asking("solve", file=file), partial(river.solve, river.parse(file))


def about_graph(name, nodes, random):
    edges = [f"N{node} N{(node + step) % nodes} {random.randint(1, 9)}" for node in range(nodes) for step in (1, 3)]
    return [asking(name, edges="\n".join(edges), estimates="N0 1", to=f"N{nodes // 2}", **{"from": "N0"})]


def solving_for_long(cells, random):
    """A board too large for pattern tables, since those would make each round quicker than the one before."""
    least, most = LONG_SECONDS
    moves = 70
    while True:
        board = board_of(cells, random, moves)
        result, seconds = timed(partial(tiles.solve, board, max_seconds=most))
        if result.optimal and seconds - result.setup_seconds >= least:
            return asking("solve", board=board), partial(tiles.solve, board)
        moves += 4 if result.optimal else -4


def about_board(name, cells, random):
    return [asking(name, board=board_of(cells, random, moves=20))]


def about_river(name, sheep, random, **options):
    return [asking(name, **flock(sheep), moves=[[1, 1, 1]], **options)]


def scrambling(cells, random):
    return [asking("scramble", rows=round(cells**0.5), cols=round(cells**0.5))]


def beside_a_comparison(cells, random):
    (hint,), hard = about_board("advise", cells, random), board_of(25, random)

    def request(port):
        with sent(port, "compare", {"board": hard}):
            sleep(0.05)  # its first search is interpreted, and so holds the GIL
            return hint(port)

    return [request]


CELLS, SHEEP, NODES = (9, 16, 100), (3, 10, 100), (8, 40, 200)
CASES = [
    Case("Solve a river", "sheep", SHEEP, solving_river),
    Case("Solve a board", "cells", CELLS, solving_board, is_linear=False),
    Case("Solve a file with an island", "sheep", (4, 10, 40), partial(solving_file, ISLAND), is_linear=False),
    Case("Solve a file in Portuguese", "sheep", SHEEP, partial(solving_file, IN_PORTUGUESE)),
    Case("Solve, multi-tile metric", "cells", (4, 9, 16), partial(solving_variant, metric="multi"), is_linear=False),
    Case("Solve the top row", "cells", (4, 9, 16), solving_top_row, is_linear=False),
    Case("Solve a hard 6x6 board", "cells", (36,), solving_for_long, is_linear=False),
    Case("Scramble", "cells", CELLS, scrambling),
    Case("Describe a board", "cells", CELLS, partial(about_board, "describe")),
    Case("Hint", "cells", CELLS, partial(about_board, "advise"), is_linear=False),
    Case("Hint, while another tab compares", "cells", (9,), beside_a_comparison, is_linear=False),
    Case("Step through a search", "sheep", SHEEP, partial(about_river, "trace")),
    Case("Step through iterative deepening", "sheep", SHEEP, partial(about_river, "trace", algorithm="idastar")),
    Case("Describe a typed graph", "nodes", NODES, partial(about_graph, "describe")),
    Case("Step through a typed graph", "nodes", NODES, partial(about_graph, "trace"), is_linear=False),
    Case("Cross", "sheep", SHEEP, partial(about_river, "cross")),
    Case("State graph", "sheep", (3, 24, 96), partial(about_river, "graph")),
    Case("Compare", "sheep", (3, 10, 30), partial(about_river, "compare"), is_linear=False),
]
