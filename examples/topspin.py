"""TopSpin: sort a ring of numbered discs by turning the ring, and by flipping the four in the turnstile."""

from collections import deque

import fewest


def turned(ring, steps):
    discs = deque(ring)
    discs.rotate(steps)
    return tuple(discs)


def moves(ring):
    return [("right", turned(ring, 1)), ("left", turned(ring, -1)), ("flip", ring[:4][::-1] + ring[4:])]


start, goal = (8, 4, 1, 6, 9, 3, 7, 2, 5), tuple(range(1, 10))
backward = moves  # every move can be undone, so the search can run from both ends

if __name__ == "__main__":
    print(fewest.solve(start, moves, goal, backward=backward))
