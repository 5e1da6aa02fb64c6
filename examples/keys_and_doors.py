"""Collect every key in a maze. A capital is a door, which its small letter opens, and mud (~) is slow."""

from dataclasses import dataclass, replace

import fewest

MAZE = """\
###############
#b..A...@..~~a#
#.#####.#.###.#
#.#..c#.#...#.#
#.B.###.###...#
#~#.....C..d#.#
###############""".splitlines()
KEYS = frozenset("abcd")


@dataclass(frozen=True)
class Explorer:
    row: int
    col: int
    keys: frozenset[str] = frozenset()


def moves(explorer):
    for name, down, right in [("north", -1, 0), ("south", 1, 0), ("west", 0, -1), ("east", 0, 1)]:
        moved = replace(explorer, row=explorer.row + down, col=explorer.col + right)
        square = MAZE[moved.row][moved.col]
        if square == "#" or (square.isupper() and square.lower() not in moved.keys):
            continue
        if square.islower():
            moved = replace(moved, keys=moved.keys | {square})
        yield name, moved, 3 if square == "~" else 1


def goal(explorer):
    return explorer.keys == KEYS


start = Explorer(1, 8)

if __name__ == "__main__":
    print(fewest.solve(start, moves, goal))
