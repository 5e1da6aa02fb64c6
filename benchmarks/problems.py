"""Seeded problems in ordinary Python. Each is a function of a random generator and a size.

It returns a list of searches, each as the arguments of `fewest.solve`, or with "maximize" of `fewest.maximize`.
"""

from math import ceil, dist

from sliding import moves_on

STEPS = {"north": (-1, 0), "south": (1, 0), "west": (0, -1), "east": (0, 1)}
SOLVED = tuple(range(16))
DISTANCE = [[tile and abs(tile // 4 - at // 4) + abs(tile % 4 - at % 4) for at in range(16)] for tile in range(16)]
slide = moves_on(4, 4)


def walled(rng, height, width):
    """A fifth of the cells are walls, but none near the first and last corners."""
    rows = [["#" if rng.random() < 0.2 else "." for _ in range(width)] for _ in range(height)]
    for near in range(4):
        rows[near][:4] = rows[-1 - near][-4:] = "...."
    return rows


def vault(rng, keys):
    """Pick up every key in a maze. A capital is a door, which its small letter opens."""
    side = 40
    rows = walled(rng, side, side)
    letters = "abcdefghijklmnopqrstuvwxyz"[:keys]
    crossings = [(row, col) for row in range(1, side - 1) for col in range(1, side - 1)]
    for letter, (row, col) in zip(letters + letters.upper(), rng.sample(crossings, 2 * keys), strict=True):
        rows[row][col] = letter
        for down, right in STEPS.values():
            rows[row + down][col + right] = rows[row + down][col + right].replace("#", ".")

    def moves(state):
        row, col, held = state
        for name, (down, right) in STEPS.items():
            r, c = row + down, col + right
            if not (0 <= r < side and 0 <= c < side) or rows[r][c] == "#":
                continue
            cell = rows[r][c]
            if cell.islower():
                yield name, (r, c, held | {cell})
            elif cell == "." or cell.lower() in held:
                yield name, (r, c, held)

    return [{"start": (0, 0, frozenset()), "moves": moves, "goal": lambda state: len(state[2]) == keys}]


def lorry(rng, side):
    """The cheapest drive over a grid of tolls, for a lorry that must go two cells straight before it turns."""
    tolls = [[rng.randint(1, 9) for _ in range(side)] for _ in range(side)]
    headings = [(0, 1), (1, 0), (0, -1), (-1, 0)]

    def moves(state):
        row, col, heading, straight = state
        for turn in (0, 1, -1) if straight == 2 else (0,):
            facing = (heading + turn) % 4
            r, c = row + headings[facing][0], col + headings[facing][1]
            if 0 <= r < side and 0 <= c < side:
                yield turn, (r, c, facing, 1 if turn else 2), tolls[r][c]

    return [{"start": (0, 0, 0, 2), "moves": moves, "goal": lambda state: state[0] == state[1] == side - 1}]


def mazes(rng, count):
    """Many short searches, each on a table of its own size."""

    def search(rows):
        height, width = len(rows), len(rows[0])

        def moves(cell):
            for name, (down, right) in STEPS.items():
                row, col = cell[0] + down, cell[1] + right
                if 0 <= row < height and 0 <= col < width and rows[row][col] != "#":
                    yield name, (row, col)

        return {"start": (0, 0), "moves": moves, "goal": (height - 1, width - 1)}

    return [search(walled(rng, rng.randint(60, 100), rng.randint(60, 100))) for _ in range(count)]


def manhattan(board):
    return sum(DISTANCE[tile][at] for at, tile in enumerate(board))


def scrambled(rng, length):
    path = [SOLVED]
    while len(path) <= length:
        path.append(rng.choice([board for _, board in slide(path[-1]) if board not in path[-2:]]))
    return path[-1]


def boards(rng, length):
    return [scrambled(rng, length) for _ in range(20)]


def fifteen(rng, length):
    """Scrambled 15-puzzles, with no help from `fewest.tiles`."""
    return [{"start": board, "moves": slide, "goal": SOLVED, "heuristic": manhattan} for board in boards(rng, length)]


def road_table(rng, towns):
    places = [(rng.randrange(1000), rng.randrange(1000)) for _ in range(towns)]
    return [[ceil(dist(one, other)) for other in places] for one in places]


def shortest_exits(roads):
    return [min(row[:town] + row[town + 1 :]) for town, row in enumerate(roads)]


def tour(rng, towns):
    """The shortest way through every town, from the first to the last."""
    roads, last = road_table(rng, towns), towns - 1
    exits = shortest_exits(roads)

    def moves(state):
        here, unseen = state
        for town in unseen or [last]:
            yield town, (town, unseen - {town}), roads[here][town]

    def exits_to_take(state):
        here, unseen = state
        return 0 if here == last else exits[here] + sum(exits[town] for town in unseen)

    start, goal = (0, frozenset(range(1, last))), (last, frozenset())
    return [{"start": start, "moves": moves, "goal": goal, "heuristic": exits_to_take}]


def toll_grid(rng, side):
    """The toll and the hours of each cell, of which the quicker tend to be dearer, and the hours allowed."""
    hours = [rng.randint(1, 20) for _ in range(side * side)]
    return [rng.randint(0, 10) + 20 - spent for spent in hours], hours, 17 * side


def courier(rng, side):
    """The cheapest way across a grid within a deadline. A state that has spent fewer hours dominates."""
    tolls, hours, deadline = toll_grid(rng, side)

    def moves(state):
        row, col, spent = state
        for name, (down, right) in STEPS.items():
            r, c = row + down, col + right
            if 0 <= r < side and 0 <= c < side and spent + hours[r * side + c] <= deadline:
                yield name, (r, c, spent + hours[r * side + c]), tolls[r * side + c]

    search = {"start": (0, 0, 0), "moves": moves, "goal": lambda state: state[0] == state[1] == side - 1}
    return [search | {"dominance": lambda state: (state[:2], (state[2],))}]


def parcels(rng, count):
    """The weight, bulk and price of each, and the limits on weight and bulk."""
    goods = [(rng.randint(1, 99), rng.randint(1, 99), rng.randint(1, 99)) for _ in range(count)]
    return goods, 20 * count, 20 * count


def cargo(rng, count):
    """The dearest load within limits on both weight and bulk. A state with more room of both kinds dominates."""
    goods, most_weight, most_bulk = parcels(rng, count)
    unsold = [sum(price for _, _, price in goods[first:]) for first in range(count + 1)]

    def moves(state):
        parcel, weight_left, bulk_left = state
        if parcel < count:
            weight, bulk, price = goods[parcel]
            yield "skip", (parcel + 1, weight_left, bulk_left), 0
            if weight <= weight_left and bulk <= bulk_left:
                yield "load", (parcel + 1, weight_left - weight, bulk_left - bulk), price

    search = {"start": (0, most_weight, most_bulk), "moves": moves, "goal": lambda state: state[0] == count}
    search["heuristic"] = lambda state: unsold[state[0]]
    search["dominance"] = lambda state: (state[0], (-state[1], -state[2]))
    return [search | {"maximize": True}]
