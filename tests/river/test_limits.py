import tracemalloc
from itertools import count

import pytest

import fewest
from fewest import river

UNLIKE = {f"person {number}": {"weight": 1 + number} for number in range(30)}
CROWDS = {f"crowd {number}": {"count": 30, "weight": 1 + number} for number in range(6)}
LONG_SET_UPS = {
    "many loads": {"format": 1, "boat": {"seats": 6}, "travellers": UNLIKE},
    "a large table": {"format": 1, "boat": {"seats": 4}, "travellers": UNLIKE},
    "many runs": {"format": 1, "boat": {"seats": 24}, "travellers": CROWDS},
    "no load may sail": {
        "format": 1,
        "boat": {"seats": 6},
        "travellers": {name: kind | {"rows": False} for name, kind in UNLIKE.items()},
    },
    "a slow bound": river.describe("torch", times=range(1, 201)),
    "much symmetry": river.describe("husbands", couples=60, boat=4),
}


@pytest.mark.parametrize("search", [river.solve, river.solutions])
@pytest.mark.parametrize("name", LONG_SET_UPS)
def test_the_clock_is_read_from_the_first_instant(search, name, monkeypatch):
    ticks, loads = count(), count()
    monkeypatch.setattr("fewest.limits.limiter.perf_counter", lambda: next(ticks))
    room_for = river.loads.room_for
    monkeypatch.setattr("fewest.river.loads.room_for", lambda *arguments: [next(loads), room_for(*arguments)][1])
    answer = search(LONG_SET_UPS[name], max_seconds=40, progress=False)
    assert (answer.status, answer.reason) == ("stopped", "reached the time limit of 40 s")
    assert next(loads) < 30_000


def test_a_table_of_loads_is_not_made_where_memory_is_short():
    tracemalloc.start()
    try:
        result = river.solve(LONG_SET_UPS["a large table"], max_memory=5_000_000, max_states=0, engine="python")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (result.status, peak < 5_000_000) == ("stopped", True)


def test_ctrl_c_while_loads_are_listed_hands_over_the_bound(monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr("fewest.river.loads.all_loads", interrupt)
    with pytest.raises(fewest.Interrupted) as caught:
        river.solve(3, 3)
    result = caught.value.result
    assert (result.status, result.lower_bound, result.puzzle.everyone) == ("stopped", 9, (3, 3))


@pytest.mark.parametrize("call", [river.solve, river.solutions])
def test_a_misspelt_keyword_gets_the_right_one(call):
    with pytest.raises(TypeError, match=r"'max_second'\. Did you mean 'max_seconds'"):
        call(3, 3, max_second=5)
