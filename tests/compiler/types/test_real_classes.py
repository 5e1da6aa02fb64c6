"""Look-ups go to the real class, and subclasses are not their bases."""

import pytest

from fewest.compiler.ir.runtime import Cause
from support.compiling import Tripped, assert_same_as_python, define
from support.programs_with_classes import CLASSES

NAMES = define(CLASSES)
NUMBERS = [*range(-2, 5)]


def function_of(body):
    return define("def function(n):\n" + "".join(f"    {line}\n" for line in body.splitlines()), **NAMES)["function"]


@pytest.mark.parametrize(
    "body",
    [
        "return Point(n, 1).count(10), str(CELLS[n % 2]), CELLS[n % 2].is_wall, HEADINGS[n % 2] is Heading.UP",
        "return Gate(n, 9).locks, getattr(Animal, 'legs', n), getattr(pet := PETS[n % 3], 'wings', n), pet.score()",
        "bag = BAGS[n % 2].copy()\nbag.update({'a': 2})\nreturn bag, deque([n]).maxlen, Row((1, n))[5], ODDS[0] + n",
        "window = WINDOWS[n % 2].copy()\nwindow.append(n)\nreturn [*window], window.maxlen",
        "toll = 0\nmatch (7, n):\n    case (toll, 0):\n        pass\nreturn toll",
        "line = [n, 1, 2]\nline.sort(key=lambda number: number * (1 - len(line)))\nreturn line",
        "return fib(n), ways(n), [*descend(n)], safely(lambda v: [1, 2][v] // v, n)",
    ],
    ids=["methods", "attributes", "subclasses", "maxlen", "failed case", "sort key", "recursion and try"],
)
def test_the_real_class_decides(body):
    assert_same_as_python(function_of(body), NUMBERS)


def test_replacing_a_dicts_keys_in_a_loop_is_left_to_python():
    function = function_of("stock = {1: n, 2: 0}\nfor shelf in stock:\n    stock[9] = stock.pop(1, 0)\nreturn n")
    assert {*assert_same_as_python(function, NUMBERS, may_trip=True)} == {Tripped(Cause.RAISES)}


def test_what_has_no_translation_is_computed_by_python():
    import hashlib

    import numpy as np

    def function(n):
        return hashlib.md5(str(n).encode()).hexdigest()[:4], int(np.roll(np.arange(4), n)[0]), round(n / 3, 2)

    assert_same_as_python(function, NUMBERS, may_call_python=True)
