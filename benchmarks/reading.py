"""Time reading many boards from a file in each layout, beside a bare `re.findall` and `int` over the same text."""

import argparse
import json
import re
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter

from fewest import tiles

LAYOUTS = {
    "spaces": lambda number, board: " ".join(map(str, board)),
    "CSV": lambda number, board: ",".join(map(str, board)),
    "slashes": lambda number, board: str(board),
    "numbered": lambda number, board: f"{number:>6}   " + " ".join(map(str, board)),
    "labelled": lambda number, board: f"Board {number}: {board}",
    "JSON lines": lambda number, board: json.dumps([board[at : at + 4] for at in range(0, 16, 4)]),
    "grids": lambda number, board: "4\n" + str(board).replace("/", "\n") + "\n",
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=100_000)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    random = Random(arguments.seed)
    boards = [tiles.scramble(4, 4, seed=random) for _ in range(arguments.boards)]
    print(f"{len(boards):,} 4x4 boards\n{'layout':<12}{'read, s':>9}{'bare, s':>9}")
    with TemporaryDirectory() as folder:
        path = Path(folder, "boards.txt")
        for name, write in LAYOUTS.items():
            path.write_text("\n".join(write(number, board) for number, board in enumerate(boards, 1)))
            began = perf_counter()
            found = tiles.read(path)
            read = perf_counter()
            [tuple(map(int, re.findall(r"\d+", line))) for line in path.read_text().splitlines()]
            print(f"{name:<12}{read - began:>9.2f}{perf_counter() - read:>9.2f}")
            assert found == boards


if __name__ == "__main__":
    main()
