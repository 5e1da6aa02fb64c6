"""Time the optimal tile solver, beside a baseline if one is given.

    python benchmarks/tiles.py [--data FOLDER] [--baseline tiles.py] [search] [command] [first-run] [scrambles] [hard]

A set is a TSV file with a header and the columns id, tiles and length, for the blank-first goal. `--data` names a
folder of them; without it, only seeded sets are used. The baseline is a script that takes such a file and prints each
board's id and length, and then `search seconds` and its time Y.
"""

import argparse
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

from processes import FEWEST, PYTHON, run

from fewest import tiles
from fewest.tiles.tuned import manage

GOAL = "blank-first"
OUTSIDE_SETS = ("korf100", "random15", "antipodes17", "scrambled24")
SHORT_SECONDS = 1.5  # anything quicker is run several times
SCRAMBLES = 200


class Set(NamedTuple):
    name: str
    boards: list[list[int]]
    lengths: list[int] | None = None
    published_nodes: list[int] | None = None


def read_set(folder, name):
    rows = [line.split("\t") for line in (folder / f"{name}.tsv").read_text().splitlines()[1:]]
    boards = [list(map(int, row[1].split())) for row in rows]
    return Set(name, boards, [int(row[2]) for row in rows], [int(row[3]) for row in rows if len(row) > 3])


def seeded_set(name, side, count, seed, moves=None):
    return Set(name, [list(tiles.scramble(side, side, goal=GOAL, moves=moves, seed=seed + n)) for n in range(count)])


def typical(measure, summary=median):
    """The summary of five runs, or one run if that is long."""
    first = measure()
    return first if first > SHORT_SECONDS else summary([first, *(measure() for _ in range(4))])


class Bench:
    def __init__(self, options, scratch):
        self.options, self.scratch, self.baselines = options, scratch, {}
        seeded = [seeded_set("seeded15", 4, 1000, options.seed), seeded_set("seeded24", 5, 40, options.seed, moves=110)]
        outside = [read_set(options.data, name) for name in OUTSIDE_SETS if options.data]
        seeded.insert(0, Set("seeded100", seeded[0].boards[-100:]))
        self.sets = [one for one in outside + seeded if not options.sets or one.name in options.sets.split(",")]

    def file_of(self, one, numbered=False):
        path = self.scratch / f"{one.name}.txt"
        lines = [f"{n}\t" * numbered + " ".join(map(str, board)) for n, board in enumerate(one.boards, 1)]
        path.write_text("\n".join(lines))
        return path

    def baseline(self, one):
        """Its search time and its lengths."""
        if one.name not in self.baselines and self.options.baseline:
            output = run(PYTHON, self.options.baseline, self.file_of(one, numbered=True)).output
            *rows, last = (line.split("\t") for line in output.splitlines())
            self.baselines[one.name] = float(last[1]), [int(row[1]) for row in rows]
        return self.baselines.get(one.name, (float("nan"), None))

    def solve(self, one, workers):
        """The results, checked, and the time of the whole call."""
        began = perf_counter()
        results = list(tiles.solve_many(one.boards, GOAL, workers=workers, progress=False))
        seconds = perf_counter() - began
        assert all(result.optimal for result in results)
        for lengths in (one.lengths, self.baselines.get(one.name, (0, None))[1]):
            assert lengths is None or lengths == [result.cost for result in results], f"wrong lengths on {one.name}"
        return results, seconds

    def search(self):
        """Tables built and loaded. A call also reads the boards and replays every solution."""
        print(f"{'set':12} {'Y':>7} {'search':>7} {'Y/search':>8} {'call, 1':>8} {'call, 2':>8} {'1 / 2':>6}")
        for one in self.sets:
            side = round(len(one.boards[0]) ** 0.5)
            manage.build(side, side, GOAL)
            y, searches = self.baseline(one)[0], []

            def one_core(one=one, searches=searches):
                results, seconds = self.solve(one, 1)
                searches.append(sum(result.seconds for result in results))
                return seconds

            # The best runs are compared, as a shared host may withhold the second core for seconds at a time.
            alone, together = typical(one_core, min), typical(lambda one=one: self.solve(one, 2)[1], min)
            search = median(searches)
            print(
                f"{one.name:12} {y:7.3f} {search:7.3f} {y / search:8.2f} {alone:8.3f} {together:8.3f} "
                f"{alone / together:6.2f}"
            )

    def command(self):
        """Whole processes on all cores: large sets with tables cached, and small ones from an empty cache."""
        manage.build(4, 4, GOAL)
        for one in self.sets:
            if len(one.boards) >= 100:
                y, cached = self.baseline(one)[0], len(one.boards) > 100
                seconds = typical(lambda one=one, cached=cached: self.run_command(one, cached))
                print(f"{one.name:12} {'cached' if cached else 'no tables':10} {seconds:6.3f} s {seconds / y:5.2f} Y")

    def run_command(self, one, cached, **environment):
        with TemporaryDirectory() as empty:
            folder = str(manage.folder()) if cached else empty
            ran = run(FEWEST, "tiles", self.file_of(one), "--goal", GOAL, FEWEST_CACHE=folder, **environment)
        assert ran.output.count("(optimal)") == len(one.boards)
        return ran.seconds

    def first_run(self):
        """Nothing compiled and nothing cached, for either program."""
        one = self.sets[0]
        with TemporaryDirectory() as empty:
            print(f"{one.name:12} first run {self.run_command(one, False, NUMBA_CACHE_DIR=empty):6.1f} s")
            if self.options.baseline:
                command = [PYTHON, self.options.baseline, self.file_of(one, numbered=True)]
                print(f"{'':12} baseline  {run(*command, HOME=empty, USERPROFILE=empty).seconds:6.1f} s")

    def scrambles(self):
        """24-puzzles that are 110 random moves from the goal, on one core. Run it on another version to compare."""
        manage.build(5, 5, GOAL)
        results, seconds = self.solve(seeded_set("scrambles", 5, SCRAMBLES, self.options.seed, moves=110), 1)
        times = [result.seconds for result in results]
        print(f"search {sum(times):.2f} s, median {median(times) * 1000:.1f} ms, most {max(times):.2f} s; ", end="")
        print(f"call {seconds:.2f} s; {sum(result.generated for result in results):,} nodes; ", end="")
        print(f"lengths add up to {sum(result.cost for result in results)}")

    def hard(self):
        """The 24-puzzles of Korf and Felner (2002) that took them the fewest nodes."""
        every = read_set(self.options.data, "korf_felner50")
        manage.build(5, 5, GOAL)
        total = 0.0
        easiest = sorted(range(len(every.boards)), key=every.published_nodes.__getitem__)[: self.options.hard_boards]
        for n in easiest:
            (result,), seconds = self.solve(
                Set(f"board {n + 1}", [every.boards[n]], [every.lengths[n]]), self.options.workers
            )
            total += seconds
            print(f"board {n + 1:2}: {result.cost:3} moves {seconds:6.1f} s {result.generated:15,} nodes", flush=True)
        scale = sum(every.published_nodes) / sum(every.published_nodes[n] for n in easiest)
        print(
            f"in all {total:.1f} s; at this rate for each published node, all {len(every.boards)} would take ", end=""
        )
        print(f"{total * scale / 3600:.0f} hours")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "parts", nargs="*", default=["search", "command"], help="search, command, first-run, scrambles or hard"
    )
    parser.add_argument("--data", type=Path, help="a folder of sets; `hard` needs korf_felner50.tsv there")
    parser.add_argument("--baseline", type=Path)
    parser.add_argument("--sets", help="only these, with commas between")
    parser.add_argument("--hard-boards", type=int, default=10)
    parser.add_argument("--workers", type=int, help="for `hard`; all cores by default")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch))
        for part in options.parts:
            getattr(bench, part.replace("-", "_"))()


if __name__ == "__main__":
    main()
