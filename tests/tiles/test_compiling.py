import json

from support.tuned import GOAL, KORF_1, python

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


def test_a_time_limit_holds_while_the_kernels_compile_and_there_is_still_a_solution(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    with python("-c", FIRST_RUN) as process:
        results = list(map(json.loads, process.communicate()[0].splitlines()))
    assert results == [["solved", "reached the time limit of 0.05 s", 0, ["compiling"]]] * 2
