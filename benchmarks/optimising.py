"""Compare the solutions of `anytime` and of didppy's CABS under one time limit, on problems too large to prove.

    python benchmarks/optimising.py FOLDER [--seconds 10] [--scale 3] [--seed 1] [--problems NAME...] [--alone]

FOLDER holds optimising.py, which has each problem in plain Python and in didppy's language (`uv sync --group peers`).
Every run is a fresh process with an empty cache of compiled problems, and has all the cores.
"""

import argparse
import inspect
import json
import os
import random
import runpy
from pathlib import Path
from tempfile import TemporaryDirectory

import processes


def problems_in(folder):
    return runpy.run_path(str(Path(folder) / "optimising.py"))["PROBLEMS"]


def run_here(options):
    kind = problems_in(options.folder)[options.problems[0]]
    problem = kind(random.Random(options.seed), options.scale * inspect.signature(kind).parameters["count"].default)
    given = problem.plain()
    maximizes = given.pop("maximize", False)
    if options.solver == "fewest":
        import fewest

        search = fewest.maximize if maximizes else fewest.solve
        result = search(**given, algorithm="anytime", max_seconds=options.seconds)
    else:
        import didppy

        model = problem.modelled(didppy)
        result = didppy.CABS(model, time_limit=options.seconds, quiet=True, threads=os.cpu_count()).search()
    print(json.dumps({"total": result.cost, "expanded": result.expanded, "maximizes": maximizes}), flush=True)
    os._exit(0)  # freeing the states takes long


def run_fresh(options, name, solver):
    sizes = f"--seconds={options.seconds}", f"--scale={options.scale}", f"--seed={options.seed}"
    with TemporaryDirectory() as empty:
        command = processes.PYTHON, __file__, options.folder, *sizes, f"--solver={solver}", "--problems", name
        return json.loads(processes.run(*command, FEWEST_CACHE=empty).output.splitlines()[-1])


def is_as_good(own, peer):
    if own["total"] is None or peer["total"] is None:
        return peer["total"] is None
    return own["total"] >= peer["total"] if own["maximizes"] else own["total"] <= peer["total"]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder")
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--scale", type=int, default=3)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--problems", nargs="+")
    parser.add_argument("--alone", action="store_true", help="leave didppy out")
    parser.add_argument("--solver", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.solver:
        run_here(options)
    for name in options.problems or problems_in(options.folder):
        runs = [run_fresh(options, name, solver) for solver in ("fewest", "CABS")[: 2 - options.alone]]
        verdict = "" if options.alone else "as good" if is_as_good(*runs) else "worse"
        cells = (f"{run['total']!s:>9} after {run['expanded']:>11,}" for run in runs)
        print(f"{name:14}", *cells, verdict, sep="  ", flush=True)


if __name__ == "__main__":
    main()
