"""A refusal names the user's own line, and its remedy works."""

import re

import pytest

import fewest
from support.compiling import define

OPENING = """\
import fewest, math
from fractions import Fraction
def step(n):
    return [(d, (n + d) % 50) for d in (1, -1)]
DISTANCES = {n: fewest.solve(n, step, 20).cost for n in range(50)}
def moves(n):
    return step(n)
def heuristic(n):
    return 0
"""
# What is refused at the marked line, a word of the advice, and the same with that advice followed.
CASES = [
    (
        "def heuristic(n):\n    return fewest.solve(n, step, 20).cost  # here",
        "calling solve .* before the search",
        "def heuristic(n):\n    return DISTANCES[n]",
    ),
    (
        "def heuristic(n):  # here\n    return Fraction(n == 3, 2)",
        "ints",
        "def heuristic(n):\n    return int(n == 3)",
    ),
    (
        "def moves(n):\n    steps = (each for each in step(n))\n    first = next(steps)\n"
        "    return [first, *steps]  # here",
        "read twice",
        "def moves(n):\n    steps = [each for each in step(n)]\n    first = steps[0]\n    return [first, *steps[1:]]",
    ),
    (
        "def moves(n):\n    unknown = math.inf - n * math.inf - math.inf  # here\n    return step(n)",
        "NaN",
        "def moves(n):\n    unknown = None\n    return step(n)",
    ),
    (
        "def moves(n):\n    rules = [(each for each in step(m)) for m in (n,)]  # here\n    return list(rules[0])",
        "make a list of an iterator",
        "def moves(n):\n    rules = [[each for each in step(m)] for m in (n,)]\n    return list(rules[0])",
    ),
]


def test_a_refusal_within_reordered_steps_names_the_users_line():
    moves = define("def moves(n):\n    print(n)\n    return [n + 1]")["moves"]
    with pytest.raises(fewest.CompileError, match=r"<generated \d+>, line 2: calling print"):
        fewest.solve(0, moves, 5, yields="state", engine="native")


def solve(source):
    names = define(OPENING + source)
    return fewest.solve(0, names["moves"], 20, heuristic=names["heuristic"], engine="native")


@pytest.mark.parametrize(("refused", "advice", "remedied"), CASES)
def test_a_refusal_names_the_users_line_and_a_remedy_that_works(refused, advice, remedied):
    line = (OPENING + refused).partition("# here")[0].count("\n") + 1
    with pytest.raises(fewest.CompileError) as refusal:
        solve(refused)
    assert re.fullmatch(f"<generated \\d+>, line {line}: .*{advice}.*", str(refusal.value))
    result = solve(remedied)
    assert (result.engine, result.cost) == ("native", 20)


def test_a_refused_call_is_not_also_blamed_for_what_it_might_give():
    source = "import random\ndef moves(row):\n    return random.sample([(n, row[::-1]) for n in range(3)], 2)"
    with pytest.raises(fewest.CompileError, match=r"Random\.sample") as refusal:
        fewest.explore((1, 2, 3), define(source)["moves"], engine="native")
    assert "cost" not in str(refusal.value)
