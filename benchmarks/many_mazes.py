"""300 mazes of different sizes in one fresh process: the whole wait for fewest, beside a hand-written loop's.

python benchmarks/many_mazes.py
"""

import os
import random
import subprocess
import sys
import tempfile
from collections import deque
from time import perf_counter

COUNT, SIDES = 300, (60, 100)
STEPS = {"N": (0, -1), "S": (0, 1), "W": (-1, 0), "E": (1, 0)}


def picture(rng):
    width, height = rng.randint(*SIDES), rng.randint(*SIDES)
    rows = [["#" if rng.random() < 0.2 else "." for _ in range(width)] for _ in range(height)]
    rows[0][:3] = rows[1][:3] = rows[-1][-3:] = rows[-2][-3:] = "..."
    return ["".join(row) for row in rows]


def as_rows(rows):
    width, height = len(rows[0]), len(rows)

    def moves(cell):
        for name, (dx, dy) in STEPS.items():
            x, y = cell[0] + dx, cell[1] + dy
            if 0 <= x < width and 0 <= y < height and rows[y][x] != "#":
                yield name, (x, y)

    return moves, (width - 1, height - 1)


def as_lists(rows):
    return as_rows([[*row] for row in rows])


def as_walls(rows):
    walls = {(x, y) for y, row in enumerate(rows) for x, letter in enumerate(row) if letter == "#"}
    width, height = len(rows[0]), len(rows)

    def moves(cell):
        for name, (dx, dy) in STEPS.items():
            x, y = cell[0] + dx, cell[1] + dy
            if 0 <= x < width and 0 <= y < height and (x, y) not in walls:
                yield name, (x, y)

    return moves, (width - 1, height - 1)


def by_hand(moves, goal):
    distances, queue = {(0, 0): 0}, deque([(0, 0)])
    while queue:
        if (cell := queue.popleft()) == goal:
            return distances[cell]
        for _, near in moves(cell):
            if near not in distances:
                distances[near] = distances[cell] + 1
                queue.append(near)
    return None


def by_fewest(moves, goal):
    import fewest

    return fewest.solve((0, 0), moves, goal).cost


def run_here(form, solver):
    rng = random.Random(0)
    mazes = [globals()[form](picture(rng)) for _ in range(COUNT)]
    began = perf_counter()
    costs = [globals()[solver](*maze) for maze in mazes]
    print(perf_counter() - began, hash((*(cost or 0 for cost in costs),)))


def run_fresh(form, solver, cache):
    output = subprocess.check_output([sys.executable, __file__, form, solver], env=os.environ | {"FEWEST_CACHE": cache})
    seconds, answers = output.split()
    return float(seconds), answers


def main():
    for form in ("as_rows", "as_lists", "as_walls"):
        with tempfile.TemporaryDirectory() as cache:
            loop, first, repeat = (run_fresh(form, solver, cache) for solver in ("by_hand", "by_fewest", "by_fewest"))
        assert loop[1] == first[1] == repeat[1]
        print(
            f"{form:10} loop {loop[0]:.2f} s, first {first[0] / loop[0]:.2f} of that, again {repeat[0] / loop[0]:.2f}"
        )


if __name__ == "__main__":
    run_here(*sys.argv[1:]) if sys.argv[1:] else main()
