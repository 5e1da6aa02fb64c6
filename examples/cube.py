"""Solve a scrambled Rubik's cube in the fewest turns, with no heuristic. A half turn counts as one.

python examples/cube.py ["R U2 F' ..."]
"""

import sys
from itertools import product

import fewest

# A sticker is on a cubie, and faces along one axis.
FACES = dict(zip("LRDUBF", product(range(3), (-1, 1)), strict=True))
CUBIES = [*product((-1, 0, 1), repeat=3)]
STICKERS = [(cubie, axis) for axis, side in FACES.values() for cubie in CUBIES if cubie[axis] == side]


def source(cubie, facing, axis, side):
    """The place from which a clockwise turn of a face brings this sticker."""
    one, other, before = (axis + 1) % 3, (axis + 2) % 3, [*cubie]
    if cubie[axis] == side:
        before[one], before[other] = -side * cubie[other], side * cubie[one]
        facing = {one: other, other: one}.get(facing, facing)
    return STICKERS.index((tuple(before), facing))


TURNS: dict[str, list[int]] = {}
for face, (axis, side) in FACES.items():
    quarter = [source(*sticker, axis, side) for sticker in STICKERS]
    half = [quarter[place] for place in quarter]
    TURNS |= {face: quarter, face + "2": half, face + "'": [half[place] for place in quarter]}


def moves(cube):
    for name, sources in TURNS.items():
        yield name, "".join(cube[place] for place in sources)


def after(scramble):
    cube = goal
    for name in scramble.split():
        cube = dict(moves(cube))[name]
    return cube


goal = "".join(face * 9 for face in FACES)
start = after("F U2 L' D B2 R U' F2 L D2 B' R2")

if __name__ == "__main__":
    result = fewest.solve(after(sys.argv[1]) if sys.argv[1:] else start, moves, goal)
    print(result, result.engine_reason, sep="\n")
