"""Numba and llvmlite have no wheels for Intel Macs."""

import subprocess
import sys

PROGRAM = """
import sys

sys.modules["numba"] = sys.modules["llvmlite"] = None
import pytest

import fewest
from fewest.tiles.tuned import manage

def flip(stack):
    return [(count, stack[:count][::-1] + stack[count:]) for count in range(2, len(stack) + 1)]

space = fewest.explore(tuple(range(8)), flip)
assert (len(space), space.engine) == (40320, "python")
assert fewest.river.solve(3, 3).cost == 11
assert fewest.tiles.solve("8 6 7/2 5 4/3 0 1").cost == 31
hard = "15 14 1 6/9 11 4 12/0 10 7 3/13 8 5 2"
for metric, status in (("single", "stopped"), ("multi", "solved")):
    result = fewest.tiles.solve(hard, max_seconds=1, metric=metric)
    assert (result.status, result.optimal) == (status, False) and "needs Numba" in result.engine_reason
for call in (lambda: fewest.tiles.solve(hard, engine="native"), lambda: manage.build(3, 3)):
    with pytest.raises(fewest.InputError, match="needs Numba"):
        call()
"""


def test_everything_is_interpreted_or_says_what_it_needs(tmp_path, monkeypatch):
    monkeypatch.setenv("FEWEST_CACHE", str(tmp_path))
    (program := tmp_path / "program.py").write_text(PROGRAM)
    ended = subprocess.run([sys.executable, program], capture_output=True, text=True)
    assert (ended.returncode, ended.stderr) == (0, "")
