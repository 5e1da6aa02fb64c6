"""The library, on users' own problems."""

from functools import partial
from math import isqrt
from pathlib import Path

import fewest
from features import MANY, MILLION, THOUSANDS, Case
from fewest import tiles

ALGORITHMS = ("bfs", "dfs", "iddfs", "dijkstra", "astar", "idastar", "bidirectional", "greedy", "beam", "anytime")


def town(corners, random):
    """A square of streets with a tenth of its corners closed, to be crossed from one end to the other."""
    last, salt = isqrt(corners) - 1, random.randrange(1 << 20)

    def walk(at):
        x, y = at
        for way, (a, b) in enumerate(((x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1))):
            if 0 <= a <= last and 0 <= b <= last and (a == 0 or b == last or (a * 7919 + b + salt) ** 2 % 1009 > 100):
                yield way, (a, b)

    return (0, 0), walk, (last, last), lambda at: 2 * last - at[0] - at[1]


def tiny_solves(count, random):
    goals = [random.randrange(5, 20) for _ in range(count)]
    return lambda: sum(fewest.solve(1, lambda n: [("add", n + 1), ("double", 2 * n)], goal).optimal for goal in goals)


def searching(algorithm, engine, states, random):
    side = 9 if algorithm == "greedy" else 6  # too large to be solved within the limit
    problem = tiles.Puzzle.of(tiles.scramble(side, side, seed=random)).problem("manhattan")
    options = {"algorithm": algorithm, "engine": engine, "max_states": states, "beam_width": max(1, states // 1000)}
    return lambda: fewest.solve(**problem._asdict(), **options).generated


def exploring(corners, random):
    start, walk, *_ = town(corners, random)
    return lambda: len(fewest.explore(start, walk, engine="native"))


def to_networkx(corners, random):
    space = fewest.explore(*town(corners, random)[:2])
    return lambda: len(space.to_networkx())


def listing_edges(corners, random):
    space = fewest.explore(*town(corners, random)[:2])
    return lambda: sum(1 for _ in space.edges())


def drawing(steps, random):
    result = fewest.solve(0, lambda n: [("on", n + 1)], steps)
    return lambda: result.save("steps.html", draw=lambda n: [[n, "#"], [n % 7, ""]]) or steps


def counting(corners, random):
    start, walk, goal, _ = town(corners, random)
    return lambda: fewest.solutions(start, walk, goal).count and corners


def listing(count, random):
    while (found := fewest.solutions(*town(400, random)[:3])).count < count:
        pass
    return lambda: sum(result.optimal for result, _ in zip(found, range(count), strict=False))


def asking(question, corners, random):
    start, walk, goal, _ = town(corners, random)
    return lambda: question(start, walk, goal) and corners


def from_any_start(start, walk, goal):
    return fewest.solve(fewest.any_of([start, (0, 1)]), walk, goal, max_cost=2 * sum(goal))


def with_key(start, walk, goal):
    return fewest.solve(start, walk, goal, key=lambda at: at[::-1])


def best_ten(start, walk, goal):
    return len([*zip(range(10), fewest.cheapest(start, walk, goal), strict=False)])


def hardest_start(start, walk, goal):
    return fewest.explore(start, walk).toward(goal).farthest


def with_checkpoint(start, walk, goal):
    Path("search").unlink(missing_ok=True)
    return fewest.solve(start, walk, goal, workers=2, checkpoint="search")


def many_starts(count, random):
    _, walk, goal, _ = town(2_500, random)
    starts = [(0, random.randrange(50)) for _ in range(count)]
    return lambda: sum(result.optimal for result in fewest.solve_many(starts, walk, goal))


def checking(is_consistent, corners, random):
    start, walk, goal, distance = town(corners, random)
    heuristic = distance if is_consistent else lambda at: distance(at) if at[0] % 2 else 0
    return lambda: fewest.check_heuristic(start, walk, goal, heuristic).checked


def tabulating(corners, random):
    _, walk, goal, _ = town(corners, random)
    return lambda: len(fewest.pattern_heuristic(goal, walk, lambda at: at).table)


def tracing(steps, random):
    problem = tiles.Puzzle.of(tiles.scramble(5, 5, seed=random)).problem("manhattan")
    trace = partial(fewest.trace, **problem._asdict())
    return lambda: sum(bool(step.open[:3]) for step, _ in zip(trace(), range(steps), strict=False))


def saving_graph(corners, random):
    result = fewest.solve(*town(corners, random)[:3])
    return lambda: result.save("answer.dot") or corners


def as_neighbours(start, walk, goal):
    return fewest.solve(start, lambda at: [(child, 1 + way % 2) for way, child in walk(at)], goal, yields="state, cost")


def as_lists(start, walk, goal):
    return fewest.solve([*start], lambda at: [(way, [*child]) for way, child in walk(at)], [*goal], key=tuple)


def as_object(start, walk, goal):
    class Town:
        initial = start

        def actions(self, at):
            return [child for _, child in walk(at)]

        def result(self, at, action):
            return action

        def is_goal(self, at):
            return at == goal

    return fewest.solve(**fewest.adapt(Town()))


def with_effects(start, walk, goal):
    memo, calls = {}, [0]

    def remembering(at):
        calls[0] += 1
        if at not in memo:
            memo[at] = [*walk(at)]
        return memo[at]

    return fewest.solve(start, remembering, goal)


def mazes(count, random):
    """Each is another table for the same code."""

    def solve(rows):
        def walk(at):
            x, y = at
            for child in ((x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)):
                if 0 <= child[0] < 60 and 0 <= child[1] < 60 and rows[child[1]][child[0]] != "#":
                    yield child, child

        return fewest.solve((0, 0), walk, (59, 59))

    some = [["".join(random.choices(".#", (9, 1), k=60)) for _ in range(60)] for _ in range(count)]
    return lambda: sum(solve(rows).status != "stopped" for rows in some)


def listing_distances(corners, random):
    space = fewest.explore(*town(corners, random)[:2])
    return lambda: len(space.distances())


def resuming(corners, random):
    problem, path = town(corners, random)[:3], f"search-{random.random()}"
    fewest.solve(*problem, checkpoint=path, max_states=corners // 2)
    saved = Path(path).read_bytes()
    return lambda: Path(path).write_bytes(saved) and fewest.solve(*problem, checkpoint=path).optimal and corners


def comparing(corners, random):
    start, walk, goal, distance = town(corners, random)
    return lambda: fewest.compare(start, walk, goal, {"distance": distance}, max_seconds=0.1) and corners


def saving_lesson(corners, random):
    start, walk, goal, _ = town(corners, random)
    return lambda: fewest.trace(start, walk, goal).save("lesson.html") or corners


STATES = (1_000, 30_000, 300_000)
CASES = [
    Case("`solve`, tiny problems", "calls", THOUSANDS, tiny_solves),
    *(Case(f"`{name}`, compiled", "moves", STATES, partial(searching, name, "native")) for name in ALGORITHMS),
    Case("`astar`, interpreted", "moves", MANY, partial(searching, "astar", "python")),
    Case("`explore`, compiled", "states", MILLION, exploring),
    Case("`edges`", "edges", MILLION, listing_edges),
    Case("`to_networkx`", "states", (100, 3_000, 30_000), to_networkx),
    Case("`solutions`, counted", "states", MANY, counting),
    Case("`solutions`, listed", "solutions", THOUSANDS, listing),
    Case("`any_of` and `max_cost`", "states", MANY, partial(asking, from_any_start)),
    Case("`key`", "states", MANY, partial(asking, with_key)),
    Case("`cheapest`, the ten best", "states", MANY, partial(asking, best_ten)),
    Case("`toward`", "states", MANY, partial(asking, hardest_start)),
    Case("`workers` and `checkpoint`", "states", MANY, partial(asking, with_checkpoint)),
    Case("`solve_many`", "starts", (1, 100, 1_000), many_starts),
    Case("`check_heuristic`", "states", MILLION, partial(checking, True)),
    Case("`check_heuristic`, not consistent", "states", MILLION, partial(checking, False)),
    Case("`pattern_heuristic`", "patterns", MANY, tabulating),
    Case("`trace`", "steps", (30, 3_000, 30_000), tracing),
    Case("`save` with `draw`", "steps", (12, 3_000, 30_000), drawing),
    Case("`save`, .dot", "states", (16, 196, 1_936), saving_graph),
    Case("`yields`", "states", MILLION, partial(asking, as_neighbours)),
    Case("`key`, on lists", "states", MILLION, partial(asking, as_lists)),
    Case("`adapt`", "states", MILLION, partial(asking, as_object)),
    Case("A counter and a memo", "states", MANY, partial(asking, with_effects)),
    Case("A batch of mazes", "mazes", (3, 30, 300), mazes),
    Case("`distances`", "states", MILLION, listing_distances),
    Case("`checkpoint`, resumed", "states", MILLION, resuming),
    Case("`compare`", "states", (16, 100, 10_000), comparing, is_linear=False),
    Case("`trace`, saved as a lesson", "states", MANY, saving_lesson),
]
