"""Every kind of call at once, in a fresh process, where the threads also race to import, compile and build."""

import os
import subprocess
import sys

CALLS = """
import gc, sys, threading
from concurrent.futures import ThreadPoolExecutor
import fewest

def count_up(number):
    return [("add", number + 1), ("double", 2 * number)]

def clock(hour):
    return [("on", (hour + 5) % 12)]

calls = [
    lambda: fewest.solve(1, count_up, 1000, engine="native").cost,
    lambda: len(fewest.explore(0, clock, engine="native")),
    lambda: fewest.river.solve(3, 3).cost,
    lambda: fewest.river.solutions(3, 3).count,
    lambda: fewest.tiles.solve("14 13 15 7/11 12 9 5/6 0 2 1/4 8 10 3", "blank-first").cost,
    lambda: fewest.tiles.solve("8 6 7/2 5 4/3 0 1", heuristic="patterns").cost,
    lambda: fewest.tiles.solve(fewest.tiles.scramble(8, 8, seed=1), max_states=1000).status,
    lambda: fewest.river.solve("farmer").save(sys.argv[1]),
] * 2
sys.setswitchinterval(1e-4)
with ThreadPoolExecutor(len(calls)) as pool:
    print(*pool.map(lambda call: call(), calls))
print(threading.active_count(), gc.isenabled())
"""


def test_calls_of_every_kind_may_start_at_once(tmp_path):
    (script := tmp_path / "calls.py").write_text(CALLS)
    environment = os.environ | {"FEWEST_CACHE": str(tmp_path / "tables")}
    ended = subprocess.run(
        [sys.executable, script, tmp_path / "farmer.svg"], env=environment, capture_output=True, text=True, timeout=300
    )
    answers = ["14 12 11 4 57 31 solved None"] * 2
    assert (ended.stderr, ended.stdout.splitlines()) == ("", [" ".join(answers), "1 True"])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["calls.py", "farmer.svg", "tables"]
