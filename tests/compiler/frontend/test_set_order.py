"""The order of a set decides nothing in compiled code. $FEWEST_SEEDS, such as 0:2000, makes a long run."""

import os
import random
from textwrap import indent

import pytest

import fewest
from fewest.compiler.ir.runtime import Cause
from support.compiling import Tripped, assert_same_as_python, define

SEEDS = range(*map(int, os.environ.get("FEWEST_SEEDS", "0:6").split(":")))
NUMBERS = [*range(1, 12)]
HEAD = """
from collections import Counter, defaultdict
from itertools import chain, combinations, islice, permutations, product
def note(seen, x):
    seen.append(x)
    return len(seen)
def each(items):
    for item in items:
        if item:
            yield item + 1
def gather(*items):
    return frozenset(items)
def listed(*items):
    return items[0]
def function(n):
    s = {n * 37 % 64, 9, n * 11 % 29 + 70, 1000 - n, 3}
"""

CARELESS = [
    "return sum(s), min(s), max(x % 7 for x in s), any(x > 990 for x in s), all(each(s)), sorted(s), len([*s])",
    "return sum(x / 2 for x in s), max(s, key=lambda x: -x), sorted(s, key=lambda x: -x)",
    "return next(x for x in s if x > 900)",
    "return gather(*(x for x in s if x % 2)), gather(n, *s, *range(n))",
    "return {x // 2 for x in s}, frozenset(map(abs, s)), sorted([*s, n] + list(each(s))), 3 in list(s), {*chain(s, s)}",
    "found = [x + 1 for x in s]\nfound.sort()\nreturn tuple(found), sorted({x: x % 3 for x in s}.items())",
    "return sorted(map(sum, list(combinations(s, 1)) + list(combinations(s, 3)))), sorted(permutations(s, 2))",
    "return sorted(product(s, s)), sorted(Counter(x % 3 for x in s).items())",
    "return {0} | {max(x, y) for x, y in permutations(s, 2)}",
    "found = set()\nfor x, y in combinations(s, 2):\n"
    "    if x + y > 80: found.add(max(x, y) * len(s - {x, y}))\nreturn found",
    "total, best, found = 0, 0, []\nfor x in s:\n    y = x % 5\n    if y: total += y\n    best = max(best, y)\n"
    "    found.append(y)\nreturn total, best, sorted(found)",
    "for x in s:\n    if x % 7 == 2: return True\nreturn False",
    "is_found = False\nfor x in s:\n    if x % 7 == 2:\n        is_found = True\n        break\nreturn is_found",
    "for x in s:\n    if x > 900: return x\nreturn 0",
    "row, groups = [0] * 8, defaultdict(set)\nfor x in s:\n    row[x % 8] = 1\n    groups[x % 2].add(x)\n"
    "return row, groups[1]",
    "found = set()\nfor x in s:\n    rest = set(s)\n    rest.remove(x)\n"
    "    found.add(sum(rest) + note([], x))\nreturn found",
]
ORDERED = [
    "return list(s)",
    "return tuple(s)[0]",
    "return s.pop()",
    "return listed(*s)",
    "return next(iter(s))",
    "first, *_ = s\nreturn first",
    "return min(s, key=lambda x: x % 3 > 0)",
    "return sorted(s, key=lambda x: x % 2)",
    "return '-'.join(str(x) for x in s)",
    "return str(s)",
    "return sum(x / 7 for x in s)",
    "return sum({0.1 * n, -0.1 * n, 0.3})",
    "import math\nreturn math.prod(s, start=0.1)",
    "return sum(i * x for i, x in enumerate(s))",
    "return sum(islice(each(s), 2))",
    "return sorted(combinations(s, 2))",
    "return {x % 2: x for x in s}[1]",
    "return next(iter({x: 0 for x in s}))",
    "for x in s:\n    if x > 5: break\nreturn x",
    "for x in s:\n    last = x\nreturn last",
    "seen = []\nreturn {x * note(seen, x) for x in s}",
    "seen, found = set(), set()\nfor x in s:\n    if x % 2 not in seen:\n"
    "        seen.add(x % 2)\n        found.add(x)\nreturn found",
    "found = set()\nfor x, y in combinations(s, 2):\n    found.add(x - y)\nreturn found",
    "found = set()\nfor x, y in combinations(s, 2):\n    found.add(str(x) + str(y))\nreturn found",
    "last = 0\ndef keep(x):\n    nonlocal last\n    last = x\nfor x in s:\n    keep(x)\nreturn last",
]
STATEMENTS = [
    *("total += x", "total = total * 3 + x", "total = max(total, x)", "total = x", "total -= y", "y = x % 5", "y += 1"),
    *("found.append(x)", "found.append(total)", "found += [y]", "note(found, x)", "total += len(found)"),
    *("seen.add(x % 3)", "seen.discard(y)", "y = len(seen)", "table[x % 2] = x", "table[x] = y", "row[x % 4] += y"),
    *("row[x % 4] = 1", "row[x % 4] = x", "break", "continue", "return 7", "return x", "total = 1\nbreak"),
]
RESULTS = ["total", "total, y", "sorted(found), total", "found", "seen, row", "sorted(table.items())", "[*table]"]


def function_of(body):
    return define(HEAD + indent(body, "    "))["function"]


@pytest.mark.parametrize("body", CARELESS)
def test_a_loop_whose_order_cannot_matter_runs_natively(body):
    assert_same_as_python(function_of(body), NUMBERS)


@pytest.mark.parametrize("body", ORDERED)
def test_python_answers_where_the_order_matters(body):
    assert Tripped(Cause.ORDER) in assert_same_as_python(
        function_of(body), NUMBERS, may_trip=True, may_call_python=True
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_a_generated_loop_gives_what_python_gives(seed):
    rng = random.Random(seed)
    conditions = ["if x % 2:", "if x > 60:", "if True:", "if True:", "if y not in seen:", "for z in s:"]
    turn = "\n".join(
        f"{rng.choice(conditions)}\n{indent(each, '    ')}" for each in rng.choices(STATEMENTS, k=rng.randint(1, 3))
    )
    source = rng.choice(["s", "each(s)", "[*s]", "frozenset(s)", "{z: 1 for z in s}", "(z + 1 for z in s)"])
    setup = "total, y, found, seen, table, row = 0, 1, [], set(), {}, [0] * 4"
    body = f"{setup}\nfor x in {source}:\n{indent(turn, '    ')}\nreturn {rng.choice(RESULTS)}"
    assert_same_as_python(function_of(body), NUMBERS, may_trip=True)


def first_pad(state):
    if state < 5000:
        yield "on", state + 1
    if state == 4321:
        for pad in {(state % 4321, 1), (2, state % 4321), (5, 5)}:
            if pad[0] > 1:
                yield "teleport", 9000 + pad[0]
                break


def first_left(state):
    steps, left = state
    if steps < 5000:
        yield "on", (steps + 1, left)
    if steps == 4321:
        yield "take", (9000, left - {next(iter(left))})


def test_a_search_has_pythons_answer():
    for goal in (9002, 9005):
        native, python = (fewest.solve(0, first_pad, goal, engine=engine) for engine in ("native", "python"))
        assert native.cost == python.cost


def test_the_order_of_a_set_in_the_states_is_left_to_the_interpreter():
    with pytest.raises(fewest.CompileError, match=r"test_set_order.py, line \d+: the order of a set"):
        fewest.solve((0, frozenset({8, 0, 16})), first_left, (9000, frozenset()), engine="native")


def test_a_heuristic_may_take_a_set_in_any_order():
    def moves(left):
        return [(item, left - {item}) for item in left]

    def estimate(left):
        todo, count = set(left), 0
        while todo:
            count += todo.pop() >= 0
        return count

    assert fewest.solve(frozenset(range(9)), moves, frozenset(), heuristic=estimate, engine="native").cost == 9


def test_a_path_that_hangs_on_the_order_of_a_set_is_pythons_own():
    def moves(n):
        yield "on", n + (next(iter({n + 9, n + 8})) - n if n == 4000 else 1)

    native, python = (fewest.solve(0, moves, 9000, engine=engine) for engine in ("native", "python"))
    assert native.states == python.states
