"""Time every feature through the library, the command line and the web, on small, usual and large inputs.

    python benchmarks/everything.py [WORD...] [--seed N] [--list]

Words choose the rows whose interface or name holds any of them: `web`, `tiles.read`. Each row runs in a process of its
own, on inputs from a fresh seed, and the tables are cached in a scratch folder. The first run after installing may
include some of Numba's compiling.

The exit status is 1 if a row is flagged: it fails, or from usual to large its time or memory grows over 1.5 times as
fast as its job, or a request adds to the library's time more than both 20% and one frame at 60 Hz.
"""

import argparse
import json
import os
import sys
from contextlib import chdir
from math import isnan, nan
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter

from features import Sample, command, library, web
from processes import PYTHON, run

INTERFACES = {"library": library, "command": command, "web": web}
TOO_STEEP = 1.5
FRAME_SECONDS, WEB_SHARE = 1 / 60, 0.2
NOISE_SECONDS, NOISE_MB = 0.005, 20  # growth is judged from at least this much


def flags(case, samples):
    if not all(sample.job for sample in samples):
        yield "failed"
        return
    if any(s.seconds - s.library_seconds > max(FRAME_SECONDS, WEB_SHARE * s.library_seconds) for s in samples):
        yield "adds too much"
    if case.is_linear:
        small, usual, large = samples
        allowed = TOO_STEEP * max(1, large.job / usual.job)
        if large.seconds > allowed * max(usual.seconds, NOISE_SECONDS):
            yield "time outgrows the job"
        if large.peak - small.peak > allowed * max(usual.peak - small.peak, NOISE_MB):
            yield "memory outgrows the job"


def duration(seconds):
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.{1 if seconds < 0.01 else 0}f} ms"


def cell(sample):
    beside = "" if isnan(sample.library_seconds) else f" (library {duration(sample.library_seconds)})"
    return f"{sample.job:,}: {duration(sample.seconds)}{beside}"


def report(interface, cases, seed):
    """Print a Markdown table, and return how many of its rows are flagged."""
    print(f"\n| {interface.capitalize()} | Job | Small | Usual | Large | Peak MB | Flags |\n{'|---' * 7}|")
    flagged = 0
    for case in cases:
        measured = run(PYTHON, __file__, "--child", interface, case.name, seed, statuses=(0, 1)).output
        samples = [Sample(*fields) for fields in json.loads(measured)] if measured else [Sample(0, nan)]
        found = ", ".join(flags(case, samples))
        cells = [""] * (3 - len(samples)) + list(map(cell, samples))
        columns = [case.name, case.unit, *cells, f"{samples[-1].peak:,.0f}", found]
        print(f"| {' | '.join(columns)} |", flush=True)
        flagged += bool(found)
    return flagged


def measure(interface, name, seed):
    """Runs in the child process."""
    module = INTERFACES[interface]
    case = next(case for case in module.CASES if case.name == name)
    with TemporaryDirectory() as scratch, chdir(scratch):
        print(json.dumps(list(module.measure(case, Random(f"{seed} {name}")))))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("words", nargs="*", default=[""], metavar="WORD")
    parser.add_argument("--seed", type=int, default=Random().randrange(10**6))
    parser.add_argument("--list", action="store_true", help="only name the rows")
    options = parser.parse_args()
    chosen = {
        interface: [case for case in module.CASES if any(word in f"{interface} {case.name}" for word in options.words)]
        for interface, module in INTERFACES.items()
    }
    if not any(chosen.values()):
        parser.error("no row holds any of these words; see --list")
    if options.list:
        return print("\n".join(f"{interface} {case.name}" for interface, cases in chosen.items() for case in cases))
    began = perf_counter()
    with TemporaryDirectory() as cache:
        os.environ["FEWEST_CACHE"] = cache
        flagged = sum(report(interface, cases, options.seed) for interface, cases in chosen.items() if cases)
    print(f"\nSeed {options.seed}, {perf_counter() - began:.0f} s in all, {flagged} flagged.")
    return int(flagged > 0)


if __name__ == "__main__":
    sys.exit(measure(*sys.argv[2:]) if sys.argv[1:2] == ["--child"] else main())
