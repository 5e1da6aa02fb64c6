"""Sokoban: push every crate on to a target in the fewest steps."""

from collections.abc import Iterator
from typing import NamedTuple

import fewest

LEVEL = """\
#########
#   #   #
# $   $ #
#  #.#  #
# . $ . #
#   @   #
#########"""


class Point(NamedTuple):
    row: int
    col: int

    def moved(self, by: "Point") -> "Point":
        return Point(self.row + by.row, self.col + by.col)


class Room(NamedTuple):
    player: Point
    crates: frozenset[Point]


def find(mark: str) -> frozenset[Point]:
    lines = enumerate(LEVEL.splitlines())
    return frozenset(Point(row, col) for row, line in lines for col, found in enumerate(line) if found == mark)


STEPS = {"up": Point(-1, 0), "down": Point(1, 0), "left": Point(0, -1), "right": Point(0, 1)}
WALLS, TARGETS, (PLAYER,) = find("#"), find("."), find("@")


def moves(room: Room) -> Iterator[tuple[str, Room]]:
    for name, step in STEPS.items():
        ahead = room.player.moved(step)
        if ahead in WALLS:
            continue
        if ahead not in room.crates:
            yield f"walk {name}", room._replace(player=ahead)
        elif (beyond := ahead.moved(step)) not in WALLS and beyond not in room.crates:
            yield f"push {name}", Room(ahead, room.crates - {ahead} | {beyond})


def goal(room: Room) -> bool:
    return room.crates == TARGETS


start = Room(PLAYER, find("$"))

if __name__ == "__main__":
    print(fewest.solve(start, moves, goal))
