"""The library, on rivers and tiles."""

import json
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from math import isqrt
from multiprocessing import get_context
from pathlib import Path

from features import MANY, THOUSANDS, Case
from fewest import river, tiles

LAYOUTS = {
    "one a line": lambda number, board: " ".join(map(str, board)),
    "numbered CSV": lambda number, board: f"{number}. " + ",".join(map(str, board)),
    "labelled": lambda number, board: f"Board {number}: {board}",
    "JSON rows": lambda number, board: json.dumps([board[at : at + 4] for at in range(0, 16, 4)]),
    "grids": lambda number, board: "4\n" + str(board).replace("/", "\n") + "\n",
}


def boards(side, count, random):
    return [tiles.scramble(side, side, seed=random) for _ in range(count)]


def applying(moves, random):
    board, text = "1 2 3/4 0 5/6 7 8", "ULDR" * (moves // 4)
    return lambda: tiles.apply(board, text, "blank") and moves


def on_island(sheep, random):
    travellers = {"sheep": {"count": sheep}, "wolves": {"count": sheep // 2, "trips": 3}}
    puzzle = {"format": 2, "islands": 1, "boat": {"seats": 2}, "travellers": travellers}
    return lambda: river.solve(puzzle).optimal and sheep


def couples(count, random):
    return lambda: river.solve("husbands", couples=count, boat=4).optimal and count


def variant(options, count, random):
    some = boards(3, count, random)
    return lambda: sum(result.optimal for result in tiles.solve_many(some, **options))


def crossing(wolves_each, boat, sheep, random):
    sheep += random.randrange(sheep // 100 + 1)
    return lambda: river.solve(sheep, int(sheep * wolves_each), boat=boat).status != "stopped" and sheep


def large_boat(wolves_each, seats, random):
    sheep = seats + random.randrange(seats // 10)
    return lambda: river.solve(sheep, int(sheep * wolves_each), boat=seats).optimal and seats


def built_in_rivers(count, random):
    names = [*river.BUILT_IN] * (count // len(river.BUILT_IN))
    return lambda: sum(river.solve(name).optimal for name in names)


def counting_crossings(pairs, random):
    sheep = isqrt(2 * pairs)
    return lambda: river.solutions(sheep, sheep // 2).count and pairs


def scrambling(count, random):
    return lambda: len(boards(4, count, random))


def judging(count, random):
    some = boards(4, count, random)
    questions = (tiles.is_solvable, tiles.legal_moves, tiles.hamming, tiles.manhattan, tiles.linear_conflict)
    return lambda: sum(all(ask(board) for ask in questions) for board in some)


def reading(layout, count, random):
    some, path = boards(4, count, random), Path("boards.txt")
    path.write_text("\n".join(LAYOUTS[layout](number, board) for number, board in enumerate(some, 1)))
    return lambda: tiles.read(path) == some and count


def solving_each(count, random):
    some = boards(3, count, random)
    return lambda: sum(tiles.solve(board).optimal for board in some)


def solving_many(side, count, random):
    some = boards(side, count, random)
    return lambda: all(result.optimal for result in tiles.solve_many(some)) and count


def solving_in_a_pool(count, random):
    some = boards(4, count, random)

    def solve():
        with ProcessPoolExecutor(2, get_context("spawn")) as pool:
            return all(result.optimal for result in tiles.solve_many(some, executor=pool)) and count

    return solve


def saving(suffix, crossings, random):
    result = river.solve(crossings // 3, crossings // 6)
    return lambda: result.save(f"answer.{suffix}") or len(result.moves)


FLOCKS = (10, 100_000, 1_000_000)
CASES = [
    Case("`river.solve`, built-in puzzles", "calls", (5, 50, 500), built_in_rivers),
    Case("`river.solve`, 9 wolves to 10, boat of 6", "sheep", FLOCKS, partial(crossing, 0.9, 6)),
    Case("`river.solve`, unsolvable", "sheep", FLOCKS, partial(crossing, 1, 2)),
    Case("`river.solve`, large boat, as many wolves", "seats", (10, 100, 1_000), partial(large_boat, 1)),
    Case("`river.solve`, large boat, half as many", "seats", (10, 100, 1_000), partial(large_boat, 0.5)),
    Case("`river.solve`, jealous couples", "couples", (4, 10, 25), couples, is_linear=False),
    Case("`river.solve`, an island and limited trips", "sheep", (2, 6, 20), on_island, is_linear=False),
    Case("`river.solutions`", "sheep x wolves", (10, 3_000, 30_000), counting_crossings),
    Case("`tiles.scramble`, 4x4", "boards", THOUSANDS, scrambling),
    Case("`tiles.apply`", "moves", MANY, applying),
    Case("Parity, moves and estimates, 4x4", "boards", (10, 500, 5_000), judging),
    *(Case(f"`tiles.read`, 4x4, {layout}", "boards", MANY, partial(reading, layout)) for layout in LAYOUTS),
    Case("`tiles.solve`, 3x3", "calls", (1, 100, 1_000), solving_each),
    Case("`tiles.solve_many`, 3x3", "boards", MANY, partial(solving_many, 3)),
    Case("The same, multi-tile metric", "boards", (1, 10, 100), partial(variant, {"metric": "multi"})),
    Case("The same, to the top row", "boards", (1, 10, 100), partial(variant, {"goal": "1 2 3/? ? ?/? ? ?"})),
    Case("`tiles.solve_many`, 4x4", "boards", (10, 100, 1_000), partial(solving_many, 4)),
    Case("The same on a new pool of 2 processes", "boards", (10, 100, 1_000), solving_in_a_pool),
    *(Case(f"`save`, .{end}", "steps", (12, 3_000, 30_000), partial(saving, end)) for end in ("html", "svg", "gif")),
]
