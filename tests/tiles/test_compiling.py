"""How the tiles get their kernels, and what they do without."""

import json
import os
import sys

import numpy as np
import pytest

from fewest import CompileError, tiles
from fewest.engine import sources
from fewest.engine.array_kernels import KernelSet
from fewest.limits.limiter import Limiter
from fewest.tiles import compiling
from fewest.tiles.approximate.field import drop_backtracks
from fewest.tiles.tuned import loading
from support.tuned import GOAL, KORF_1, python

HARDEST_8 = "8 6 7/2 5 4/3 0 1"
FIRST_RUN = f"""
import json, os
from fewest import tiles
for board in ({KORF_1}, tiles.scramble(7, 7, goal={GOAL!r}, seed=1)):
    seen = []
    result = tiles.solve(board, {GOAL!r}, max_seconds=0.05, progress=seen.append)
    stages = sorted({{one.stage for one in seen}})
    print(json.dumps([result.status, result.reason, result.expanded, stages]), flush=True)
os._exit(0)  # or Python would wait for the kernels
"""
FORKING = f"""
import multiprocessing, os
from fewest import tiles
def cost(board):
    return tiles.solve(board, {GOAL!r}).cost
tiles.solve(tiles.scramble(6, 6, seed=1), max_seconds=0.3)
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.map_async(cost, [{KORF_1}]).get(100), flush=True)
os._exit(0)
"""


def output(source):
    with python("-c", source) as process:
        return process.communicate()[0].splitlines()


def test_a_time_limit_holds_while_the_kernels_compile_and_there_is_still_a_solution(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    results = list(map(json.loads, output(FIRST_RUN)))
    assert results == [["solved", "reached the time limit of 0.05 s", 0, ["compiling"]]] * 2


@pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows cannot fork")
def test_a_child_that_is_forked_while_kernels_compile_gets_its_own(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    assert output(FORKING) == ["[57]"]


def test_a_search_imports_no_numba_and_so_cannot_wait_for_it_on_another_processor(monkeypatch):
    compiling.SEARCHING.prepare(Limiter())
    monkeypatch.setenv("NUMBA_CPU_NAME", "generic")
    solving = f"from fewest import tiles; print(tiles.solve({KORF_1}, {GOAL!r}).cost)"
    assert output(f"{solving}; import sys; print('numba' in sys.modules)") == ["57", "False"]


def test_processors_of_two_models_share_no_kernels(monkeypatch):
    here = sources.version_of.__wrapped__(__file__)
    monkeypatch.setattr(sources, "processor", lambda: "another model")
    assert sources.version_of.__wrapped__(__file__) != here


@pytest.mark.parametrize(
    ("known_problem", "cause"), [("faulthandler:_sigsegv", "its process ended"), ("math:sqrt", "TypeError")]
)
def test_kernels_that_fail_their_trial_leave_the_interpreter_and_the_reason(known_problem, cause, monkeypatch):
    monkeypatch.setattr(compiling.SEARCHING, "_build", KernelSet(known_problem, [])._build)
    loading.forget()
    easy = tiles.scramble(4, 4, moves=20, seed=1)
    results = list(tiles.solve_many([easy] * 40, max_seconds=600))
    assert {(result.engine, result.optimal) for result in results} == {("python", True)}
    assert all(cause in result.engine_reason for result in results)
    with pytest.raises(CompileError, match=cause):
        tiles.solve(easy, engine="native")


def test_a_frozen_program_is_interpreted(monkeypatch):
    monkeypatch.setattr(compiling.SHORTENING, "_build", KernelSet("math:sqrt", [])._build)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    result = tiles.solve(tiles.scramble(9, 9, seed=1), max_states=100)
    assert (result.status, result.engine) == ("stopped", "python") and "no Python" in result.engine_reason


def test_disabling_numba_means_the_interpreter(monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    result = tiles.solve(HARDEST_8)
    assert (result.cost, result.engine) == (31, "python") and "NUMBA_DISABLE_JIT" in result.engine_reason
    with pytest.raises(CompileError, match="NUMBA_DISABLE_JIT"):
        tiles.solve(HARDEST_8, engine="native")


@pytest.mark.parametrize(
    "path", [np.zeros(4, np.int32), np.zeros((2, 2), np.int16), np.zeros(8, np.int16)[::2], [0, 0], None]
)
def test_a_kernel_refuses_what_it_was_not_compiled_for(path):
    drop_backtracks(np.zeros(4, np.int16), np.zeros(1, np.int64))
    with pytest.raises((TypeError, ValueError)):
        drop_backtracks(path, np.zeros(1, np.int64))
