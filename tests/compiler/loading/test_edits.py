"""No answer rests on a value that has since been edited. $FEWEST_SEEDS, such as 0:2000, makes a long run."""

import decimal
import os
import random
import sys

import pytest

import fewest
from fewest.compiler import compilation, translation
from support.compiling import define
from support.outside_reads import LAST, random_program

SEEDS = range(*map(int, os.environ.get("FEWEST_SEEDS", "0:8").split(":")))


@pytest.fixture(autouse=True)
def _settings_are_restored(monkeypatch, tmp_path):
    monkeypatch.setenv("FEWEST_CACHE", str(tmp_path))
    monkeypatch.setenv("DOOR_OF_A_TEST", "")
    monkeypatch.setattr(compilation, "_variants", {})
    modules = {*sys.modules}
    with decimal.localcontext():
        yield
    for name in {*sys.modules} - modules:
        if name.startswith("held_"):
            del sys.modules[name]


@pytest.fixture(params=SEEDS)
def program(request):
    return random_program(random.Random(request.param))


@pytest.fixture
def translations(program, monkeypatch):
    """Their policies. Every other program is translated as if for many searches."""
    made, translate = [], translation.translate

    def counted(problem, examples, policy, **more):
        made.append(policy._replace(varies=len(program.source) % 2 == 1))
        return translate(problem, examples, made[-1], **more)

    monkeypatch.setattr(translation, "translate", counted)
    return made


def cost(names, **options):
    return fewest.solve(0, names["moves"], LAST + 1, **options).cost


def compiled_cost(names):
    try:
        return cost(names, engine="native")
    except fewest.CompileError:
        return cost(names)


def edited(names, program):
    edit = define(program.edit, into=names)
    assert cost(edit, engine="python") is not None
    return edit


def test_within_a_process(program, translations):
    names = define(program.source)
    assert compiled_cost(names) is None, program
    expected = cost(names := edited(names, program), engine="python")
    assert compiled_cost(names) == expected, program


def test_through_the_disk(program, translations):
    def as_a_new_process():
        compilation._variants.clear()
        compilation._machines.clear()
        return define(program.source)

    assert cost(as_a_new_process(), engine="native") is None, program
    count = len(translations)
    assert cost(as_a_new_process(), engine="native") is None, program
    assert len(translations) == count, program
    names = edited(as_a_new_process(), program)
    assert compiled_cost(names) == cost(names, engine="python"), program
