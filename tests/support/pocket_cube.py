"""The pocket cube (2x2x2) by corners and twists, with two pattern tables.

One corner is held still, so three faces turn and seven corners move. A half turn counts as one.
"""

import fewest

# A cube says which corner is in each place, and how far that corner is twisted. The places are named by their faces:
# up-right-front, up-front-left, up-left-back, up-back-right, down-front-right, down-left-front and down-right-back.
SOLVED = (0, 1, 2, 3, 4, 5, 6), (0, 0, 0, 0, 0, 0, 0)
# A turn is written as the cube that it makes of a solved one.
QUARTER_TURNS = {
    "U": ((3, 0, 1, 2, 4, 5, 6), (0, 0, 0, 0, 0, 0, 0)),
    "R": ((4, 1, 2, 0, 6, 5, 3), (2, 0, 0, 1, 1, 0, 2)),
    "F": ((1, 5, 2, 3, 0, 4, 6), (1, 2, 0, 0, 2, 1, 0)),
}


def turned(cube, turn):
    (corners, twists), (sources, added) = cube, turn
    return (
        tuple([corners[source] for source in sources]),
        tuple([(twists[source] + twist) % 3 for source, twist in zip(sources, added, strict=True)]),
    )


def all_turns():
    for face, quarter in QUARTER_TURNS.items():
        half = turned(quarter, quarter)
        yield from [(face, quarter), (face + "2", half), (face + "'", turned(half, quarter))]


TURNS = tuple(all_turns())


def moves(cube):
    for name, turn in TURNS:
        yield name, turned(cube, turn)


def make_heuristic(**options):
    """Placing the corners and untwisting them are each easier than solving the cube, so neither overestimates."""
    to_place = fewest.pattern_heuristic(SOLVED, moves, lambda cube: cube[0], **options)  # 5,040 patterns
    to_untwist = fewest.pattern_heuristic(SOLVED, moves, lambda cube: cube[1], **options)  # 729 patterns
    return lambda cube: max(to_place(cube), to_untwist(cube))


def scrambled(generator):
    """Any of the 3,674,160 cubes, each as likely as another. The twists always add up to whole turns."""
    twists = [generator.randrange(3) for _ in range(6)]
    return tuple(generator.sample(range(7), 7)), (*twists, -sum(twists) % 3)
