"""Whole `fewest` processes, start-up included, printing to a file."""

from functools import partial
from math import factorial
from pathlib import Path
from tempfile import mkdtemp

from processes import FEWEST, run

from features import IN_PORTUGUESE, MILLION, Case, Sample, best_of
from fewest import tiles

RING = """
start, goal = 0, SIZE - 1
def moves(n): return [("add", (n + 1) % SIZE), ("triple", 3 * n % SIZE)]
"""
KNAPSACK = """
ITEMS = [(1 + n * 17 % 40, 1 + n * n % 100) for n in range(int((SIZE / 5) ** 0.5))]
start, maximize, yields = (0, 7 * len(ITEMS)), True, "state, cost"
def dominance(state): return state[0], (-state[1],)
def moves(state):
    position, room = state
    for weight, value in ITEMS[position : position + 1]:
        yield (position + 1, room), 0
        if weight <= room:
            yield (position + 1, room - weight), value
"""
PANCAKES = """
start, goal = (*range(1, SIZE, 2), *range(0, SIZE, 2)), tuple(range(SIZE))
def moves(stack): return [(count, stack[:count][::-1] + stack[count:]) for count in range(2, SIZE + 1)]
"""


def measure(case, random):
    case.prepare(case.sizes[0], random)()
    for size in case.sizes:
        yield best_of(case.prepare(size, random))


def command(job, ending, *arguments, **how):
    """`ending` must be near the end of the output. `job` is a number, or a function that reads it from the output."""

    def sample():
        done = run(FEWEST, *arguments, **how)
        assert ending in done.output, done.output[-200:]
        return Sample(job(done.output) if callable(job) else job, done.seconds, done.peak)

    return sample


def count_before(word, output):
    """The last number in the output that `word` follows."""
    return int(output.rpartition(f" {word}")[0].split()[-1].replace(",", ""))


def crossing(ending, options, crossings, random):
    return command(crossings, ending, "river", crossings // 3, crossings // 6, *options)


def every_crossing(sheep, random):
    return command(partial(count_before, "optimal"), "optimal solutions", "river", sheep, 2, "--all")


def batch(side, ending, options, count, random):
    with Path("boards.txt").open("w") as file:
        file.writelines(f"{tiles.scramble(side, side, seed=random)}\n" for _ in range(count))
    return command(count, ending, "tiles", "boards.txt", *options)


def written(source, size, random):
    """Write problem.py, and return its `SIZE`."""
    size += random.randrange(size // 10 + 1) if size >= 100 else 0
    Path("problem.py").write_text(f"SIZE = {size}{source}")
    return size


def own_problem(source, options, size, random):
    return command(written(source, size, random), '"optimal": true', "solve", "problem.py", "--json", *options)


def own_census(options, states, random):
    return command(written(RING, states, random), "The hardest", "solve", "problem.py", "--census", *options)


def own_comparison(states, random):
    states = written(RING, states, random)
    return command(states, "dijkstra", "compare", "problem.py", "--max-seconds", 0.1, statuses=(0, 4))


def own_game(moves, random):
    moves = written(RING, moves, random) - 1
    return command(moves, "You took", "play", "problem.py", typed="add\n" * moves)


def tile_census(cells, random):
    return command(factorial(cells) // 2, "The hardest", "tiles", "--census", {6: "2x3", 9: "3x3", 10: "2x5"}[cells])


def in_portuguese(sheep, random):
    Path("rio.toml").write_text(IN_PORTUGUESE.format(sheep=sheep, wolves=sheep // 2))
    return command(sheep, '"optimal": true', "river", "rio.toml", "--json")


def couples(count, random):
    return command(count, "(optimal)", "river", "husbands", "--couples", count, "--boat", 4)


def checkpointed(count, random):
    solve = batch(3, "}]}", ["--json", "--checkpoint", "progress"], count, random)
    return lambda: Path("progress").unlink(missing_ok=True) or solve()


def checking(moves, random):
    Path("moves.txt").write_text("LR" * (moves // 2 - 1) + "LL")
    return command(moves, "more than the fewest", "tiles", "1 2 3/4 5 6/0 7 8", "--check", "moves.txt")


def one_board(cells, random):
    rows = {9: 3, 12: 3, 16: 4}[cells]
    return command(cells, "(optimal)", "tiles", tiles.scramble(rows, cells // rows, seed=random))


def huge_board(options, side, random):
    Path("board.txt").write_text(str(tiles.scramble(side, side, seed=random)))
    return command(partial(count_before, "moves"), "Solved", "tiles", "board.txt", "--max-seconds", 0.3, *options)


def tracing(steps, random):
    return command(partial(count_before, "states"), "(optimal)", "river", steps // 3, steps // 6, "--trace")


def scrambling(count, random):
    return command(count, "/", "scramble", "4x4", "--count", count, "--seed", random.getrandbits(32))


def comparing(sheep, random):
    return command(sheep, "beam", "compare", "river", sheep, sheep // 2)


def playing(moves, random):
    typed = "d\nu\n" * (moves // 2 - 1) + "l\nl\n"
    return command(moves, "Solved", "play", "tiles", "1 2 3/4 5 6/0 7 8", typed=typed)


def building(cells, random):
    def sample():
        size = {9: "3x3", 12: "3x4", 16: "4x4"}[cells]
        return command(cells, "Built", "tables", "build", size, FEWEST_CACHE=mkdtemp(dir="."))()

    return sample


LONG, MANY = (12, 300_000, 3_000_000), (10, 10_000, 100_000)
CASES = [
    Case("`solve`", "states", MILLION, partial(own_problem, RING, [])),
    Case("`solve --workers 2`", "states", MILLION, partial(own_problem, RING, ["--workers", 2])),
    Case("`solve`, with `maximize`, `dominance` and `yields`", "states", MILLION, partial(own_problem, KNAPSACK, [])),
    Case("`solve`, permutations", "pancakes", (5, 12, 14), partial(own_problem, PANCAKES, []), is_linear=False),
    Case("`solve --census --scratch`", "states", (100, 2_000_000, 20_000_000), partial(own_census, ["--scratch", "."])),
    Case("`tiles --census`", "states", (6, 9, 10), tile_census),
    Case("`compare FILE.py`", "states", MILLION, own_comparison, is_linear=False),
    Case("`play FILE.py`", "moves", (10, 1_000, 10_000), own_game),
    Case("`river`, a file in Portuguese", "sheep", (4, 1_000, 10_000), in_portuguese),
    Case("`river --couples`", "couples", (4, 10, 25), couples, is_linear=False),
    Case("`river`, as a table", "crossings", LONG, partial(crossing, "(optimal)", [])),
    Case("`river --json --save` .html", "crossings", LONG, partial(crossing, "]]}", ["--json", "--save", "a.html"])),
    Case("`river --all`", "solutions", (3, 5, 7), every_crossing),
    Case("`river --trace`", "steps", (12, 3_000, 30_000), tracing),
    Case("`tiles`, one board", "cells", (9, 12, 16), one_board, is_linear=False),
    Case("`tiles`, 3x3 batch", "boards", MANY, partial(batch, 3, "(optimal)", [])),
    Case("`tiles --metric multi`, 3x3", "boards", (1, 10, 100), partial(batch, 3, "(optimal)", ["--metric", "multi"])),
    Case("`tiles --notation`, 3x3", "boards", MANY, partial(batch, 3, "l", ["--notation", "blank"])),
    Case("`tiles --check`", "moves", MANY, checking),
    Case("`tiles --json --checkpoint`, 3x3", "boards", (10, 1_000, 10_000), checkpointed),
    Case("`tiles --max-seconds 0.3`, to 100x100", "moves", (10, 46, 100), partial(huge_board, [])),
    Case("The same with `--save` .gif", "moves", (10, 46, 100), partial(huge_board, ["--save", "a.gif"])),
    Case("`scramble`, 4x4", "boards", MANY, scrambling),
    Case("`compare river`", "sheep", (4, 10, 32), comparing, is_linear=False),
    Case("`play tiles`", "moves", (10, 1_000, 10_000), playing),
    Case("`tables build`", "cells", (9, 12, 16), building, is_linear=False),
]
