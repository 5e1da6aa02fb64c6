"""Time the page's requests beside the library calls that they make.

    python benchmarks/web.py [--rounds N] [--seed N]

`fewest serve` runs in a process of its own. Each puzzle is solved by the library and through the page's request in
turn, once both are warm, and a request's time includes connecting and reading its JSON. The exit status is 1 if any
solve adds more than both 20% and one frame at 60 Hz.
"""

import argparse
import json
import re
import subprocess
import sys
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from random import Random
from statistics import mean, median
from time import perf_counter, sleep

from fewest import river, tiles

FRAME_SECONDS, SHARE = 1 / 60, 0.2
BOARDS_EACH = 5


@contextmanager
def sent(port, name, question):
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("POST", f"/api/{name}", json.dumps(question), {"content-type": "application/json"})
        with connection.getresponse() as response:
            yield response


def ask(port, name, question):
    with sent(port, name, question) as response:
        *_, answer = map(json.loads, response.read().splitlines())
    assert "error" not in answer, answer
    return answer


def timed(call):
    began = perf_counter()
    return call(), perf_counter() - began


def puzzles(random):
    """For each row of the table, pairs of a library call and the same question as the page asks it."""

    def boards(rows, cols, moves=None):
        scrambled = [str(tiles.scramble(rows, cols, moves=moves, seed=random)) for _ in range(BOARDS_EACH)]
        return [(partial(tiles.solve, board), {"board": board}) for board in scrambled]

    def flock(sheep, wolves):
        return [(partial(river.solve, sheep, wolves), {"sheep": sheep, "wolves": wolves, "boat": 2})]

    return {
        "river 3 3": flock(3, 3),
        "river 100 99": flock(100, 99),
        "river family": [(partial(river.solve, "family"), {"river": "family"})],
        "3x3, random": boards(3, 3),
        "4x4, random": boards(4, 4),
        "5x5, 100 moves": boards(5, 5, 100),
        "10x10, 30 moves": boards(10, 10, 30),
    }


def compare_solves(port, cases, rounds):
    """The library's seconds and the request's: the mean over the cases of each one's median."""
    medians = []
    for solve, question in cases:
        times = []
        for _ in range(rounds):
            result, direct = timed(solve)
            answer, asked = timed(partial(ask, port, "solve", question))
            assert answer["optimal"] and answer["cost"] == result.cost
            times.append((direct, asked))
        medians.append([*map(median, zip(*times, strict=True))])
    return [*map(mean, zip(*medians, strict=True))]


def print_other_requests(port, random, rounds):
    board = {"board": str(tiles.scramble(3, 3, moves=14, seed=random))}
    questions = {"describe": board, "advise": board, "trace": board, "graph": {"river": "family"}}
    print(f"\n{'Request':<18} {'Idle':>10} {'In a compare':>13}")
    for name, question in questions.items():
        request = partial(ask, port, name, question)
        idle = median(timed(request)[1] for _ in range(rounds + 2))
        # The first search of a comparison is interpreted, and so holds the GIL.
        hard = {"board": str(tiles.scramble(5, 5, seed=random))}
        with sent(port, "compare", hard):
            sleep(0.05)
            busy = median(timed(request)[1] for _ in range(rounds))
        print(f"{name:<18} {idle * 1000:7.1f} ms {busy * 1000:10.1f} ms")
        sleep(0.5)


def measure(port, rounds, random):
    rows, within = puzzles(random), True
    for cases in rows.values():
        for solve, question in cases * 2:
            ask(port, "solve", question)
            solve()
    print(f"{'Solve':<18} {'Library':>10} {'Request':>10} {'Added':>10}")
    for name, cases in rows.items():
        direct, asked = compare_solves(port, cases, rounds)
        is_within = asked - direct <= max(FRAME_SECONDS, SHARE * direct)
        figures = " ".join(f"{seconds * 1000:7.1f} ms" for seconds in (direct, asked, asked - direct))
        print(f"{name:<18} {figures}{'' if is_within else '  too slow'}")
        within &= is_within
    print_other_requests(port, random, rounds)
    return within


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    command = [sys.executable, "-m", "fewest", "serve", "--port", "0", "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = int(re.search(r":(\d+)/", server.stdout.readline())[1])
            return 0 if measure(port, options.rounds, Random(options.seed)) else 1
        finally:
            server.terminate()


if __name__ == "__main__":
    sys.exit(main())
