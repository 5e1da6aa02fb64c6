"""The README's table: fewest beside its peers, in whole fresh processes under default settings.

    uv run --group peers benchmarks/headline.py [ROW...] [--twsearch PROGRAM] [--seed N] [--small]

Every answer is checked against each peer's. The cubes are left out unless twsearch is given.
"""

import argparse
import sys
from random import Random
from typing import NamedTuple

import peers
import problems
from processes import PYTHON, print_head, print_row, run, thrice

GENERAL = "loop", "nographs", "networkx"


class Row(NamedTuple):
    title: str
    size: int
    small_size: int
    solvers: tuple[str, ...]


ROWS = {
    "vault": Row("A maze with {} keys, breadth-first", 10, 3, GENERAL),
    "lorry": Row("A lorry on {0}x{0} tolls, Dijkstra", 350, 30, GENERAL),
    "mazes": Row("{} small mazes", 300, 5, GENERAL),
    "fifteen": Row("20 15-puzzles of up to {} moves, A*", 44, 16, (*GENERAL, "didppy")),
    "tour": Row("A tour of {} towns, A*", 19, 8, ("didppy",)),
    "courier": Row("A route with a deadline on {0}x{0} tolls, with dominance", 45, 10, ("didppy",)),
    "cargo": Row("A knapsack of {} parcels with two limits, with dominance", 70, 10, ("didppy",)),
}


def by_fewest(maximize=False, **search):
    import fewest

    result = (fewest.maximize if maximize else fewest.solve)(**search)
    assert result.optimal or result.status == "unsolvable"
    return result.cost


def costs(name, solver, size, seed, seconds=None):
    """Runs in the child process."""
    given = Random(int(seed)), int(size)
    if solver != "didppy":
        solve = by_fewest if solver == "fewest" else getattr(peers, solver)
        return [solve(**search) for search in getattr(problems, name)(*given)]
    import didppy_models

    models = getattr(didppy_models, name)(*given)
    if seconds is None:
        return [didppy_models.by_astar(model) for model in models]
    return [didppy_models.by_beams(model, float(seconds)) for model in models]


def race(name, size, seed):
    """The runs of fewest, and that of each peer."""
    command = PYTHON, __file__, "--child", name
    own = thrice(*command, "fewest", size, seed)
    others = {solver: run(*command, solver, size, seed) for solver in ROWS[name].solvers}
    if (astar := others.get("didppy")) and name != "fifteen":  # didppy 0.11's beam search crashes on those
        beams = run(*command, "didppy", size, seed, astar.seconds)  # longer than that, they could not be the best
        others["didppy"] = beams if beams.seconds < astar.seconds else astar
    for solver, other in others.items():
        if any(each.output != other.output for each in own):
            sys.exit(f"{name}: {solver} gives {other.output}fewest gives {[each.output for each in own]}")
    return own, others


def race_cubes(twsearch, seed):
    import twisty

    own, other = twisty.timed("cube", twsearch, seed, thrice)
    return own, {"twsearch": other}


def report(title, own, others):
    _, *counted = own
    ranked = sorted((other.seconds, solver) for solver, other in others.items())
    listed = ", ".join(f"{solver} {seconds:.1f} s" for seconds, solver in ranked)
    leads = ", ".join(f"{ranked[0][0] / each.seconds:.1f}x" for each in counted)
    print_row(title, *(f"{each.seconds:.2f} s" for each in own), listed, leads)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"of {', '.join(ROWS)} and cubes; by default, all")
    parser.add_argument("--twsearch", metavar="PROGRAM")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--small", action="store_true", help="tiny problems, but for the cubes")
    options = parser.parse_args()
    chosen = options.rows or [*ROWS, "cubes"]
    if unknown := set(chosen) - {*ROWS, "cubes"}:
        parser.error(f"there is no row {min(unknown)}")
    if "cubes" in options.rows and not options.twsearch:
        parser.error("the cubes need --twsearch")
    print_head("Problem", "Just installed", "First run", "Again", "Peers", "Lead: first, again")
    for name, row in ROWS.items():
        if name in chosen:
            size = row.small_size if options.small else row.size
            report(row.title.format(size), *race(name, size, options.seed))
    if "cubes" in chosen and options.twsearch:
        report("Five Rubik's cubes, scrambled by 14 turns", *race_cubes(options.twsearch, options.seed))


if __name__ == "__main__":
    print(costs(*sys.argv[2:])) if sys.argv[1:2] == ["--child"] else main()
