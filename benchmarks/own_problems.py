"""Time `fewest.solve` and `fewest.explore` on users' plain Python problems, each run in a fresh process.

    python benchmarks/own_problems.py PART... [--yardstick FOLDER] [--problems NAME...]

The parts:
    speed        the default engine against hand-written loops
    interpreted  `engine="python"` against the same loops
    memory       peak bytes for each stored state
    peers        nographs, networkx and didppy (`uv sync --group peers`)
    auto         the default engine against the better of the two, at every size (needs no FOLDER)
    hanoi        four pegs and 14 discs, which needs about 7 GB

FOLDER holds problems.py, the problems, and loops.py, the loops.
"""

import argparse
import json
import random
import sys
from statistics import geometric_mean
from time import perf_counter
from types import SimpleNamespace

import processes

LARGE = ["fifteen-52", "sheep", "hanoi-11", "pancakes", "pocket-cube", "tolled-grid"]
SMALL = ["eight", "fifteen-45", "hanoi-10", "rush-hour", "lights-out"]
FOR_PEERS = ["fifteen-52", "sheep"]
SIZES = [10**2, 10**3, 10**4, 3 * 10**4, 10**5, 2 * 10**5, 3 * 10**5, 5 * 10**5, 10**6, 2 * 10**6]
SHORT_SECONDS = 3  # a shorter run is repeated, and the best time kept


def shuffles(seed=1, length=11):
    """Three random permutations as moves."""
    rng = random.Random(seed)
    orders = [rng.sample(range(length), length) for _ in range(3)]

    def moves(cards):
        for number, order in enumerate(orders):
            yield number, tuple(cards[position] for position in order)

    return SimpleNamespace(start=tuple(range(length)), moves=moves, goal=None, heuristic=None)


def run_fewest(problem, **options):
    import fewest

    if problem.goal is None:
        space = fewest.explore(problem.start, problem.moves, progress=False, **options)
        return len(space), space
    result = fewest.solve(
        problem.start, problem.moves, problem.goal, heuristic=problem.heuristic, progress=False, **options
    )
    return result.cost, result


def measure(solver, name, **options):
    """Runs in the child process."""
    if name == "shuffles":
        problem = shuffles()
    else:
        import problems

        problem = problems.hanoi(14) if name == "hanoi-14" else problems.PROBLEMS[name]()
    if solver == "memory":
        return measure_memory(problem)
    if solver == "fewest":
        import fewest  # noqa: F401  (only the call is timed; it imports Numba itself)
    else:
        import peers

        solve = peers.prepare(solver, name, problem)
    began = perf_counter()
    answer, work = run_fewest(problem, **options) if solver == "fewest" else (solve(), None)
    whole = perf_counter() - began
    return {"answer": answer, "whole": whole, "search": work.seconds if work is not None else whole}


def measure_memory(problem):
    import psutil

    run_fewest(problem, engine="native", max_states=1000)  # loads the compiler, which is not what is measured
    before = psutil.Process().memory_info().rss
    answer, work = run_fewest(problem, engine="native")
    peak = processes.own_peak() * 1e6
    return {
        "answer": answer,
        "stored": work.stored,
        "bytes": peak - before,
        "search": work.seconds,
        "whole": SHORT_SECONDS,
    }


def fresh(folder, solver, name, **options):
    def once():
        request = json.dumps([folder, solver, name, options])
        return json.loads(processes.run(processes.PYTHON, __file__, "--child", request).output)

    runs = [once()]
    runs += [once(), once()] if runs[0]["whole"] < SHORT_SECONDS else []
    return min(runs, key=lambda run: run["whole"])


def against(baseline, folder, name, solver="fewest", **options):
    figures = fresh(folder, solver, name, **options)
    if figures["answer"] != baseline["answer"]:
        sys.exit(f"{name}: {solver} answered {figures['answer']}, not {baseline['answer']}")
    return figures


def compare_with_loops(folder, names, parts):
    leads = []
    for name in names or (LARGE + SMALL * ("interpreted" in parts) if parts != {"peers"} else FOR_PEERS):
        loops = fresh(folder, "loops", name)
        print(f"{name}: loops {loops['whole']:.3f} s", flush=True)
        if "interpreted" in parts:
            seconds = against(loops, folder, name, engine="python")["whole"]
            print(f"  interpreted {seconds:.3f} s, {seconds / loops['whole']:.2f} times the loops'")
        if name in SMALL and not names:
            continue
        ours = against(loops, folder, name)
        leads.append([loops["whole"] / ours[time] for time in ("search", "whole")])
        print("  search {search:.3f} s ({:.1f}x), whole call {whole:.2f} s ({:.1f}x)".format(*leads[-1], **ours))
        for peer in ("nographs", "networkx", "didppy") if "peers" in parts and name in FOR_PEERS else ():
            seconds = against(loops, folder, name, peer)["whole"]
            times = [seconds / ours[time] for time in ("search", "whole")]
            print("  {} {:.2f} s: {:.0f}x our search, {:.1f}x our call".format(peer, seconds, *times))
    print("geometric means: search {:.1f}x, whole call {:.1f}x".format(*map(geometric_mean, zip(*leads, strict=True))))


def show_memory(folder, names):
    for name in names:
        run = fresh(folder, "memory", name)
        each = run["bytes"] / run["stored"]
        print(f"{name}: answer {run['answer']}, {run['stored']:,} states, {each:.1f} bytes each, {run['search']:.2f} s")


def show_auto():
    for size in SIZES:
        times = {
            e: fresh(None, "fewest", "shuffles", engine=e, max_states=size)["whole"]
            for e in ("python", "native", "auto")
        }
        listed = ", ".join(f"{engine} {seconds:.3f} s" for engine, seconds in times.items())
        print(f"{size:>9,} states: {listed}: {times['auto'] / min(times['python'], times['native']):.2f}x", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=["speed", "interpreted", "memory", "peers", "auto", "hanoi"])
    parser.add_argument("--yardstick", metavar="FOLDER")
    parser.add_argument("--problems", nargs="+", metavar="NAME")
    options = parser.parse_args()
    parts, folder = set(options.parts), options.yardstick
    if parts - {"auto"} and not folder:
        parser.error("these parts need --yardstick")
    if timed := parts & {"speed", "interpreted", "peers"}:
        compare_with_loops(folder, options.problems, timed)
    if "memory" in parts:
        show_memory(folder, options.problems or LARGE)
    if "auto" in parts:
        show_auto()
    if "hanoi" in parts:
        show_memory(folder, ["hanoi-14"])


if __name__ == "__main__":
    if sys.argv[1:2] == ["--child"]:
        folder, solver, name, options = json.loads(sys.argv[2])
        sys.path += [folder] if folder else []
        print(json.dumps(measure(solver, name, **options)))
    else:
        main()
