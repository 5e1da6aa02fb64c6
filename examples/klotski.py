"""Klotski: slide blocks one cell at a time until the big square reaches the exit at the bottom."""

import fewest

WIDTH, HEIGHT = 4, 5
SIZES = {"B": (2, 2), "V": (1, 2), "H": (2, 1), "s": (1, 1)}
DIRECTIONS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
BLOCKS = [("B", 1, 0), ("H", 1, 2), ("V", 0, 0), ("V", 3, 0), ("V", 0, 2), ("V", 3, 2)]
BLOCKS += [("s", 1, 3), ("s", 2, 3), ("s", 0, 4), ("s", 3, 4)]


def cells(block):
    kind, x, y = block
    width, height = SIZES[kind]
    return {(x + i, y + j) for i in range(width) for j in range(height)}


def moves(blocks):
    """Blocks of one kind are alike, so a state keeps them sorted."""
    taken = {cell for block in blocks for cell in cells(block)}
    for block in blocks:
        kind, x, y = block
        others = taken - cells(block)
        for name, (dx, dy) in DIRECTIONS.items():
            moved = kind, x + dx, y + dy
            if all(0 <= a < WIDTH and 0 <= b < HEIGHT and (a, b) not in others for a, b in cells(moved)):
                yield f"{kind} at {x},{y} {name}", tuple(sorted(moved if other == block else other for other in blocks))


def key(blocks):
    """The exit is in the middle, so a layout is as hard as its mirror image. Counting them as one halves the search."""
    return min(blocks, tuple(sorted((kind, WIDTH - SIZES[kind][0] - x, y) for kind, x, y in blocks)))


def goal(blocks):
    return ("B", 1, 3) in blocks


start = tuple(sorted(BLOCKS))

if __name__ == "__main__":
    print(fewest.solve(start, moves, goal, key=key))
