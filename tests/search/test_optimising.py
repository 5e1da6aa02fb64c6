"""`maximize` and `dominance`, against brute force."""

from functools import cache
from itertools import combinations
from math import inf
from random import Random

import pytest

import fewest
from support.graphs import Graph, random_graph

SIZE = 8
GAINS = {"mixed": (-7, -3, -2, -1, 0, 0, 1, 2), "losses": (-3, -1, 0, 0), "halves": (-4.5, -1.5, -0.5, 0.0, 1.5)}


@pytest.fixture(autouse=True)
def _beams_join_at_once(monkeypatch):
    monkeypatch.setattr("fewest.search.anytime.FIRST_TURN", 1)


def most_gains(graph, states, goals):
    """From each state, by Bellman and Ford's method: infinity past a cycle that gains, and minus that with no way."""
    most = {state: 0 if goals is None or state in goals else -inf for state in states}
    for turn in range(3 * len(states)):
        for source, target, gain in graph.edges:
            if source not in (goals or ()) and gain + most[target] > most[source]:
                most[source] = gain + most[target] if turn < len(states) else inf
    return most


@cache
def gaining(kind, has_goal):
    """Many graphs behind one set of functions, with the answer for each start."""
    graphs = [random_graph(seed, GAINS[kind], SIZE, seed * SIZE) for seed in range(60)]
    whole, random, most = Graph(edge for graph in graphs for edge in graph.edges), Random(0), {}
    for seed, graph in enumerate(graphs):
        most |= most_gains(graph, range(seed * SIZE, (seed + 1) * SIZE), [seed * SIZE + 1] if has_goal else None)
    bounds = {state: float(gain + random.choice([0, 0, 1, 5])) for state, gain in most.items()}
    goal = (lambda state: state % SIZE == 1) if has_goal else None
    return whole, whole.functions()[0], goal, lambda state: bounds[state], most


@pytest.mark.parametrize("kind", GAINS)
@pytest.mark.parametrize("has_goal", [True, False])
@pytest.mark.parametrize("is_informed", [True, False])
def test_maximize_agrees_with_bellman_and_ford(engine, kind, has_goal, is_informed):
    whole, moves, goal, heuristic, most = gaining(kind, has_goal)
    for start in range(0, len(most), SIZE):
        for algorithm in ("auto", "anytime", "beam"):
            options = {"heuristic": heuristic if is_informed else None, "algorithm": algorithm, "engine": engine}
            if most[start] == inf:
                with pytest.raises(fewest.InputError, match="each turn of this cycle gains"):
                    fewest.maximize(start, moves, goal, **options)
                continue
            result = fewest.maximize(start, moves, goal, **options)
            if most[start] == -inf:
                assert not result
                assert result.status == "unsolvable" or algorithm == "beam"
            else:
                assert (result.cost, result.upper_bound, result.optimal) == (most[start], most[start], True)
                whole.check_path(result, start, [start + 1] if has_goal else most)


def test_the_error_shows_the_cycle_that_gains(engine):
    moves, _ = Graph.parse("SA 1, AB 2, BC -1, CA 3, CG 0").functions()
    with pytest.raises(fewest.InputError, match=r"gains 4: '(.)' -> '.' -> '.' -> '\1'"):
        fewest.maximize("S", moves, "G", engine=engine)


def test_rounding_does_not_make_a_cycle_gain(engine):
    steps = [[("a", 1, 0.1), ("out", 3, 0.0)], [("b", 2, 0.2)], [("c", 0, -0.3)], []]
    assert fewest.maximize(0, lambda at: steps[at], 3, engine=engine).moves == ["out"]


def test_paths_of_many_lengths_do_not_make_it_quadratic(engine):
    values = Random(0).choices(range(100), k=3000)

    def rob(house):
        if house < len(values):
            yield "rob", house + 2, values[house]
            yield "pass", house + 1, 0

    most = [0, 0]
    for value in reversed(values):
        most.append(max(most[-1], most[-2] + value))
    result = fewest.maximize(0, rob, engine=engine)
    assert result.cost == most[-1]
    assert result.expanded < 6 * len(values)


def test_solve_names_maximize_for_a_negative_cost(engine):
    with pytest.raises(fewest.InputError, match="maximize"):
        fewest.solve(0, lambda n: [("on", n + 1, -1)], 3, engine=engine)


def knapsack(seed, count, rooms=1):
    """Each item has a value, and a size in each of the rooms. Also the best value, by trying every load."""
    random = Random(seed)
    items = [(random.randint(-2, 9), tuple(random.randint(0, 9) for _ in range(rooms))) for _ in range(count)]

    def moves(state):
        item, room = state
        value, sizes = items[item]
        yield "leave", (item + 1, room), 0
        left = tuple(space - size for space, size in zip(room, sizes, strict=True))
        if all(space >= 0 for space in left):
            yield "take", (item + 1, left), value

    def most(room):
        loads = (load for size in range(count + 1) for load in combinations(items, size))
        fitting = (load for load in loads if all(sum(s[n] for _, s in load) <= room[n] for n in range(rooms)))
        return max(sum(value for value, _ in load) for load in fitting)

    return moves, lambda state: state[0] == count, most


def more_room(state):
    return state[0], tuple(-space for space in state[1])


@pytest.mark.parametrize("rooms", [1, 2, 3])
def test_dominance_keeps_the_best_load(engine, rooms):
    moves, is_full, most = knapsack(rooms, 10, rooms)
    for seed in range(8):
        room = tuple(Random(seed).choices(range(35), k=rooms))
        for algorithm in ("auto", "anytime"):
            result = fewest.maximize((0, room), moves, is_full, dominance=more_room, algorithm=algorithm, engine=engine)
            assert (result.cost, result.optimal) == (most(room), True)
            assert result.assumes == "a dominated state leads to nothing better"


@cache
def fuelled():
    """Roads with a cost and a thirst, among many small maps. A state is a town and the fuel that is left."""
    random = Random(1)
    edges = [edge for seed in range(40) for edge in random_graph(seed, (0, 1, 2, 5), SIZE, seed * SIZE).edges]
    roads = [[(to, cost, random.randint(0, 4)) for at, to, cost in edges if at == town] for town in range(40 * SIZE)]

    def drive(state):
        town, fuel = state
        for to, cost, thirst in roads[town]:
            if thirst <= fuel:
                yield to, (to, fuel - thirst), cost

    return drive, lambda state: state[0] % SIZE == 1


def more_fuel(state):
    return state[0], (-state[1],)


def no_estimate(state):
    return 0


@pytest.mark.parametrize("algorithm", ["auto", "astar", "anytime", "beam", "greedy"])
def test_dominance_changes_no_answer(engine, algorithm):
    drive, is_there = fuelled()
    options = {"algorithm": algorithm, "heuristic": None if algorithm == "auto" else no_estimate}
    for town in range(0, 40 * SIZE, SIZE):
        plain = fewest.solve((town, 7), drive, is_there, engine="python")
        result = fewest.solve((town, 7), drive, is_there, dominance=more_fuel, engine=engine, **options)
        assert bool(result) == bool(plain)
        assert result.cost == plain.cost or algorithm in ("beam", "greedy")


@pytest.mark.parametrize("wrong", [lambda state: (state[0], (state[1],)), lambda state: (state[0], ())])
def test_a_wrong_dominance_never_gives_a_wrong_claim(wrong):
    (drive, is_there), caught = fuelled(), 0
    for start in [(town, fuel) for town in range(0, 40 * SIZE, SIZE) for fuel in (3, 5, 7)]:
        try:
            result = fewest.solve(start, drive, is_there, dominance=wrong)
        except fewest.InputError as error:
            caught += "dominance" in str(error)
        else:
            assert result.cost == fewest.solve(start, drive, is_there).cost
    assert caught


def test_a_state_that_its_own_past_dominates_is_caught(engine):
    def moves(state):
        yield ("wait", ("hall", state[1] + 1), 0) if state[1] < 3 else ("enter", ("room", 3), 1)

    with pytest.raises(fewest.InputError, match=r"drops \('hall', .\) in favour of \('hall', .\)"):
        fewest.solve(("hall", 0), moves, ("room", 3), dominance=lambda s: (s[0], (s[1],)), engine=engine)


def test_a_bound_that_is_too_low_proves_nothing(engine):
    moves, _ = Graph.parse("SA 1, SB 2, AG 9, BG 1").functions()
    bounds = {"S": 10, "A": 1, "B": 1, "G": 0}
    result = fewest.maximize("S", moves, "G", heuristic=lambda state: bounds[state], engine=engine)
    assert (result.cost, result.optimal, result.upper_bound) == (3, False, inf)
    assert result.reason == "the heuristic underestimates: it gives 1 for 'A', from which a path gains 9"


@pytest.mark.parametrize("given", [3, ("group", 3), ([], (3,)), ("group", ("far",))])
def test_a_malformed_dominance_is_refused(given):
    with pytest.raises(fewest.InputError, match=r"\(group, amounts\)"):
        fewest.solve(0, lambda n: [("on", n + 1)], 3, dominance=lambda state: given)


def test_a_long_front_takes_few_comparisons():
    class Counted(int):
        comparisons = 0

        def __le__(self, other):
            Counted.comparisons += 1
            return int(self) <= int(other)

    def fan(n):
        return [] if n else [(k, k, k) for k in range(1, 3001)]

    result = fewest.solve(0, fan, 3000, dominance=lambda n: (n > 0, (Counted(-n),)), algorithm="astar", engine="python")
    assert result.cost == 3000
    assert Counted.comparisons < 3000 * 100


def test_both_engines_and_any_threads_drop_the_same_states():
    moves, is_full, _ = knapsack(5, 40, 2)
    runs = [{"engine": "python"}, {"engine": "native", "workers": 1}, {"engine": "native", "workers": 3}]
    results = [fewest.maximize((0, (70, 70)), moves, is_full, dominance=more_room, **run) for run in runs]
    assert len({(result.expanded, result.generated, *result.moves) for result in results}) == 1


@pytest.mark.parametrize("algorithm", ["auto", "anytime"])
@pytest.mark.parametrize("second", ["python", "native"])
def test_a_checkpoint_keeps_fronts_and_gains(engine, second, algorithm, tmp_path):
    moves, is_full, _ = knapsack(6, 30)
    options = {"dominance": more_room, "algorithm": algorithm}
    whole = fewest.maximize((0, (60,)), moves, is_full, **options)
    options["checkpoint"] = tmp_path / "load"
    assert not fewest.maximize((0, (60,)), moves, is_full, max_states=300, engine=engine, **options).optimal
    resumed = fewest.maximize((0, (60,)), moves, is_full, engine=second, **options)
    assert (resumed.cost, resumed.optimal) == (whole.cost, True)
    assert resumed.expanded == whole.expanded or algorithm == "anytime"


def test_a_limit_leaves_the_best_so_far_and_a_bound(engine):
    result = fewest.maximize(
        0,
        lambda n: [("on", n + 1, 2)] * (n < 10**6),
        heuristic=lambda n: 3 * (10**6 - n),
        max_states=500,
        engine=engine,
    )
    assert 0 < result.cost == result.lower_bound < 2 * 10**6 <= result.upper_bound < 3 * 10**6
    assert not result.optimal
    assert "limit" in result.reason


def test_states_with_a_key_need_no_hash(engine):
    def moves(state):
        return [(step, [state[0] + 1, state[1] - step], step * step) for step in range(min(3, state[1]) + 1)]

    options = {"key": tuple, "dominance": lambda state: (state[0], (-state[1],)), "engine": engine}
    assert fewest.maximize([0, 7], moves, lambda state: state[0] == 4, **options).cost == 19
