"""Searches larger than memory. Each run is one job in one fresh process, so that its peak memory is its own.

python benchmarks/census.py count tiles-3x4 --megabytes 1000
python benchmarks/census.py count pancakes-12 --megabytes 500 --scratch FOLDER --checkpoint FILE [--die-after 60]
python benchmarks/census.py count pancakes-11 --dask 2
python benchmarks/census.py reach tiles-4x4 --megabytes 4000 [--states 600e6]
"""

import argparse
import os
import resource
import sys
import time
from contextlib import ExitStack

from sliding import moves_on

import fewest


def pancakes(count):
    """The moves look at an item, or they would be known for permutations, and be counted by rank and not in layers."""

    def moves(stack):
        for top in range(2, count + 1 if stack[0] < count else 0):
            yield top, stack[:top][::-1] + stack[top:]

    return tuple(range(count)), moves


def rotations(count):
    """A directed graph: two of the three moves cannot be undone by one. It suits `reach`, but not `count`."""

    def moves(row):
        if row[0] < count:
            yield "all", row[1:] + row[:1]
            yield "three", (row[1], row[2], row[0], *row[3:])
            yield "swap", (row[3], row[1], row[2], row[0], *row[4:])

    return tuple(range(count)), moves


def tiles(rows, cols):
    return tuple(range(rows * cols)), moves_on(rows, cols)


def puzzle(name):
    kind, _, size = name.partition("-")
    return {"pancakes": pancakes, "rotations": rotations, "tiles": tiles}[kind](*map(int, size.split("x")))


def loopback_cluster(count, held):
    """Workers of one thread, each held to a core of its own where the system allows that."""
    from distributed import Client, LocalCluster

    local = LocalCluster(n_workers=count, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0")
    client = held.enter_context(Client(held.enter_context(local), set_as_default=False))
    if hasattr(os, "sched_setaffinity"):
        for worker, core in zip(client.nthreads(), sorted(os.sched_getaffinity(0)), strict=False):
            client.run(os.sched_setaffinity, 0, {core}, workers=[worker])
    return client


def count(start, moves, arguments, limits):
    def die_if_due(progress):
        if progress.seconds > arguments.die_after:
            print(f"killed in layer {progress.layer}, after {progress.seconds:.1f} s; {peak()}", flush=True)
            os.kill(os.getpid(), 9)

    with ExitStack() as held:
        client = arguments.dask and loopback_cluster(arguments.dask, held)
        executor = held.enter_context(fewest.cluster.connect(client.scheduler.address)) if client else None
        began = time.perf_counter()
        counted = fewest.census(
            start,
            moves,
            backward=moves,
            scratch=arguments.scratch,
            checkpoint=arguments.checkpoint,
            executor=executor,
            progress=die_if_due if arguments.die_after else False,
            **limits,
        )
        print(f"{counted!r}, {counted.engine}, in {time.perf_counter() - began:.1f} s\n{counted.layers}")
        assert "ranks" not in counted.engine_reason, "it was counted by rank, and not in layers"
        if client:
            sent = sum(client.run(lambda dask_worker: dask_worker.transfer_outgoing_bytes_total).values())
            print(f"{sent / len(counted):.1f} bytes sent for each state, {sent / counted.generated:.2f} for each child")


def reach(start, moves, arguments, limits):
    """The goal is no state, so the search goes as far as it can."""
    began = time.perf_counter()
    result = fewest.solve(start, moves, (0,) * len(start), progress=False, **limits)
    print(f"{result.stored:,} states, depth {result.lower_bound}, in {time.perf_counter() - began:.1f} s: {result}")


def peak():
    size = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return f"peak {size / 1e6:,.0f} MB, {time.process_time():.1f} s of CPU"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("job", choices=["count", "reach"])
    parser.add_argument("puzzle", type=puzzle)
    parser.add_argument("--megabytes", type=float)
    parser.add_argument("--states", type=float)
    parser.add_argument("--scratch")
    parser.add_argument("--checkpoint")
    parser.add_argument("--die-after", type=float, metavar="SECONDS")
    parser.add_argument("--dask", type=int, metavar="WORKERS")
    arguments = parser.parse_args()
    limits = {"max_memory": arguments.megabytes and int(arguments.megabytes * 1e6), "max_states": arguments.states}
    {"count": count, "reach": reach}[arguments.job](*arguments.puzzle, arguments, limits)
    print(peak())


if __name__ == "__main__":
    main()
