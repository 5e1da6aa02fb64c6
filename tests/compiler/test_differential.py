"""Compiled functions against Python, on generated programs. $FEWEST_SEEDS, such as 0:2000, makes a long run."""

import itertools
import os
import random

import pytest

from fewest import CompileError
from support.compiling import RAISES, assert_same_as_python, define, in_python
from support.programs_with_classes import random_function

SEEDS = range(*map(int, os.environ.get("FEWEST_SEEDS", "0:12").split(":")))
STATES = [*itertools.product(range(-1, 4), range(-1, 3), [(), (2, 0, 1), (4, 2, 2, 7)])]


@pytest.mark.filterwarnings("ignore::SyntaxWarning")
@pytest.mark.parametrize("seed", SEEDS)
def test_a_generated_function_gives_what_python_gives(seed):
    source = random_function(random.Random(seed))
    function = define(source)["function"]
    try:
        assert_same_as_python(function, STATES, may_trip=True, may_call_python=True)
    except CompileError as refusal:
        assert all(in_python(function, state) is RAISES for state in STATES), (
            refusal,
            source.partition("def function")[2],
        )
