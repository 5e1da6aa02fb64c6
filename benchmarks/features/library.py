"""Calls in Python, timed once their code is loaded. Each call checks its answer and returns the size of its job."""

import json
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from math import isqrt
from multiprocessing import get_context
from pathlib import Path

from processes import own_peak

import fewest
from features import Case, Sample, best_of, timed
from fewest import river, tiles

ALGORITHMS = ("bfs", "dfs", "iddfs", "dijkstra", "astar", "idastar", "bidirectional", "greedy", "beam", "anytime")
LAYOUTS = {
    "one a line": lambda number, board: " ".join(map(str, board)),
    "numbered CSV": lambda number, board: f"{number}. " + ",".join(map(str, board)),
    "labelled": lambda number, board: f"Board {number}: {board}",
    "JSON rows": lambda number, board: json.dumps([board[at : at + 4] for at in range(0, 16, 4)]),
    "grids": lambda number, board: "4\n" + str(board).replace("/", "\n") + "\n",
}


def measure(case, random):
    case.prepare(case.sizes[0], random)()
    for size in case.sizes:
        call = case.prepare(size, random)
        yield best_of(lambda call=call: Sample(*timed(call), own_peak()))


def boards(side, count, random):
    return [tiles.scramble(side, side, seed=random) for _ in range(count)]


def town(corners, random):
    """A square of streets with a tenth of its corners closed, to be crossed from one end to the other."""
    last, salt = isqrt(corners) - 1, random.randrange(1 << 20)

    def walk(at):
        x, y = at
        for way, (a, b) in enumerate(((x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1))):
            if 0 <= a <= last and 0 <= b <= last and (a == 0 or b == last or (a * 7919 + b + salt) ** 2 % 1009 > 100):
                yield way, (a, b)

    return (0, 0), walk, (last, last), lambda at: 2 * last - at[0] - at[1]


def tiny_solves(count, random):
    goals = [random.randrange(5, 20) for _ in range(count)]
    return lambda: sum(fewest.solve(1, lambda n: [("add", n + 1), ("double", 2 * n)], goal).optimal for goal in goals)


def searching(algorithm, engine, states, random):
    side = 9 if algorithm == "greedy" else 6  # too large to be solved within the limit
    problem = tiles.Puzzle.of(tiles.scramble(side, side, seed=random)).problem("manhattan")
    options = {"algorithm": algorithm, "engine": engine, "max_states": states, "beam_width": max(1, states // 1000)}
    return lambda: fewest.solve(**problem._asdict(), **options).generated


def exploring(corners, random):
    start, walk, *_ = town(corners, random)
    return lambda: len(fewest.explore(start, walk, engine="native"))


def to_networkx(corners, random):
    space = fewest.explore(*town(corners, random)[:2])
    return lambda: len(space.to_networkx())


def listing_edges(corners, random):
    space = fewest.explore(*town(corners, random)[:2])
    return lambda: sum(1 for _ in space.edges())


def drawing(steps, random):
    result = fewest.solve(0, lambda n: [("on", n + 1)], steps)
    return lambda: result.save("steps.html", draw=lambda n: [[n, "#"], [n % 7, ""]]) or steps


def applying(moves, random):
    board, text = "1 2 3/4 0 5/6 7 8", "ULDR" * (moves // 4)
    return lambda: tiles.apply(board, text, "blank") and moves


def on_island(sheep, random):
    travellers = {"sheep": {"count": sheep}, "wolves": {"count": sheep // 2, "trips": 3}}
    puzzle = {"format": 2, "islands": 1, "boat": {"seats": 2}, "travellers": travellers}
    return lambda: river.solve(puzzle).optimal and sheep


def counting(corners, random):
    start, walk, goal, _ = town(corners, random)
    return lambda: fewest.solutions(start, walk, goal).count and corners


def listing(count, random):
    found = fewest.solutions(*town(400, random)[:3])
    return lambda: sum(result.optimal for result, _ in zip(found, range(count), strict=False))


def asking(question, corners, random):
    start, walk, goal, _ = town(corners, random)
    return lambda: question(start, walk, goal) and corners


def from_any_start(start, walk, goal):
    return fewest.solve(fewest.any_of([start, (0, 1)]), walk, goal, max_cost=2 * sum(goal))


def with_key(start, walk, goal):
    return fewest.solve(start, walk, goal, key=lambda at: at[::-1])


def best_ten(start, walk, goal):
    return len([*zip(range(10), fewest.cheapest(start, walk, goal), strict=False)])


def hardest_start(start, walk, goal):
    return fewest.explore(start, walk).toward(goal).farthest


def with_checkpoint(start, walk, goal):
    Path("search").unlink(missing_ok=True)
    return fewest.solve(start, walk, goal, workers=2, checkpoint="search")


def many_starts(count, random):
    _, walk, goal, _ = town(2_500, random)
    starts = [(0, random.randrange(50)) for _ in range(count)]
    return lambda: sum(result.optimal for result in fewest.solve_many(starts, walk, goal))


def couples(count, random):
    return lambda: river.solve("husbands", couples=count, boat=4).optimal and count


def variant(options, count, random):
    some = boards(3, count, random)
    return lambda: sum(result.optimal for result in tiles.solve_many(some, **options))


def checking(corners, random):
    problem = town(corners, random)
    return lambda: fewest.check_heuristic(*problem).checked


def tabulating(corners, random):
    _, walk, goal, _ = town(corners, random)
    return lambda: len(fewest.pattern_heuristic(goal, walk, lambda at: at).table)


def tracing(steps, random):
    problem = tiles.Puzzle.of(tiles.scramble(5, 5, seed=random)).problem("manhattan")
    trace = partial(fewest.trace, **problem._asdict())
    return lambda: sum(bool(step.open[:3]) for step, _ in zip(trace(), range(steps), strict=False))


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


def saving_graph(corners, random):
    result = fewest.solve(*town(corners, random)[:3])
    return lambda: result.save("answer.dot") or corners


THOUSANDS, MANY = (10, 1_000, 10_000), (100, 10_000, 100_000)
STATES, FLOCKS = (1_000, 30_000, 300_000), (10, 100_000, 1_000_000)
CASES = [
    Case("`solve`, tiny problems", "calls", THOUSANDS, tiny_solves),
    *(Case(f"`{name}`, compiled", "moves", STATES, partial(searching, name, "native")) for name in ALGORITHMS),
    Case("`astar`, interpreted", "moves", MANY, partial(searching, "astar", "python")),
    Case("`explore`, compiled", "states", (100, 100_000, 1_000_000), exploring),
    Case("`edges`", "edges", (100, 100_000, 1_000_000), listing_edges),
    Case("`to_networkx`", "states", (100, 3_000, 30_000), to_networkx),
    Case("`solutions`, counted", "states", MANY, counting),
    Case("`solutions`, listed", "solutions", THOUSANDS, listing),
    Case("`any_of` and `max_cost`", "states", MANY, partial(asking, from_any_start)),
    Case("`key`", "states", MANY, partial(asking, with_key)),
    Case("`cheapest`, the ten best", "states", MANY, partial(asking, best_ten)),
    Case("`toward`", "states", MANY, partial(asking, hardest_start)),
    Case("`workers` and `checkpoint`", "states", MANY, partial(asking, with_checkpoint)),
    Case("`solve_many`", "starts", (1, 100, 1_000), many_starts),
    Case("`check_heuristic`", "states", MANY, checking),
    Case("`pattern_heuristic`", "patterns", MANY, tabulating),
    Case("`trace`", "steps", (30, 3_000, 30_000), tracing),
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
    Case("`save` with `draw`", "steps", (12, 3_000, 30_000), drawing),
    Case("`save`, .dot", "states", (16, 196, 1_936), saving_graph),
]
