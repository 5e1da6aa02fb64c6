"""No resumed search rests on a value that has since been edited. $FEWEST_SEEDS, such as 0:2000, makes a long run."""

import decimal
import os
import random
import sys

import pytest

import fewest
from support.compiling import define
from support.outside_reads import LAST, RARE, random_program

SEEDS = range(*map(int, os.environ.get("FEWEST_SEEDS", "0:40").split(":")))


@pytest.fixture(params=SEEDS)
def program(request, monkeypatch):
    monkeypatch.setenv("DOOR_OF_A_TEST", "")
    with decimal.localcontext():
        yield random_program(random.Random(request.param))
    for name in [name for name in sys.modules if name.startswith("held_")]:
        del sys.modules[name]


def test_an_unchanged_program_resumes_and_an_edited_one_is_refused_or_right(program, tmp_path):
    def solve(names, **options):
        return fewest.solve(0, names["moves"], LAST + 1, engine="python", **options)

    file = tmp_path / "file"
    assert solve(define(program.source), checkpoint=file, max_states=RARE + 500).status == "stopped"
    assert solve(define(program.source), checkpoint=file, max_states=10).expanded > RARE, program
    content, names = file.read_bytes(), define(program.edit, into=define(program.source))
    try:
        assert solve(names, checkpoint=file).cost == solve(names).cost, program
    except fewest.InputError as error:
        assert ("` changed" in str(error), file.read_bytes() == content) == (True, True), program
