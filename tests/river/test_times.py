from random import Random

import pytest

from fewest import InputError, river
from fewest.river.bounds import paired_times
from support.river_variants import assert_legal, best_and_count


def least_for_two_seats(times):
    """Rote's recurrence: the slowest two go over together, or the slowest with the quickest."""
    times = sorted(times)
    least = [0, times[0], times[1]]
    for count in range(3, len(times) + 1):
        together = least[count - 2] + times[0] + 2 * times[1] if count > 3 else float("inf")
        least.append(times[count - 1] + min(least[count - 1] + times[0], together))
    return least[len(times)]


def timed_puzzle(random):
    travellers = {
        name: {
            "time": random.randint(1, random.choice([4, 30])),
            "rows": random.random() < 0.8,
            "across": int(random.random() < 0.3),
        }
        for name in "abcdefg"[: random.randint(2, 7)]
    }
    travellers["a"]["rows"] = True
    boat = {"seats": random.randint(2, 4), "side": random.choice(["left", "left", "right"])}
    rules = [{"unsafe": ["a"], "with": ["b"], "where": "boat"}] * (random.random() < 0.2)
    islands = int(len(travellers) < 5 and random.random() < 0.3)
    return {"format": 2, "boat": boat, "travellers": travellers, "rules": rules, "islands": islands}


def test_pairing_never_overestimates_and_changes_no_cost(monkeypatch):
    monkeypatch.setattr("fewest.river.bounds.repays_pairing", lambda puzzle, seats: True)
    random = Random(3)
    for _ in range(150):
        data = timed_puzzle(random)
        best, count = best_and_count(data)
        result = river.solve(data)
        assert (result.cost, river.solutions(data).count) == (best, count), data
        if result:
            assert paired_times(result.puzzle, data["boat"]["seats"])(result.puzzle.start) <= best
            assert_legal(data, result)


@pytest.mark.parametrize("times", [Random(4).sample(range(1, 500), 30), range(1, 31), [10, 11, *[12, 15, 40] * 9]])
def test_thirty_people_take_the_published_least_time(times):
    result = river.solve("torch", times=times, max_states=2000)
    assert (result.cost, result.optimal) == (least_for_two_seats(times), True)
    assert not any(map(result.puzzle.breach, result.states, result.moves))


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("farmer", {"couples": 4}, "couples applies only to the built-in puzzle husbands"),
        ("husbands", {"times": [1]}, "times applies only to the built-in puzzle torch"),
        ("husbands", {"couples": 101}, "from 1 to 100"),
        ("torch", {"times": []}, "a list of 1 to 200 numbers"),
        ("torch", {"times": [1, -2]}, "each of times must be a number"),
    ],
)
def test_a_bad_size_is_named(name, options, message):
    with pytest.raises(InputError, match=message):
        river.describe(name, **options)
