"""Time permutation puzzles with no heuristic, beside twsearch if its program is given.

    python benchmarks/twisty.py [--twsearch PROGRAM] [--megabytes 64,256] [--seed N] [JOB ...]

Each side is a fresh process with no tables and every core. twsearch gets the puzzle by pieces, and its time is the best
over the table sizes in `--megabytes`. fewest gets a plain move function, in the form that the job names.
"""

import argparse
import json
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from random import Random
from statistics import geometric_mean
from tempfile import TemporaryDirectory
from typing import NamedTuple

from processes import PYTHON, Run, print_head, print_row, run


class Pieces(NamedTuple):
    """Of one sort. A turn gives each slot the piece of its source, twisted further by so much."""

    goal: list[int]
    twists: int
    turns: dict[str, tuple[list[int], list[int]]]


def untwisted(goal, turns):
    return [Pieces([*goal], 1, {name: (sources, [0] * len(sources)) for name, sources in turns.items()})]


def cycled(count, slots):
    sources = [*range(count)]
    for slot, source in zip(slots, [*slots[1:], slots[0]], strict=True):
        sources[slot] = source
    return sources


def cube():
    """For each face, the slots that it cycles, and the twists that they gain."""
    corners = {"U": "3210", "D": "4567", "R": "0473", "L": "1265", "F": "0154", "B": "2376"}
    edges = {"U": "3210", "D": "4567", "R": "084b", "L": "2a69", "F": "1958", "B": "3b7a"}
    corner_twists = {"R": "2121", "L": "1212", "F": "1212", "B": "1212"}

    def sort(count, twists, cycles, gains):
        turns = {}
        for face, cycle in cycles.items():
            slots = [int(digit, 16) for digit in cycle]
            gained = dict(zip(slots, map(int, gains.get(face, "0000")), strict=True))
            turns[face] = cycled(count, slots), [gained.get(slot, 0) for slot in range(count)]
        return Pieces([*range(count)], twists, turns)

    return [sort(12, 2, edges, {"F": "1111", "B": "1111"}), sort(8, 3, corners, corner_twists)]


def topspin(count):
    def flip(at):
        return [(2 * at + 3 - slot) % count if (slot - at) % count < 4 else slot for slot in range(count)]

    return untwisted(range(count), {f"T{letter(at)}": flip(at) for at in range(count)})


def torus(side):
    cells = range(side * side)
    rows = {f"R{letter(at)}": cycled(len(cells), cells[at * side : (at + 1) * side]) for at in range(side)}
    return untwisted(cells, rows | {f"C{letter(at)}": cycled(len(cells), cells[at::side]) for at in range(side)})


def hungarian_rings():
    """Two rings of 20 balls in four colours cross at two places."""
    left, right = range(20), [5, *range(20, 24), 0, *range(24, 38)]
    colours = [0] * 10 + [1] * 9 + [2] * 10 + [3] * 9
    return untwisted(colours, {"L": cycled(38, left), "R": cycled(38, right)})


def twiddle(side):
    """Any square of four cells turns."""
    firsts = [at for at in range(side * (side - 1)) if at % side < side - 1]
    squares = {f"S{letter(at)}": cycled(side * side, [at, at + 1, at + side + 1, at + side]) for at in firsts}
    return untwisted(range(side * side), squares)


def pancakes(count, sides=1):
    turns = {
        f"P{letter(top)}": ([*range(top)[::-1], *range(top, count)], [sides - 1] * top + [0] * (count - top))
        for top in range(3 - sides, count + 1)
    }
    return [Pieces([*range(count)], sides, turns)]


def letter(number):
    """twsearch would take a digit in a move's name for a power."""
    return chr(ord("a") + number)


def powers(puzzle):
    """Each is one move, as it is to twsearch. It has a turn for each sort of piece."""
    found = {}
    for name in puzzle[0].turns:
        turns, repeated = [sort.turns[name] for sort in puzzle], []
        unturned = power = [([*range(len(sort.goal))], [0] * len(sort.goal)) for sort in puzzle]
        while (power := [*map(followed_by, power, turns, puzzle)]) != unturned:
            repeated.append(power)
        for times, power in enumerate(repeated, 1):
            signed = times if 2 * times <= len(repeated) + 1 else times - len(repeated) - 1
            found[name + str(abs(signed)) * (abs(signed) > 1) + "'" * (signed < 0)] = power
    return found


def followed_by(first, second, sort):
    (pieces, twists), (sources, gains) = first, second
    return [pieces[at] for at in sources], [
        (twists[at] + by) % sort.twists for at, by in zip(sources, gains, strict=True)
    ]


# The forms in which people write such puzzles. Each gives the goal and the move function.


def by_stickers(puzzle):
    goal, turns = [], {name: [] for name in powers(puzzle)}
    for number, (pieces, twists, _) in enumerate(puzzle):
        first = len(goal)
        goal += [first + piece * twists + side for piece in pieces for side in range(twists)]
        for name, power in powers(puzzle).items():
            slots = zip(*power[number], strict=True)
            turns[name] += [first + at * twists + (side + by) % twists for at, by in slots for side in range(twists)]

    def moves(state):
        for name, sources in turns.items():
            yield name, tuple(state[at] for at in sources)

    return tuple(goal), moves


def by_twists(puzzle):
    turns, moduli = powers(puzzle), [sort.twists for sort in puzzle]

    def turned(sort, turn, modulus):
        (pieces, twists), (sources, gains) = sort, turn
        gained = zip(sources, gains, strict=True)
        return tuple(pieces[at] for at in sources), tuple((twists[at] + by) % modulus for at, by in gained)

    def moves(state):
        for name, power in turns.items():
            yield name, tuple(turned(*each) for each in zip(state, power, moduli, strict=True))

    return tuple((tuple(sort.goal), (0,) * len(sort.goal)) for sort in puzzle), moves


def by_signs(puzzle):
    """Burnt pancakes alone."""
    names = [*puzzle[0].turns]

    def moves(stack):
        for top, name in enumerate(names, 1):
            yield name, tuple(-size for size in reversed(stack[:top])) + stack[top:]

    return tuple(range(1, len(names) + 1)), moves


class Job(NamedTuple):
    puzzle: list[Pieces]
    starts: int = 0  # with none, it counts the states at each depth
    length: int = 200  # of a scramble
    form: Callable = by_stickers


JOBS = {
    "cube": Job(cube(), 5, length=14),
    "cube-twists": Job(cube(), 5, length=14, form=by_twists),
    "topspin-16": Job(topspin(16), 3),
    "torus-4x4": Job(torus(4), 10),
    "burnt-11": Job(pancakes(11, sides=2), 5, form=by_signs),
    "burnt-12": Job(pancakes(12, sides=2), 5, form=by_signs),
    "rings": Job(hungarian_rings(), 5, length=11),
    "twiddle-4x4": Job(twiddle(4), 5),
    "pancakes-11": Job(pancakes(11)),
}


def scrambles(job, seed):
    """No move is followed by one that it commutes with."""
    random, turns = Random(seed), powers(job.puzzle)

    def product(first, second):
        return [*map(followed_by, turns[first], turns[second], job.puzzle)]

    for _ in range(job.starts):
        names = [random.choice([*turns])]
        while len(names) < job.length:
            name = random.choice([*turns])
            if product(name, names[-1]) != product(names[-1], name):
                names.append(name)
        yield names


def answer_here(job, lines):
    import fewest

    goal, moves = job.form(job.puzzle)
    if not job.starts:
        return fewest.census(goal, moves).layers
    starts = []
    for line in lines:
        starts.append(goal)
        for name in line.split():
            starts[-1] = dict(moves(starts[-1]))[name]
    return [result.optimal and result.cost for result in fewest.solve_many(starts, moves, goal)]


def definition(puzzle):
    """In twsearch's format, which counts from 1 and gives a twist by the slot that the piece leaves."""

    def block(head, turns):
        lines = [head]
        for number, (sources, gains) in enumerate(turns):
            by_source = [gain for _, gain in sorted(zip(sources, gains, strict=True))]
            lines += [f"S{letter(number)}", " ".join(str(at + 1) for at in sources), " ".join(map(str, by_source))]
        return [*lines, "End"]

    lines = ["Name puzzle", *(f"Set S{letter(at)} {len(sort.goal)} {sort.twists}" for at, sort in enumerate(puzzle))]
    lines += block("Solved", [(sort.goal, [0] * len(sort.goal)) for sort in puzzle])
    for name in puzzle[0].turns:
        lines += block(f"Move {name}", [sort.turns[name] for sort in puzzle])
    return "\n".join(lines) + "\n"


def from_no_tables(*command, typed):
    with TemporaryDirectory() as empty:
        return [run(*command, typed=typed, FEWEST_CACHE=empty)]


def timed(name, twsearch, seed, measure=from_no_tables, megabytes=(256,)):
    """The runs that `measure` makes of fewest, and the best run of twsearch, if that is given. Their answers agree."""
    job = JOBS[name]
    typed = "".join(" ".join(names) + "\n" for names in scrambles(job, seed))
    own_runs = measure(PYTHON, __file__, "--here", name, typed=typed)
    if not twsearch:
        return own_runs, Run()
    with TemporaryDirectory() as folder:
        (path := Path(folder, "puzzle.tws")).write_text(definition(job.puzzle))
        command = twsearch, "--nowrite", "-t", os.cpu_count(), "-s" if job.starts else "-g"
        peer = min((run(*command, "-M", size, path, typed=typed) for size in megabytes), key=lambda each: each.seconds)
    numbers = re.findall(r"max depth (\d+)" if job.starts else r"Dist \d+ cnt ([1-9]\d*)", peer.output)
    for own in own_runs:
        if json.loads(own.output) != [*map(int, numbers)]:
            sys.exit(f"{name}: fewest gives {own.output.strip()}, but twsearch {numbers}")
    return own_runs, peer


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("jobs", nargs="*", default=[*JOBS], metavar="JOB", help=", ".join(JOBS))
    parser.add_argument("--twsearch", metavar="PROGRAM")
    parser.add_argument("--megabytes", default="256")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--here", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.here:
        print(json.dumps(answer_here(JOBS[options.jobs[0]], sys.stdin)))
        return
    print_head("Job", "twsearch", "fewest", "Lead")
    leads = []
    for name in options.jobs:
        (own,), peer = timed(name, options.twsearch, options.seed, megabytes=options.megabytes.split(","))
        leads.append(peer.seconds / own.seconds)
        figures = [f"{each.seconds:.2f} s, {each.peak:.0f} MB" if each.output else "" for each in (peer, own)]
        print_row(name, *figures, f"{leads[-1]:.2f}x" if peer.output else "")
    if options.twsearch:
        print_row("Geometric mean", "", "", f"{geometric_mean(leads):.2f}x")


if __name__ == "__main__":
    main()
