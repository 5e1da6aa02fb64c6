"""Time each way to search and each question beside `solve`, on a small and a large input, on both engines.

    python benchmarks/questions.py [--only WORD] [--engines python,native] [--seed N]
    python benchmarks/questions.py --race [loop] [networkx] [--only WORD]

A native time is of a second call, with the first, which compiles, in brackets. The answers must agree.
`--race` times the default engine beside a hand-written loop or networkx, on a hundred states and on a million.
"""

import argparse
import signal
import sys
from functools import partial
from itertools import islice
from math import comb
from pathlib import Path
from random import Random
from runpy import run_path
from time import perf_counter
from types import SimpleNamespace

import by_hand
import by_networkx

import fewest
from fewest import tiles

cube = SimpleNamespace(**run_path(str(Path(__file__).parent / "pocket_cube.py")))
RIVALS = "loop", "networkx"
PATIENCE = 30  # times as long as fewest took


def tile_problem(rows, cols, seed, moves=None, heuristic="manhattan"):
    return tiles.Puzzle.of(tiles.scramble(rows, cols, seed=seed, moves=moves), "blank-last").problem(heuristic)


def solving(problem, **options):
    def run(engine):
        result = fewest.solve(**problem._asdict(), **options, engine=engine)
        return result, f"cost {result.cost}, at least {result.lower_bound:g}"

    return run


def counting(problem, **options):
    def run(engine):
        found = fewest.solutions(problem.start, problem.moves, problem.goal, **options, engine=engine)
        return found, f"{found.count:,} solutions"

    return run


def counting_lattice_paths(size):
    """The worst case for counting: every state lies on a solution."""

    def moves(at):
        if at[0] < size:
            yield "right", (at[0] + 1, at[1])
        if at[1] < size:
            yield "up", (at[0], at[1] + 1)

    def run(engine):
        found = fewest.solutions((0, 0), moves, (size, size), engine=engine)
        assert found.count == comb(2 * size, size)
        return found, f"a count of {found.count.bit_length():,} bits"

    return run


def checking(problem, *, consistent):
    manhattan = problem.heuristic
    heuristic = manhattan if consistent else lambda board: manhattan(board) if board[0] % 2 else 0

    def run(engine):
        check = fewest.check_heuristic(problem.start, problem.moves, problem.goal, heuristic, engine=engine)
        return check, f"admissible {check.admissible}, consistent {check.consistent}"

    return run


def tabulating(problem, kept):
    def abstract(board):
        return tuple([min(tile, kept + 1) for tile in board])

    def run(engine):
        heuristic = fewest.pattern_heuristic(problem.goal, problem.moves, abstract, engine=engine)
        return heuristic, f"{len(heuristic.table):,} patterns"

    return run


def tracing(problem):
    def run(engine):
        steps = fewest.trace(**problem._asdict())
        longest = max(len(step.open) for step in steps if step.open[:3])
        return steps.result, f"an open list of {longest:,}"

    return run


def cases(seed):
    """Each row: the call, and what to run for a small and for a large input."""
    tiny, small = tile_problem(2, 3, seed), tile_problem(3, 3, seed)
    medium, large = tile_problem(4, 4, seed, moves=55), tile_problem(4, 4, seed)
    shallow, larger = tile_problem(4, 4, seed, moves=45), tile_problem(5, 5, seed)
    blind = [problem._replace(heuristic=None, backward=problem.moves) for problem in (small, shallow)]
    yield "bidirectional", *map(solving, blind)
    yield "weight=1.5", solving(small, weight=1.5), solving(large, weight=1.5)
    yield "greedy", solving(small, algorithm="greedy"), solving(larger, algorithm="greedy")
    yield "beam", solving(small, algorithm="beam"), solving(large, algorithm="beam", beam_width=3000)
    yield "anytime", solving(small, algorithm="anytime"), solving(medium, algorithm="anytime")
    yield "solutions, tiles", *(counting(problem, heuristic=problem.heuristic) for problem in (small, medium))
    yield "solutions, lattice", counting_lattice_paths(10), counting_lattice_paths(500)
    yield "check, consistent", *map(partial(checking, consistent=True), (tiny, small))
    yield "check, inconsistent", *map(partial(checking, consistent=False), (tiny, small))
    yield "pattern_heuristic", tabulating(small, 2), tabulating(large, 4)
    yield "trace", tracing(small), tracing(shallow)


def lock(dials):
    """A lock with dials of ten positions: its start, its farthest state, and its moves without and with costs."""

    def turn(at):
        for dial in range(dials):
            for step in (1, 9):
                yield dial, (*at[:dial], (at[dial] + step) % 10, *at[dial + 1 :])

    def turn_stiffly(at):
        for dial, after in turn(at):
            yield dial, after, 1 + (at[dial] * 7 + after[dial - 1] * 3 + dial) % 9

    return (0,) * dials, (5,) * dials, turn, turn_stiffly


def rivalries(dials):
    """Each row: the question, fewest's answer, and those of the `RIVALS`."""
    start, far, turn, turn_stiffly = lock(dials)
    starts, goals, outside = [start, (1, *start[1:])], {far, (*far[1:], 4)}, (-1,) * dials
    count = 1000 if dials > 2 else 10

    def turns_left(at):
        return sum(abs(position - 5) for position in at)

    def either_way_round(at):
        return min(at, at[::-1])

    def toward():
        measured = fewest.explore(start, turn).toward(far)
        return measured.cost(measured.farthest[0]), len(measured.dead_ends)

    yield (
        "any_of",
        lambda: fewest.solve(fewest.any_of(starts), turn, fewest.any_of(goals)).cost,
        lambda: by_hand.distance_to_any(starts, turn, goals),
        lambda: by_networkx.distance_to_any(starts, turn, goals),
    )
    yield (
        "max_cost",
        lambda: len(fewest.explore(start, turn, max_cost=4 * dials)),
        lambda: len(by_hand.distances([start], turn, 4 * dials)),
        lambda: len(by_networkx.distances(start, turn, 4 * dials)),
    )
    yield (
        "max_cost, weighted",
        lambda: len(fewest.explore(start, turn_stiffly, max_cost=13 * dials)),
        lambda: len(by_hand.costs(start, turn_stiffly, 13 * dials)),
        lambda: len(by_networkx.costs(start, turn_stiffly, 13 * dials)),
    )
    yield (
        "key",
        lambda: len(fewest.explore(start, turn, key=either_way_round)),
        lambda: by_hand.count_keys(start, turn, either_way_round),
        lambda: len(by_networkx.graph_of(start, turn, either_way_round)),
    )
    yield (
        "nearest",
        lambda: fewest.solve(start, turn, outside, heuristic=turns_left).nearest.states[-1],
        lambda: by_hand.nearest(start, turn, turns_left),
        lambda: by_networkx.nearest(start, turn, turns_left),
    )
    yield (
        "cost",
        lambda: fewest.explore(start, turn_stiffly).cost(far),
        lambda: by_hand.costs(start, turn_stiffly)[far],
        lambda: by_networkx.costs(start, turn_stiffly)[far],
    )
    yield "toward", toward, lambda: by_hand.toward(start, turn, far), lambda: by_networkx.toward(start, turn, far)
    yield (
        "count",
        lambda: fewest.solutions(start, turn, far).count,
        lambda: by_hand.count_solutions(start, turn, far),
        lambda: by_networkx.count_solutions(start, turn, far),
    )
    yield (
        "edges",
        lambda: sum(1 for _ in fewest.explore(start, turn).edges()),
        lambda: by_hand.count_edges(start, turn),
        lambda: sum(1 for _ in by_networkx.graph_of(start, turn).edges(data=True)),
    )
    yield (
        "cheapest",
        lambda: [result.cost for result in islice(fewest.cheapest(start, turn_stiffly, far), count)],
        None,
        lambda: by_networkx.cheapest(start, turn_stiffly, far, count),
    )


def race(only, rivals):
    """On a million states the first call counts, with any compiling. On a hundred, the least of several does."""
    for dials, repeats in ((2, 25), (6, 1)):
        for question, run, *others in rivalries(dials):
            if only not in (name := f"{question}, {10**dials:,} states"):
                continue
            ours, answer = min(clocked(run) for _ in range(repeats))
            columns = [f"{name:<37} {ours:9.5f} s" + (f" (again {clocked(run)[0]:.2f})" if repeats == 1 else "")]
            for rival, other in zip(RIVALS, others, strict=True):
                if other and rival in rivals:
                    columns.append(f"{rival} {outrun(other, answer, ours, repeats)}")
            print(*columns, sep="   ", flush=True)


def outrun(rival, answer, ours, repeats):
    """networkx would take hours over some questions, so a rival is stopped once it is far behind."""
    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(seconds := 1 + int(PATIENCE * ours))
    try:
        theirs, their_answer = min(clocked(rival) for _ in range(repeats))
    except TimeoutError:
        return f"over {seconds} s, over {seconds / ours:.0f}x"
    finally:
        signal.alarm(0)
    if their_answer != answer:
        sys.exit(f"the answers differ: {answer} and {their_answer}")
    return f"{theirs:9.5f} s {theirs / ours:5.1f}x"


def give_up(*_):
    raise TimeoutError


def clocked(run):
    began, answer = perf_counter(), run()
    return perf_counter() - began, answer


def timed(run, engine):
    began = perf_counter()
    work, answer = run(engine)
    return perf_counter() - began, work, answer


def measure(name, run, engines):
    columns, answers = [], set()
    for engine in engines:
        first = f" ({timed(run, engine)[0]:.2f})" if engine == "native" else ""
        seconds, work, answer = timed(run, engine)
        columns.append(f"{work.engine} {seconds:8.4f} s{first}")
        answers.add(f"{work.expanded:>9,} expanded, {answer}")
    if len(answers) > 1:
        sys.exit(f"{name}: the engines differ: {answers}")
    print(f"{name:<27} {'   '.join(columns):<46} {answers.pop()}", flush=True)


def pocket_cubes(seed, count=20):
    generator, heuristic = Random(seed), cube.make_heuristic()
    cubes = [cube.scrambled(generator) for _ in range(count)]
    guided = [fewest.solve(start, cube.moves, cube.SOLVED, heuristic=heuristic) for start in cubes]
    blind = [fewest.solve(start, cube.moves, cube.SOLVED, algorithm="bfs") for start in cubes]
    assert [result.cost for result in guided] == [result.cost for result in blind]
    few, many = (sum(result.expanded for result in results) for results in (guided, blind))
    least = min(slow.expanded / quick.expanded for quick, slow in zip(guided, blind, strict=True))
    print(f"{count} pocket cubes: {few:,} expansions, breadth-first {many:,}: {many / few:.0f}x, at least {least:.0f}x")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", default="", help="run the rows whose name has this word")
    parser.add_argument("--engines", default="python,native")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--race", nargs="*", choices=RIVALS, help="time the questions beside these")
    options = parser.parse_args()
    if options.race is not None:
        race(options.only, options.race)
        return
    for call, *runs in cases(options.seed):
        for size, run in zip(("small", "large"), runs, strict=True):
            if options.only in (name := f"{call}, {size}"):
                measure(name, run, ["python"] if call == "trace" else options.engines.split(","))
    if options.only in "pocket cubes":
        pocket_cubes(options.seed)


if __name__ == "__main__":
    main()
