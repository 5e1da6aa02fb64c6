"""Seeded permutation puzzles, and a naive search to hold them to."""

from heapq import heappop, heappush
from itertools import product
from math import inf
from random import Random


def mover(turns, costs=None):
    def moves(state):
        for number, sources in enumerate(turns):
            yield number, tuple(state[source] for source in sources), costs[number] if costs else 1

    return moves


def inverses(turns):
    return [[turn.index(place) for place in range(len(turn))] for turn in turns]


def distances(start, moves):
    found, heap = {start: 0}, [(0, start)]
    while heap:
        cost, state = heappop(heap)
        for step in moves(state) if cost == found[state] else ():
            if (total := cost + (step[2] if len(step) == 3 else 1)) < found.get(step[1], inf):
                found[step[1]] = total
                heappush(heap, (total, step[1]))
    return found


def random_puzzle(seed):
    """The goal and the turns. Its pieces may have several places, and its moves may be images of one another."""
    random = Random(seed)
    pieces, size = random.choice([(5, 1), (6, 1), (7, 1), (4, 2), (5, 2), (3, 3), (4, 3), (3, 6), (3, 12), (2, 35)])
    turns = []
    for _ in range(random.randint(1, 3)):
        cycle, slots = random.sample(range(pieces), random.randint(2, pieces)), [*range(pieces)]
        for one, other in zip(cycle, cycle[1:] + cycle[:1], strict=True):
            slots[one] = other
        twists = [random.randrange(size) * (slot in cycle) for slot in range(pieces)]
        turns.append([slots[slot] * size + (at + twists[slot]) % size for slot in range(pieces) for at in range(size)])
    count = pieces * size
    if random.random() < 0.4:
        turns = [[(turns[0][place - by] + by) % count for place in range(count)] for by in range(0, count, size)]
    if random.random() < 0.5:
        turns += inverses(turns)
    if random.random() < 0.3:  # another orbit, and a place that never moves
        turns = [[*turn, *random.choice([(count, count + 1), (count + 1, count)]), count + 2] for turn in turns]
    places = range(len(turns[0]))
    colourings = [
        [*places],
        [random.randrange(3) for _ in places],
        [place // size for place in places],
        [place if place < 2 * size else -1 for place in places],
        [place % 2 for place in places],
    ]
    return tuple(random.choice(colourings)), turns


def random_twisting_puzzle(seed):
    """The goal and the move function, in one of the forms in which people keep a piece's twist."""
    random = Random(seed)
    count, modulus = random.choice([(2, 6), (3, 2), (3, 3), (3, 4), (4, 2), (4, 3)])
    names = random.choice([[*range(count)], [place % 2 for place in range(count)]])
    turns = [
        [(source, random.randrange(modulus)) for source in random.sample(range(count), count)]
        for _ in range(random.randint(1, 3))
    ]

    def apart(state):
        for number, turn in enumerate(turns):
            pieces, twists = [state[0][at] for at, _ in turn], [(state[1][at] + by) % modulus for at, by in turn]
            yield number, (tuple(pieces), tuple(twists))

    def paired(state):
        for number, turn in enumerate(turns):
            yield number, tuple((state[at][0], (state[at][1] + by) % modulus) for at, by in turn), 1 + number

    def coded(state):
        for number, turn in enumerate(turns):
            yield number, tuple(state[at] - state[at] % modulus + (state[at] + by) % modulus for at, by in turn)

    forms = [
        (((*names,), (0,) * count), apart),
        (tuple((name, 0) for name in names), paired),
        (tuple(name * modulus for name in names), coded),
    ]
    return forms[seed % 3]


STICKERS = [
    (cubie, axis)
    for axis in range(3)
    for side in (-1, 1)
    for cubie in product((-1, 0, 1), repeat=3)
    if cubie[axis] == side
]
CUBE = "".join(face * 9 for face in "LRDUBF")


def _quarter_turn(axis, side):
    def turned(cubie, facing):
        one, other, moved = (axis + 1) % 3, (axis + 2) % 3, [*cubie]
        moved[one], moved[other] = -cubie[other], cubie[one]
        return (tuple(moved), {one: other, other: one}.get(facing, facing)) if cubie[axis] == side else (cubie, facing)

    return [STICKERS.index(turned(*sticker)) for sticker in STICKERS]


QUARTERS = [_quarter_turn(axis, side) for axis in range(3) for side in (-1, 1)]
CUBE_TURNS = [*QUARTERS, *([turn[place] for place in turn] for turn in QUARTERS), *inverses(QUARTERS)]


def cube_moves(cube):
    return [(number, "".join(cube[place] for place in turn)) for number, turn in enumerate(CUBE_TURNS)]


def scrambled(state, moves, length, seed=0):
    random = Random(seed)
    for _ in range(length):
        state = random.choice([*moves(state)])[1]
    return state


def pancake_flips(stack):
    return [(top, stack[:top][::-1] + stack[top:]) for top in range(2, len(stack) + 1)]
