"""Times the tile variants on seeded random boards: `uv run benchmarks/tile_variants.py [NAME...] [--boards N]`."""

import argparse
from statistics import median
from time import perf_counter, process_time

from fewest import tiles

FREE_ROW = "/? ? ? ?"
VARIANTS = {
    "top-row": ("1 2 3 4" + FREE_ROW * 3, "single"),
    "two-rows": ("1 2 3 4/5 6 7 8" + FREE_ROW * 2, "single"),
    "three-rows": ("1 2 3 4/5 6 7 8/9 10 11 12" + FREE_ROW, "single"),
    "ten-tiles": ("1 2 3 4/5 6 7 8/9 10 ? ?" + FREE_ROW, "single"),
    "fringe": ("1 2 3 4/5 ? ? ?/9 ? ? ?/13 ? ? ?", "single"),
    "colours": ("1 1 1 1/2 2 2 2/3 3 3 3/4 4 4 0", "single"),
    "words": ("R A T E/Y O U R/M I N D/P A L _", "single"),
    "two-blanks": ("1 2 3 4/5 6 7 8/9 10 11 12/13 14 0 0", "single"),
    "multi-tile": ("blank-last", "multi"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(VARIANTS)}; by default, all")
    parser.add_argument("--boards", type=int, default=20)
    parser.add_argument("--max-seconds", type=float, default=60, help="for each board")
    arguments = parser.parse_args()
    for name in arguments.names or VARIANTS:
        goal, metric = VARIANTS[name]
        boards = [tiles.scramble(4, 4, goal=goal, seed=seed) for seed in range(arguments.boards)]
        results, seconds, began = [], [], process_time()
        for board in boards:
            before = perf_counter()
            results.append(tiles.solve(board, goal, metric=metric, max_seconds=arguments.max_seconds, progress=False))
            seconds.append(perf_counter() - before)
        setup = sum(result.setup_seconds for result in results)
        print(
            f"{name}: {sum(result.optimal for result in results)} of {len(boards)} proved in {sum(seconds):.1f} s "
            f"({process_time() - began:.1f} s of CPU, {setup:.1f} s of setup); "
            f"median {median(seconds):.2f} s, longest {max(seconds):.2f} s; "
            f"{sum(result.expanded for result in results):,} expanded; moves {[result.cost for result in results]}",
            flush=True,
        )


if __name__ == "__main__":
    main()
