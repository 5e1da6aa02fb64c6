"""Inner functions that a maker returns, kept in containers and called later."""

import pytest

from fewest.errors import CompileError
from support.compiling import assert_same_as_python, define

NUMBERS = [*range(-2, 5)]
MAKERS = """
def scaler(k, rows):
    def scale(x): return [k * x + n + row for row in rows]
    return scale
def shifter(k): return lambda x: x + k
"""


def function_of(body):
    lines = (MAKERS + body).splitlines()
    return define("def function(n):\n" + "".join(f"    {line}\n" for line in lines))["function"]


@pytest.mark.parametrize(
    "body",
    [
        "return [(name, f(2)) for f, name in [(shifter(k), str(k)) for k in range(n)]]",
        "rows = [1]\nkept = [scaler(k, rows) for k in range(n)]\nrows.append(n)\nreturn [f(3) for f in kept]",
        "kept = {k: shifter(k) if k % 2 else scaler(k, (1, 2)) for k in range(n)}\nreturn [kept[k](k) for k in kept]",
    ],
)
def test_each_closure_keeps_the_values_that_it_was_made_with(body):
    assert_same_as_python(function_of(body), NUMBERS)


@pytest.mark.parametrize(
    "body",
    [
        "kept = [scaler(k, [1]) for k in range(n)]\nn += 1\nreturn [f(1) for f in kept]",
        "def bump():\n    nonlocal n\n    n += 1\nkept = [scaler(2, [1])]\nbump()\nreturn [f(1) for f in kept]",
        "return shifter(n) == shifter(n), len({shifter(1) for _ in range(n)})",
        "return len({(shifter(1), 2) for _ in range(n)})",
        "f = shifter(n)\nreturn f is f, f is shifter(n), f in [shifter(n)]",
    ],
)
def test_a_later_change_of_a_variable_or_a_comparison_is_as_in_python_or_refused(body):
    try:
        assert_same_as_python(function_of(body), NUMBERS, may_trip=True, may_call_python=True)
    except CompileError as refusal:
        assert "does not compile" in str(refusal)
