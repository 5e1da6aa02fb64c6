"""An instance's `__dict__` is a view of it, as in Python."""

import pytest

from support.compiling import assert_same_as_python, define

HEAD = """
class Point:
    def __init__(self, x, y):
        self.x, self.y = x, y
def function(n):
    point = Point(n, "a")
"""


@pytest.mark.parametrize(
    "lines",
    [
        ["values = vars(point).values()", "vars(point).update(x=9)", "return [*values], type(vars(point)) is dict"],
        ["for name, value in vars(point).items():", "    point.y = n", "return name, value"],
        ["return [*zip(vars(point).values(), vars(Point(1, n)).items())], len(vars(point).items())"],
    ],
)
def test_its_views_show_the_attributes_as_they_are_now(lines):
    function = define(HEAD + "".join(f"    {line}\n" for line in lines))["function"]
    assert_same_as_python(function, [*range(3)])
