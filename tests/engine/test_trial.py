"""Machine code that cannot be trusted, or kept, leaves the interpreter and the true reason."""

import os
from importlib import import_module

import pytest

import fewest
from fewest.algorithms.bfs import breadth_first
from fewest.compiler.ir.backend import object_code
from fewest.diskcache import KERNELS
from fewest.engine import builds, kernels
from fewest.search.tiers import policy

WRAPPING = """
from fewest.algorithms.bfs import BreadthFirst
from fewest.algorithms.record import Algorithm
from fewest.algorithms.report import EXHAUSTED, Report

def wrapping(search: BreadthFirst) -> Report:
    return search.report(EXHAUSTED, search.start, 0, (search.expanded + (1 << 62)) * 4 >> 62, 0)

WRAPPING = Algorithm("wrapping", wrapping)
"""


@pytest.fixture(autouse=True)
def _empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(kernels, "_builds", {})
    monkeypatch.setattr(kernels, "_loaded", {})
    monkeypatch.setattr(policy, "SHORTEST_GAIN_SECONDS", 0)
    yield
    builds.end_all()


def count_to(goal, **options):
    return fewest.solve(0, lambda number: [("up", number + 1)], goal, **options)


def test_code_that_answers_the_known_problem_wrongly_is_neither_used_nor_kept(tmp_path, monkeypatch):
    (tmp_path / "wrapping_algorithm.py").write_text(WRAPPING)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(fewest.CompileError, match="wrong answer to a known problem"):
        count_to(5, algorithm=import_module("wrapping_algorithm").WRAPPING, engine="native")
    assert KERNELS.files() == []


def test_a_helper_that_crashes_leaves_the_interpreter_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr("fewest.compiler.helper.START", "import faulthandler; faulthandler._sigsegv()")
    monkeypatch.setattr("fewest.search.tiers.switching.next_step", always_waiting)
    result = count_to(100)
    assert (result.cost, result.engine) == (100, "python") and "its process ended" in result.engine_reason


def test_a_symbol_that_cannot_be_linked_leaves_the_interpreter_and_says_so(monkeypatch):
    code = object_code("declare i64 @missing()\ndefine i64 @run() {\n%x = call i64 @missing()\nret i64 %x\n}")
    KERNELS.write(kernels.build_of(breadth_first).name, code)
    monkeypatch.setattr("fewest.search.tiers.switching.next_step", always_waiting)
    result = count_to(100)
    assert (result.cost, result.engine) == (100, "python") and "could not be linked" in result.engine_reason


def always_waiting(phase, clock, history):
    return policy.Step.CARRY_ON if phase is policy.Phase.REFUSED else policy.Step.WAIT


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_nothing_waits_for_code_that_an_open_folder_would_not_keep(monkeypatch):
    KERNELS.folder().mkdir()
    KERNELS.folder().chmod(0o777)
    monkeypatch.setattr(builds.Build, "wait", lambda build, timeout: timeout and pytest.fail("it waited"))
    kernels.build_of(breadth_first).settle(seconds_lost=1000, seconds_left=1000)
    monkeypatch.setattr("fewest.search.tiers.switching.next_step", lambda *_: policy.Step.TRY)
    assert "other users can write" in count_to(100).engine_reason
