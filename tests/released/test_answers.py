"""The answers to a user's own problem, as version 0.2.0 pickled them."""

import pickle
from pathlib import Path


def test_each_kind_of_answer_loads_whole():
    stored = pickle.loads(Path(__file__).with_name("answers-0.2.0.pickle").read_bytes())
    assert (stored["result"].states, stored["result"].optimal) == (["S", "B", "G"], True)
    assert repr(stored["nearest"].nearest) == "<Result: Came nearest at 'B', in 1 move, cost 2>"
    assert stored["space"].distances() == {"S": 0, "A": 1, "B": 1, "G": 1}
    assert (stored["space"].cost("G"), stored["space"].path("G").cost) == (4, 4)
    assert (stored["check"].admissible, stored["check"].counterexample.state) == (False, "G")
    assert [result.states for result in stored["solutions"]] == [["S", "A", "B", "G"], ["S", "B", "G"]]
    assert [*map(stored["table"], "SABG")] == [0, 1, 2, 4]
