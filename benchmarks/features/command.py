"""Whole `fewest` processes, start-up included, printing to a file."""

from functools import partial
from pathlib import Path
from tempfile import mkdtemp

from processes import FEWEST, run

from features import Case, Sample, best_of
from fewest import tiles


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


def own_problem(options, states, random):
    size = states + random.randrange(states // 10)
    moves = f"def moves(n): return [('add', (n + 1) % {size}), ('triple', 3 * n % {size})]"
    Path("problem.py").write_text(f"start, goal = 0, {size - 1}\n{moves}\n")
    return command(size, '"optimal": true', "solve", "problem.py", "--json", *options)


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
    Case("`solve`", "states", (100, 100_000, 1_000_000), partial(own_problem, [])),
    Case("`solve --workers 2`", "states", (100, 100_000, 1_000_000), partial(own_problem, ["--workers", 2])),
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
