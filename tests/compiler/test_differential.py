"""Compiled functions against Python, on generated programs. $FEWEST_SEEDS, such as 0:2000, makes a long run."""

import functools
import itertools
import os
import random

import pytest

from fewest import CompileError
from support import programs_with_classes, programs_with_values
from support.compiling import RAISES, Tripped, assert_same_as_python, define, exactly, in_python, program_for
from support.programs_with_effects import HEAD, random_source

SEEDS = range(*map(int, os.environ.get("FEWEST_SEEDS", "0:12").split(":")))
STATES = [*itertools.product(range(-1, 4), range(-1, 3), [(), (2, 0, 1), (4, 2, 2, 7)])]
WRITERS = {"classes": programs_with_classes.random_function, "values": programs_with_values.random_function}
LEAST_COMPILED_SHARE = 0.9

pytestmark = pytest.mark.filterwarnings("ignore::SyntaxWarning")


@functools.cache
def compare(kind, seed):
    """For how many states Python gives an answer, and for how many machine code gives the same."""
    source = WRITERS[kind](random.Random(seed))
    function = define(source)["function"]
    answered = sum(in_python(function, state) is not RAISES for state in STATES)
    try:
        outcomes = assert_same_as_python(function, STATES, may_trip=True, may_call_python=True)
    except CompileError as refusal:
        assert not answered, (refusal, source.partition("def function")[2])
        return 0, 0
    return answered, sum(not isinstance(outcome, Tripped) for outcome in outcomes)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", WRITERS)
def test_a_generated_function_gives_what_python_gives(kind, seed):
    compare(kind, seed)


@pytest.mark.parametrize("kind", WRITERS)
def test_most_states_of_the_generated_functions_run_compiled(kind):
    answered, compiled = map(sum, zip(*(compare(kind, seed) for seed in SEEDS), strict=True))
    assert answered >= len(SEEDS) * len(STATES) / 3
    assert compiled >= LEAST_COMPILED_SHARE * answered


@pytest.mark.parametrize("seed", SEEDS)
def test_a_generated_function_leaves_the_outside_as_python_leaves_it(seed):
    source = random_source(rng := random.Random(seed))
    ours, pythons, numbers = define(source), define(source), [*range(1, 120)]
    for names, n in itertools.product((ours, pythons), numbers[:12]):
        in_python(names["function"], n)
    program, compiled = program_for(ours["function"], numbers, writes_to_tables=True), 0
    for n in numbers:
        if rng.random() < 0.1 or n == 1:
            program.take_custody()
        results = []
        if program.call("apply", program.encode(n), id(results), 0) < 0:
            program.give_back()
            results = [in_python(ours["function"], n)]
            program.take_custody()
        else:
            compiled += 1
        assert results == [in_python(pythons["function"], n)], source[len(HEAD) :]
    program.give_back()
    assert exactly(ours["outside"]()) == exactly(pythons["outside"]()), source[len(HEAD) :]
    assert compiled > 0.7 * len(numbers), source[len(HEAD) :]
